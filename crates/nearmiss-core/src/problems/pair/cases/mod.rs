//! Seeded scenes that press on culling: touching, coplanar, degenerate, tiny, uneven and far away.

mod known;

use nearmiss_geometry::{Mesh, Pose, Triangle, Vec3};
use nearmiss_oracle::PairOracle;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::poses::path_poses;
use super::scene::PairScene;
use crate::meshes::cases::{VALID, Warp, animation, cuboid, jitter, shape, vector};
use crate::meshes::shape_names;
use crate::problem::Case;

pub(super) fn all(seed: u64) -> Vec<Case> {
    let mut maker = Maker {
        rng: ChaCha8Rng::seed_from_u64(seed),
        cases: known::all().into_iter().map(|known| known.case).collect(),
    };
    let shapes: Vec<(&str, Mesh)> =
        shape_names().map(|name| (name, shape(name, 300, seed))).collect();
    for pair in shapes.chunks_exact(2) {
        maker.grazing(
            &format!("{} grazing {}", pair[0].0, pair[1].0),
            pair[0].1.clone(),
            pair[1].1.clone(),
        );
    }
    let (knot, blob) = (shape("torus-knot", 500, seed), shape("blob", 200, seed));
    let changed = |mesh: &Mesh, scale: f64, shift: f64| {
        mesh.map_vertices(|p| (p * scale).add_scalar(shift)).expect(VALID)
    };
    maker.grazing("tiny meshes", changed(&knot, 1e-50, 0.0), changed(&blob, 1e-50, 0.0));
    maker.grazing("huge meshes", changed(&knot, 1e50, 0.0), changed(&blob, 1e50, 0.0));
    maker.grazing(
        "meshes far from their origins",
        changed(&knot, 1.0, 3e9),
        changed(&blob, 1.0, -7e8),
    );
    maker.grazing("a speck on a large mesh", knot.clone(), changed(&blob, 1e-6, 0.0));
    maker.grazing("a large mesh on a speck", changed(&blob, 1e-3, 0.0), knot.clone());
    maker.grazing(
        "flattened meshes",
        knot.map_vertices(|p| Vec3::new(p.x, p.y, 0.0)).expect(VALID),
        blob.clone(),
    );
    let slivers = maker.slivers();
    maker.grazing("slivers of every size", slivers, blob.clone());
    let floor =
        [Vec3::new(-1e6, -1e6, -0.3), Vec3::new(3e6, -1e6, -0.3), Vec3::new(0.0, 1e6, -0.3)];
    let on_floor =
        Mesh::from_triangles(&knot.triangles().chain([floor]).collect::<Vec<_>>()).expect(VALID);
    maker.grazing("detail on a vast floor", on_floor, blob.clone());
    maker.lattice();
    maker.through_a_hole(&shape("sphere", 600, seed), &blob);

    let distant = (0..24).map(|step| maker.pose(4_f64.powi(step))).collect();
    maker.add("distant meshes", knot.clone(), blob.clone(), distant, false);
    let path = path_poses(&knot, &blob, 40, 0.05, seed).expect(VALID).poses;
    maker.add("a coherent path", knot.clone(), blob, path, true);
    maker.add("a mesh on itself", knot.clone(), knot, vec![Pose::IDENTITY], false);
    maker.deforming(seed);
    maker.cases
}

struct Maker {
    rng: ChaCha8Rng,
    cases: Vec<Case>,
}

impl Maker {
    fn add(&mut self, name: &str, a: Mesh, b: Mesh, poses: Vec<Pose>, sequence: bool) {
        self.cases.push(Case::new(name, PairScene::new(a, b, poses).in_sequence(sequence)));
    }

    fn vector(&mut self) -> Vec3 {
        vector(&mut self.rng)
    }

    fn pose(&mut self, reach: f64) -> Pose {
        Pose::new(self.vector() * reach, std::array::from_fn(|_| self.rng.random_range(-1.0..1.0)))
            .expect(VALID)
    }

    /// Poses from far before first contact to well past it, most of them within rounding of it.
    fn grazing(&mut self, name: &str, a: Mesh, b: Mesh) {
        let (oracle, size) = (PairOracle::new(&a, &b), a.diagonal().max(b.diagonal()));
        let mut poses = Vec::new();
        for _ in 0..4 {
            let (turn, direction) = (self.pose(0.0), self.vector().normalize());
            let mut pick =
                |mesh: &Mesh| mesh.triangle(self.rng.random_range(0..mesh.triangle_count() as u32));
            let [aim_a, aim_b] = [pick(&a), pick(&b)].map(|[p, q, r]| (p + q + r) / 3.0);
            let origin = aim_a - turn.apply(&aim_b) - direction * (3.0 * size);
            let after =
                |travel: f64| turn.with_translation(origin + direction * travel).expect(VALID);
            let contact = oracle.approach(&after(0.0), &direction, 0.0).unwrap_or(3.0 * size);
            let beyond = [-0.2, -1e-4, -1e-8, -1e-15, 0.0, 1e-15, 1e-12, 1e-8, 1e-7, 1e-4, 0.2];
            poses.extend(beyond.map(|share| after(contact + share * size)));
        }
        self.add(name, a, b, poses, false);
    }

    /// A small mesh enters a ball by its hole, touching nothing. Then the ball does the moving.
    fn through_a_hole(&mut self, ball: &Mesh, small: &Mesh) {
        let holed: Vec<Triangle> =
            ball.triangles().filter(|triangle| triangle.iter().all(|p| p.z < 0.475)).collect();
        let (holed, small) = (
            Mesh::from_triangles(&holed).expect(VALID),
            small.map_vertices(|p| p * 0.1).expect(VALID),
        );
        let at = |step: i32| {
            self.pose(0.0)
                .with_translation(Vec3::z() * (0.36 + 0.01 * f64::from(step)))
                .expect(VALID)
        };
        let poses: Vec<Pose> = (0..20).map(at).collect();
        self.add(
            "a ball with a hole, around a small mesh",
            small.clone(),
            holed.clone(),
            poses.iter().map(Pose::inverse).collect(),
            false,
        );
        self.add("a small mesh through a hole", holed, small, poses, false);
    }

    fn deforming(&mut self, seed: u64) {
        let (knot, blob) = (shape("torus-knot", 300, seed), shape("blob", 120, seed));
        let warps: [Warp; 5] = [
            &|p| p + jitter(p) * 0.05,
            &|p| p.add_scalar(40.0),
            &|p| Vec3::new(p.z * 9.0, p.x, 0.0),
            &|p| p * 0.01,
            &|p| p * 1.2,
        ];
        let poses: Vec<Pose> = (0..6)
            .map(|_| Pose::new(self.vector() * 0.3, [0.2, 0.7, 0.4, 0.5]).expect(VALID))
            .collect();
        let [a, b] = [&knot, &blob].map(|mesh| Some(animation(mesh, &warps)));
        for (name, sides) in [
            ("A deforms", [a.clone(), None]),
            ("B deforms", [None, b.clone()]),
            ("both deform", [a, b]),
        ] {
            let pair = PairScene::new(knot.clone(), blob.clone(), poses.clone())
                .deforming(sides)
                .expect(VALID);
            self.cases.push(Case::new(name, pair));
        }
    }

    fn slivers(&mut self) -> Mesh {
        let sliver = |step: i32| {
            let (base, along) =
                (self.vector() * 0.5_f64.powi(step / 2), self.vector() * 0.5_f64.powi(step / 3));
            [
                base,
                base + along,
                base + along / 3.0 + self.vector() * 0.5_f64.powi(step / 3 + step % 60),
            ]
        };
        Mesh::from_triangles(&(0..200).map(sliver).collect::<Vec<_>>()).expect(VALID)
    }

    /// Whole-number corners and quarter turns: nothing is rounded, so many contacts are exact
    /// touches.
    fn lattice(&mut self) {
        let rng = &mut self.rng;
        let mut point =
            |reach: i32| Vec3::from_fn(|_, _| f64::from(rng.random_range(-reach..=reach)));
        let mut soup = || {
            let triangle = |_| {
                let base = point(2);
                [base, base + point(1), base + point(1)]
            };
            Mesh::from_triangles(&(0..60).map(triangle).collect::<Vec<Triangle>>()).expect(VALID)
        };
        let (a, b) = (soup(), soup());
        let turns = [
            [0.0, 0.0, 0.0, 1.0],
            [0.0, 0.0, 1.0, 1.0],
            [1.0, 1.0, 1.0, 1.0],
            [1.0, 0.0, -1.0, 0.0],
        ];
        let poses: Vec<Pose> = (0..40)
            .map(|i| Pose::new(point(1 + i / 8), turns[i as usize % 4]).expect(VALID))
            .collect();
        self.add("triangles on a lattice", a, b, poses.clone(), false);
        let block = Mesh::from_triangles(&cuboid([-1.0; 3], [1.0; 3], 4)).expect(VALID);
        self.add("boxes on a lattice", block.clone(), block, poses, false);
    }
}
