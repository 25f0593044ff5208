//! Points against solids: signs that have been got wrong, and seeded points on and around surfaces.

use nearmiss_geometry::{Mesh, Triangle, Vec3};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::scene::PointsScene;
use crate::meshes::cases::{VALID, cuboid, shape};
use crate::problem::Case;

/// A solid, with points whose signed distances are known by hand.
struct Known {
    name: &'static str,
    triangles: Vec<Triangle>,
    points: Vec<([f64; 3], f64)>,
}

fn reversed(triangles: &[Triangle]) -> Vec<Triangle> {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

fn known() -> Vec<Known> {
    let face = |signs: u32| {
        let [a, b, c] =
            [0, 1, 2].map(|k| Vec3::ith(k, if signs >> k & 1 == 0 { 1.0 } else { -1.0 }));
        if signs.count_ones().is_multiple_of(2) { [a, b, c] } else { [a, c, b] }
    };
    let (octahedron, unit, root) =
        ((0..8).map(face).collect(), cuboid([0.0; 3], [1.0; 3], 1), 3_f64.sqrt());
    let [a, b, c, d] =
        [[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [16.0, 1.0, 1.0], [1.0, -0.0625, 1.0]].map(Vec3::from);
    let sharp = vec![[a, b, c], [a, d, b], [a, c, d], [b, d, c]];
    // The face abd, cut into a fan at the tip a.
    let along = |step: u32| d.lerp(&b, f64::from(step) / 8.0);
    let fan = (0..8)
        .flat_map(|step| [[a, along(step), along(step + 1)], [along(step + 1), along(step), c]]);
    let fanned = [sharp[0], sharp[2]].into_iter().chain(fan).collect();
    let beside_the_edge = vec![
        ([-0.25, -1.0, 1.0], 17_f64.sqrt() / 4.0),
        ([0.0, 0.0, -0.5], 0.5),
        ([-0.3, 0.4, 0.0], 0.5),
    ];
    let cavity =
        [cuboid([-4.0; 3], [4.0; 3], 1), reversed(&cuboid([-2.0; 3], [2.0; 3], 1))].concat();
    let on_the_surface = [[1.0, 1.0, 1.0], [1.0, 0.5, 0.0], [1.0, 0.5, 0.5], [1.0, 0.25, 0.5]];
    // A missing square in the middle of the top, so that rays leave through the hole and along its
    // rim.
    let holed = cuboid([0.0; 3], [9.0; 3], 9)
        .into_iter()
        .filter(|t| !t.iter().all(|p| p.z == 9.0 && (p.xy().add_scalar(-4.5)).amax() < 1.0));
    let shells =
        [cuboid([0.0; 3], [2.0; 3], 1), cuboid([1.0, 0.0, 0.0], [3.0, 2.0, 2.0], 2)].concat();
    let patchwork =
        [&cuboid([0.0; 3], [2.0; 3], 1)[..6], &reversed(&cuboid([0.0; 3], [2.0; 3], 2)[24..])]
            .concat();
    let case = |name, triangles, points| Known { name, triangles, points };
    vec![
        case(
            "rays through an octahedron's vertices and edges",
            octahedron,
            vec![
                ([0.0; 3], -1.0 / root),
                ([-0.75, 0.5, 0.5], root / 4.0),
                ([0.5, 0.5, -0.75], root / 4.0),
                ([-0.75, 1.0, 0.0], (9.0_f64 / 32.0).sqrt()),
                ([0.0, 1.0, -0.75], (9.0_f64 / 32.0).sqrt()),
                ([0.125; 3], -5.0 / (8.0 * root)),
                ([0.5; 3], 0.5 / root),
            ],
        ),
        case("a sharp edge between unequal faces", sharp, beside_the_edge.clone()),
        case("a fan at a sharp tip", fanned, beside_the_edge),
        case(
            "a box that faces inward",
            reversed(&unit),
            vec![([0.5; 3], -0.5), ([0.5, 0.5, -1.0], 1.0)],
        ),
        case("points on a box", unit, on_the_surface.map(|point| (point, 0.0)).into()),
        case(
            "a cavity",
            cavity,
            vec![([0.0; 3], 2.0), ([3.0, 0.0, 0.0], -1.0), ([0.0, 0.0, -3.5], -0.5)],
        ),
        case(
            "shells that overlap",
            shells,
            vec![([1.0; 3], -1.0), ([1.875, 1.0, 1.0], -1.0), ([4.0, 1.0, 1.0], 1.0)],
        ),
        case(
            "faces that disagree, with T-junctions",
            patchwork,
            vec![([1.0; 3], -1.0), ([1.0, 1.0, 2.5], 0.5)],
        ),
        case(
            "a box with a hole",
            holed.collect(),
            vec![
                ([4.5, 4.5, 2.0], -2.0),
                ([4.5, 4.5, 8.75], -0.25),
                ([4.0, 4.0, 3.0], -3.0),
                ([5.0, 4.5, 1.0], -1.0),
                ([4.0, 5.0, -1.0], 1.0),
            ],
        ),
    ]
}

impl Known {
    fn scene(&self, scale: f64) -> PointsScene {
        let mesh = Mesh::from_triangles(&self.triangles)
            .and_then(|mesh| mesh.map_vertices(|p| p * scale))
            .expect(VALID);
        PointsScene::new(
            mesh,
            self.points.iter().map(|&(point, _)| Vec3::from(point) * scale).collect::<Vec<_>>(),
        )
    }
}

const EXPONENTS: [i32; 4] = [0, -30, -15, 30];

pub(super) fn all(seed: u64) -> Vec<Case> {
    let mut cases = Vec::new();
    for (known, exponent) in
        known().iter().flat_map(|known| EXPONENTS.map(|exponent| (known, exponent)))
    {
        cases.push(Case::new(
            format!("{}, times 2^{exponent}", known.name),
            known.scene(2_f64.powi(exponent)),
        ));
    }
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let shapes = [
        ("gear", 1.0, 0.0),
        ("thin-shell", 1e-50, 0.0),
        ("torus-knot", 1e50, 0.0),
        ("blob", 1.0, 3e9),
        ("sphere", 1.0, 0.0),
    ];
    for (name, scale, shift) in shapes {
        let whole =
            shape(name, 600, seed).map_vertices(|p| (p * scale).add_scalar(shift)).expect(VALID);
        let mesh = Mesh::from_triangles(
            &whole.triangles().skip(usize::from(name == "sphere")).collect::<Vec<_>>(),
        )
        .expect(VALID);
        let around = |step: i32| {
            let [a, b, c] = mesh.triangle(rng.random_range(0..mesh.triangle_count() as u32));
            let away = Vec3::from_fn(|_, _| rng.random_range(-1.0..1.0))
                * scale
                * 3_f64.powi(step % 50 - 30);
            [a, (a + b) / 2.0, (a + b + c) / 3.0][step as usize % 3]
                + if step % 7 == 0 { Vec3::z() * away.z } else { away }
        };
        let points: Vec<Vec3> = (0..400).map(around).collect();
        cases.push(Case::new(format!("points around a {name}"), PointsScene::new(mesh, points)));
    }
    cases
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Question;
    use crate::problems::points::signed_distance::SignedDistanceQuery;

    #[test]
    fn the_oracle_gives_the_known_signs_at_every_scale() {
        for (known, scale) in
            known().iter().flat_map(|known| EXPONENTS.map(|exponent| (known, 2_f64.powi(exponent))))
        {
            let answers = SignedDistanceQuery::truth(&known.scene(scale), &|| ()).unwrap();
            for (reading, (point, expected)) in answers.iter().zip(&known.points) {
                assert!(
                    (reading.value / scale - expected).abs() < 1e-14,
                    "{} at {point:?}: {reading:?}",
                    known.name
                );
            }
        }
    }
}
