//! The oracle's volumes against those of boxes, which are known.

use nearmiss_core::Query;
use nearmiss_geometry::{Pose, Triangle, Vec3};
use proptest::array::uniform4;
use proptest::prelude::*;

use crate::shapes::{Cuboid, UNIT, ask, cuboids, faces, reversed, seeded, shift};

fn volume(a: &[Triangle], b: &[Triangle], pose: Pose) -> f64 {
    let volume: f64 = ask(a, b, pose, Query::Volume);
    volume
}

#[test]
fn resting_contact_has_no_volume_and_the_least_overlap_has_its_own() {
    let tiny = 0.5_f64.powi(30);
    for (scale, axis) in
        [-150, 0, 150].into_iter().flat_map(|power| [0, 1, 2].map(|axis| (2_f64.powi(power), axis)))
    {
        for gap in [tiny, 0.0, -tiny] {
            let (unit, mut next) = ([[0.0, scale]; 3], [[0.0, scale]; 3]);
            next[axis] = [(1.0 + gap) * scale, 2.0 * scale];
            let found = volume(&faces(&unit), &faces(&next), Pose::IDENTITY) / scale.powi(3);
            assert!(
                if gap < 0.0 { (found - tiny).abs() < 1e-14 } else { found == 0.0 },
                "{gap} on axis {axis}: {found}"
            );
        }
    }
}

#[test]
fn a_solid_within_another_shares_all_its_volume_unless_in_a_cavity() {
    let cube = |half: f64| faces(&[[-half, half]; 3]);
    let pose = Pose::new(Vec3::repeat(0.1), [0.1, 0.5, 0.3, 0.8]).unwrap();
    assert!((volume(&cube(4.0), &cube(1.0), pose) - 8.0).abs() < 1e-12);
    assert!((volume(&reversed(cube(1.0)), &cube(4.0), pose) - 8.0).abs() < 1e-12);
    let hollow = [cube(4.0), reversed(cube(2.0))].concat();
    assert_eq!(volume(&hollow, &cube(1.0), pose), 0.0);
    assert!((volume(&hollow, &cube(3.0), Pose::IDENTITY) - 152.0).abs() < 1e-12);
}

#[test]
fn a_mesh_with_a_hole_has_the_volume_under_its_cap() {
    assert!(
        (volume(&faces(&UNIT), &faces(&UNIT)[..10], shift(0.5, 0.0, -0.25)) - 0.375).abs() < 1e-14
    );
}

proptest! {
    #![proptest_config(seeded(400))]

    /// The boxes of one mesh overlap and coincide, and those of both are coplanar: exactly, or up
    /// to a turn's rounding.
    #[test]
    fn unions_of_boxes_on_a_lattice_share_whole_cells(a in cuboids(), b in cuboids(), turn in uniform4(0.1..1.0)) {
        let holds = |boxes: &[Cuboid], cell: [f64; 3]| boxes.iter().any(|sides| (0..3).all(|k| sides[k][0] <= cell[k] && cell[k] < sides[k][1]));
        let cells = (0..125).map(|cell| [cell % 5, cell / 5 % 5, cell / 25].map(f64::from));
        let expected = cells.filter(|&cell| holds(&a, cell) && holds(&b, cell)).count() as f64;
        for pose in [Pose::IDENTITY, Pose::new(Vec3::new(0.3, -7.0, 2.0), turn).unwrap()] {
            let turned: Vec<Triangle> = a.iter().flat_map(faces).map(|face| pose.apply_triangle(&face)).collect();
            let found = volume(&turned, &b.iter().flat_map(faces).collect::<Vec<_>>(), pose);
            prop_assert!((found - expected).abs() < 1e-10, "{found} for {expected}");
        }
    }
}
