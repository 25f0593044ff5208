use nearmiss_geometry::{
    Pose, Triangle, Vec3, closest_point_on_triangle, triangle_distance, triangles_intersect,
};
use num_traits::{ToPrimitive, Zero};
use proptest::array::{uniform2, uniform3, uniform4};
use proptest::prelude::*;

use crate::{rational, seeded};

fn point() -> impl Strategy<Value = Vec3> {
    uniform3(-1.0..1.0).prop_map(Vec3::from)
}

/// On so small a grid, most pairs are coplanar, touching or degenerate in some way.
fn on_lattice(reach: i32, height: i32) -> impl Strategy<Value = [Triangle; 2]> {
    let corner = (0..=reach, 0..=reach, 0..=height)
        .prop_map(|(x, y, z)| Vec3::new(x.into(), y.into(), z.into()));
    uniform2(uniform3(corner))
}

/// The same, turned by a general rotation, so that each coincidence holds only up to rounding.
fn nearly_on_lattice() -> impl Strategy<Value = [Triangle; 2]> {
    (on_lattice(2, 1), uniform4(0.1..1.0), point()).prop_map(|(pair, turn, shift)| {
        pair.map(|t| Pose::new(shift, turn).unwrap().apply_triangle(&t))
    })
}

fn tiny() -> impl Strategy<Value = Vec3> {
    (point(), 0..16).prop_map(|(p, digits)| p * 0.1_f64.powi(digits))
}

/// Two triangles whose closest edges are parallel to anything from one to sixteen digits.
fn nearly_parallel() -> impl Strategy<Value = [Triangle; 2]> {
    (uniform3(point()), tiny(), tiny()).prop_map(|([p, q, side], gap, tilt)| {
        [[p, q, p + side], [p + gap + tilt, q + gap - tilt, q - side]]
    })
}

/// A sliver, and a corner just above its inside.
fn over_a_sliver() -> impl Strategy<Value = [Triangle; 2]> {
    (uniform4(point()), tiny(), tiny()).prop_map(|([p, q, far, other], width, gap)| {
        let sliver = [p, q, p.lerp(&q, 0.3) + width];
        [
            sliver,
            [sliver.iter().sum::<Vec3>() / 3.0 + gap, far, if gap.x > 0.0 { far } else { other }],
        ]
    })
}

fn orders([p, q, r]: Triangle) -> [Triangle; 6] {
    [[p, q, r], [q, r, p], [r, p, q], [p, r, q], [q, p, r], [r, q, p]]
}

fn agrees_with_exact_arithmetic([a, b]: [Triangle; 2]) -> Result<(), TestCaseError> {
    let squared = rational::squared_distance(&a, &b);
    let distance = squared.to_f64().unwrap().sqrt();
    let tolerance = 1e-14 * a.iter().chain(&b).map(Vec3::amax).fold(0.0, f64::max);
    for (a, b) in orders(a)
        .into_iter()
        .flat_map(|a| orders(b).into_iter().flat_map(move |b| [(a, b), (b, a)]))
    {
        prop_assert_eq!(triangles_intersect(&a, &b), squared.is_zero());
        let witness = triangle_distance(&a, &b);
        prop_assert!(
            (witness.distance - distance).abs() <= tolerance,
            "{witness:?} for {distance}"
        );
        prop_assert!(!squared.is_zero() || witness.distance == 0.0);
        prop_assert!(
            ((witness.on_a - witness.on_b).norm() - distance).abs() <= 10.0 * tolerance,
            "{witness:?}"
        );
        for (triangle, on) in [(&a, witness.on_a), (&b, witness.on_b)] {
            prop_assert!((closest_point_on_triangle(triangle, &on) - on).norm() <= tolerance);
        }
    }
    for factor in [2_f64.powi(-900), 2_f64.powi(900)] {
        prop_assert_eq!(
            triangles_intersect(&a.map(|p| p * factor), &b.map(|p| p * factor)),
            squared.is_zero()
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn touching_and_zero_area_triangles_are_exact_in_every_order(pair in on_lattice(2, 2)) {
        agrees_with_exact_arithmetic(pair)?;
    }

    #[test]
    fn coplanar_triangles_are_exact_in_every_order(pair in on_lattice(3, 0)) {
        agrees_with_exact_arithmetic(pair)?;
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn triangles_that_touch_up_to_rounding_are_exact(pair in nearly_on_lattice()) {
        agrees_with_exact_arithmetic(pair)?;
    }

    #[test]
    fn general_triangles_are_exact(pair in uniform2(uniform3(point()))) {
        agrees_with_exact_arithmetic(pair)?;
    }

    #[test]
    fn nearly_parallel_edges_keep_full_precision(pair in nearly_parallel()) {
        agrees_with_exact_arithmetic(pair)?;
    }

    #[test]
    fn slivers_keep_full_precision(pair in over_a_sliver()) {
        agrees_with_exact_arithmetic(pair)?;
    }
}
