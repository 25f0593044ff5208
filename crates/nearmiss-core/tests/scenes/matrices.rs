use std::path::Path;

use nearmiss_core::problems::pair::poses::{Poses, parse_poses};
use nearmiss_formats::SceneError;
use nearmiss_geometry::{Pose, Vec3};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

const NAMES: &str = "m11,m12,m13,m14,m21,m22,m23,m24,m31,m32,m33,m34";
/// A quarter turn about z, and a shift.
const ROW: &str = "0,-1,0,4,1,0,0,5,0,0,1,6";

fn read(text: &str) -> Result<Poses, SceneError> {
    parse_poses(Path::new("p.csv"), text.as_bytes(), None)
}

/// The names of a matrix's entries, row by row.
fn names(rows: usize, columns: usize, name: impl Fn(usize, usize) -> String) -> String {
    (0..rows * columns).map(|k| name(k / columns, k % columns)).collect::<Vec<_>>().join(",")
}

#[test]
fn every_shape_and_naming_of_a_matrix_gives_the_same_pose() {
    let expected = Pose::new(Vec3::new(4.0, 5.0, 6.0), [0.0, 0.0, 1.0, 1.0]).unwrap();
    let namings: [fn(usize, usize) -> String; 6] = [
        |r, c| format!("m{r}{c}"),
        |r, c| format!("R{}{}", r + 1, c + 1),
        |r, c| format!("T[{r}][{c}]"),
        |r, c| format!("pose_{}_{}", r + 1, c + 1),
        |r, c| format!("row{r}col{c}"),
        |r, c| format!("c{c}r{r}"),
    ];
    for name in namings {
        for text in [
            format!("{},take12\n{ROW},a", names(3, 4, name)),
            format!("take12,{}\na,{ROW},0,0,0,1", names(4, 4, name)),
            format!("{},tz,ty,tx,take12\n0,-1,0,1,0,0,0,0,1,6,5,4,a", names(3, 3, name)),
            format!("Title\nx,y,z,take12,{}\n4,5,6,a,0,-1,0,1,0,0,0,0,1", names(3, 3, name))
                .replace(',', "\t"),
        ] {
            let table = read(&text).expect(&text);
            assert_eq!((table.poses, table.labels.len()), (vec![expected], 1), "{text}");
        }
    }
}

#[test]
fn any_rotation_survives_to_the_digits_that_were_written() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for round in 0..2000 {
        let [x, y, z, w] = std::array::from_fn(|_| rng.random_range(-1.0..1.0));
        // Half turns are where the trace alone fails.
        let rotation =
            *Pose::new(Vec3::zeros(), [x, y, z, w * f64::from(round % 2)]).unwrap().rotation();
        for (digits, error) in [(17, 1e-14), (3, 2e-3)] {
            let row = names(3, 4, |r, c| {
                format!("{:.digits$}", rotation.get((r, c)).filter(|_| c < 3).unwrap_or(&0.0))
            });
            assert!(
                (read(&format!("{NAMES}\n{row}")).unwrap().poses[0].rotation() - rotation).amax()
                    < error
            );
        }
    }
}

#[test]
fn a_matrix_that_is_no_pose_is_refused_with_the_cause() {
    for (row, cause) in [
        ("2,0,0,0,0,2,0,0,0,0,2,0,0,0,0,1", "scales: its columns are 2, 2 and 2"),
        ("1e300,1e300,0,0,-1e300,1e300,0,0,0,0,1,0,0,0,0,1", "scales"),
        ("1,0.6,0,0,0,0.8,0,0,0,0,1,0,0,0,0,1", "shears"),
        ("-1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1", "mirrors"),
        ("1,0,0,0,0,1,0,0,0,0,1,0,4,5,6,1", "transposed"),
        ("1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,2", "last row"),
    ] {
        let message = read(&format!("{NAMES},m41,m42,m43,m44\n{ROW},0,0,0,1\n{row}"))
            .unwrap_err()
            .to_string();
        assert!(message.starts_with("p.csv, line 3: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn an_ambiguous_header_is_refused_with_the_cause() {
    for (header, cause) in [
        (names(4, 4, |r, c| format!("m{}", 4 * r + c)), "by rows or by columns"),
        (
            names(3, 4, |r, c| format!("T{:02}", 4 * r + c)).replace("T0", "T"),
            "by rows or by columns",
        ),
        ("tx,ty,tz,q0,q1,q2,q3".into(), "first or last"),
        ("x,y,z,roll,pitch,yaw".into(), "order, axes or unit"),
        (format!("{NAMES},tx,ty,tz"), "both the matrix and tx,ty,tz"),
        (format!("{NAMES},{}", NAMES.replace('m', "n")), "two matrices"),
        (names(4, 3, |r, c| format!("m{r}{c}")), "transposed"),
        (names(3, 3, |r, c| format!("r{r}{c}")), "add the columns tx, ty and tz"),
        (NAMES.replace("m23,", ""), "row 2 and column 3"),
        (ROW.into(), "no header"),
    ] {
        let message = read(&format!("{header}\n{ROW}")).unwrap_err().to_string();
        assert!(
            message.starts_with("p.csv, line 1: ") && message.contains(cause),
            "{header}: {message}"
        );
    }
}

#[test]
fn beside_a_quaternion_a_matrix_is_labels() {
    let table = read(&format!("tx,ty,tz,qx,qy,qz,qw,{NAMES}\n0,0,0,0,0,0,1,{ROW}")).unwrap();
    assert_eq!((table.poses, table.labels.len()), (vec![Pose::IDENTITY], 12));
}
