use nearmiss_core::meshes::{Shape, shape_names};
use nearmiss_core::{Domain, Params};
use nearmiss_formats::inspect;
use nearmiss_geometry::{Mesh, Pose, Triangle, closest_point_on_triangle};
use nearmiss_oracle::PairOracle;

use crate::{shape, try_shape};

fn solids() -> impl Iterator<Item = &'static str> {
    shape_names().filter(|name| *name != "soup")
}

#[track_caller]
fn assert_outward_manifold(mesh: &Mesh, case: &str) {
    let facts = inspect(mesh);
    let defects = facts.non_manifold_edges
        + facts.misoriented_edges
        + facts.zero_area_triangles
        + facts.unused_vertices;
    assert!(
        facts.closed && mesh.signed_volume() > 0.0 && facts.components == 1 && defects == 0,
        "{case}: {facts:?}"
    );
}

fn crosses_itself(mesh: &Mesh) -> bool {
    let corners = |triangle: u32| mesh.indices()[triangle as usize];
    let pairs = PairOracle::new(mesh, mesh).pairs(&Pose::IDENTITY);
    pairs.iter().any(|&[i, j]| !corners(i).iter().any(|vertex| corners(j).contains(vertex)))
}

#[test]
fn an_unknown_name_is_no_shape() {
    assert!(Params::defaults(|params| Shape::new("teapot", params)).0.is_none());
}

#[test]
fn counts_are_met_to_within_three() {
    for name in shape_names() {
        let slack = match name {
            "soup" => 0,
            "thin-shell" => 3,
            _ => 1,
        };
        for wanted in (288..1500).step_by(7).chain([50_000]) {
            let made = shape(name, wanted).triangle_count() as u32;
            assert!((wanted - slack..=wanted).contains(&made), "{name}: {made} for {wanted}");
        }
    }
}

#[test]
fn solids_are_closed_manifold_and_outward_at_every_count() {
    for name in solids() {
        for count in (1..400).step_by(3).chain([2000, 9999]) {
            assert_outward_manifold(&shape(name, count), &format!("{name} of {count}"));
        }
    }
}

#[test]
fn solids_do_not_cross_themselves() {
    for name in solids() {
        for count in [1, 150, 500, 2000] {
            assert!(!crosses_itself(&shape(name, count)), "{name} of {count}");
        }
    }
}

#[test]
fn solids_stay_sound_at_the_ends_of_each_range() {
    for name in solids() {
        for param in Params::defaults(|params| Shape::new(name, params)).1.iter().skip(1) {
            let ends = match &param.domain {
                Domain::Number(range) => [*range.start(), *range.end()],
                // One less than the greatest keeps a knot's p and q coprime.
                Domain::Integer(range) => [*range.start(), range.end() - 1].map(f64::from),
                other => panic!("{other} is no range"),
            };
            for (value, count) in ends.into_iter().flat_map(|value| [(value, 1.0), (value, 1000.0)])
            {
                let case = format!("{name} of {count} with {} = {value}", param.name);
                let mesh =
                    try_shape(name, &[("triangles", count), (param.name, value)], 1).unwrap();
                assert_outward_manifold(&mesh, &case);
                assert!(name == "torus-knot" || !crosses_itself(&mesh), "{case}");
            }
        }
    }
}

#[test]
fn shapes_are_centred_and_about_one_across() {
    for name in shape_names() {
        let bounds = *shape(name, 2000).bounds();
        assert!(
            bounds.centre().amax() < 0.05 && (bounds.size().max() - 1.0).abs() < 0.1,
            "{name}: {bounds:?}"
        );
    }
}

#[test]
fn triangles_are_well_shaped() {
    for name in shape_names() {
        let sharpest = |[a, b, c]: Triangle| {
            (b - a).angle(&(c - a)).min((c - b).angle(&(a - b))).min((a - c).angle(&(b - c)))
        };
        let mut angles: Vec<f64> = shape(name, 5000).triangles().map(sharpest).collect();
        angles.sort_by(f64::total_cmp);
        assert!(angles[0].to_degrees() > 10.0 && angles[2500].to_degrees() > 35.0, "{name}");
    }
}

#[test]
fn a_coarse_mesh_has_its_vertices_on_the_fine_one() {
    for name in solids() {
        let fine = shape(name, 30_000);
        let tolerance = if matches!(name, "box" | "gear") { 1e-15 } else { 1e-3 };
        for vertex in shape(name, 600).vertices().iter().step_by(15) {
            let near = |triangle| {
                (closest_point_on_triangle(&triangle, vertex) - vertex).norm() < tolerance
            };
            assert!(fine.triangles().any(near), "{name}: {vertex}");
        }
    }
}

#[test]
fn the_sphere_is_convex() {
    let mesh = shape("sphere", 700);
    for [a, b, c] in mesh.triangles() {
        let normal = (b - a).cross(&(c - a)).normalize();
        assert!(mesh.vertices().iter().all(|vertex| normal.dot(&(vertex - a)) < 1e-14));
    }
}

#[test]
fn only_the_blob_and_the_soup_depend_on_the_seed() {
    let seeded: Vec<_> =
        shape_names().filter(|name| try_shape(name, &[], 1) != try_shape(name, &[], 2)).collect();
    assert_eq!(seeded, ["blob", "soup"]);
}

#[test]
fn a_knot_that_would_retrace_itself_is_refused() {
    assert!(
        try_shape("torus-knot", &[("p", 4.0), ("q", 6.0)], 1)
            .unwrap_err()
            .to_string()
            .contains("common factor")
    );
}
