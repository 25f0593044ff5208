//! Filming a run of a world for the report. None of it is timed.

use std::collections::HashMap;

use crate::animation::Posture;
use crate::narrow::Outline;
use crate::scene::{Moment, Object, Role, Shape, WorldScene};
use crate::surface;
use nearmiss_geometry::rig::{Affine, Rig};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mat3, Mesh, Pose, Vec3};

use nearmiss_results::{Film, Model, Prop};

const MOST_FRAMES: usize = 160;
const MOST_CONTACTS: usize = 80;
/// A browser draws no more than this smoothly, and a larger film would swell the page.
const MOST_TRIANGLES: usize = 60_000;
/// Outlines take up to two more for each body.
const MOST_TRACKS: usize = 200;

/// `None` if the world is too large. Of several copies of a rig, the one with the most contacts in
/// the exact run is shown.
pub(super) fn shoot(
    scene: &WorldScene,
    run: &[&Moment],
    exact: &[&Moment],
    name: &str,
    trial: Option<String>,
) -> Option<Film> {
    let (stride, copy) = (run.len().div_ceil(MOST_FRAMES), busiest_copy(scene, exact));
    let is_shown = |index: usize| {
        let (Object { copy: own, role, .. }, next) =
            (&scene.objects[index], scene.objects.get(index + 1));
        let is_single = *own == 0 && next.is_none_or(|next| next.copy == 0);
        copy.is_none_or(|copy| *own == copy || is_single || matches!(role, Role::Fixed(_)))
    };
    let flat = scene.shapes.iter().any(Shape::is_flat);
    let film = Film {
        scene: name.into(),
        trial,
        flat,
        copy,
        seconds: scene.dt * stride as f64,
        ..Film::default()
    };
    let mut set = Set {
        scene,
        run,
        steps: (0..run.len()).step_by(stride).collect(),
        film,
        models: HashMap::new(),
        around: Aabb::EMPTY,
    };
    let mut free = 0;
    for (index, object) in scene.objects.iter().enumerate() {
        let is_free = matches!(object.role, Role::Free { .. });
        if is_shown(index) {
            let path = set
                .steps
                .iter()
                .map(|&step| run[step].poses.get(free).copied())
                .collect::<Option<Vec<Pose>>>();
            set.add(index, object, path.filter(|_| is_free), run[0])?;
        }
        free += usize::from(is_free);
    }
    let Set { mut film, around, .. } = set;
    let around = around.grown(around.size().max() / 4.0);
    let frames = std::iter::once(&run[..1]).chain(run[1..].chunks_exact(stride));
    for moments in frames {
        let points = moments.iter().rev().flat_map(|moment| &moment.points);
        let points =
            points.filter(|point| copy.is_none() || around.overlaps(&Aabb::around([**point])));
        film.contacts.push(points.take(MOST_CONTACTS).map(narrowed).collect());
        let begun = moments.iter().flat_map(|moment| &moment.begun);
        film.begun
            .push(begun.filter(|pair| pair.iter().all(|&id| is_shown(id as usize))).count() as u32);
    }
    Some(film)
}

fn busiest_copy(scene: &WorldScene, exact: &[&Moment]) -> Option<usize> {
    let actors = scene.objects.iter().filter(|object| matches!(object.role, Role::Actor { .. }));
    let mut counts = vec![0; 1 + actors.map(|object| object.copy).max().filter(|&last| last > 0)?];
    for pair in exact.iter().flat_map(|moment| &moment.begun) {
        // A single object is copy 0, whichever copy it meets.
        let [first, second] = pair.map(|id| scene.objects[id as usize].copy);
        counts.get_mut(first.max(second)).into_iter().for_each(|count| *count += 1);
    }
    (0..counts.len()).rev().max_by_key(|&copy| counts[copy])
}

fn narrowed(point: &Vec3) -> [f32; 3] {
    point.map(|x| x as f32).into()
}

struct Set<'a> {
    scene: &'a WorldScene,
    run: &'a [&'a Moment],
    steps: Vec<usize>,
    film: Film,
    /// By the index of the scene's shape.
    models: HashMap<usize, usize>,
    /// The bones of the actors that are shown.
    around: Aabb,
}

impl<'a> Set<'a> {
    fn add(
        &mut self,
        index: usize,
        object: &Object,
        path: Option<Vec<Pose>>,
        first: &Moment,
    ) -> Option<()> {
        let prop = |model, tracks, proxy| Prop {
            model,
            tracks,
            class: object.class,
            fixed: matches!(object.role, Role::Fixed(_)),
            proxy,
        };
        let (actor, mut own_track) = (self.actor(index), None);
        if let Some((rig, frames)) = &actor {
            let maps: Vec<Vec<Affine>> =
                frames.iter().map(|frames| rig.joint_maps(frames).collect()).collect();
            let tracks = (0..rig.joints().len())
                .map(|joint| self.track(maps.iter().map(|maps| maps[joint])))
                .collect();
            let heaviest = |vertex| {
                std::array::from_fn(|i| {
                    rig.weights(vertex).get(i).map_or((0, 0.0), |it| (it.0, it.1 as f32))
                })
            };
            let model = self.model(rig.mesh(), &Pose::IDENTITY);
            self.film.models[model].weights =
                (0..rig.mesh().vertices().len()).map(heaviest).collect();
            self.film.props.push(prop(model, tracks, false));
            frames.iter().flatten().for_each(|frame| self.around.include(&frame.shift));
        } else {
            let (shape, path) = match object.role {
                Role::Held { shape, by, bone } => {
                    let (_, frames) = self.actor(by)?;
                    (
                        shape,
                        frames
                            .iter()
                            .map(|frames| frames[bone].rigid().after(&object.pose))
                            .collect(),
                    )
                }
                Role::Free { shape, .. } => (shape, path?),
                Role::Fixed(shape) => (shape, vec![object.pose]),
                _ => return None,
            };
            let model = match self.models.get(&shape) {
                Some(&model) => model,
                None => self.model(&*surface(&self.scene.shapes[shape]).ok()?, &Pose::IDENTITY),
            };
            self.models.insert(shape, model);
            let track = *own_track.insert(self.track(path.iter().map(Affine::from)));
            self.film.props.push(prop(model, vec![track], false));
            if matches!(object.role, Role::Free { .. })
                && let Some((model, tracks)) =
                    self.outline(first.outline, &self.scene.shapes[shape], &path)
            {
                self.film.props.push(prop(model, tracks, true));
            }
        }
        for (_, proxy) in first.proxies.iter().filter(|(owner, _)| *owner == index) {
            let track = match actor.as_ref().zip(proxy.bone) {
                Some(((_, frames), bone)) => {
                    self.track(frames.iter().map(|frames| (&frames[bone].rigid()).into()))
                }
                None => own_track?,
            };
            // A proxy that is a single point has no surface.
            let Ok(mesh) = surface(&proxy.shape) else { continue };
            let model = self.model(&mesh, &proxy.pose);
            self.film.props.push(prop(model, vec![track], true));
        }
        let triangles: usize =
            self.film.props.iter().map(|prop| self.film.models[prop.model].triangles.len()).sum();
        let most_tracks = MOST_TRACKS * if first.outline == Outline::Exact { 1 } else { 3 };
        (triangles <= MOST_TRIANGLES && self.film.tracks.len() <= most_tracks).then_some(())
    }

    /// The model and the tracks of what is tested in the place of a free body, unless that is the
    /// body itself.
    fn outline(
        &mut self,
        outline: Outline,
        shape: &Shape,
        path: &[Pose],
    ) -> Option<(usize, Vec<usize>)> {
        let frames: Vec<_> =
            path.iter().map(|pose| outline.around(shape, pose)).collect::<Option<_>>()?;
        if let (circle @ Shape::Circle(_), _) = frames.first()? {
            let model = self.model(&*surface(circle).ok()?, &Pose::IDENTITY);
            return Some((model, vec![self.track(frames.iter().map(|(_, pose)| pose.into()))]));
        }
        // A polygon changes its shape as the body turns. An affine map takes the origin and the
        // three unit vectors to any four points, so it is a skin with a joint for every four corners.
        let count = if outline == Outline::Aabb { 4 } else { 8 };
        let corner = |(polygon, pose): &(Shape, Pose), at: usize| {
            let own: &[_] = if let Shape::Polygon(corners) = polygon { corners } else { &[] };
            let [x, y] = own.get(at).or(own.last()).copied().unwrap_or_default();
            pose.apply(&Vec3::new(x, y, 0.0))
        };
        let map = |frame, first: usize| {
            let shift = corner(frame, first);
            let columns = [1, 2, 3].map(|at| corner(frame, first + at) - shift);
            Affine { linear: Mat3::from_columns(&columns), shift }
        };
        let firsts = (0..count).step_by(4);
        let tracks =
            firsts.map(|first| self.track(frames.iter().map(|it| map(it, first)))).collect();
        let units = [Vec3::zeros(), Vec3::x(), Vec3::y(), Vec3::z()];
        self.film.models.push(Model {
            vertices: units.iter().cycle().take(count).map(narrowed).collect(),
            triangles: (2..count as u32).map(|at| [0, at - 1, at]).collect(),
            weights: (0..count as u32)
                .map(|at| [(at / 4, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)])
                .collect(),
        });
        Some((self.film.models.len() - 1, tracks))
    }

    /// An actor's rig, and its bones in each frame.
    fn actor(&self, object: usize) -> Option<(&'a Rig, Vec<Vec<Affine>>)> {
        let rig = Posture::of(self.scene, object, 0.0, None)?.rig;
        let is_hit = |&step: &usize| self.run[step].reactions.contains(&(object as u32));
        let hits: Vec<usize> = (0..self.run.len()).filter(is_hit).collect();
        let posed = |&step: &usize| {
            let (hit, mut frames) = (hits.iter().copied().rfind(|&hit| hit <= step), Vec::new());
            Posture::of(self.scene, object, step as f64, hit)?.bones(&mut frames);
            Some(frames)
        };
        Some((rig, self.steps.iter().map(posed).collect::<Option<_>>()?))
    }

    fn track(&mut self, maps: impl Iterator<Item = Affine>) -> usize {
        let rows = |map: Affine| {
            std::array::from_fn(|i| {
                (if i % 4 == 3 { map.shift[i / 4] } else { map.linear[(i / 4, i % 4)] }) as f32
            })
        };
        self.film.tracks.push(maps.map(rows).collect());
        self.film.tracks.len() - 1
    }

    fn model(&mut self, mesh: &Mesh, pose: &Pose) -> usize {
        let vertices = mesh.vertices().iter().map(|vertex| narrowed(&pose.apply(vertex))).collect();
        let is_inside_out = mesh.is_inside_out();
        let triangles = mesh
            .indices()
            .iter()
            .map(|&[i, j, k]| if is_inside_out { [i, k, j] } else { [i, j, k] })
            .collect();
        let model = Model { vertices, triangles, weights: Vec::new() };
        self.film.models.iter().position(|known| *known == model).unwrap_or_else(|| {
            self.film.models.push(model);
            self.film.models.len() - 1
        })
    }
}
