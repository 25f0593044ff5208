//! One backend on one scene of the suite.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};

use crate::answer::AnswerList;
use crate::question::QueryEntry;
use crate::{Configured, Entry, Guarantee, Query, Scene, Settings, Unsupported};

/// The seed that every backend gets.
pub const SEED: u64 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Check {
    /// Those that are not at their default.
    pub settings: Settings,
    pub query: Query,
    /// In the place of the backend's own guarantee.
    pub(super) held_to: Option<Guarantee>,
    /// Whether three threads must give the answers of one.
    pub(super) threaded: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Fault {
    pub message: String,
    /// The samples whose answers break the guarantee, if that is the fault.
    pub samples: Vec<usize>,
}

impl<T: Into<String>> From<T> for Fault {
    fn from(message: T) -> Self {
        Self { message: message.into(), samples: Vec::new() }
    }
}

pub struct Pools {
    serial: ThreadPool,
    parallel: ThreadPool,
}

impl Pools {
    pub fn new() -> Result<Self, ThreadPoolBuildError> {
        let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build();
        Ok(Self { serial: pool(1)?, parallel: pool(3)? })
    }
}

impl Check {
    /// Tells whether the backend has answered at all. One that does not promise to be exact may
    /// refuse.
    pub fn run(
        &self,
        entry: &Entry,
        question: QueryEntry,
        scene: &Scene,
        truth: &AnswerList,
        Pools { serial, parallel }: &Pools,
    ) -> Result<bool, Fault> {
        let (backend, query) =
            (entry.configure(&self.settings).map_err(|error| error.message)?, self.query);
        // A promise to be exact on any scene is not kept by refusing the hard ones.
        let may_refuse = backend.guarantee(query, None) != Guarantee::Exact;
        let answer = || -> Result<_, Unsupported> {
            let mut built = backend.build(query, scene, SEED)?;
            Ok((built.answers()?, built))
        };
        let (answers, mut built) = match serial.install(answer) {
            Ok(answered) => answered,
            Err(_) if may_refuse => return Ok(false),
            Err(reason) => return Err(format!("refused: {reason}").into()),
        };
        judge(
            question,
            [&answers, truth],
            scene,
            self.held_to.unwrap_or_else(|| backend.guarantee(query, Some(scene))),
        )?;
        if backend.reads_the_clock() {
            return Ok(true);
        }
        let differ =
            |others: Result<AnswerList, Unsupported>| !others.is_ok_and(|it| it == answers);
        if differ(serial.install(|| built.answers())) {
            return Err("a second pass gives other answers".into());
        }
        drop(built);
        if self.threaded && differ(parallel.install(answer).map(|(answers, _)| answers)) {
            return Err("a second build, on three threads, gives other answers".into());
        }
        let defaults = entry.with_defaults();
        if !self.settings.is_empty() && builds_as(&backend, &defaults) && !scene.has_frames() {
            serial.install(|| check_sharing(&backend, &defaults, query, scene))?;
        }
        Ok(true)
    }
}

fn judge(
    question: QueryEntry,
    lists @ [answers, truth]: [&AnswerList; 2],
    scene: &Scene,
    guarantee: Guarantee,
) -> Result<(), Fault> {
    if answers.count() != truth.count() {
        return Err(format!("{} answers to {} samples", answers.count(), truth.count()).into());
    }
    let verdicts = question.judge(scene, answers, truth).verdicts;
    let samples: Vec<usize> =
        (0..truth.count()).filter(|&index| verdicts[index].breaks(guarantee)).collect();
    if let Some(&first) = samples.first() {
        let message = format!(
            "sample {first} {}",
            verdicts[first].describe(question.headlines(lists, first))
        );
        return Err(Fault { message, samples });
    }
    question
        .fault(lists, guarantee)
        .map_or(Ok(()), |(index, fault)| Err(format!("sample {index} {fault}").into()))
}

fn builds_as(one: &Configured, other: &Configured) -> bool {
    one.params()
        .iter()
        .zip(other.params())
        .all(|(one, other)| one.query_time || one.value == other.value)
}

/// A parameter that is declared as read at query time must make no difference to the build.
fn check_sharing(
    backend: &Configured,
    builder: &Configured,
    query: Query,
    scene: &Scene,
) -> Result<(), String> {
    let (Ok(mut own), Ok(other)) = (backend.build(query, scene, 1), builder.build(query, scene, 1))
    else {
        return Ok(());
    };
    let Some(mut shared) = backend.reuse(&*other) else { return Ok(()) };
    if (shared.answers(), shared.counters()) != (own.answers(), own.counters()) {
        return Err(
            "the parameter is declared as read at query time, but the build depends on it".into()
        );
    }
    Ok(())
}
