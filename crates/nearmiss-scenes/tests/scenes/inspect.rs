use nearmiss_geometry::Mesh;
use nearmiss_scenes::{MeshFacts, inspect};

use crate::{obj, shape};

const OUTWARD: &str = "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

fn tetrahedron(faces: &str) -> MeshFacts {
    inspect(&obj(&format!("v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\n{faces}")))
}

#[test]
fn the_sign_of_the_volume_tells_the_orientation() {
    assert_eq!(tetrahedron(OUTWARD).volume, Some(1.0));
    assert_eq!(tetrahedron("f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3").volume, Some(-1.0));
}

#[test]
fn one_reversed_face_leaves_a_mesh_closed_but_without_volume() {
    let facts = tetrahedron(&OUTWARD.replace("1 3 2", "1 2 3"));
    assert_eq!((facts.closed, facts.misoriented_edges, facts.volume), (true, 3, None));
}

#[test]
fn a_missing_face_is_a_hole() {
    let facts = tetrahedron(&OUTWARD.replace("f 1 3 2", ""));
    assert_eq!((facts.closed, facts.holes, facts.boundary_edges, facts.volume), (false, 1, 3, None));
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
    let facts = inspect(&Mesh::from_triangles(&shape("torus", 100).triangles().collect::<Vec<_>>()).unwrap());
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
