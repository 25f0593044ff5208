//! Seeded scenes with frames: meshes that fold, crumple and jump, and crowds that touch, heap up and scatter.

use std::sync::Arc;

use nearmiss_core::{Crowd, PairScene, Scene};
use nearmiss_geometry::{Animation, Mesh, Pose, Triangle, Vec3};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::Case;
use super::generated::{VALID, shape};
use super::hard_cases::cuboid;

pub(super) fn all(seed: u64) -> Vec<Case> {
    let mut maker = Maker { rng: ChaCha8Rng::seed_from_u64(seed), cases: Vec::new() };
    maker.meshes(seed);
    maker.pairs(seed);
    maker.crowds();
    maker.cases
}

struct Maker {
    rng: ChaCha8Rng,
    cases: Vec<Case>,
}

/// A frame after the first: where it puts each of the first's vertices.
type Warp<'a> = &'a dyn Fn(Vec3) -> Vec3;

fn animation(mesh: &Mesh, warps: &[Warp]) -> Arc<Animation> {
    let frames = warps.iter().map(|warp| mesh.vertices().iter().map(|&vertex| warp(vertex)).collect());
    Arc::new(Animation::new(mesh.clone(), frames.collect()).expect(VALID))
}

/// Noise in [−1, 1] that is the same at the same point, so that it tears nothing.
fn jitter(p: Vec3) -> Vec3 {
    let height = p.dot(&Vec3::new(12.9, 78.2, 37.7));
    Vec3::new(43_758.5, 22_578.1, 19_642.3).map(|k| (height * height * k).fract() * 2.0 - 1.0)
}

impl Maker {
    fn add(&mut self, name: &str, scene: Scene) {
        self.cases.push(Case { name: name.to_owned(), scene });
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::from_fn(|_, _| self.rng.random_range(-1.0..1.0))
    }

    fn whole(&mut self, most: i32) -> Vec3 {
        Vec3::from_fn(|_, _| f64::from(self.rng.random_range(0..=most)))
    }

    fn meshes(&mut self, seed: u64) {
        let turn = Pose::new(self.vector(), [0.3, 0.5, 0.1, 0.8]).expect(VALID);
        let sheet = Mesh::from_triangles(&cuboid([-1.0; 3], [1.0; 3], 10)[..200]).expect(VALID);
        let fold = |p: Vec3, gap: f64| Vec3::new(gap * p.y, p.y.abs(), p.z);
        let folds: [Warp; 6] = [
            &|p| turn.apply(&p),
            &|p| fold(p, 1e-9),
            &|p| fold(p, 0.0),
            &|p| turn.apply(&fold(p, 0.0)),
            &|p| fold(p, 0.0) + jitter(p) * 1e-7,
            &|p| p + jitter(p) * 0.2,
        ];
        self.add("a sheet that folds flat", Scene::Deforming(animation(&sheet, &folds)));

        let knot = shape("torus-knot", 400, seed);
        let crumple = |p: Vec3| p + jitter(p) * 0.06;
        let jumps: [Warp; 5] =
            [&crumple, &|p| crumple(p) * 1e-40, &|p| crumple(p) * 1e40, &|p| crumple(p).add_scalar(3e9), &|p| {
                (p * 12.0).map(f64::round)
            }];
        self.add("a knot that crumples and jumps", Scene::Deforming(animation(&knot, &jumps)));

        // Faces that repeat a vertex or each other, over vertices that often coincide or line up.
        let points = |maker: &mut Self, most: i32| (0..40).map(|_| maker.whole(most)).collect::<Vec<_>>();
        let faces = (0..80).map(|face| [0; 3].map(|_| face / 3 + self.rng.random_range(0..5))).collect();
        let (first, later) = (points(self, 4), [2, 1, 0, 3].map(|most| points(self, most)));
        let tangle = Animation::new(Mesh::new(first, faces).expect(VALID), later.into()).expect(VALID);
        self.add("faces on a lattice", Scene::Deforming(tangle.into()));

        let floor = [Vec3::new(-1e6, -1e6, -0.1), Vec3::new(3e6, -1e6, -0.1), Vec3::new(0.0, 1e6, 0.1)];
        let fan = (1..60).map(|k| [Vec3::zeros(), self.vector() * 1.5_f64.powi(k - 30), self.vector()]);
        let uneven: Vec<Triangle> = knot.triangles().chain([floor; 40]).chain(fan).collect();
        let uneven = Mesh::from_triangles(&uneven).expect(VALID);
        self.add(
            "detail, a fan and copies of a vast floor",
            Scene::Deforming(animation(&uneven, &[&|p| turn.apply(&p)])),
        );
        let single = Mesh::from_triangles(&[floor]).expect(VALID);
        self.add("one triangle", Scene::Deforming(animation(&single, &[&|_| Vec3::zeros()])));
    }

    fn pairs(&mut self, seed: u64) {
        let (knot, blob) = (shape("torus-knot", 300, seed), shape("blob", 120, seed));
        let warps: [Warp; 5] = [
            &|p| p + jitter(p) * 0.05,
            &|p| p.add_scalar(40.0),
            &|p| Vec3::new(p.z * 9.0, p.x, 0.0),
            &|p| p * 0.01,
            &|p| p * 1.2,
        ];
        let poses: Vec<Pose> =
            (0..6).map(|_| Pose::new(self.vector() * 0.3, [0.2, 0.7, 0.4, 0.5]).expect(VALID)).collect();
        let [a, b] = [&knot, &blob].map(|mesh| Some(animation(mesh, &warps)));
        for (name, sides) in
            [("A deforms", [a.clone(), None]), ("B deforms", [None, b.clone()]), ("both deform", [a, b])]
        {
            let pair = PairScene::new(knot.clone(), blob.clone(), poses.clone()).deforming(sides).expect(VALID);
            self.add(name, Scene::Pair(pair));
        }
    }

    /// `body` gives the centre and the half extents of a body in a frame.
    fn crowd(
        &mut self,
        name: &str,
        [bodies, frames]: [usize; 2],
        mut body: impl FnMut(&mut Self, usize, usize) -> (Vec3, Vec3),
    ) {
        let frame = |frame: usize| (0..bodies).map(|index| body(self, index, frame)).unzip();
        let (centres, halves) = (0..frames).map(frame).unzip();
        self.add(name, Scene::Crowd(Crowd::new(centres, halves).expect(VALID).into()));
    }

    fn crowds(&mut self) {
        let cube = Vec3::repeat(0.5);
        self.crowd("one body", [1, 2], |maker, _, _| (maker.vector(), cube));
        self.crowd("boxes that touch on a lattice", [300, 4], |maker, _, _| {
            (maker.whole(9).add_scalar(-4.0), maker.whole(2) / 2.0)
        });
        self.crowd("points on a lattice", [200, 3], |maker, _, frame| {
            (maker.whole(4 - 2 * frame as i32), Vec3::zeros())
        });
        self.crowd("boxes in one plane, and then in one place", [150, 3], |maker, _, frame| {
            (maker.vector().component_mul(&Vec3::new(8.0, 8.0, 0.0)) * [1.0, 0.0, 1.0][frame], cube)
        });
        self.crowd("boxes that touch up to rounding, at any scale and offset", [250, 4], |maker, _, frame| {
            let (scale, offset) = [(0.1, 0.0), (1e-50, 0.0), (1e50, 0.0), (0.1, 7e11)][frame];
            ((maker.whole(9) * scale).add_scalar(offset), cube * scale)
        });
        self.crowd("bars and boxes of every size", [400, 3], |maker, index, _| {
            let size = if index % 12 == 0 { 1.6_f64.powi(index as i32 / 12) } else { 0.3 };
            (maker.vector() * 6.0, maker.vector().map(|x| x.abs().powi(3)) * size)
        });
        self.crowd("two clusters far apart", [300, 2], |maker, index, _| {
            (maker.vector() * 4.0 + Vec3::x() * (index % 2) as f64 * 1e15, cube)
        });
        // Enough for several runs, slabs and tasks.
        let starts: Vec<Vec3> = (0..9000).map(|_| self.vector() * 18.0).collect();
        self.crowd("a large crowd that drifts", [starts.len(), 3], |maker, index, _| {
            (
                starts[index] + maker.vector() * 0.1,
                if index % 100 == 0 { Vec3::ith(index % 3, 9.0) + cube } else { cube },
            )
        });
    }
}
