use std::f64::consts::FRAC_PI_8;

use nearmiss_geometry::volume::{
    AlignedBox, Axes, DistanceBound, Fit, Kdop, Obb, Rss, Sphere, Volume,
};
use nearmiss_geometry::{Pose, Triangle, Vec3, Witness, triangle_distance};
use proptest::array::{uniform2, uniform3, uniform4};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::seeded;

const SLACK: f64 = 1e-12;

fn overlap<V: Volume>(a: &[Triangle], b: &[Triangle], pose: &Pose, options: V::Options) -> bool {
    let setup = V::setup(pose, SLACK, options);
    V::fit(a.iter(), options).overlaps(&V::fit(b.iter(), options).place(&setup), &setup)
}

/// Whether a volume around the volumes of `a`'s triangles overlaps that of `b`, where that lies.
fn overlap_refitted<V: Volume>(a: &[Triangle], b: &[Triangle], options: V::Options) -> bool {
    let one = |index: usize| V::fit(a[index..=index].iter(), options);
    let all = (1..a.len())
        .fold(one(0), |all, index| V::around_both([&all, &one(index)], a[..=index].iter()));
    all.overlaps_in_place(&V::fit(b.iter(), options), SLACK)
}

fn bound<V: DistanceBound>(
    a: &[Triangle],
    b: &[Triangle],
    pose: &Pose,
    options: V::Options,
) -> f64 {
    let setup = V::setup(pose, SLACK, options);
    V::fit(a.iter(), options).distance(
        &V::fit(b.iter(), options).place(&setup),
        &setup,
        f64::INFINITY,
    )
}

fn closest(a: &[Triangle], b: &[Triangle], pose: &Pose) -> Witness {
    let all =
        a.iter().flat_map(|a| b.iter().map(move |b| triangle_distance(a, &pose.apply_triangle(b))));
    all.min_by(|p, q| p.distance.total_cmp(&q.distance)).unwrap()
}

fn pose(reach: f64) -> impl Strategy<Value = Pose> {
    (uniform3(-reach..reach), uniform4(-1.0..1.0))
        .prop_map(|(shift, turn)| Pose::new(shift.into(), turn).unwrap())
}

fn patch() -> impl Strategy<Value = Vec<Triangle>> {
    vec(uniform3(uniform3(-1.0..1.0).prop_map(Vec3::from)), 1..5)
}

fn rectangle([x, y]: [f64; 2]) -> [Triangle; 2] {
    let [a, b, c, d] = [(-x, -y), (x, -y), (x, y), (-x, y)].map(|(x, y)| Vec3::new(x, y, 0.0));
    [[a, b, c], [a, c, d]]
}

fn cuboid(half: Vec3) -> Vec<Triangle> {
    let face = |axis: usize, side: f64| {
        let place = |p: Vec3| Vec3::from_fn(|i, _| half[i] * [side, p.x, p.y][(i + 3 - axis) % 3]);
        rectangle([1.0, 1.0]).map(|triangle| triangle.map(place))
    };
    (0..3).flat_map(|axis| [face(axis, -1.0), face(axis, 1.0)]).flatten().collect()
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn volumes_of_touching_patches_overlap(a in patch(), b in patch(), pose in pose(4.0)) {
        let witness = closest(&a, &b, &pose);
        let pose = pose.with_translation(pose.translation() + witness.on_a - witness.on_b).unwrap();
        prop_assert!(overlap::<Sphere>(&a, &b, &pose, ()));
        prop_assert!(overlap::<AlignedBox>(&a, &b, &pose, Axes::Full));
        prop_assert!(overlap::<Kdop<3>>(&a, &b, &pose, ()) && overlap::<Kdop<7>>(&a, &b, &pose, ()));
        prop_assert!(overlap::<Kdop<9>>(&a, &b, &pose, ()) && overlap::<Kdop<13>>(&a, &b, &pose, ()));
        for fit in [Fit::Hull, Fit::Triangles, Fit::Vertices] {
            prop_assert!(overlap::<Obb>(&a, &b, &pose, fit) && overlap::<Rss>(&a, &b, &pose, fit));
        }
    }

    #[test]
    fn refitted_volumes_hold_their_triangles_and_not_what_is_far_off(a in patch(), corner in 0_usize..12) {
        for (shift, held) in [(0.0, true), (20.0, false)] {
            let b = [[a.as_flattened()[corner % (3 * a.len())].add_scalar(shift); 3]];
            prop_assert_eq!(overlap_refitted::<Sphere>(&a, &b, ()), held);
            prop_assert_eq!(overlap_refitted::<AlignedBox>(&a, &b, Axes::Full), held);
            prop_assert_eq!(overlap_refitted::<Kdop<13>>(&a, &b, ()), held);
            prop_assert_eq!(overlap_refitted::<Obb>(&a, &b, Fit::Triangles), held);
            prop_assert_eq!(overlap_refitted::<Rss>(&a, &b, Fit::Triangles), held);
        }
    }

    #[test]
    fn no_bound_exceeds_the_distance(a in patch(), b in patch(), pose in pose(4.0)) {
        let distance = closest(&a, &b, &pose).distance + SLACK;
        prop_assert!(bound::<Sphere>(&a, &b, &pose, ()) <= distance);
        prop_assert!(bound::<AlignedBox>(&a, &b, &pose, Axes::Full) <= distance);
        prop_assert!(bound::<Rss>(&a, &b, &pose, Fit::Triangles) <= distance);
    }

    #[test]
    fn swept_rectangles_give_the_distance_of_rectangles(a in uniform2(0.1..1.0), b in uniform2(0.1..1.0), pose in pose(1.5)) {
        let (a, b) = (rectangle(a), rectangle(b));
        let (bound, distance) = (bound::<Rss>(&a, &b, &pose, Fit::Triangles), closest(&a, &b, &pose).distance);
        prop_assert!((bound.max(0.0) - distance).abs() < 1e-7, "{bound} for {distance}");
    }

    #[test]
    fn fifteen_axes_decide_for_boxes(pose in pose(3.0)) {
        // Neither box fits inside the other, so they overlap exactly when their surfaces meet.
        let (a, b) = (cuboid(Vec3::new(2.0, 0.5, 0.2)), cuboid(Vec3::new(0.6, 1.0, 0.8)));
        let meet = closest(&a, &b, &pose).distance == 0.0;
        prop_assert_eq!(overlap::<AlignedBox>(&a, &b, &pose, Axes::Full), meet);
        prop_assert_eq!(overlap::<Obb>(&a, &b, &pose, Fit::Hull), meet);
    }

    #[test]
    fn the_sphere_of_a_box_is_the_smallest(half in uniform3(0.1..1.0), pose in pose(1.0)) {
        let turned: Vec<Triangle> = cuboid(half.into()).iter().map(|t| pose.apply_triangle(t)).collect();
        prop_assert!((Sphere::fit(turned.iter(), ()).size() / Vec3::from(half).norm() - 1.0).abs() < 1e-6);
    }
}

#[test]
fn some_cubes_are_parted_only_by_a_cross_axis() {
    // One is turned 45° about z and the other about y, 2.9 apart in x; here as seen from the first.
    let (sine, cosine) = FRAC_PI_8.sin_cos();
    let back = Pose::new(Vec3::zeros(), [0.0, 0.0, -sine, cosine]).unwrap();
    let turn = [sine * sine, sine * cosine, -sine * cosine, cosine * cosine];
    let pose = Pose::new(back.apply(&Vec3::new(2.9, 0.0, 0.0)), turn).unwrap();
    let cube = cuboid(Vec3::repeat(1.0));
    assert!(overlap::<AlignedBox>(&cube, &cube, &pose, Axes::Faces));
    assert!(!overlap::<AlignedBox>(&cube, &cube, &pose, Axes::Full));
}

#[test]
fn clutter_inside_the_hull_does_not_turn_the_box() {
    let mut cluttered = cuboid(Vec3::new(3.0, 2.0, 1.0));
    cluttered.extend(
        [[Vec3::new(-2.5, -1.8, 0.0), Vec3::new(2.5, 1.8, 0.5), Vec3::new(2.5, 1.0, -0.5)]; 100],
    );
    let alignment = |fit| Obb::fit(cluttered.iter(), fit).axes().unwrap()[0].x.abs();
    assert!(alignment(Fit::Hull) > 1.0 - 1e-9);
    assert!(alignment(Fit::Triangles) < 0.99);
}

#[test]
fn dops_that_overlap_on_every_slab_may_be_disjoint() {
    let segment = |p: [f64; 3], q: [f64; 3]| [[p.into(), q.into(), q.into()]];
    let (a, b) =
        (segment([2.0, 2.0, 0.0], [-2.0, -2.0, 0.0]), segment([3.0, 0.0, 2.0], [-1.0, 0.0, -2.0]));
    assert!(overlap::<Kdop<9>>(&a, &b, &Pose::IDENTITY, ()));
    assert!(closest(&a, &b, &Pose::IDENTITY).distance > 0.5);
}
