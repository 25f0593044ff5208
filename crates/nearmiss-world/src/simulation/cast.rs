//! Putting a scene's objects into a context, each as itself or as what stands in for it.

use std::sync::Arc;

use crate::scene::{Figure, Object, Proxy, Role, Shape, WorldScene};
use nearmiss_core::Unsupported;
use nearmiss_geometry::{Pose, Vec3};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{Member, Simulation};
use crate::backend::{StandIn, World};
use crate::narrow::Outline;
use crate::response::{Mass, RigidBody};
use crate::shape::bounds;
use crate::{Context, Id};

impl Simulation {
    pub(crate) fn new(
        world: &World,
        scene: &Arc<WorldScene>,
        seed: u64,
    ) -> Result<Self, Unsupported> {
        check(world, scene)?;
        let mut context = Context::new(world.broad.clone()?, world.narrow.clone()?, seed);
        context.set_sweeping(world.sweeps);
        context.set_caching(world.caches);
        let classes: Vec<_> = scene.classes.iter().map(|name| context.class(name)).collect();
        for (&a, row) in classes.iter().zip(&scene.modes) {
            classes
                .iter()
                .zip(row)
                .for_each(|(&b, &mode)| context.set_mode(a, b, world.mode_for(mode)));
        }
        let of_shapes: Vec<Vec<Proxy>> =
            scene.shapes.iter().map(|shape| for_shape(world.stand_in, shape)).collect();
        let of_figures = scene
            .figures
            .iter()
            .map(|figure| for_figure(world.stand_in, figure))
            .collect::<Result<Vec<_>, _>>()?;
        let (mut ids, mut members): (Vec<Id>, _) = (Vec::new(), Vec::new());
        let first_fixed =
            scene.objects.iter().position(|object| matches!(object.role, Role::Fixed(_)));
        for object in &scene.objects {
            let id = match (object.role, first_fixed) {
                (Role::Held { by, .. }, _) => context.add_held(classes[object.class], ids[by]),
                // Nothing comes of a wall that touches the floor.
                (Role::Fixed(_), Some(first)) if first < ids.len() => {
                    context.add_held(classes[object.class], ids[first])
                }
                _ => context.add(classes[object.class]),
            };
            let (own, pose, proxies) = match object.role {
                Role::Actor { figure, .. } => (None, Pose::IDENTITY, &of_figures[figure][..]),
                Role::Free { shape, .. } | Role::Held { shape, .. } => {
                    (Some(shape), object.pose, &of_shapes[shape][..])
                }
                Role::Fixed(shape) => (Some(shape), object.pose, &[][..]),
            };
            // An actor's skin takes the place of this before it is ever tested.
            let own = own.map_or(Shape::Sphere(0.0), |shape| scene.shapes[shape].clone());
            members.push(Member {
                own: proxies.is_empty().then(|| context.attach(id, own, pose)).transpose()?,
                proxies: proxies
                    .iter()
                    .map(|proxy| {
                        Ok((context.attach(id, proxy.shape.clone(), pose)?, proxy.clone()))
                    })
                    .collect::<Result<_, Unsupported>>()?,
                ..Member::default()
            });
            ids.push(id);
        }
        let (bodies, sizes) = bodies(scene, world.perturb, seed)?.into_iter().unzip();
        let mut simulation = Self {
            scene: scene.clone(),
            context,
            bodies,
            sizes,
            members,
            outline: world.outline,
            origins: Vec::new(),
            steps: 0,
        };
        simulation.place_all()?;
        simulation.context.prepare().map(|()| simulation)
    }
}

fn check(world: &World, scene: &WorldScene) -> Result<(), Unsupported> {
    let is_flat = scene.shapes.iter().any(Shape::is_flat);
    let fault = match world.stand_in {
        _ if world.outline != Outline::Exact && !is_flat => {
            "`outline` is for a world of two dimensions; use `proxy`"
        }
        StandIn::Fitted(_) if is_flat => {
            "`proxy` is for a world of three dimensions; use `outline`"
        }
        StandIn::Attached if scene.figures.iter().all(|figure| figure.proxies.is_empty()) => {
            "no object of this scene has `proxies` on its bones"
        }
        _ => return Ok(()),
    };
    Err(Unsupported::because(fault))
}

fn for_shape(stand_in: StandIn, shape: &Shape) -> Vec<Proxy> {
    match (stand_in, shape) {
        (StandIn::Fitted(kind), Shape::Mesh(mesh)) => vec![kind.around_mesh(mesh)],
        _ => Vec::new(),
    }
}

fn for_figure(stand_in: StandIn, figure: &Figure) -> Result<Vec<Proxy>, Unsupported> {
    match stand_in {
        StandIn::Nothing => Ok(Vec::new()),
        StandIn::Fitted(kind) => kind.around_bones(&figure.rig),
        StandIn::Attached => Ok(figure.proxies.clone()),
    }
}

/// Each with its size, which is infinite unless it is free. A body has the mass of its true shape,
/// whatever is tested.
fn bodies(
    scene: &WorldScene,
    perturb: f64,
    seed: u64,
) -> Result<Vec<(RigidBody, f64)>, Unsupported> {
    let (mut random, mut masses) =
        (ChaCha8Rng::seed_from_u64(seed), vec![None; scene.shapes.len()]);
    let body = |(index, object): (usize, &Object)| {
        let Role::Free { shape: which, density, velocity, spin } = object.role else {
            return Ok((RigidBody::fixed(object.pose), f64::INFINITY));
        };
        let shape = &scene.shapes[which];
        let mass = masses[which].get_or_insert_with(|| Mass::of(shape, 1.0));
        let mut mass = mass.ok_or_else(|| {
            Unsupported::because(format!(
                "object {index} encloses nothing, so it has no mass; close its mesh, or make it \
                 `fixed`"
            ))
        })?;
        (mass.total, mass.inertia) = (mass.total * density, mass.inertia * density);
        let size = bounds(shape).size().max();
        let nudge = Vec3::from_fn(|axis, _| {
            if axis == 2 && shape.is_flat() { 0.0 } else { random.random_range(-1.0..1.0) }
        });
        Ok((
            RigidBody::new(&mass, object.pose.shifted(&(nudge * (perturb * size))), velocity, spin),
            size,
        ))
    };
    scene.objects.iter().enumerate().map(body).collect()
}
