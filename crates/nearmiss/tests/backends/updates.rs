//! Refitting against rebuilding.

use nearmiss_core::{Counters, Query, Scene};
use nearmiss_geometry::{Animation, Mesh, Triangle, Vec3};

use crate::fixtures::{animation, build, shape, word};

pub(crate) const TESTS: &[crate::Named] =
    named![a_refit_keeps_the_shape_of_the_tree, a_refit_leaves_no_slack_behind];

const TREES: [&str; 6] = ["sphere", "aabb", "obb", "kdop", "rss", "wide"];

fn counters(name: &str, update: &str, first: &Mesh, later: Vec<Vec<Vec3>>) -> Vec<Counters> {
    let scene = Scene::Deforming(Animation::new(first.clone(), later).unwrap().into());
    build(name, &[("update", word(update))], Query::SelfPairs, &scene).counters()
}

/// If the triangles trade places, a rebuilt tree is as good as before, and a refitted one is
/// ruined.
fn a_refit_keeps_the_shape_of_the_tree() {
    let soup: Vec<Triangle> = shape("soup", 1009).triangles().collect();
    let shuffled = (0..soup.len()).flat_map(|index| soup[index * 400 % soup.len()]);
    let first = Mesh::from_triangles(&soup).unwrap();
    for name in TREES {
        let growth = |update| {
            let frames = counters(name, update, &first, vec![shuffled.clone().collect()]);
            frames[1].volume_tests as f64 / frames[0].volume_tests as f64
        };
        assert!(
            growth("rebuild") < 1.2 && growth("refit") > 4.0,
            "{name}: {} and {}",
            growth("rebuild"),
            growth("refit")
        );
    }
}

fn a_refit_leaves_no_slack_behind() {
    let rod = animation("rod", 2000);
    let there_and_back =
        [1, 2, 3, 4, 5, 4, 3, 2, 1, 0].map(|frame| rod.frame(frame).vertices().to_vec());
    for name in TREES {
        let frames = counters(name, "refit", rod.first(), there_and_back.to_vec());
        assert!(
            frames[10].volume_tests as f64 <= 1.1 * frames[0].volume_tests as f64,
            "{name}: {frames:?}"
        );
    }
}
