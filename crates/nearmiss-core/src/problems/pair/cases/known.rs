//! Small inputs, each of a kind that users have reported against some collision library.
//!
//! Their answers are known by hand. A test here holds the oracle to those, and the suite holds
//! every backend to the oracle.

use nearmiss_geometry::{Mesh, Pose, Triangle, Vec3};

use crate::PairScene;
use crate::meshes::cases::cuboid;
use crate::problem::Case;

#[cfg_attr(not(test), expect(dead_code, reason = "only the oracle's test reads the known answers"))]
pub(super) struct HardCase {
    pub(super) case: Case,
    /// How many pairs of triangles meet, where that is known.
    pairs: Option<usize>,
    distance: f64,
    witnesses: Option<[Vec3; 2]>,
}

#[derive(Default)]
struct Cases(Vec<HardCase>);

const T: [[f64; 3]; 3] = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]];
const TINY: f64 = 1.0 / (1_u64 << 30) as f64;

pub(super) fn all() -> Vec<HardCase> {
    let mut cases = Cases::default();
    cases.coplanar();
    cases.zero_area();
    cases.boxes();
    cases.unsplittable();
    cases.0
}

impl Cases {
    fn add_posed(
        &mut self,
        name: &str,
        meshes: [&[Triangle]; 2],
        pose: Pose,
        pairs: Option<usize>,
        distance: f64,
    ) -> &mut HardCase {
        let [a, b] = meshes.map(|triangles| Mesh::from_triangles(triangles).expect("a valid mesh"));
        let case = Case::new(name, PairScene::new(a, b, [pose]));
        self.0.push_mut(HardCase { case, pairs, distance, witnesses: None })
    }

    /// Adds the case in both orders, and at a tiny and a huge scale.
    fn add(
        &mut self,
        name: &str,
        a: &[Triangle],
        b: &[Triangle],
        pairs: Option<usize>,
        distance: f64,
    ) {
        self.add_posed(&format!("{name}, swapped"), [b, a], Pose::IDENTITY, pairs, distance);
        for exponent in [0, -150, 150] {
            let factor = 2_f64.powi(exponent);
            let [a, b] =
                [a, b].map(|mesh| mesh.iter().map(|t| t.map(|p| p * factor)).collect::<Vec<_>>());
            self.add_posed(
                &format!("{name}, times 2^{exponent}"),
                [&a, &b],
                Pose::IDENTITY,
                pairs,
                distance * factor,
            );
        }
    }

    fn against_t(&mut self, name: &str, other: [[f64; 3]; 3], distance: f64) {
        self.add(
            name,
            &[triangle(T)],
            &[triangle(other)],
            Some((distance == 0.0).into()),
            distance,
        );
    }

    fn coplanar(&mut self) {
        let apart = [[3.0, 3.0, 0.0], [5.0, 3.0, 0.0], [3.0, 5.0, 0.0]];
        self.against_t("separate coplanar triangles", apart, 2_f64.sqrt());
        let [a, b] = [T, apart].map(|t| [triangle(t.map(|[x, y, _]| [x, y, x + 2.0 * y]))]);
        self.add("separate triangles in a tilted plane", &a, &b, Some(0), 8_f64.sqrt());
        self.against_t(
            "a triangle within another",
            [[1.0, 1.0, 0.0], [2.0, 1.0, 0.0], [1.0, 2.0, 0.0]],
            0.0,
        );
        self.against_t(
            "a star of two triangles",
            [[3.0, 3.0, 0.0], [-1.0, 3.0, 0.0], [3.0, -1.0, 0.0]],
            0.0,
        );

        let quarters = |[a, b, c]: Triangle| {
            let [ab, bc, ca] = [(a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0];
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        };
        let whole = triangle([[0.1, 0.2, 0.3], [0.9, 0.4, 0.7], [0.3, 0.8, 0.6]]);
        let patch: Vec<Triangle> = quarters(whole).into_iter().flat_map(quarters).collect();
        let rounded: Vec<Triangle> =
            patch.iter().map(|t| t.map(|p| p.map(|x| f64::from(x as f32)))).collect();
        for (name, patch) in [
            ("a patch coplanar up to f64 rounding", patch),
            ("a patch coplanar up to f32 rounding", rounded),
        ] {
            let sharing = patch
                .iter()
                .flat_map(|s| patch.iter().filter(|t| s.iter().any(|p| t.contains(p))))
                .count();
            self.add(name, &patch, &patch, Some(sharing), 0.0);
        }
    }

    fn zero_area(&mut self) {
        self.against_t("a point beside a triangle", [[3.0, 3.0, 0.0]; 3], 2_f64.sqrt());
        self.against_t("a point on a triangle", [[1.0, 1.0, 0.0]; 3], 0.0);
        self.against_t(
            "a segment past a triangle",
            [-1.0, 0.0, 2.0].map(|z| [3.0, 3.0, z]),
            2_f64.sqrt(),
        );
        self.against_t(
            "a segment through a triangle",
            [-1.0, 0.0, 2.0].map(|z| [1.0, 1.0, z]),
            0.0,
        );
        let point = [triangle([[2.0, 2.0, 0.0]; 3])];
        for middle in [[8.0, 6.0, 0.0], [4.0, 3.0, 0.0]] {
            let segment = [triangle([[0.0; 3], middle, [8.0, 6.0, 0.0]])];
            self.add_posed(
                "a point beside a segment",
                [&point, &segment],
                Pose::IDENTITY,
                Some(0),
                0.4,
            )
            .witnesses = Some([point[0][0], Vec3::new(2.24, 1.68, 0.0)]);
        }
    }

    fn boxes(&mut self) {
        let unit = cuboid([0.0; 3], [1.0; 3], 1);
        for (name, gap) in
            [("boxes just apart", TINY), ("boxes at rest", 0.0), ("boxes just overlapping", -TINY)]
        {
            let other = cuboid([1.0 + gap, 0.0, 0.0], [2.0, 1.0, 1.0], 1);
            self.add(name, &unit, &other, (gap > 0.0).then_some(0), gap.max(0.0));
        }
        let fine = |x: f64| cuboid([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0], 4);
        self.add("fine boxes with flush sides", &fine(0.0), &fine(0.8), None, 0.0);
        let shells = [unit.clone(), cuboid([0.5, 0.0, 0.0], [1.5, 1.0, 1.0], 1)].concat();
        self.add(
            "a bar through two shells",
            &shells,
            &cuboid([-2.0, 0.25, 0.25], [3.0, 0.375, 0.75], 1),
            None,
            0.0,
        );
        let cube = |half: f64| cuboid([-half; 3], [half; 3], 1);
        self.add("a box within a box", &cube(4.0), &cube(1.0), Some(0), 3.0);
        let cavity: Vec<Triangle> =
            cube(4.0).into_iter().chain(cube(2.0).iter().map(|&[a, b, c]| [a, c, b])).collect();
        self.add("a box in a cavity", &cavity, &cube(1.0), Some(0), 1.0);
        let parts = [cuboid([10.0; 3], [11.0; 3], 1), cube(1.0)].concat();
        self.add("two parts, one within a box", &cube(4.0), &parts, Some(0), 3.0);

        let turned = |translation: [f64; 3], z| {
            Pose::new(translation.into(), [0.0, 0.0, z, 1.0]).expect("a valid pose")
        };
        for cuts in [1, 16] {
            let unit = cuboid([0.0; 3], [1.0; 3], cuts);
            self.add_posed(
                "a turned box",
                [&unit, &unit],
                turned([4.0, 2.0, 3.0], 1.0),
                Some(0),
                3.0,
            )
            .witnesses = Some([Vec3::new(1.0, 1.0, 1.0), Vec3::new(3.0, 2.0, 3.0)]);
            self.add_posed(
                "a turned box, swapped",
                [&unit, &unit],
                turned([-2.0, 4.0, -3.0], -1.0),
                Some(0),
                3.0,
            )
            .witnesses = Some([Vec3::new(0.0, 1.0, 0.0), Vec3::new(-1.0, 3.0, -2.0)]);
        }
    }

    fn unsplittable(&mut self) {
        let crossing = [triangle([[1.0, 1.0, -1.0], [1.0, 1.0, 1.0], [2.0, 1.0, 1.0]])];
        for copies in [1, 2, 3, 4, 1000] {
            self.add(
                &format!("{copies} copies of a triangle"),
                &vec![triangle(T); copies],
                &crossing,
                Some(copies),
                0.0,
            );
        }
        let nested: Vec<Triangle> = (1..=1000)
            .map(f64::from)
            .map(|k| triangle([[-k, -k, -k], [k, 0.0, k], [0.0, k, 0.0]]))
            .collect();
        self.add("triangles with one centre", &nested, &[triangle([[0.0; 3]; 3])], Some(1000), 0.0);
    }
}

fn triangle(corners: [[f64; 3]; 3]) -> Triangle {
    corners.map(Vec3::from)
}

#[cfg(test)]
mod tests {
    use nearmiss_oracle::PairOracle;

    use super::*;
    use crate::problem::SceneData;

    #[test]
    fn the_oracle_gives_the_known_answers() {
        for HardCase { case: Case { name, scene }, pairs, distance, witnesses } in all() {
            let scene = PairScene::of(&scene).unwrap();
            let (oracle, pose) = (PairOracle::new(&scene.a, &scene.b), &scene.poses[0]);
            let (found, witness, tolerance) =
                (oracle.pairs(pose), oracle.distance(pose), scene.tolerance(0) / 100.0);
            assert_eq!(oracle.intersect(pose), distance == 0.0, "{name}");
            assert_eq!(found.is_empty(), distance > 0.0, "{name}");
            assert!(
                pairs.is_none_or(|pairs| pairs == found.len()),
                "{name}: {} pairs",
                found.len()
            );
            assert!((witness.distance - distance).abs() <= tolerance, "{name}: {witness:?}");
            let near = |[a, b]: [Vec3; 2]| {
                (witness.on_a - a).norm().max((witness.on_b - b).norm()) <= tolerance
            };
            assert!(witnesses.is_none_or(near), "{name}: {witness:?}");
        }
    }
}
