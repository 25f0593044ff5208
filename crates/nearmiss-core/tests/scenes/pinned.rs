//! Hashes of what a seed generates. If one changes, published results no longer describe the same
//! scene.

use nearmiss_core::meshes::{animated_shape_names, shape_names};
use nearmiss_core::problems::pair::poses::{gap_poses, path_poses, uniform_poses};
use nearmiss_geometry::Pose;

use crate::{animation, crowd, shape};

fn hash(numbers: impl Iterator<Item = f64>) -> String {
    blake3::hash(&numbers.flat_map(f64::to_le_bytes).collect::<Vec<_>>()).to_hex()[..16].to_owned()
}

fn hash_poses(poses: &[Pose], round: impl Fn(f64) -> f64) -> String {
    hash(
        poses
            .iter()
            .flat_map(|pose| pose.rotation().iter().chain(pose.translation()))
            .map(|&x| round(x)),
    )
}

#[test]
fn shapes_keep_their_bits() {
    let hashes = shape_names().map(|name| {
        let mesh = shape(name, 2000);
        let indices = mesh.indices().as_flattened().iter().map(|&index| f64::from(index));
        format!("{name} {}", hash(mesh.vertices().iter().flatten().copied().chain(indices)))
    });
    assert_eq!(
        hashes.collect::<Vec<_>>(),
        [
            "sphere 324c64db63e548f2",
            "box 56e3cc760b0e460e",
            "torus da3fd7767174a2fa",
            "torus-knot 426127976534f1bb",
            "gear b2baf7eac17803e0",
            "thin-shell 9476b73518aa63dc",
            "blob 8dd7ae93450a7459",
            "soup cd817d441152c9d9"
        ]
    );
}

#[test]
fn poses_keep_their_bits() {
    let (a, b) = (shape("torus-knot", 500), shape("gear", 500));
    // Contacts come from the distance kernel, whose last bits may change when it is improved.
    let single = |x: f64| f64::from(x as f32);
    let hashes = [
        hash_poses(&uniform_poses(&a, &b, 100, None, 7).unwrap().poses, |x| x),
        hash_poses(&path_poses(&a, &b, 30, 0.05, 7).unwrap().poses, single),
        hash_poses(&gap_poses(&a, &b, &[0.1, 0.0, -0.1], 10, 7, &|| ()).unwrap().poses, single),
    ];
    assert_eq!(hashes, ["e01ad48f8e16270d", "a3bf147ef1f2edc1", "e1023f697b7d65f4"]);
}

#[test]
fn animations_keep_their_bits() {
    let hashes = animated_shape_names().map(|name| {
        let animation = animation(&format!("{name} frames=4"));
        let indices =
            animation.first().indices().as_flattened().iter().map(|&index| f64::from(index));
        let vertices: Vec<_> =
            (0..4).flat_map(|frame| animation.frame(frame).vertices().to_vec()).collect();
        format!("{name} {}", hash(vertices.iter().flatten().copied().chain(indices)))
    });
    assert_eq!(
        hashes.collect::<Vec<_>>(),
        ["cloth df40093f592f3b5b", "rod 137d6049fd932e51", "sheet f41a60a90370df59"]
    );
}

#[test]
fn crowds_keep_their_bits() {
    let hashes = ["brownian", "fall", "turning"].map(|motion| {
        let crowd = crowd(&format!("bodies=500 sizes=mixed motion={motion}"));
        let corners: Vec<_> = (0..20)
            .flat_map(|frame| crowd.boxes(frame))
            .flat_map(|body| [body.min, body.max])
            .collect();
        format!("{motion} {}", hash(corners.iter().flatten().copied()))
    });
    assert_eq!(
        hashes,
        ["brownian 598982302c0143c2", "fall 144519f86618a573", "turning 9ad9dada28b369a7"]
    );
}
