use std::path::Path;

use nearmiss_core::problems::pair::poses::{Poses, parse_poses};
use nearmiss_formats::SceneError;
use nearmiss_geometry::{Pose, Vec3};

use crate::{damaged, resaved};

const TABLE: &str = "tx,ty,tz,qx,qy,qz,qw,gap\n1.5,-2,3,0,0,0,1,0.1\n4,5,6,0.5,0.5,0.5,0.5,-0.01\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Poses, SceneError> {
    parse_poses(Path::new("p.csv"), bytes.as_ref(), None)
}

#[track_caller]
fn assert_same_poses(bytes: impl AsRef<[u8]>) -> Poses {
    let poses = read(bytes).expect("the table is valid");
    let expected = [
        Pose::new(Vec3::new(1.5, -2.0, 3.0), [0.0, 0.0, 0.0, 1.0]),
        Pose::new(Vec3::new(4.0, 5.0, 6.0), [0.5; 4]),
    ];
    assert_eq!(poses.poses.iter().copied().map(Ok).collect::<Vec<_>>(), expected);
    assert_eq!((poses.gaps.as_deref(), poses.sequence), (Some(&[0.1, -0.01][..]), false));
    poses
}

#[test]
fn encodings_line_ends_and_separators_change_nothing() {
    for separator in [",", ";", "\t", "|", "   ", " , "] {
        resaved(&TABLE.replace(',', separator))
            .iter()
            .for_each(|bytes| drop(assert_same_poses(bytes)));
    }
}

#[test]
fn tables_are_read_as_spreadsheets_and_scripts_save_them() {
    let quoted: String =
        TABLE.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\", \""))).collect();
    for text in [
        TABLE.to_uppercase(),
        TABLE.replace("tx,ty,tz", "tx (mm),ty (mm),tz [mm]"),
        format!("Poses as tx ty tz qx qy qz qw near the part\n\n{TABLE}"),
        TABLE.replace("\n4", "\n# the 3\" part, \"open\n#note,b,c,d,e,f,g,h\n4"),
        TABLE.replace("gap", "band"),
        TABLE.replace("tx,ty,tz,qx,qy,qz,qw", "X,Y,Z,q_x,q.y,Q[z],q w"),
        TABLE.replace(',', ";").replace('.', ","),
        TABLE.replace('-', "\u{2212}"),
        TABLE.replace('\n', ",,\n,,,\n"),
        TABLE.replace(
            "\n4",
            "\n# a, b, c, d, e, f, g, h\n#7,7,7,0,0,0,1,0\ntx,ty,tz,qx,qy,qz,qw,gap\n4",
        ),
        format!("sep=,\n\"Poses, second run\n\n{TABLE}"),
        format!("# {}", TABLE.replace(',', " ")),
        quoted.replace(", ", ",").replace('.', ","),
        format!("{TABLE}\x1A"),
        TABLE.replace(',', " \t ").replace('\n', "\n  "),
        quoted,
    ] {
        assert_eq!(assert_same_poses(text).labels.len(), 1);
    }
}

#[test]
fn columns_come_in_any_order_and_the_others_are_labels() {
    let text = "Name,qw,qz,qy,qx,,gap,tz,ty,tx\n\"a, \
        \"\"b\"\"\nc\",1,0,0,0,0,0.1,3,-2,1.5\n\"#é€\",1,1,1,1,1,-0.01,6,5,4";
    let labels: Vec<_> = assert_same_poses(text)
        .labels
        .iter()
        .map(|l| [l.name.clone(), l.values.join("|")])
        .collect();
    assert_eq!(labels, [["Name", "a, \"b\"\nc|#é€"], ["column 6", "0|1"], ["gap", "0.1|-0.01"]]);
}

#[test]
fn a_gap_column_with_words_is_only_a_label() {
    let poses = read(TABLE.replace("0.1", "wide")).unwrap();
    assert_eq!((poses.gaps, poses.labels.len()), (None, 1));
}

#[test]
fn a_fault_names_its_line() {
    for (good, bad, line, cause) in [
        ("qw", "w", 1, "lacks `qw`"),
        ("gap", "TX", 1, "rename one"),
        ("gap", "t_x", 1, "rename one"),
        ("tx,ty,tz,qx,qy,qz,qw,gap\n", "", 1, "no header"),
        ("1.5", "NaN", 2, "`tx` is `NaN`"),
        ("1.5", "#DIV/0!", 2, "`tx` is `#DIV/0!`"),
        ("-2", "", 2, "`ty` is empty"),
        ("1.5", "1,5", 2, "9 cells"),
        ("0,1,0.1", "0,0,0.1", 2, "quaternion"),
        ("0.1", "\"0.1", 2, "never closed"),
        ("0.1\n4", "\"a\n\"4", 2, "never closed"),
        (",-0.01", "", 3, "7 cells"),
        ("-0.01", "Total", 3, "a row of sums"),
        ("\n4", "\n\n\n\"4,5\"", 5, "decimal points throughout"),
    ] {
        let message = read(TABLE.replace(good, bad)).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("p.csv, line {line}: ")) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_comma_that_may_group_thousands_is_not_guessed_at() {
    let row = |ty| read(format!("tx;ty;tz;qx;qy;qz;qw\n1,250;{ty};0;0;0;0;1"));
    assert!(row("2").unwrap_err().to_string().contains("decimals or thousands"));
    assert_eq!(row("0,125").unwrap().poses[0].translation().x, 1.25);
}

#[test]
fn an_endless_row_is_refused_at_its_line() {
    let message = read(TABLE.replace("-0.01", &",".repeat(70_000))).unwrap_err().to_string();
    assert!(message.starts_with("p.csv, line 3: a row may have 64 KiB"), "{message}");
}

#[test]
fn an_empty_table_is_an_error() {
    assert!(read("\n").unwrap_err().to_string().contains("empty"));
    assert!(read("tx,ty,tz,qx,qy,qz,qw\n\n").unwrap_err().to_string().contains("no rows"));
}

#[test]
fn damage_never_causes_a_panic() {
    for poses in damaged(TABLE.as_bytes()).filter_map(|copy| read(copy).ok()) {
        assert!(poses.labels.iter().all(|label| label.values.len() == poses.poses.len()));
    }
}

#[test]
fn a_hash_before_a_label_is_a_comment_only_with_a_blank() {
    let table = |second: &str| {
        format!("id,tx,ty,tz,qx,qy,qz,qw\n#1,0,0,0,0,0,0,1\n{second},1,0,0,0,0,0,1\n")
    };
    assert_eq!(["#2", "# 2"].map(|second| read(table(second)).unwrap().poses.len()), [2, 1]);
    assert!(read(table("2")).unwrap_err().to_string().contains("line 2: this may be a comment"));
}
