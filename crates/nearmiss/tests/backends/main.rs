//! Every backend in the registry: the conformance suite, its memory, and what tells its method from
//! a look-alike.
#![allow(clippy::unwrap_used)]

macro_rules! named {
    ($($test:ident),* $(,)?) => { &[$((stringify!($test), $test)),*] };
}

mod continuous;
mod convex;
mod fixtures;
mod gpu;
mod image;
mod randomized;
mod robots;
mod solids;
mod subdivision;
mod trees;
mod updates;

use std::sync::LazyLock;

use libtest_mimic::{Arguments, Trial};
use nearmiss_core::conformance::Suite;
use nearmiss_core::{Entry, Family, Query, Scene, SceneKind, Value};
use nearmiss_geometry::volume::Aabb;

use fixtures::{build, scene_for};

type Named<F = fn()> = (&'static str, F);

static SUITE: LazyLock<Suite> = LazyLock::new(|| {
    let registry = nearmiss::registry();
    Suite::new(&registry, &registry.queries(), 1)
});

fn main() {
    let test = |name: String, body: Box<dyn FnOnce() + Send>| {
        Trial::test(name, move || {
            // Allocations are counted by thread, so each test has one thread and does all its work
            // there.
            rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(body);
            Ok(())
        })
    };
    let for_each: &[Named<fn(&Entry)>] = named![
        conforms,
        reports_the_memory_that_it_holds,
        allocates_nothing_once_warm,
        declares_its_departures
    ];
    let once = [
        trees::TESTS,
        subdivision::TESTS,
        updates::TESTS,
        solids::TESTS,
        randomized::TESTS,
        image::TESTS,
        continuous::TESTS,
        convex::TESTS,
        robots::TESTS,
    ]
    .concat();
    let mut tests: Vec<Trial> =
        once.into_iter().map(|(name, body)| test(name.into(), Box::new(body))).collect();
    let needs_gpu = |&(name, body): &Named| {
        test(name.into(), Box::new(body)).with_ignored_flag(!cfg!(feature = "gpu"))
    };
    tests.extend(gpu::TESTS.iter().map(needs_gpu));
    for entry in nearmiss::registry().entries() {
        // A graphics driver or another library allocates as it likes, and where it likes.
        let is_ours =
            entry.with_defaults().device() == Ok(None) && entry.about().family != Family::Peer;
        let takes_pairs = !rigid_questions(entry).is_empty();
        for &(name, body) in &for_each[..if is_ours { 2 + usize::from(takes_pairs) } else { 1 }] {
            let entry = entry.clone();
            let lacks_its_device =
                !cfg!(feature = "gpu") && entry.with_defaults().device().is_err();
            let name = format!("{}_{name}", entry.about().name);
            tests.push(
                test(name, Box::new(move || body(&entry))).with_ignored_flag(lacks_its_device),
            );
        }
    }
    LazyLock::force(&SUITE);
    libtest_mimic::run(&Arguments::from_args(), tests).exit()
}

fn conforms(entry: &Entry) {
    let faults = SUITE.check(entry);
    assert!(
        faults.is_empty(),
        "{} faults, first:\n{}",
        faults.len(),
        faults[..faults.len().min(10)].join("\n")
    );
}

fn reports_the_memory_that_it_holds(entry: &Entry) {
    let (backend, mut questions) = (entry.with_defaults(), questions(entry));
    questions.retain(|&(_, query)| {
        !matches!(query, Query::Pairs | Query::Distance | Query::Events | Query::Clearance)
    });
    for (kind, query) in questions {
        let (scene, mut built) = (scene_for(kind, 10_000), None);
        let held = allocation_counter::measure(|| built = backend.build(query, &scene, 1).ok())
            .bytes_current as f64;
        // The current frame is the scene's, and is held beside the structure.
        let frame = match &scene {
            Scene::Deforming(animation) => {
                animation.first().memory_bytes() * (1 + usize::from(query == Query::Impacts))
            }
            Scene::Other(_) if kind == SceneKind::Robot => robots::memory_bytes(&scene),
            Scene::Other(_) => convex::memory_bytes(&scene),
            Scene::Crowd(crowd) => crowd.bodies() * size_of::<Aabb>(),
            _ => 0,
        };
        let (held, reported) = (held - frame as f64, built.unwrap().memory_bytes() as f64);
        // A pass also holds its working space, which for robots has two searches in it.
        let own = if kind == SceneKind::Robot { 5120.0 } else { 2048.0 };
        assert!(
            (held - reported).abs() < 0.02 * reported + own,
            "{query}: holds {held} bytes, and reports {reported}"
        );
    }
}

/// Only on rigid scenes, since a pass over frames starts with a build.
fn allocates_nothing_once_warm(entry: &Entry) {
    for (kind, query) in rigid_questions(entry) {
        let mut built = build(entry.about().name, &[], query, &scene_for(kind, 300));
        built.time();
        assert_eq!(allocation_counter::measure(|| _ = built.time()).count_total, 0, "{query}");
    }
}

fn questions(entry: &Entry) -> Vec<(SceneKind, Query)> {
    let registry = nearmiss::registry();
    let all = registry.questions().map(|question| (question.kind(), question.query()));
    all.filter(|&(kind, query)| entry.answers_on(kind, query)).collect()
}

fn rigid_questions(entry: &Entry) -> Vec<(SceneKind, Query)> {
    let is_rigid = |&(kind, _): &(SceneKind, Query)| {
        matches!(kind, SceneKind::Pair | SceneKind::Points | SceneKind::Convex | SceneKind::Robot)
    };
    questions(entry).into_iter().filter(is_rigid).collect()
}

/// A backend that follows a paper says where it does not, and each `name=value` in that works.
fn declares_its_departures(entry: &Entry) {
    let about = entry.about();
    let is_ours = about.citation.is_empty() || about.family == Family::Peer;
    assert_eq!(about.departures.is_empty(), is_ours);
    let words = about.departures.iter().flat_map(|departure| departure.split(' '));
    for (name, value) in words.filter_map(|word| word.trim_end_matches(['.', ',']).split_once('='))
    {
        let typed = value.parse().map(Value::Flag).or(value.parse().map(Value::Integer));
        let settings = [(name.into(), typed.unwrap_or(Value::Text(value.into())))].into();
        assert!(entry.configure(&settings).is_ok(), "{name}={value}");
    }
}
