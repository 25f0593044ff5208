//! `ldi-gpu` against `ldi`. These tests need an adapter, for which Mesa's software Vulkan will do.

use nearmiss_core::problem::AnswerList;
use nearmiss_core::{Query, Scene, Value};
use nearmiss_geometry::Triangle;

use crate::fixtures::{build, pair, total, word};
use crate::image::{ball, ring, rods, volumes};
use crate::solids::{cube, cuboid, still};

pub(crate) const TESTS: &[crate::Named] = named![
    the_gpu_finds_the_volumes_and_the_hits_of_ldi,
    the_gpu_draws_a_mesh_once_for_each_layer,
    the_gpu_counts_many_layers_in_front_of_the_box,
    the_gpu_takes_a_sheet_against_a_solid,
];

const VARIANTS: [&str; 2] = ["ordered", "unordered"];

fn the_gpu_finds_the_volumes_and_the_hits_of_ldi() {
    for (scene, resolution) in
        [(Scene::Pair(pair(1000)), 64), (Scene::Pair(pair(300)), 101), (rods(2000), 128)]
    {
        let resolution = ("resolution", Value::Integer(resolution));
        let expected = volumes("ldi", std::slice::from_ref(&resolution), &scene);
        let largest = expected.iter().copied().fold(0.0, f64::max);
        let hits = AnswerList::of(&expected.iter().map(|&volume| volume > 0.0).collect::<Vec<_>>());
        assert!(largest > 0.0);
        for variant in VARIANTS {
            let settings = [resolution.clone(), ("layers", word(variant))];
            // The hardware snaps each vertex to 1/256 of a pixel.
            for (found, expected) in volumes("ldi-gpu", &settings, &scene).iter().zip(&expected) {
                assert!(
                    (found - expected).abs() < 5e-3 * largest,
                    "{variant}: {found} for {expected}"
                );
            }
            assert_eq!(
                build("ldi-gpu", &settings, Query::Overlap, &scene).answers().unwrap(),
                hits,
                "{variant}"
            );
        }
    }
}

fn the_gpu_draws_a_mesh_once_for_each_layer() {
    let (ring, ball) = (ring(), ball([0.0; 3], 0.1, 500));
    for (variant, counting) in VARIANTS.into_iter().zip([1, 0]) {
        let settings = [("axis", word("x")), ("layers", word(variant))];
        let mut built = build("ldi-gpu", &settings, Query::Intersect, &still(&ring, &ball));
        assert_eq!(built.answers().unwrap().decode::<bool>(), [false]);
        assert_eq!(
            total(&mut *built).triangle_tests as usize,
            (4 + counting) * ring.len() + (2 + counting) * ball.len()
        );
    }
}

/// More layers than are read back at once.
fn the_gpu_counts_many_layers_in_front_of_the_box() {
    let plate = |step: i32| {
        cuboid([-2.0, -2.0, f64::from(-3 * step)], [2.0, 2.0, f64::from(-3 * step) + 2.0])
    };
    let scene = still(&(0..30).flat_map(plate).collect::<Vec<_>>(), &cube(0.5));
    for variant in VARIANTS {
        let volume =
            volumes("ldi-gpu", &[("axis", word("z")), ("layers", word(variant))], &scene)[0];
        assert!((volume - 0.5).abs() < 1e-3, "{variant}: {volume}");
    }
}

fn the_gpu_takes_a_sheet_against_a_solid() {
    for (height, expected) in [(0.9, true), (1.1, false)] {
        let sheet: Triangle =
            [[-3.0, -3.0], [3.0, -3.0], [0.0, 3.0]].map(|[x, y]| [x, y, height + 0.3 * x].into());
        for variant in VARIANTS {
            let scene = still(&ball([0.0; 3], 1.0, 500), &[sheet]);
            let answers =
                build("ldi-gpu", &[("layers", word(variant))], Query::Intersect, &scene).answers();
            assert_eq!(answers.unwrap().decode::<bool>(), [expected], "{variant}");
        }
    }
}
