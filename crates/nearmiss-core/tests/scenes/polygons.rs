use std::f64::consts::TAU;

use nearmiss_formats::inspect;
use nearmiss_geometry::{Mesh, Vec3};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use crate::obj;

fn face(corners: impl IntoIterator<Item = Vec3>) -> Mesh {
    let vertices: Vec<_> =
        corners.into_iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
    let indices: String = (1..=vertices.len()).map(|index| format!(" {index}")).collect();
    obj(&format!("{}f{indices}", vertices.concat()))
}

fn flat(outline: &[[i32; 2]]) -> Vec<Vec3> {
    outline.iter().map(|&[x, y]| Vec3::new(x.into(), y.into(), 0.0)).collect()
}

/// The triangles face the way the outline runs, and add up to it: from any first corner, in any
/// plane.
#[track_caller]
fn assert_covered(outline: &[Vec3], check: impl Fn(&Mesh)) {
    let turns: [fn(&Vec3) -> Vec3; 3] =
        [|p| *p, |p| Vec3::new(p.y, 7.0, p.x), |p| Vec3::new(p.x + p.y + 1e4, p.y, -2.0 * p.x)];
    for (start, turn) in (0..outline.len()).flat_map(|start| turns.map(|turn| (start, turn))) {
        let corners: Vec<_> =
            outline.iter().cycle().skip(start).take(outline.len()).map(turn).collect();
        let normal: Vec3 = corners
            .windows(2)
            .map(|edge| (edge[0] - corners[0]).cross(&(edge[1] - corners[0])))
            .sum();
        let mesh = face(corners);
        assert!((2.0 * mesh.area() / normal.norm() - 1.0).abs() < 1e-9);
        assert!(mesh.triangles().all(|[a, b, c]| (b - a).cross(&(c - a)).dot(&normal) >= 0.0));
        check(&mesh);
    }
}

#[test]
fn a_convex_face_is_a_fan_from_its_first_corner() {
    assert_eq!(
        face(flat(&[[0, 0], [2, 0], [3, 1], [2, 2], [0, 2]])).indices(),
        [[0, 1, 2], [0, 2, 3], [0, 3, 4]]
    );
}

#[test]
fn concave_faces_are_covered_exactly() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for count in (4..30).chain([4; 20]).chain([100]) {
        let corner = |k| {
            let angle = TAU * (k as f64 + rng.random_range(0.0..0.9)) / count as f64;
            Vec3::new(angle.cos(), angle.sin(), 0.0) * rng.random_range(0.05..1.0)
        };
        assert_covered(&(0..count).map(corner).collect::<Vec<_>>(), |mesh| {
            assert_eq!(mesh.triangle_count(), count - 2)
        });
    }
}

#[test]
fn corners_on_a_straight_edge_stay_in_the_mesh() {
    let outline = [
        [0, 0],
        [1, 0],
        [2, 0],
        [3, 0],
        [3, 1],
        [2, 1],
        [1, 1],
        [1, 2],
        [1, 3],
        [0, 3],
        [0, 2],
        [0, 1],
    ];
    assert_covered(&flat(&outline), |mesh| {
        let facts = inspect(mesh);
        assert_eq!((facts.triangles, facts.boundary_edges, facts.unused_vertices), (10, 12, 0));
    });
}

#[test]
fn a_bridged_hole_stays_open() {
    let outline = [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
    assert_covered(&flat(&outline), |mesh| assert_eq!(inspect(mesh).holes, 2));
}

#[test]
fn a_face_with_no_inside_keeps_its_extent() {
    for outline in [[[0, 0], [1, 0], [2, 0], [3, 0]], [[0, 0], [3, 1], [3, 0], [0, 1]]] {
        let facts = inspect(&face(flat(&outline)));
        assert_eq!((facts.triangles, facts.unused_vertices), (2, 0));
    }
}

#[test]
fn any_outline_gives_triangles() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for count in (4..24).cycle().take(4000) {
        let outline: Vec<_> =
            (0..count).map(|_| [rng.random_range(0..4), rng.random_range(0..4)]).collect();
        assert!(face(flat(&outline)).triangle_count() >= 1);
    }
}
