//! Depth and normal maps of a body (Vassilev, Spanlang and Chrysanthou 2001).
//!
//! A is drawn from the front and from the back, and each vertex of B is looked up. One that lies
//! between the two depths collides, and takes its depth and its normal from the nearer map. A
//! look-up does not see A's triangles, and a rigid A is drawn only once. A gap that neither map
//! sees, as between a torso and an arm in front of it, counts as inside.

mod maps;

use fearless_simd::prelude::*;
use fearless_simd::{Level, i32x8};
use nearmiss_core::{
    About, Backend, Capabilities, Family, Guarantee, Intersect, Meshes, PairBackend, Params,
    Penetration, Picture, Probe, Query, Scene, Shade, Unsupported, dispatch,
};
use nearmiss_geometry::solid::{Reading, Shells};
use nearmiss_geometry::{Mesh, Pose};
use rayon::prelude::*;

use crate::body::{Bodies, OCTETS_PER_TASK, Octet};
use crate::raster::Transform;
use crate::view::Camera;
use maps::{Maps, Normals, Studio, UNCOVERED};

#[derive(Clone)]
pub(crate) struct DepthMap {
    camera: Camera,
    normals: Normals,
}

pub(crate) struct Model {
    bodies: Bodies,
    maps: Maps,
    studio: Studio,
}

impl Maps {
    /// Calls `stop` with the pixel and the level of each vertex between the maps, until it says so.
    /// Gives the number of vertices that were looked up, and whether it did.
    #[inline(always)]
    fn look_up(
        &self,
        octets: &[Octet],
        transform: Transform,
        mut stop: impl FnMut(usize, i32) -> bool,
    ) -> (usize, bool) {
        let (side, last_level) = (self.view.resolution as i32, self.view.last_level as f32);
        dispatch!(Level::new(), simd => {
            for (index, octet) in octets.iter().enumerate() {
                let (x, y) = (transform.row(simd, 0, octet) + 0.5, transform.row(simd, 1, octet) + 0.5);
                let z = transform.row(simd, 2, octet);
                // A coordinate that has overflowed to NaN fails its test.
                let across = x.simd_ge(0.0) & x.simd_lt(side as f32) & y.simd_ge(0.0) & y.simd_lt(side as f32);
                let mut lanes = (across & z.simd_ge(1.0) & z.simd_lt(last_level)).to_bitmask();
                if lanes == 0 {
                    continue;
                }
                let pixels = (y.to_int::<i32x8<_>>() * side + x.to_int::<i32x8<_>>()).to_array();
                let levels = z.to_int::<i32x8<_>>().to_array();
                while lanes != 0 {
                    let lane = lanes.trailing_zeros() as usize % 8;
                    let ([front, back], level) = (self.levels[pixels[lane] as usize], levels[lane]);
                    if (front <= level) & (level <= back) && stop(pixels[lane] as usize, level) {
                        return (8 * (index + 1), true);
                    }
                    lanes &= lanes - 1;
                }
            }
            (8 * octets.len(), false)
        })
    }

    #[inline(never)]
    fn catches(&self, octets: &[Octet], transform: Transform) -> (usize, bool) {
        self.look_up(octets, transform, |_, _| true)
    }

    /// A depth is to the tangent plane of the map's point: the distance along the view, times the
    /// normal's cosine.
    #[inline(never)]
    fn deepest(&self, octets: &[Octet], transform: Transform) -> Reading {
        let (axis, step, mut deepest) =
            (self.view.axes()[2], self.view.steps().z, Reading::default());
        self.look_up(octets, transform, |pixel, level| {
            let along = self.levels[pixel].map(|end| f64::from((level - end).abs()) * step);
            if along[0].min(along[1]) > deepest.value {
                let nearer = usize::from(along[1] < along[0]);
                let normal = self.normal(pixel, nearer);
                deepest = deeper(deepest, Reading::new(along[nearer] * normal[axis].abs(), normal));
            }
            false
        });
        deepest
    }
}

/// Of two that tie, the first.
fn deeper(first: Reading, second: Reading) -> Reading {
    if second.value > first.value { second } else { first }
}

impl DepthMap {
    fn normals_for(&self, query: Query) -> Option<Normals> {
        (query == Query::Penetration).then_some(self.normals)
    }
}

impl Backend for DepthMap {
    const ABOUT: About = About::new(
        "depth-map",
        Family::Image,
        "B's vertices against front and back depth maps of A",
    )
    .citing(
        "T. Vassilev, B. Spanlang and Y. Chrysanthou: Fast cloth animation on walking avatars. \
             Computer Graphics Forum, 2001",
    )
    .departing(&[
        "It is drawn by a software rasteriser with eight SIMD lanes, where the paper uses \
         graphics hardware. Its times say nothing about such hardware.",
        "There are maps of depths and normals, but not of velocities, and no response is \
         computed.",
    ]);

    fn new(params: &mut Params) -> Self {
        let (kinds, help) = (
            [("smooth", Normals::Smooth), ("flat", Normals::Flat)],
            "interpolated, or each triangle's own",
        );
        Self {
            camera: Camera::read(params),
            normals: params.only_for(&[Query::Penetration], |params| {
                params.choice("normals", Normals::Smooth, &kinds, help)
            }),
        }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().penetration();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

impl PairBackend for DepthMap {
    type Model = Model;
    type Scratch = ();

    fn build(&self, meshes: Meshes) -> Result<Model, Unsupported> {
        // Normals must point outward. They are smoothed over shared vertices, and an STL file
        // shares none. An animation comes welded.
        let (mut meshes, normals) = (meshes, self.normals_for(meshes.query));
        let shells =
            normals.and_then(|_| Shells::of(meshes.a).ok()).filter(Shells::is_nearly_closed);
        meshes.a = shells.as_ref().map_or(meshes.a, |shells| &shells.mesh);
        let is_smooth = normals == Some(Normals::Smooth) && !meshes.deform[0];
        let welded = is_smooth
            .then(|| Mesh::new(meshes.a.vertices().to_vec(), meshes.a.welded_indices()).ok())
            .flatten();
        meshes.a = welded.as_ref().unwrap_or(meshes.a);
        let (bodies, mut studio) = (Bodies::surfaces(meshes), Studio::default());
        let maps = Maps::new(&self.camera, &bodies.sides[0], normals, &mut studio);
        Ok(Model {
            bodies,
            maps,
            studio: if meshes.deform[0] { studio } else { Studio::default() },
        })
    }

    fn update(
        &self,
        Model { bodies, maps, studio }: &mut Model,
        meshes: Meshes,
    ) -> Result<(), Unsupported> {
        bodies.follow(meshes);
        if meshes.deform[0] {
            maps.draw(&self.camera, &bodies.sides[0], self.normals_for(meshes.query), studio);
        }
        Ok(())
    }

    fn memory_bytes(&self, model: &Model) -> usize {
        model.bodies.memory_bytes() + model.maps.memory_bytes() + model.studio.memory_bytes()
    }

    fn picture(&self, model: &Model, pose: &Pose) -> Option<Picture> {
        let [a, b] = &model.bodies.sides;
        let maps = Maps::new(&self.camera.for_picture(), a, None, &mut Studio::default());
        let (view, mut depths) = (&maps.view, vec![None::<i32>; maps.levels.len()]);
        maps.look_up(&b.octets, view.transform(b, pose), |pixel, level| {
            let [front, back] = maps.levels[pixel];
            depths[pixel] = depths[pixel].max(Some((level - front).min(back - level)));
            false
        });
        let map = |end: usize| {
            let level = |x: usize, y: usize| {
                Some(maps.levels[y * view.resolution + x][end])
                    .filter(|&level| level != UNCOVERED[end])
            };
            view.raster(format!("A, {}", ["front", "back"][end]), Shade::Depth, level)
        };
        let caught = view.raster("B's vertices between".into(), Shade::Overlap, |x, y| {
            depths[y * view.resolution + x]
        });
        Some(view.picture(vec![map(0), map(1), caught]))
    }
}

impl Intersect for DepthMap {
    fn intersect(
        &self,
        Model { bodies, maps, .. }: &Model,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> bool {
        let b = &bodies.sides[1];
        if !maps.view.may_see(b, pose) {
            return false;
        }
        let transform = maps.view.transform(b, pose);
        let (vertices, hit) = if b.is_worth(bodies.threads()) {
            let tasks = b.octets.par_chunks(OCTETS_PER_TASK);
            let first = tasks.position_first(|octets| maps.catches(octets, transform).1);
            (
                8 * first.map_or(b.octets.len(), |task| {
                    b.octets.len().min((task + 1) * OCTETS_PER_TASK)
                }),
                first.is_some(),
            )
        } else {
            maps.catches(&b.octets, transform)
        };
        probe.volume_tests(vertices);
        hit
    }
}

impl Penetration for DepthMap {
    fn penetration(
        &self,
        Model { bodies, maps, .. }: &Model,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> Reading {
        let b = &bodies.sides[1];
        if !maps.view.may_see(b, pose) {
            return Reading::default();
        }
        probe.volume_tests(8 * b.octets.len());
        let transform = maps.view.transform(b, pose);
        if b.is_worth(bodies.threads()) {
            b.octets
                .par_chunks(OCTETS_PER_TASK)
                .map(|octets| maps.deepest(octets, transform))
                .reduce(Reading::default, deeper)
        } else {
            maps.deepest(&b.octets, transform)
        }
    }
}
