use std::f64::consts::PI;
use std::path::Path;

use nearmiss_core::problems::crowd::parse_crowd;
use nearmiss_core::problems::moving::motions::parse_motions;
use nearmiss_core::problems::pair::poses::parse_poses;
use nearmiss_core::problems::points::samples::parse_points;
use nearmiss_geometry::Vec3;
use nearmiss_geometry::moving::Motion;

/// One motion under each way to give the units of tx, ty, vx and wz.
fn motions([tx, ty, vx, wz]: [&str; 4]) -> Vec<Result<Motion, String>> {
    let (names, row) = ("tx,ty,tz,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz", "1,2,0,0,0,0,1,3,0,0,0,0,90");
    let header = format!("tx ({tx}),ty [{ty}],tz,qx,qy,qz,qw,vx({vx}),vy,vz,wx,wy,wz ({wz})");
    let units = format!("{tx},[{ty}],,-,-,-,1,({vx}),,,,,{wz}");
    let tables = [
        format!("{header}\n{row}"),
        format!("{header}\n{row}").replace(',', " "),
        format!("{names}\n{units}\n{row}\n{names}\n{units}\n"),
        format!("{names}\n# {units}\n{row}"),
    ];
    let read = |text: &String| {
        parse_motions(Path::new("m.csv"), text.as_bytes()).map_err(|error| error.to_string())
    };
    tables.iter().map(|text| Ok(read(text)?.motions.remove(0))).collect()
}

#[test]
fn a_spin_is_never_taken_for_labels() {
    let spin = |names: &str| {
        let text =
            format!("x_mm,y_mm,z_mm,qx,qy,qz,qw,vx,vy,vz,{names}\n1,2,0,0,0,0,1,3,0,0,0,0,90");
        parse_motions(Path::new("m.csv"), text.as_bytes())
            .map(|read| read.motions[0].first_spin().z)
    };
    for unit in ["_deg", " deg/s", "_deg_s", "/(deg/s)", "_deg_per_s"] {
        assert_eq!(spin(&format!("wx{unit},wy{unit},wz{unit}")).unwrap(), PI / 2.0, "{unit}");
    }
    assert_eq!(
        [spin("omega_x,omega_y,omega_z").unwrap(), spin("a,b,weight").unwrap()],
        [90.0, 0.0]
    );
    for unclear in [
        "wx_body,wy_body,wz_body",
        "twist.angular.x,twist.angular.y,twist.angular.z",
        "a,b,omega_z",
    ] {
        assert!(
            spin(unclear).unwrap_err().to_string().contains("name the columns wx,wy,wz"),
            "{unclear}"
        );
    }
}

#[test]
fn angles_become_radians_and_velocities_take_the_unit_of_the_positions() {
    for (units, speed, spin) in [
        (["mm", "mm", "mm/s", "deg/s"], 3.0, PI / 2.0),
        (["mm", "Millimeters", "m/s", "°/s"], 3000.0, PI / 2.0),
        (["m", "", "cm s^-1", "rad s-1"], 0.03, 90.0),
        (["cm", "cm", "in/s", "RPM"], 7.62, 3.0 * PI),
        (["m", "m", "km/h", "degrees per second"], 3.0 / 3.6, PI / 2.0),
        (["east", "north", "1/s", "1/s"], 3.0, 90.0),
        (["m", "m", "m/frame", "deg/frame"], 3.0, PI / 2.0),
    ] {
        for motion in motions(units).into_iter().map(Result::unwrap) {
            assert_eq!(*motion.start().translation(), Vec3::new(1.0, 2.0, 0.0));
            assert!(
                (motion.velocity().x / speed - 1.0).abs()
                    + (motion.first_spin().z / spin - 1.0).abs()
                    < 1e-15,
                "{units:?}"
            );
        }
    }
}

#[test]
fn units_that_cannot_be_reconciled_are_refused() {
    for (units, fault) in [
        (["mm", "cm", "", ""], "`tx` is in `mm`, but `ty` is in `cm`"),
        (["mm", "mm", "px/s", ""], "`tx` is in `mm`, but `vx` is in `px/s`"),
        (["m", "m", "m/s", "grad/s"], "`wz` is in `grad/s`, which is no unit"),
        (["m", "m", "m/week", ""], "`vx` is in `m/week`, which is no unit"),
        (["m", "m", "m/s", "deg/frame"], "the same span of time"),
    ] {
        for message in motions(units).into_iter().map(Result::unwrap_err) {
            assert!(message.starts_with("m.csv, line 1: ") && message.contains(fault), "{message}");
        }
    }
    let points =
        |text: &str| parse_points(Path::new("p.csv"), text.as_bytes()).unwrap_err().to_string();
    assert!(points("x (m),y (m),z (mm)\n1,2,3").contains("but `z` is in `mm`"));
    assert!(
        points("x (m),y,z\nmm,mm,mm\n1,2,3").contains("line 2: `x (m)` has the unit `mm` below it")
    );
    assert!(points("x,y,z\nNaN,NaN,NaN\n1,2,3").contains("line 2: `x` is `NaN`"));
}

#[test]
fn the_extents_of_boxes_take_the_unit_of_their_centres() {
    let crowd =
        parse_crowd(Path::new("c.csv"), b"frame,x,y,z,hx,hy,hz\n,m,m,m,mm,cm,m\n0,1,2,3,500,25,2")
            .unwrap();
    assert_eq!(crowd.frame(0)[1], [Vec3::new(0.5, 0.25, 2.0)]);
}

#[test]
fn a_gap_with_a_unit_is_no_fraction_of_the_diagonal() {
    let table = parse_poses(
        Path::new("p.csv"),
        b"x,y,z,qx,qy,qz,qw,gap\nmm,mm,mm,,,,,mm\n1,2,3,0,0,0,1,5",
        None,
    )
    .unwrap();
    assert_eq!((table.gaps, &*table.labels[0].name), (None, "gap (mm)"));
}
