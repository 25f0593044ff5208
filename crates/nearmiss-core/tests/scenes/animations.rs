use std::collections::HashSet;

use nearmiss_core::meshes::animated_shape_names;
use nearmiss_formats::inspect;
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Triangle, triangles_intersect};

use crate::{animation, on_threads, shape, try_animation};

/// Whether a triangle of `a` meets one of `b`, among the pairs that `counts`.
fn meet(a: &Mesh, b: &Mesh, counts: impl Fn(usize, usize) -> bool) -> bool {
    let boxed = |mesh: &Mesh| -> Vec<(Aabb, Triangle)> {
        mesh.triangles().map(|t| (Aabb::around(t), t)).collect()
    };
    let b = boxed(b);
    boxed(a).iter().enumerate().any(|(i, (near, s))| {
        b.iter()
            .enumerate()
            .any(|(j, (far, t))| near.overlaps(far) && counts(i, j) && triangles_intersect(s, t))
    })
}

fn crosses_itself(mesh: &Mesh) -> bool {
    meet(mesh, mesh, |i, j| {
        !mesh.indices()[i].iter().any(|vertex| mesh.indices()[j].contains(vertex))
    })
}

#[test]
fn each_starts_free_of_itself_and_ends_crossing_itself() {
    let cases =
        ["cloth", "rod", "rod turns=0.5", "rod turns=6", "sheet", "sheet folds=1", "sheet folds=5"];
    for (seed, case) in (1..).zip(cases.into_iter().chain(["cloth"; 2])) {
        let animation = try_animation(&format!("{case} frames=6"), seed).unwrap();
        let crossed = [0, 1, 2, 4, 5].map(|frame| crosses_itself(&animation.frame(frame)));
        assert_eq!(crossed, [false, false, false, true, true], "{case}, seed {seed}");
    }
}

#[test]
fn the_cloth_starts_above_the_sphere_and_comes_to_lie_on_it() {
    let (cloth, ball) = (animation("cloth frames=5"), shape("sphere", 2000));
    assert!(cloth.first().bounds().min.z > 0.5);
    for mesh in (1..5).map(|frame| cloth.frame(frame)) {
        assert!(meet(&mesh, &ball, |_, _| true));
        assert!(mesh.vertices().iter().all(|vertex| vertex.norm() > 0.48));
        assert!((0.9..1.05).contains(&(mesh.area() / cloth.first().area())));
    }
    assert!(cloth.frame(4).bounds().min.z < -0.5);
}

#[test]
fn the_ball_may_be_part_of_the_cloth() {
    let animation = animation("cloth ball=true frames=4");
    let (ball, shared) = (shape("sphere", 500), animation.frame(3));
    assert!(shared.triangle_count() == 2000 && shared.triangles().skip(1500).eq(ball.triangles()));
    assert!(!crosses_itself(animation.first()) && crosses_itself(&animation.frame(1)));
}

#[test]
fn the_sheet_starts_as_an_exactly_flat_square_of_any_triangle_count() {
    for triangles in (2..80).chain([1999, 2000]) {
        let animation = animation(&format!("sheet triangles={triangles} frames=1"));
        let sheet = animation.first();
        assert_eq!((sheet.triangle_count(), sheet.bounds().size().z), (triangles, 0.0));
        assert!(sheet.triangles().all(|[a, b, c]| (b - a).cross(&(c - a)).z > 0.0));
        assert!((sheet.area() - 1.0).abs() < 1e-12);
    }
}

#[test]
fn the_rod_is_closed_and_faces_outward() {
    for (asked, made) in [(1, 192), (501, 500), (2000, 2000)] {
        let rod = animation(&format!("rod triangles={asked} frames=3")).frame(1);
        assert!(
            rod.triangle_count() == made
                && inspect(&rod).defects.is_empty()
                && rod.signed_volume() > 0.0
        );
    }
}

#[test]
fn more_frames_only_fill_in_between() {
    for name in animated_shape_names() {
        let [few, many] =
            [4, 10].map(|frames| animation(&format!("{name} triangles=200 frames={frames}")));
        assert!((0..4).all(|frame| few.frame(frame) == many.frame(3 * frame)), "{name}");
    }
}

#[test]
fn more_triangles_only_fill_in_between() {
    let last = |name: &str, triangles: usize| {
        animation(&format!("{name} triangles={triangles} frames=2")).frame(1)
    };
    for name in ["cloth", "sheet"] {
        let points = |mesh: Mesh| -> HashSet<_> {
            mesh.vertices().iter().map(|v| v.map(f64::to_bits)).collect()
        };
        assert!(points(last(name, 200)).is_subset(&points(last(name, 1800))), "{name}");
    }
    let (coarse, fine) = (last("rod", 500), last("rod", 20_000));
    assert!(
        coarse
            .vertices()
            .iter()
            .all(|near| fine.vertices().iter().any(|far| (near - far).norm() < 0.015))
    );
}

#[test]
fn the_thread_count_changes_no_bit() {
    assert_eq!(
        on_threads(1, || animation("cloth frames=5")),
        on_threads(3, || animation("cloth frames=5"))
    );
}

#[test]
fn an_animation_too_large_to_keep_is_refused() {
    let error = try_animation("sheet triangles=50000000 frames=100000", 1).unwrap_err();
    assert!(error.to_string().contains("at most 5 frames"), "{error}");
}
