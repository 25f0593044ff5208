use nearmiss_formats::{MeshFacts, inspect};
use nearmiss_geometry::{Mesh, Triangle, Vec3};

use crate::{obj, shape};

const OUTWARD: &str = "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

fn tetrahedron(faces: &str) -> MeshFacts {
    inspect(&obj(&format!("v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\n{faces}")))
}

#[test]
fn the_volume_is_that_of_the_solid() {
    assert_eq!(tetrahedron(OUTWARD).volume, Some(1.0));
    assert_eq!(tetrahedron("f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3").volume, Some(1.0));
    assert_eq!(tetrahedron(&OUTWARD.repeat(2)).volume, Some(1.0));
    assert_eq!(tetrahedron("f 1 2 3").volume, None);
}

#[test]
fn one_reversed_face_leaves_a_mesh_closed() {
    let facts = tetrahedron(&OUTWARD.replace("1 3 2", "1 2 3"));
    assert_eq!((facts.closed, facts.misoriented_edges, facts.volume), (true, 3, Some(1.0)));
}

#[test]
fn a_missing_face_is_a_hole() {
    let facts = tetrahedron(&OUTWARD.replace("f 1 3 2", ""));
    assert_eq!(
        (facts.closed, facts.holes, facts.boundary_edges, facts.volume),
        (false, 1, 3, Some(1.0))
    );
}

#[test]
fn holes_that_touch_at_a_vertex_count_apart() {
    let facts = tetrahedron("v -1 0 0\nf 1 2 3\nf 1 4 5");
    assert_eq!((facts.holes, facts.components), (2, 1));
}

#[test]
fn a_fin_makes_a_non_manifold_edge() {
    let facts = tetrahedron(&format!("{OUTWARD}v 0 -1 -1\nf 1 2 5"));
    assert_eq!((facts.closed, facts.non_manifold_edges, facts.misoriented_edges), (false, 1, 0));
}

#[test]
fn coincident_vertices_are_welded_for_topology_only() {
    let facts = inspect(
        &Mesh::from_triangles(&shape("torus", 100).triangles().collect::<Vec<_>>()).unwrap(),
    );
    assert_eq!((facts.closed, facts.components, facts.vertices), (true, 1, 300));
    assert!(tetrahedron(&format!("v -0 0 -0\n{}", OUTWARD.replace("1 3 2", "5 3 2"))).closed);
}

#[test]
fn unused_vertices_and_collapsed_triangles_are_counted_and_change_nothing_else() {
    let facts = tetrahedron(&format!("{OUTWARD}v 9 9 9\nf 1 2 2"));
    assert_eq!((facts.unused_vertices, facts.zero_area_triangles, facts.components), (1, 1, 1));
    assert_eq!((facts.max, facts.volume), ([1.0, 2.0, 3.0], Some(1.0)));
}

#[test]
fn each_triangle_of_a_soup_is_a_component() {
    assert_eq!(inspect(&shape("soup", 50)).components, 50);
}

/// A ball of this diameter at this x, facing outward unless the diameter is negative.
fn ball(x: f64, diameter: f64) -> Vec<Triangle> {
    shape("sphere", 400)
        .triangles()
        .map(|triangle| triangle.map(|corner| corner * diameter + Vec3::x() * x))
        .collect()
}

/// The reversed pieces, whether all is inside out, and the cavities.
fn facing(triangles: &[Triangle]) -> (usize, bool, usize) {
    let facts = inspect(&Mesh::from_triangles(triangles).expect("there are triangles"));
    (facts.reversed_pieces, facts.inside_out, facts.cavities)
}

#[test]
fn a_piece_that_faces_inward_is_reversed_unless_it_is_a_cavity() {
    for (balls, expected) in [
        (&[(0.0, 1.0)][..], (0, false, 0)),
        (&[(0.0, -1.0)], (1, true, 0)),
        (&[(0.0, 9.0), (20.0, -1.0)], (1, false, 0)),
        (&[(0.0, 9.0), (1.0, -1.0)], (0, false, 1)),
        (&[(0.0, -9.0), (1.0, 1.0)], (2, true, 0)),
        (&[(0.0, 9.0), (4.3, -1.0)], (1, false, 0)),
        (&[(0.0, 9.0), (0.0, -5.0), (0.0, 1.0)], (0, false, 1)),
        (&[(0.0, 9.0), (0.0, -5.0), (0.0, -1.0)], (1, false, 1)),
    ] {
        let triangles: Vec<Triangle> =
            balls.iter().flat_map(|&(x, diameter)| ball(x, diameter)).collect();
        assert_eq!(facing(&triangles), expected, "{balls:?}");
    }
}

#[test]
fn a_piece_in_the_hole_of_a_ring_is_no_cavity() {
    assert_eq!(
        facing(&[shape("torus", 400).triangles().collect(), ball(0.0, -0.1)].concat()),
        (1, false, 0)
    );
}

#[test]
fn each_of_many_cavities_is_found() {
    let hollow = |k: u8| [ball(f64::from(k) * 3.0, 2.0), ball(f64::from(k) * 3.0, -1.0)].concat();
    assert_eq!(facing(&(0..50).flat_map(hollow).collect::<Vec<_>>()), (0, false, 50));
}

#[test]
fn small_holes_leave_an_inside_but_a_bowl_or_a_doubled_sheet_has_none() {
    assert_eq!(facing(&ball(1e6, -1.0)[3..]), (1, true, 0));
    assert_eq!(facing(&ball(1e6, 1.0)[3..]), (0, false, 0));
    let bowl: Vec<Triangle> = ball(0.0, -1.0).into_iter().filter(|[a, ..]| a.z > 0.0).collect();
    assert_eq!(facing(&bowl), (0, false, 0));
    let sheet = obj("v 0 0 0\nv .1 0 .3\nv .1 .7 .3\nv 0 .7 0\nf 1 2 3\nf 1 3 4\nf 2 1 4\nf 2 4 3");
    assert_eq!(inspect(&sheet).reversed_pieces, 0);
}

#[test]
fn each_defect_is_told_with_a_triangle() {
    assert_eq!(tetrahedron(OUTWARD).defects, [""; 0]);
    for (faces, told) in [
        (OUTWARD.replace("f 1 3 2", ""), "1 hole, at triangle 2"),
        (format!("{OUTWARD}f 1 2 2\nf 3 3 3"), "2 zero-area triangles, one at triangle 4"),
        (format!("{OUTWARD}v 0 -1 -1\nf 1 2 5"), "1 non-manifold edge, at triangle 0"),
        (OUTWARD.replace("2 3 4", "2 4 3"), "3 misoriented edges, one at triangle 0"),
        (
            "f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3".to_owned(),
            "reversed orientation: the whole mesh is inside out",
        ),
    ] {
        let defects = tetrahedron(&faces).defects;
        assert!(defects.iter().any(|defect| defect.starts_with(told)), "{defects:?}");
    }
}
