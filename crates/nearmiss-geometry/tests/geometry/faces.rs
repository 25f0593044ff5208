use nearmiss_geometry::{Pose, Triangle, Vec3, faces_intersect};
use num_traits::Zero;
use proptest::array::{uniform2, uniform3, uniform6};
use proptest::prelude::*;

use crate::{rational, seeded};

/// On a small lattice, whatever lies off the shared part reaches further from it than this.
const HAIR: f64 = 1.0 / 65536.0;

/// From the definition, in rational arithmetic: does the second face meet the first, less a hair
/// around what they share?
fn by_definition(vertices: &[Vec3], a: [u32; 3], b: [u32; 3]) -> bool {
    let corners = |face: [u32; 3]| face.map(|vertex| vertices[vertex as usize]);
    let meet = |s: &Triangle, t: &Triangle| rational::squared_distance(s, t).is_zero();
    let mut shared: Vec<u32> = a.into_iter().filter(|vertex| b.contains(vertex)).collect();
    shared.sort_unstable();
    shared.dedup();
    let points: Vec<Vec3> = shared.iter().map(|&vertex| vertices[vertex as usize]).collect();
    let [p, q] = match points[..] {
        [] => return meet(&corners(a), &corners(b)),
        [p] => [p, p],
        [p, q] => [p, q],
        _ => return (points[1] - points[0]).cross(&(points[2] - points[0])) != Vec3::zeros(),
    };
    // The first face is the union of the triangles between the shared part and its corners. Cut
    // those back from it.
    let outside: Vec<Vec3> =
        corners(a).into_iter().filter(|&corner| !meet(&[corner; 3], &[p, q, q])).collect();
    let pulled = |from: Vec3, to: Vec3| from + (to - from) * HAIR;
    let pieces = outside.iter().flat_map(|&x| {
        let near = if (x - p).norm() < (x - q).norm() { [p, q] } else { [q, p] };
        let flat = (q - p).cross(&(x - p)) == Vec3::zeros();
        let tip = [pulled(near[0], x), pulled(near[usize::from(!flat)], x), x];
        let fan = outside
            .iter()
            .map(move |&y| [pulled(p, x), pulled(p, y), y])
            .chain(outside.iter().map(move |&y| [pulled(p, x), x, y]));
        fan.filter(move |piece| p == q && !meet(piece, &[p; 3])).chain([tip])
    });
    pieces.collect::<Vec<_>>().iter().any(|piece| meet(piece, &corners(b)))
}

fn faces() -> impl Strategy<Value = [[u32; 3]; 2]> {
    prop_oneof![
        Just([[0, 1, 2], [0, 3, 4]]),
        Just([[0, 1, 2], [0, 1, 3]]),
        uniform2(uniform3(0_u32..6))
    ]
}

fn lattice() -> impl Strategy<Value = [Vec3; 6]> {
    let corner = |y: i32, z: i32| {
        (0..=3_i32, 0..=y, 0..=z).prop_map(|(x, y, z)| Vec3::new(x.into(), y.into(), z.into()))
    };
    prop_oneof![1 => uniform6(corner(0, 0)), 3 => uniform6(corner(3, 0)), 3 => uniform6(corner(2, 2))]
}

fn in_every_order(vertices: &[Vec3], a: [u32; 3], b: [u32; 3]) -> Vec<bool> {
    let orders =
        |[p, q, r]: [u32; 3]| [[p, q, r], [q, r, p], [r, p, q], [p, r, q], [q, p, r], [r, q, p]];
    let pairs = orders(a)
        .into_iter()
        .flat_map(|a| orders(b).into_iter().flat_map(move |b| [(a, b), (b, a)]));
    let mut answers: Vec<bool> = pairs.map(|(a, b)| faces_intersect(vertices, a, b)).collect();
    answers.dedup();
    answers
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn neighbours_match_the_definition_in_every_order_and_at_any_scale(vertices in lattice(), [a, b] in faces()) {
        let expected = by_definition(&vertices, a, b);
        for exponent in [0, -530, 190] {
            prop_assert_eq!(in_every_order(&vertices.map(|p| p * 2_f64.powi(exponent)), a, b), [expected]);
        }
    }

    #[test]
    fn neighbours_that_touch_up_to_rounding_agree_in_every_order(vertices in lattice(), [a, b] in faces(), turn in 0.1..1.0) {
        let pose = Pose::new(Vec3::new(0.3, 0.7, turn), [0.2, turn, 0.5, 0.9]).unwrap();
        prop_assert_eq!(in_every_order(&vertices.map(|p| pose.apply(&p)), a, b).len(), 1);
    }
}
