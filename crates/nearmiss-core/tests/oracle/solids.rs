//! Solids as they are really saved, against what they were drawn as.

use std::f64::consts::TAU;

use nearmiss_core::Query;
use nearmiss_geometry::solid::{Defect, Solid};
use nearmiss_geometry::{Pose, Triangle, Vec3};
use proptest::array::uniform4;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::shapes::*;

#[track_caller]
fn assert_solid(triangles: &[Triangle], volume: f64, points: &[([f64; 3], f64)], within: f64) {
    for pose in [Pose::IDENTITY, askew()] {
        let (turned, places): (_, Vec<Vec3>) =
            (posed(triangles, &pose), points.iter().map(|it| pose.apply(&it.0.into())).collect());
        let found = Solid::of(&mesh(&turned)).unwrap().volume();
        assert!((found - volume).abs() <= within * volume, "a volume of {found} for {volume}");
        for (found, (point, expected)) in signed_distances(&turned, &places).into_iter().zip(points)
        {
            assert!((found - expected).abs() <= within, "{found} for {expected} at {point:?}");
        }
    }
}

const IN_UNIT: [([f64; 3], f64); 3] =
    [([0.5; 3], -0.5), ([0.5, 0.4, 0.875], -0.125), ([0.5, 0.4, 1.25], 0.25)];

#[test]
fn shells_that_overlap_are_their_union_whichever_way_each_faces() {
    let (first, second) = (faces(&[[0.0, 2.0]; 3]), faces(&[[1.0, 3.0], [0.0, 2.0], [0.0, 2.0]]));
    let points = [
        ([1.0; 3], -1.0),
        ([1.875, 1.0, 1.0], -1.0),
        ([2.75, 1.0, 1.0], -0.25),
        ([4.0, 1.0, 1.0], 1.0),
    ];
    for other in [second.clone(), reversed(second)] {
        assert_solid(&[first.clone(), other].concat(), 12.0, &points, 1e-13);
    }
}

#[test]
fn shells_that_abut_stay_joined_when_the_file_rounds_them() {
    let both =
        [fine(&[[0.0, 0.02]; 3], 2), fine(&[[0.02, 0.04], [0.0, 0.02], [0.0, 0.02]], 3)].concat();
    let turn = askew().with_translation(Vec3::zeros()).unwrap();
    for round in [|x: f64| f64::from(x as f32), |x: f64| (x * 1e6).round() / 1e6] {
        let saved: Vec<Triangle> =
            posed(&both, &turn).iter().map(|it| it.map(|p| p.map(round))).collect();
        let found = signed_distances(&saved, &[turn.apply(&Vec3::new(0.021, 0.01, 0.01))])[0];
        assert!((found + 0.01).abs() < 2e-6, "{found}");
    }
}

#[test]
fn faces_may_be_reversed_doubled_or_repeated() {
    let (cube, squares) = (fine(&UNIT, 3), faces(&UNIT));
    let mixed: Vec<Triangle> = cube
        .iter()
        .zip(0..)
        .map(|(&[a, b, c], k)| if k % 3 == 0 { [a, c, b] } else { [a, b, c] })
        .collect();
    // The back of each square is cut along its other diagonal.
    let backs = squares
        .chunks(2)
        .flat_map(|it| [[it[0][1], it[0][0], it[1][2]], [it[0][1], it[1][2], it[0][2]]]);
    let two_sided = [squares.clone(), backs.collect()].concat();
    for saved in [
        mixed,
        [cube.clone(), reversed(cube.clone())].concat(),
        [&cube[..], &cube[3..9]].concat(),
        two_sided,
    ] {
        assert_solid(&saved, 1.0, &IN_UNIT, 1e-13);
    }
}

#[test]
fn t_junctions_and_unwelded_seams_are_closed() {
    let patchwork: Vec<Triangle> =
        (0..6).flat_map(|index| face(&UNIT, index, 1 + index as u32)).collect();
    assert_solid(&patchwork, 1.0, &IN_UNIT, 1e-13);
    for gap in [1e-12, 1e-7, 1e-4] {
        let shrunk = |(it, k): (&Triangle, usize)| {
            let [a, b, c] = it.map(|p| p.lerp(&(it.iter().sum::<Vec3>() / 3.0), gap));
            if k % 4 == 0 { [a, c, b] } else { [a, b, c] }
        };
        for whole in [&faces(&UNIT), &patchwork] {
            assert_solid(
                &whole.iter().zip(0..).map(shrunk).collect::<Vec<_>>(),
                1.0,
                &IN_UNIT,
                4.0 * gap,
            );
        }
    }
}

#[test]
fn curved_patches_that_were_meshed_apart_are_joined() {
    let half = |cuts, side: f64| {
        ball(1.0, cuts).into_iter().filter(move |it| it.iter().all(|p| p.z * side >= 0.0))
    };
    let both: Vec<Triangle> = half(8, 1.0).chain(half(14, -1.0)).collect();
    assert_solid(&both, TAU / 1.5, &[([0.0; 3], -1.0), ([0.5, 0.1, 0.0], -0.49)], 0.03);
}

#[test]
fn a_cover_that_comes_near_a_rim_hollows_nothing_out() {
    let cube = fine(&UNIT, 2);
    let wider = |it: &Triangle| {
        it.map(|p| Vec3::new(1.008 * p.x - 0.004, 1.008 * p.y - 0.004, 0.5 + p.z / 2.0))
    };
    let covered = [&cube[..40], &cube[..32].iter().map(wider).collect::<Vec<_>>()].concat();
    assert_solid(&covered, 1.008, &[([0.5, 0.5, 0.75], -0.25), ([0.5, 0.5, 0.25], -0.25)], 0.01);
}

#[test]
fn faces_that_abut_only_in_part_leave_a_closed_boundary() {
    let rough =
        |it: &Triangle| it.map(|p| p + Vec3::z() * (7.0 * p.x + 3.0 * p.y).sin().powi(9) * 1e-4);
    let upper: Vec<Triangle> =
        fine(&[[0.1, 0.9], [0.0, 1.0], [1.0, 2.0]], 9).iter().map(rough).collect();
    let solid = Solid::of(&mesh(&posed(&[fine(&UNIT, 2), upper].concat(), &askew()))).unwrap();
    let opening: Vec3 = solid.faces().map(|[a, b, c]| (b - a).cross(&(c - a))).sum();
    assert!(
        opening.norm() < 1e-4 && (solid.volume() - 1.8).abs() < 1e-4,
        "{opening:?} {}",
        solid.volume()
    );
}

#[test]
fn holes_are_capped() {
    assert_solid(&faces(&UNIT)[..10], 1.0, &IN_UNIT, 1e-13);
    assert_solid(&fine(&UNIT, 4)[32..], 1.0, &IN_UNIT, 1e-13);
    let area = |radius: f64| 12.0 * radius * radius * (TAU / 24.0).sin();
    assert_solid(
        &tube(0.5, 24),
        area(0.5),
        &[([0.0, 0.0, 0.1], -0.1), ([0.0, 0.0, -1.0], 1.0)],
        1e-13,
    );
    let pipe = [tube(0.5, 24), reversed(tube(0.25, 24))].concat();
    assert_solid(
        &pipe,
        area(0.5) - area(0.25),
        &[([0.0, 0.0, 1.0], 0.25 * (TAU / 48.0).cos())],
        1e-13,
    );
}

#[test]
fn a_fold_and_a_twist_are_solid() {
    let [o, x, y, z, dent] =
        [[0.0; 3], [8.0, 0.0, 0.0], [0.0, 8.0, 0.0], [0.0, 0.0, 8.0], [2.0, 2.0, -0.25]]
            .map(Vec3::from);
    let folded = [[o, y, x], [o, x, z], [o, z, y], [x, y, dent], [y, z, dent], [z, x, dent]];
    let found =
        signed_distances(&folded, &[Vec3::new(0.125, 1.0, 1.0), Vec3::new(3.0, 3.0, -0.01)]);
    assert!((found[0] + 0.125).abs() < 1e-14 && (found[1] + 0.01).abs() < 1e-14, "{found:?}");
    // The two corners at one end are exchanged, so the sides cross, and the signed volume is zero.
    let twisted: Vec<Triangle> = faces(&UNIT)
        .iter()
        .map(|it| it.map(|p| Vec3::new(p.x, if p.x > 0.5 { 1.0 - p.y } else { p.y }, p.z)))
        .collect();
    assert_solid(&twisted, 0.5, &[([0.05, 0.5, 0.5], -0.05), ([0.95, 0.5, 0.5], -0.05)], 1e-13);
}

#[test]
fn a_wall_within_is_no_surface_and_a_fin_is() {
    let (wall, fin) = (
        face(&[[0.5, 1.0], [0.0, 1.0], [0.0, 1.0]], 0, 2),
        face(&[[0.5, 1.0], [0.0, 1.0], [0.75, 2.0]], 0, 1),
    );
    assert_solid(&[fine(&UNIT, 2), wall].concat(), 1.0, &IN_UNIT, 1e-13);
    assert_solid(
        &[fine(&UNIT, 2), fin].concat(),
        1.0,
        &[IN_UNIT[1], ([0.6, 0.5, 1.5], 0.1)],
        1e-13,
    );
}

#[test]
fn a_reversed_shell_is_a_cavity_only_within_another() {
    let cube = |half: f64| faces(&[[-half, half]; 3]);
    let nested = [cube(4.0), reversed(cube(2.0)), cube(1.0)].concat();
    for saved in [nested.clone(), reversed(nested)] {
        assert_solid(
            &saved,
            456.0,
            &[([0.0; 3], -1.0), ([1.25, 0.0, 0.0], 0.25), ([3.5, 0.0, 0.0], -0.5)],
            1e-13,
        );
    }
    assert_solid(&[cube(4.0), cube(2.0)].concat(), 512.0, &[([0.0; 3], -4.0)], 1e-13);
    assert_solid(
        &[cube(1.0), reversed(faces(&[[2.0, 3.0]; 3]))].concat(),
        9.0,
        &[([2.5; 3], -0.5)],
        1e-13,
    );
}

#[test]
fn a_shell_without_a_facing_of_its_own_is_no_cavity() {
    let inner = faces(&[[-2.0, 2.0]; 3]);
    assert_solid(
        &[faces(&[[-4.0, 4.0]; 3]), inner[..4].into(), reversed(inner[4..].into())].concat(),
        512.0,
        &[([0.0; 3], -4.0)],
        1e-13,
    );
}

#[test]
fn a_shallow_cover_closes_what_it_covers() {
    let cover = fine(&[[0.1, 0.9], [0.1, 0.9], [0.98, 1.05]], 4);
    let covered = [&faces(&UNIT), &cover[..128], &cover[160..]].concat();
    assert_solid(&covered, 1.032, &[([0.5, 0.5, 1.0], -0.05)], 1e-13);
}

#[test]
fn only_what_has_no_inside_is_refused() {
    let refusal = |triangles: &[Triangle]| Solid::of(&mesh(triangles)).unwrap_err();
    let square = face(&UNIT, 0, 3);
    assert_eq!(refusal(&square), Defect::Open);
    assert_eq!(refusal(&[square.clone(), reversed(square)].concat()), Defect::Open);
    assert_eq!(refusal(&[0, 2, 4].map(|index| face(&UNIT, index, 2)).concat()), Defect::Open);
    assert_eq!(refusal(&[[Vec3::zeros(), Vec3::x(), Vec3::x() * 2.0]]), Defect::Flat);
}

#[test]
fn a_needle_through_two_holes_overlaps() {
    let mut holed = fine(&[[0.0, 9.0]; 3], 9);
    holed.retain(|it| it.iter().any(|p| p.xy().add_scalar(-4.5).amax() > 1.0));
    let needle = faces(&[[4.4, 4.6], [4.4, 4.6], [-5.0, 14.0]]);
    for (a, b) in [(&holed, &needle), (&needle, &holed)] {
        assert!(!ask::<bool>(a, b, Pose::IDENTITY, Query::Intersect));
        assert!(ask::<bool>(a, b, Pose::IDENTITY, Query::Overlap));
    }
}

fn tetrahedron([a, b, c, d]: [Vec3; 4]) -> [Triangle; 4] {
    let (b, c) = if (b - a).cross(&(c - a)).dot(&(d - a)) < 0.0 { (b, c) } else { (c, b) };
    [[a, b, c], [a, d, b], [a, c, d], [b, d, c]]
}

proptest! {
    #![proptest_config(seeded(400))]

    /// The nearest point outside is in an empty cell of the lattice, and the nearest inside is in a
    /// full one.
    #[test]
    fn a_union_of_boxes_has_the_distances_of_its_cells(boxes in cuboids(), cuts in 1..3_u32, pose in any_pose(3.0), points in vec(point(3.0), 30)) {
        let cells = (0..343).map(|cell| Vec3::from([cell % 7, cell / 7 % 7, cell / 49].map(|k| f64::from(k) - 0.5)));
        let (full, empty): (Vec<Vec3>, Vec<Vec3>) = cells.partition(|at| boxes.iter().any(|sides| (0..3).all(|k| sides[k][0] < at[k] && at[k] < sides[k][1])));
        let from = |cells: &[Vec3], point: &Vec3| cells.iter().map(|at| (point - at).abs().add_scalar(-0.5).sup(&Vec3::zeros()).norm()).fold(f64::INFINITY, f64::min);
        let on_lattice = points.iter().map(|point| point.map(|x| (x * 2.0).round() / 2.0));
        let points: Vec<Vec3> = points.iter().copied().chain(on_lattice).map(|point| point.add_scalar(2.5)).collect();
        let triangles: Vec<Triangle> = boxes.iter().flat_map(|sides| fine(sides, cuts)).collect();
        for pose in [Pose::IDENTITY, pose] {
            let (turned, places): (_, Vec<Vec3>) = (posed(&triangles, &pose), points.iter().map(|point| pose.apply(point)).collect());
            prop_assert!((Solid::of(&mesh(&turned)).unwrap().volume() - full.len() as f64).abs() < 1e-10);
            for (found, point) in signed_distances(&turned, &places).into_iter().zip(&points) {
                let expected = from(&full, point) - from(&empty, point);
                prop_assert!((found - expected).abs() < 1e-12, "{found} for {expected} at {point:?}");
            }
        }
    }

    #[test]
    fn facets_whose_corners_were_each_rounded_apart_are_one_solid(cuts in 1..4_u32, height in 0.02..1.0, power in -10..-3, noise in vec(point(1.0), 324), is_round: bool) {
        let whole = if is_round { ball(1.0, cuts) } else { fine(&[[0.0, 1.0], [0.0, 1.0], [0.0, height]], cuts) };
        let (size, mut noise) = (10_f64.powi(power), noise.into_iter());
        let saved: Vec<Triangle> = whole.iter().map(|it| it.map(|p| p + noise.next().unwrap() * size)).collect();
        let found = Solid::of(&mesh(&saved)).map(|solid| solid.volume());
        prop_assert!(found.clone().is_ok_and(|it| (it - mesh(&whole).signed_volume()).abs() < 20.0 * size + 1e-4), "{found:?}");
        let inside = mesh(&whole).bounds().centre();
        prop_assert!((signed_distances(&saved, &[inside])[0] - signed_distances(&whole, &[inside])[0]).abs() < 4.0 * size);
    }

    /// The volume of the union is that of each, less what they share, which is found without
    /// cutting anything.
    #[test]
    fn tetrahedra_that_cross_are_their_union(corners in [uniform4(point(1.0)), uniform4(point(1.0))], points in vec(point(0.6), 40)) {
        let [a, b] = corners.map(tetrahedron);
        let shared: f64 = ask(&a, &b, Pose::IDENTITY, Query::Volume);
        let (both, expected) = ([a, b].concat(), mesh(&a).signed_volume() + mesh(&b).signed_volume() - shared);
        prop_assert!((Solid::of(&mesh(&both)).unwrap().volume() - expected).abs() < 1e-11);
        let [of_both, of_a, of_b] = [&both[..], &a, &b].map(|solid| signed_distances(solid, &points));
        for (found, least) in of_both.into_iter().zip(of_a.iter().zip(of_b).map(|(a, b)| a.min(b))) {
            prop_assert!(found <= least + 1e-13 && (least < 0.0 || found >= least - 1e-13), "{found} for {least}");
        }
    }
}
