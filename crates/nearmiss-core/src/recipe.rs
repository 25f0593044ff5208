//! From the keys of a scene to its geometry.

use nearmiss_formats::LabelColumn;
use serde::{Deserialize, Serialize};

use crate::answer::AnswerList;
use crate::question::{Case, Done, QueryEntry};
use crate::scene::SceneData;
use crate::yaml::{Fields, Files, InputError, Map, Node};
use crate::{Query, Scene, SceneKind};

/// One item of `scenes`, at one point of its sweep: read and checked at once, and made only when
/// its turn comes.
pub trait Problem: Send + Sync + 'static {
    /// Its queries, which all take the same scenes. The first is asked if the experiment names
    /// none.
    fn queries() -> Vec<QueryEntry>
    where
        Self: Sized;

    /// Its keys, beside `name` and `kind`. Validation, sweeps, the JSON Schema and the reference
    /// follow from them.
    fn keys() -> Map
    where
        Self: Sized;

    /// Reads them. No other key is there.
    fn read(fields: &Fields, files: &mut Files) -> Result<Self, InputError>
    where
        Self: Sized;

    /// The scenes of the conformance suite. Without any, no backend passes it.
    fn hard_cases(seed: u64) -> Vec<Case>
    where
        Self: Sized;

    /// How many samples the scene will have.
    fn samples(&self) -> usize;

    /// Generates it, on all cores. The same seeds must give the same bits.
    fn make(&self, making: Making) -> Result<MadeScene, InputError>;

    /// Refuses what is wrong only with a whole sweep. `item` is the scene as it was written.
    fn check_sweep(_item: &Node) -> Result<(), InputError>
    where
        Self: Sized,
    {
        Ok(())
    }

    /// What [`make`](Self::make) spends its time on, for the progress bar.
    fn work(&self) -> &'static str {
        "making samples"
    }

    /// The unit of its lengths, if its files fix one.
    fn unit(&self) -> Option<&'static str> {
        None
    }

    /// Which of the problem's `queries` the scene poses, the usual one first, where the experiment
    /// asks for `listed`.
    fn posed(&self, queries: Vec<Query>, _listed: &[Query]) -> Result<Vec<Query>, String> {
        Ok(queries)
    }

    /// For [`SceneData::export`]: the keys that made it, if its geometry does not tell them all.
    fn written(&self) -> serde_json::Value {
        serde_json::Value::Null
    }
}

/// What a scene is made with.
#[derive(Clone, Copy)]
pub struct Making<'a> {
    /// The experiment's.
    pub seed: u64,
    /// The scene's name without its swept values.
    pub group: &'a str,
    /// Of samples that take a search to find, about so many are enough.
    pub most: usize,
    /// To be called for each sample that is slow to make.
    pub done: Done<'a>,
}

impl Making<'_> {
    /// The seed of one part. The scenes of a sweep share theirs, so that they differ only in what
    /// is swept.
    pub fn seed_of(&self, part: &str) -> u64 {
        let hash = blake3::hash(format!("{}/{}/{part}", self.seed, self.group).as_bytes());
        u64::from_le_bytes(std::array::from_fn(|i| hash.as_bytes()[i]))
    }
}

/// A scene with what is known of it beyond its geometry.
#[derive(Serialize, Deserialize)]
pub struct MadeScene {
    /// What the backends get.
    pub scene: Scene,
    /// One line on it.
    pub description: String,
    /// Those of A and of B.
    pub triangles: [usize; 2],
    /// For many bodies: their number.
    pub bodies: Option<usize>,
    /// And their volume over that of their container.
    pub density: Option<f64>,
    /// The length of which gaps and errors are fractions.
    pub diagonal: Option<f64>,
    /// Where `scene` has stand-ins: the same with the true parts, which gives the right answers.
    pub true_scene: Option<Scene>,
    /// Further columns of `answers/TRIAL.csv`.
    pub labels: Vec<LabelColumn>,
    /// The level of each sample, by which `gaps.csv` takes a trial apart.
    pub gaps: Option<Vec<f64>>,
    /// The same for `speeds.csv`.
    pub speeds: Option<Vec<f64>>,
    /// A query whose samples are others, with their labels. It has no gaps.
    pub other_samples: Option<(Query, Vec<LabelColumn>)>,
    /// The right answers that came in a file.
    pub truths: Vec<(Query, AnswerList)>,
}

impl MadeScene {
    /// A scene of which nothing more is known.
    pub fn new(scene: impl SceneData + Serialize, description: String) -> Self {
        let (triangles, bodies, density, labels, gaps, speeds, truths) = Default::default();
        Self {
            scene: scene.into_scene(),
            description,
            triangles,
            bodies,
            density,
            labels,
            gaps,
            speeds,
            other_samples: None,
            diagonal: None,
            true_scene: None,
            truths,
        }
    }

    /// The scene that the oracle answers.
    pub fn judged(&self) -> &Scene {
        self.true_scene.as_ref().unwrap_or(&self.scene)
    }

    /// The labels and the gaps of a query's samples.
    pub fn samples_of(&self, query: Query) -> (&[LabelColumn], Option<&[f64]>) {
        match &self.other_samples {
            Some((other, labels)) if *other == query => (labels, None),
            Some(_) | None => (&self.labels, self.gaps.as_deref()),
        }
    }

    /// The right answers to a query, if the scene brings them.
    pub fn truth(&self, query: Query) -> Option<&AnswerList> {
        self.truths.iter().find(|(own, _)| *own == query).map(|(_, truth)| truth)
    }
}

type AnyProblem = Box<dyn Problem>;

/// A [`Problem`] without its type.
#[doc(hidden)]
#[derive(Clone)]
pub struct ProblemEntry {
    pub kind: SceneKind,
    pub queries: Vec<QueryEntry>,
    pub keys: fn() -> Map,
    pub read: fn(&Fields, &mut Files) -> Result<AnyProblem, InputError>,
    pub check_sweep: fn(&Node) -> Result<(), InputError>,
    pub hard_cases: fn(u64) -> Vec<Case>,
}

impl ProblemEntry {
    pub(crate) fn of<P: Problem>() -> Self {
        let queries = P::queries();
        let kind = queries.first().expect("a problem has a query").kind();
        assert!(
            queries.iter().all(|query| query.kind() == kind),
            "the queries of `{kind}` take different scenes"
        );
        let read = |fields: &Fields, files: &mut Files| {
            Ok(Box::new(P::read(fields, files)?) as AnyProblem)
        };
        Self {
            kind,
            queries,
            keys: P::keys,
            read,
            check_sweep: P::check_sweep,
            hard_cases: P::hard_cases,
        }
    }
}
