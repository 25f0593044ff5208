//! Seeded meshes that fold, crumple and jump.

use std::sync::Arc;

use nearmiss_geometry::{Animation, Mesh, Pose, Triangle, Vec3};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::meshes::cases::{VALID, Warp, animation, cuboid, jitter, shape, vector, whole};
use crate::problem::Case;

pub(super) fn all(seed: u64) -> Vec<Case> {
    let (rng, mut cases) = (&mut ChaCha8Rng::seed_from_u64(seed), steps(seed));
    let mut add = |name: &str, scene: Arc<Animation>| cases.push(Case::new(name, scene));
    let turn = Pose::new(vector(rng), [0.3, 0.5, 0.1, 0.8]).expect(VALID);
    let sheet = Mesh::from_triangles(&cuboid([-1.0; 3], [1.0; 3], 10)[..200]).expect(VALID);
    let fold = |p: Vec3, gap: f64| Vec3::new(gap * p.y, p.y.abs(), p.z);
    let folds: [Warp; 6] = [
        &|p| turn.apply(&p),
        &|p| fold(p, 1e-9),
        &|p| fold(p, 0.0),
        &|p| turn.apply(&fold(p, 0.0)),
        &|p| fold(p, 0.0) + jitter(p) * 1e-7,
        &|p| p + jitter(p) * 0.2,
    ];
    add("a sheet that folds flat", animation(&sheet, &folds));

    let knot = shape("torus-knot", 400, seed);
    let crumple = |p: Vec3| p + jitter(p) * 0.06;
    let jumps: [Warp; 5] = [
        &crumple,
        &|p| crumple(p) * 1e-40,
        &|p| crumple(p) * 1e40,
        &|p| crumple(p).add_scalar(3e9),
        &|p| (p * 12.0).map(f64::round),
    ];
    add("a knot that crumples and jumps", animation(&knot, &jumps));

    // Faces that repeat a vertex or each other, over vertices that often coincide or line up.
    let points =
        |rng: &mut ChaCha8Rng, most: i32| (0..40).map(|_| whole(rng, 0..=most)).collect::<Vec<_>>();
    let faces = (0..80).map(|face| [0; 3].map(|_| face / 3 + rng.random_range(0..5))).collect();
    let (first, later) = (points(rng, 4), [2, 1, 0, 3].map(|most| points(rng, most)));
    let tangle = Animation::new(Mesh::new(first, faces).expect(VALID), later.into()).expect(VALID);
    add("faces on a lattice", tangle.into());

    let floor = [Vec3::new(-1e6, -1e6, -0.1), Vec3::new(3e6, -1e6, -0.1), Vec3::new(0.0, 1e6, 0.1)];
    let fan = (1..60).map(|k| [Vec3::zeros(), vector(rng) * 1.5_f64.powi(k - 30), vector(rng)]);
    let uneven: Vec<Triangle> = knot.triangles().chain([floor; 40]).chain(fan).collect();
    let uneven = Mesh::from_triangles(&uneven).expect(VALID);
    add("detail, a fan and copies of a vast floor", animation(&uneven, &[&|p| turn.apply(&p)]));
    let single = Mesh::from_triangles(&[floor]).expect(VALID);
    add("one triangle", animation(&single, &[&|_| Vec3::zeros()]));
    cases
}

/// Those that move little enough from one frame to the next for `impacts`.
pub(super) fn steps(seed: u64) -> Vec<Case> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let case = |name: &str, first: Mesh, later| {
        Case::new(name, Arc::new(Animation::new(first, later).expect(VALID)))
    };
    let sheet = Mesh::from_triangles(&cuboid([-1.0; 3], [1.0; 3], 4)[..32]).expect(VALID);
    let sheet = Animation::new(sheet, vec![]).expect(VALID).frame(0);
    let folded = |lift: f64, lean: f64| {
        let fold = |p: &Vec3| Vec3::new(p.y.max(0.0) * lift, p.y.abs(), p.z + p.y.max(0.0) * lean);
        sheet.vertices().iter().map(fold).collect::<Vec<_>>()
    };
    let folds = vec![folded(1.0, 0.3), folded(-0.7, 0.1), folded(0.0, 0.0), folded(0.0, 0.6)];
    // Faces that repeat a vertex or each other, and a vertex that none uses.
    let faces = (0..24)
        .map(|face| [0; 3].map(|_| face / 2 + rng.random_range(0..4)))
        .chain([[0, 1, 2], [2, 1, 0]])
        .collect();
    let [first, second, third] =
        [2, 2, 1].map(|most| (0..16).map(|_| whole(rng, -most..=most)).collect::<Vec<_>>());
    vec![
        case("a sheet that folds through itself, and slides", sheet.clone(), folds),
        case(
            "faces that move on a lattice",
            Mesh::new(first, faces).expect(VALID),
            vec![second, third],
        ),
    ]
}
