use std::path::Path;

use nearmiss_formats::{FrameReader, SceneError};
use nearmiss_geometry::{Animation, Triangle, Vec3};
use rand::{SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};

use crate::{animation, no_file, obj, shape};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

fn read(files: &[(&str, &str)]) -> Result<Animation, SceneError> {
    let mut reader =
        FrameReader::new(Path::new(files[0].0), files[0].1.as_bytes(), files.len(), &mut no_file)?;
    for (name, text) in &files[1..] {
        reader.add(Path::new(name), text.as_bytes(), &mut no_file)?;
    }
    reader.finish()
}

#[test]
fn a_face_that_turns_concave_keeps_its_first_triangles() {
    let (convex, concave) = (
        format!("{SQUARE}f 1 2 3 4"),
        format!("{}f 1 2 3 4", SQUARE.replace("1 0 0", "0.4 0.6 0")),
    );
    assert_ne!(obj(&convex).indices(), obj(&concave).indices());
    for [first, second] in [[&convex, &concave], [&concave, &convex]] {
        let frame = read(&[("0.obj", first), ("1.obj", second)]).unwrap().frame(1);
        assert_eq!(
            (frame.indices(), frame.vertices()),
            (obj(first).indices(), obj(second).vertices())
        );
    }
}

#[test]
fn a_face_may_start_at_another_corner_and_be_in_another_format() {
    let off = "OFF\n4 1 0\n0 0 1\n1 0 1\n1 1 1\n0 1 1\n4 2 3 0 1\n";
    let animation = read(&[("0.obj", &format!("{SQUARE}f 1 2 3 4")), ("1.off", off)]).unwrap();
    assert_eq!(animation.frame(1).bounds().min, Vec3::z());
}

#[test]
fn the_loose_facets_of_stl_frames_are_welded() {
    let hinge = |z: u8| {
        let facet = |corners: [&str; 3]| {
            format!("facet outer loop vertex {} endloop endfacet\n", corners.join(" vertex "))
        };
        format!(
            "solid\n{}{}endsolid",
            facet(["0 0 0", "1 0 0", "0 1 0"]),
            facet(["0 1 0", "1 0 0", &format!("1 1 {z}")])
        )
    };
    let animation = read(&[("0.stl", &hinge(0)), ("1.stl", &hinge(1))]).unwrap();
    assert_eq!(animation.frame(1).indices(), [[0, 1, 2], [2, 1, 5]]);
}

#[test]
fn a_frame_of_another_mesh_is_named() {
    let first = format!("{SQUARE}f 1 2 3\nf 1 3 4");
    for (bad, fault) in [
        (format!("{first}\nv 2 2 2"), "bad.obj: it has 5 vertices, and the first frame 4"),
        (format!("{SQUARE}f 1 2 3"), "bad.obj: it has 1 faces, and the first frame 2"),
        (
            format!("{SQUARE}f 1 2 3\nf 1 4 3"),
            "bad.obj: face 1 (counting from 0) has other corners than in 0.obj",
        ),
        (first.replace("1 1 0", "1 nan 0"), "bad.obj, line 3"),
        (SQUARE.replace('1', "1e-70") + "f 1 2 3\nf 1 3 4", "bad.obj: every coordinate"),
    ] {
        let error =
            read(&[("0.obj", &first), ("1.obj", &first), ("bad.obj", &bad), ("3.obj", &first)])
                .unwrap_err();
        assert!(error.to_string().starts_with(fault), "{error}");
    }
}

#[test]
fn too_many_frames_are_refused_at_the_first() {
    let error = FrameReader::new(
        Path::new("0.obj"),
        format!("{SQUARE}f 1 2 3").as_bytes(),
        1 << 30,
        &mut no_file,
    )
    .unwrap_err();
    assert!(error.to_string().contains("above the limit of 3 GiB"), "{error}");
}

fn stl(facets: impl IntoIterator<Item = Triangle>) -> String {
    let facet = |corners: Triangle| {
        let corners = corners.map(|p| format!("vertex {} {} {}\n", p.x, p.y, p.z)).concat();
        format!("facet outer loop\n{corners}endloop endfacet\n")
    };
    format!("solid\n{}endsolid", facets.into_iter().map(facet).collect::<String>())
}

fn second_frame(first: &[Triangle], second: &[Triangle]) -> Result<Vec<Triangle>, String> {
    let animation = read(&[("0.stl", &stl(first.to_vec())), ("1.stl", &stl(second.to_vec()))]);
    animation
        .map(|animation| animation.frame(1).triangles().collect())
        .map_err(|error| error.to_string())
}

fn moved(facets: &[Triangle], map: impl Fn(Vec3) -> Vec3) -> Vec<Triangle> {
    facets.iter().map(|corners| corners.map(&map)).collect()
}

#[test]
fn reordered_stl_facets_are_matched_with_those_of_the_frame_before() {
    let two_boxes = [0.0, 3.0]
        .map(|x| moved(&shape("box", 12).triangles().collect::<Vec<_>>(), |p| p + Vec3::x() * x));
    let sheet = animation("sheet triangles=200 frames=2").first().triangles().collect();
    for first in [shape("torus", 600).triangles().collect(), two_boxes.concat(), sheet] {
        let second = moved(&first, |p| p + Vec3::new(0.002, 0.0, 0.01 * p.x * p.y));
        let (mut shuffled, mut swapped) = (second.clone(), second.clone());
        shuffled.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
        shuffled.iter_mut().enumerate().for_each(|(index, corners)| corners.rotate_left(index % 3));
        swapped.swap(2, 7);
        for written in [&second, &shuffled, &swapped] {
            assert_eq!(second_frame(&first, written).as_ref(), Ok(&second));
        }
    }
}

#[test]
fn stl_frames_in_order_may_turn_far_tear_and_come_apart() {
    let cube: Vec<Triangle> = shape("box", 12).triangles().collect();
    let mut torn = cube.clone();
    torn[0] = torn[0].map(|p| p * 2.0);
    let beside = |x: f64| [cube.clone(), moved(&cube, |p| p + Vec3::x() * x)].concat();
    for (first, second) in [
        (&cube, moved(&cube, |p| Vec3::new(-p.y, p.x, p.z))),
        (&cube, torn),
        (&beside(1.0), beside(1.5)),
    ] {
        assert_eq!(second_frame(first, &second), Ok(second));
    }
}

#[test]
fn reordered_stl_facets_that_match_in_several_ways_or_none_are_refused() {
    let (o, x, y, z) = (Vec3::zeros(), Vec3::x(), Vec3::y(), Vec3::z());
    let tetrahedron = [[o, y, x], [o, x, z], [o, z, y], [x, y, z]];
    let mut far = moved(&tetrahedron, |p| p + Vec3::z() * 9.0);
    far.swap(0, 3);
    let mut holed = far.clone();
    holed[2] = holed[2].map(|p| p * 2.0);
    let loose =
        [0.0, 5.0].map(|z| [Vec3::z() * z, Vec3::x() + Vec3::z() * z, Vec3::y() + Vec3::z() * z]);
    let exchanged = moved(&[loose[1], loose[0]], |p| p * 0.99);
    for (first, second, cause) in [
        (&tetrahedron[..], far, "several ways"),
        (&tetrahedron, holed, "joined otherwise"),
        (&loose, exchanged, "another order"),
    ] {
        let message = second_frame(first, &second).unwrap_err();
        assert!(
            message.starts_with("1.stl: ") && message.contains(cause) && message.contains("PLY"),
            "{message}"
        );
    }
}
