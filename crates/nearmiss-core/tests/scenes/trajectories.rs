//! Tables of poses as robotics tools write them.

use std::path::Path;

use nearmiss_core::problems::moving::motions::parse_motions;
use nearmiss_core::problems::pair::poses::{Layout, Poses, parse_poses};
use nearmiss_core::problems::points::samples::parse_points;
use nearmiss_geometry::{Pose, Vec3};

use crate::resaved;

const EUROC: &str = "#timestamp, p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], q_RS_x [], \
    q_RS_y [], q_RS_z [], v_RS_R_x [m s^-1], v_RS_R_y [m s^-1], v_RS_R_z [m s^-1], b_w_RS_S_x [rad \
    s^-1], b_w_RS_S_y [rad s^-1], b_w_RS_S_z [rad \
    s^-1]\n1403636580838555648,4,5,6,1,0,0,1,7,8,9,0.1,0.2,0.3\n";

fn read(text: impl AsRef<[u8]>, layout: Option<Layout>) -> Result<Poses, String> {
    parse_poses(Path::new("p.txt"), text.as_ref(), layout).map_err(|error| error.to_string())
}

/// A quarter turn about z, and a shift.
fn expected() -> Pose {
    Pose::new(Vec3::new(4.0, 5.0, 6.0), [0.0, 0.0, 1.0, 1.0]).expect("it is rigid")
}

fn fields(stem: &str, axes: &str) -> String {
    axes.chars().map(|axis| format!("{stem}{axis}")).collect::<Vec<_>>().join(",")
}

#[test]
fn the_messages_of_ros_are_poses() {
    for [position, orientation] in [
        ["field.pose.position.", "field.pose.orientation."],
        ["field.pose.pose.position.", "field.pose.pose.orientation."],
        ["field.transforms0.transform.translation.", "field.transforms0.transform.rotation."],
        ["/odom/pose/position/", "/odom/pose/orientation/"],
        ["pos_", "quat_"],
        ["p", "q"],
    ] {
        let (pose, twist) = (
            [fields(position, "xyz"), fields(orientation, "xyzw")],
            fields("field.twist.linear.", "xyz"),
        );
        let text = format!(
            "%time,field.header.frame_id,{},{twist}\n1700000000123456789,map,4,5,6,0,0,1,1,7,8,9",
            pose.join(",")
        );
        let table = read(text, None).unwrap();
        assert_eq!(
            (table.poses, &*table.labels[0].values[0]),
            (vec![expected()], "1700000000123456789")
        );
    }
    let points = parse_points(
        Path::new("p.csv"),
        format!("%time,{}\n1,4,5,6", fields("field.point.", "xyz")).as_bytes(),
    );
    assert_eq!(points.unwrap().points, [*expected().translation()]);
}

#[test]
fn a_message_with_two_poses_is_refused() {
    let pose = |k| {
        [
            fields(&format!("field.pose{k}.position."), "xyz"),
            fields(&format!("field.pose{k}.orientation."), "xyzw"),
        ]
    };
    let message =
        read(format!("{}\n{}", [pose(0), pose(1)].concat().join(","), ["1"; 14].join(",")), None)
            .unwrap_err();
    assert!(
        message.starts_with("p.txt, line 1: both `field.pose0.")
            && message.contains("field.pose1."),
        "{message}"
    );
}

#[test]
fn euroc_has_its_scalar_part_first_and_a_velocity() {
    assert_eq!(read(EUROC, None).unwrap().poses, [expected()]);
    let motion = &parse_motions(Path::new("data.csv"), EUROC.as_bytes()).unwrap().motions[0];
    assert_eq!((*motion.velocity(), motion.fastest_spin()), (Vec3::new(7.0, 8.0, 9.0), 0.0));
}

#[test]
fn tum_and_kitti_need_no_header() {
    let (tum, kitti) = ("17.5 4 5 6 0 0 1 1\n", "0 -1.0e+00 0 4 1 0 0 5 0 0 1 6\n");
    for (layout, row) in [(Layout::Tum, tum), (Layout::Kitti, kitti)] {
        for head in ["", "# ground truth trajectory\n# file: 'run 3.bag'\n", "Run 3\n"] {
            for separator in [" ", "\t", ",", ", ", ";"] {
                for bytes in resaved(&format!("{head}{}", row.repeat(2).replace(' ', separator))) {
                    assert_eq!(read(bytes, Some(layout)).unwrap().poses, [expected(); 2]);
                }
            }
        }
        assert!(read(row, None).unwrap_err().contains("`layout: tum` or `layout: kitti`"));
    }
    for layout in [None, Some(Layout::Tum)] {
        let table = read(format!("# timestamp tx ty tz qx qy qz qw\n{tum}"), layout).unwrap();
        assert_eq!((table.poses, &*table.labels[0].name), (vec![expected()], "timestamp"));
    }
}

#[test]
fn a_file_that_does_not_fit_its_layout_is_refused() {
    for (text, fault) in [
        ("0 -1 0 4 1 0 0 5 0 0 1 6", "line 1: the row has 12 cells, but `layout: tum` has 8"),
        ("17.5 4\n17.6 4 5 6 0 0 1 1", "line 1: the row has 2 cells"),
        ("# time tx ty tz qw qx qy qz\n17.5 4 5 6 1 0 0 1", "line 1: the header has another order"),
        ("# nothing\n", "no row of numbers"),
    ] {
        let message = read(text, Some(Layout::Tum)).unwrap_err();
        assert!(message.contains(fault), "{message}");
    }
}
