use std::sync::Arc;

use nearmiss_core::meshes::{resize, resize_animation};
use nearmiss_geometry::Vec3;

use crate::{animation, obj, shape};

#[test]
fn doing_nothing_changes_no_bit() {
    let mesh = obj("v -0 0.1 0.2\nv 1e-7 0.3 5\nv 7 8 9\nf 1 2 3");
    assert_eq!(
        format!("{:?}", resize(mesh.clone(), false, Vec3::repeat(1.0)).unwrap()),
        format!("{mesh:?}")
    );
}

#[test]
fn normalising_comes_before_scaling_and_ignores_unused_vertices() {
    let mesh = resize(
        obj("v 10 10 5\nv 13 10 5\nv 10 14 5\nv 99 0 0\nf 1 2 3"),
        true,
        Vec3::new(10.0, 5.0, 1.0),
    )
    .unwrap();
    assert_eq!(
        (mesh.bounds().min, mesh.bounds().max),
        (Vec3::new(-3.0, -2.0, 0.0), Vec3::new(3.0, 2.0, 0.0))
    );
}

#[test]
fn faces_stay_outward_in_a_mirror() {
    for scale in [[-2.0, 1.0, 3.0], [-2.0, -1.0, 3.0], [-2.0, -1.0, -3.0]] {
        assert_eq!(resize(shape("box", 12), false, scale.into()).unwrap().signed_volume(), 6.0);
    }
}

#[test]
fn a_size_that_cannot_be_reached_is_refused() {
    for factor in [0.0, f64::NAN, f64::INFINITY, 1e70, 1e-70] {
        assert!(
            resize(shape("box", 12), false, Vec3::repeat(factor))
                .unwrap_err()
                .to_string()
                .contains("`scale`")
        );
    }
    assert!(resize(obj("v 1 1 1\nf 1 1 1"), true, Vec3::repeat(1.0)).is_err());
}

#[test]
fn every_frame_gets_the_map_of_the_first() {
    let sheet = Arc::new(animation("sheet triangles=50 frames=3"));
    let scale = Vec3::new(-2.0, 1.0, 1.0);
    let resized = resize_animation(sheet.clone(), true, scale).unwrap();
    assert_eq!(*resized.first(), resize(sheet.first().clone(), true, scale).unwrap());
    let expected =
        sheet.frame(2).map_vertices(|v| (v / 2.0_f64.sqrt()).component_mul(&scale)).unwrap();
    assert_eq!(resized.frame(2).vertices(), expected.vertices());
}
