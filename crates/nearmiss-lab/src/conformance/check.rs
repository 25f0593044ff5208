//! One backend on one scene of the suite.

use nearmiss_core::{Answer, Configured, Entry, Guarantee, Query, Scene, Settings, Unsupported};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};

use crate::score::Verdict;

/// The seed that every backend gets.
pub(crate) const SEED: u64 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Check {
    /// Those that are not at their default.
    pub(crate) settings: Settings,
    pub(crate) query: Query,
    /// In the place of the backend's own guarantee.
    pub(super) held_to: Option<Guarantee>,
    /// Whether three threads must give the answers of one.
    pub(super) threaded: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Fault {
    pub(crate) message: String,
    /// The samples whose answers break the guarantee, if that is the fault.
    pub(crate) samples: Vec<usize>,
}

impl<T: Into<String>> From<T> for Fault {
    fn from(message: T) -> Self {
        Self { message: message.into(), samples: Vec::new() }
    }
}

pub(crate) struct Pools {
    serial: ThreadPool,
    parallel: ThreadPool,
}

impl Pools {
    pub(crate) fn new() -> Result<Self, ThreadPoolBuildError> {
        let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build();
        Ok(Self { serial: pool(1)?, parallel: pool(3)? })
    }
}

impl Check {
    /// Tells whether the backend has answered at all. One that does not promise to be exact may refuse.
    pub(crate) fn run(
        &self,
        entry: &Entry,
        scene: &Scene,
        truth: &[Answer],
        Pools { serial, parallel }: &Pools,
    ) -> Result<bool, Fault> {
        let (backend, query) = (entry.configure(&self.settings).map_err(|error| error.message)?, self.query);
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
        judge(&answers, truth, scene, self.held_to.unwrap_or_else(|| backend.guarantee(query, Some(scene))))?;
        if backend.reads_the_clock() {
            return Ok(true);
        }
        // By their bits, since NaN equals nothing.
        let bits = |answers: &[Answer]| postcard::to_stdvec(answers).unwrap_or_default();
        let differ = |others: Result<Vec<Answer>, Unsupported>| {
            !others.is_ok_and(|it| it == answers || bits(&it) == bits(&answers))
        };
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

fn judge(answers: &[Answer], truth: &[Answer], scene: &Scene, guarantee: Guarantee) -> Result<(), Fault> {
    if answers.len() != truth.len() {
        return Err(format!("{} answers to {} samples", answers.len(), truth.len()).into());
    }
    let verdicts = Verdict::of_each(answers, truth, scene);
    let samples: Vec<usize> = (0..truth.len()).filter(|&index| verdicts[index].breaks(guarantee)).collect();
    if let Some(&first) = samples.first() {
        let message = format!("sample {first} {}", verdicts[first].describe(&answers[first], &truth[first]));
        return Err(Fault { message, samples });
    }
    Ok(check_details(answers, truth, guarantee)?)
}

/// What the score leaves out.
fn check_details(answers: &[Answer], truth: &[Answer], guarantee: Guarantee) -> Result<(), String> {
    for (index, (answer, truth)) in answers.iter().zip(truth).enumerate() {
        if matches!(answer, Answer::Contacts(_) | Answer::Events(_))
            && guarantee == Guarantee::Exact
            && !is_same(answer, truth)
        {
            return Err(format!("sample {index} gives {answer:?} for {truth:?}"));
        }
        if matches!(answer, Answer::Volume(volume) if !(0.0..f64::INFINITY).contains(volume)) {
            return Err(format!("sample {index} gives {answer:?}, which is no volume"));
        }
    }
    Ok(())
}

/// Of a world's contacts, a mode that stops at the first has fewer points. Those of two meshes are the oracle's
/// own only if they are derived from pairs.
fn is_same(answer: &Answer, truth: &Answer) -> bool {
    match (answer, truth) {
        (Answer::Events(said), Answer::Events(is)) => (&said.ended, &said.poses) == (&is.ended, &is.poses),
        (Answer::Contacts(said), _) if said.iter().all(|contact| contact.triangles.is_none()) => true,
        _ => answer == truth,
    }
}

fn builds_as(one: &Configured, other: &Configured) -> bool {
    one.params().iter().zip(other.params()).all(|(one, other)| one.query_time || one.value == other.value)
}

/// A parameter that is declared as read at query time must make no difference to the build.
fn check_sharing(backend: &Configured, builder: &Configured, query: Query, scene: &Scene) -> Result<(), String> {
    let (Ok(mut own), Ok(other)) = (backend.build(query, scene, 1), builder.build(query, scene, 1)) else {
        return Ok(());
    };
    let Some(mut shared) = backend.reuse(&*other) else { return Ok(()) };
    if (shared.answers(), shared.counters()) != (own.answers(), own.counters()) {
        return Err("the parameter is declared as read at query time, but the build depends on it".into());
    }
    Ok(())
}
