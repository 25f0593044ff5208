//! A query describes itself: its answer's type, its oracle, its scores, and the error to plot.

use std::marker::PhantomData;

use nearmiss_results::{QueryDescription, Record};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::answer::{Answer, AnswerList};
use crate::diagram::Diagram;
use crate::drawing::Sketch;
use crate::lab::Lab;
use crate::scene::SceneData;
use crate::score::{Scores, Verdict};
use crate::yaml::Key;
use crate::{Guarantee, Query, Scene, SceneKind, Unsupported};

/// Is called, from any thread, for each sample that is done.
pub type Done<'a> = &'a (dyn Fn() + Sync);

/// A scene of the conformance suite.
#[derive(Clone)]
pub struct Case {
    /// What is hard about it.
    pub name: String,
    /// The scene.
    pub scene: Scene,
}

impl Case {
    /// Names a scene.
    pub fn new(name: impl Into<String>, scene: impl SceneData + Serialize) -> Self {
        Self { name: name.into(), scene: scene.into_scene() }
    }
}

/// All that nearmiss knows of a query.
pub trait Question: Send + Sync + 'static {
    /// Its name.
    const QUERY: Query;
    /// What it is asked of.
    type Scene: SceneData + Serialize + DeserializeOwned;
    /// What a backend gives for one sample.
    type Answer: Answer;
    /// What the oracle gives.
    type Truth: Answer;

    /// How its results are to be read.
    fn describe() -> QueryDescription;

    /// The right answer to each sample, computed on all cores; or why there is none.
    fn truth(scene: &Self::Scene, done: Done) -> Result<Vec<Self::Truth>, Unsupported>;

    /// Sets the answers to all samples against the truth.
    fn judge(scene: &Self::Scene, answers: &[Self::Answer], truths: &[Self::Truth]) -> Scores;

    /// The column `reference`: what kind of truth that is.
    const REFERENCE: &str = "exact";

    /// Numbers that a scene may give this query, if its problem takes such.
    const ARGUMENTS: &[Key] = &[];

    /// How many answers a scene has.
    fn samples(scene: &Self::Scene) -> usize {
        scene.samples()
    }

    /// Brings an answer into the one form that stands for it, outside the clock: a set is sorted
    /// here.
    fn normalise(_answer: &mut Self::Answer) {}

    /// The further columns of `answers/TRIAL.csv`, and their cells for one sample.
    fn columns() -> Vec<&'static str> {
        Self::Answer::COLUMNS.into()
    }

    /// See [`columns`](Self::columns).
    fn details(answer: &Self::Answer, _truth: &Self::Truth, verdict: &Verdict) -> Vec<String> {
        answer.details(verdict)
    }

    /// Adds to a measured trial the scores that take long, or need the oracle again.
    fn examine(_trial: Examined<Self>, _lab: &mut dyn Lab, _record: &mut Record) {}

    /// The scenes of the conformance suite, from those of its problem.
    fn hard_cases(of_the_problem: Vec<Case>, _seed: u64) -> Vec<Case> {
        of_the_problem
    }

    /// For the conformance suite: what is wrong with an answer that the scores let pass.
    fn fault(
        _answer: &Self::Answer,
        _truth: &Self::Truth,
        _guarantee: Guarantee,
    ) -> Option<String> {
        None
    }

    /// Adds the true answer to the picture of a sample.
    fn mark(_truth: &Self::Truth, _sketch: &mut Sketch) {}

    /// For the report's 3D view: each of some wrong samples, with the truth beside the answer. By
    /// default, its [marked](Self::mark) sketch.
    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        let one = |&sample: &usize| {
            let mut sketch = trial.scene.sketch(Self::QUERY, sample)?;
            Self::mark(&trial.truths[sample], &mut sketch);
            Some(Diagram::of_sketch(&sketch))
        };
        samples.iter().map(one).collect()
    }
}

/// A measured trial.
pub struct Examined<'a, Q: Question + ?Sized> {
    /// What it was asked about.
    pub scene: &'a Q::Scene,
    /// What it gave.
    pub answers: &'a [Q::Answer],
    /// What the oracle gave.
    pub truths: &'a [Q::Truth],
    /// How the two differ.
    pub verdicts: &'a [Verdict],
}

/// A [`Question`] without its types.
pub type QueryEntry = &'static dyn AnyQuestion;

/// The entry of a question, for its problem's list.
pub const fn question<Q: Question>() -> QueryEntry {
    &PhantomData::<Q>
}

/// The methods of [`Question`], for any scene and any answers. A scene must be of the query's kind.
#[doc(hidden)]
pub trait AnyQuestion: Send + Sync {
    fn query(&self) -> Query;
    fn kind(&self) -> SceneKind;
    fn reference(&self) -> &'static str;
    fn arguments(&self) -> &'static [Key];
    fn describe(&self) -> QueryDescription;
    fn open(&self, scene: &Scene) -> Box<dyn SceneData>;
    fn samples(&self, scene: &Scene) -> usize;
    fn truth(&self, scene: &Scene, done: Done) -> Result<AnswerList, Unsupported>;
    fn judge(&self, scene: &Scene, answers: &AnswerList, truths: &AnswerList) -> Scores;
    /// The columns after `answer` and `truth`.
    fn columns(&self) -> Vec<&'static str>;
    /// Is given, for each sample, its cells `answer` and `truth`, and those under `columns`.
    fn cells(
        &self,
        lists: [&AnswerList; 2],
        verdicts: &[Verdict],
        row: &mut dyn FnMut([String; 2], Vec<String>),
    );
    /// The cells `answer` and `truth` of one sample.
    fn headlines(&self, lists: [&AnswerList; 2], sample: usize) -> [String; 2];
    fn examine(
        &self,
        scene: &Scene,
        lists: [&AnswerList; 2],
        verdicts: &[Verdict],
        lab: &mut dyn Lab,
        record: &mut Record,
    );
    fn hard_cases(&self, of_the_problem: Vec<Case>, seed: u64) -> Vec<Case>;
    /// The first sample that has one, with its fault.
    fn fault(&self, lists: [&AnswerList; 2], guarantee: Guarantee) -> Option<(usize, String)>;
    /// Marks the truth of the last sample.
    fn mark(&self, truths: &AnswerList, sketch: &mut Sketch);
    fn diagrams(
        &self,
        scene: &Scene,
        lists: [&AnswerList; 2],
        verdicts: &[Verdict],
        samples: &[usize],
    ) -> Vec<Option<Diagram>>;
    /// See [`Answer::FORM`].
    fn form(&self) -> &'static str;
    /// A plug-in's answers, or the index of the first that has another form.
    fn parse(&self, lines: &[String]) -> Result<AnswerList, usize>;
}

/// The scene in the type that a question takes.
pub(crate) fn scene_of<Q: Question>(scene: &Scene) -> Result<Q::Scene, Unsupported> {
    Q::Scene::of(scene).ok_or_else(|| {
        Unsupported::because(format!("{} is no query of a {} scene", Q::QUERY, scene.kind()))
    })
}

fn posed<Q: Question>(scene: &Scene) -> Q::Scene {
    scene_of::<Q>(scene).unwrap_or_else(|reason| panic!("{reason}"))
}

impl<Q: Question> AnyQuestion for PhantomData<Q> {
    fn query(&self) -> Query {
        Q::QUERY
    }

    fn kind(&self) -> SceneKind {
        Q::Scene::kind()
    }

    fn reference(&self) -> &'static str {
        Q::REFERENCE
    }

    fn arguments(&self) -> &'static [Key] {
        Q::ARGUMENTS
    }

    fn describe(&self) -> QueryDescription {
        QueryDescription { name: Q::QUERY.name().into(), ..Q::describe() }
    }

    fn open(&self, scene: &Scene) -> Box<dyn SceneData> {
        Box::new(posed::<Q>(scene))
    }

    fn samples(&self, scene: &Scene) -> usize {
        Q::samples(&posed::<Q>(scene))
    }

    fn truth(&self, scene: &Scene, done: Done) -> Result<AnswerList, Unsupported> {
        Q::truth(&scene_of::<Q>(scene)?, done).map(|truths| AnswerList::of(&truths))
    }

    fn judge(&self, scene: &Scene, answers: &AnswerList, truths: &AnswerList) -> Scores {
        Q::judge(&posed::<Q>(scene), &answers.decode(), &truths.decode())
    }

    fn columns(&self) -> Vec<&'static str> {
        Q::columns()
    }

    fn cells(
        &self,
        [answers, truths]: [&AnswerList; 2],
        verdicts: &[Verdict],
        row: &mut dyn FnMut([String; 2], Vec<String>),
    ) {
        for ((answer, truth), verdict) in
            answers.decode::<Q::Answer>().iter().zip(truths.decode::<Q::Truth>()).zip(verdicts)
        {
            row([answer.headline(), truth.headline()], Q::details(answer, &truth, verdict));
        }
    }

    fn headlines(&self, [answers, truths]: [&AnswerList; 2], sample: usize) -> [String; 2] {
        [
            answers.decode::<Q::Answer>()[sample].headline(),
            truths.decode::<Q::Truth>()[sample].headline(),
        ]
    }

    fn examine(
        &self,
        scene: &Scene,
        [answers, truths]: [&AnswerList; 2],
        verdicts: &[Verdict],
        lab: &mut dyn Lab,
        record: &mut Record,
    ) {
        let scene = &posed::<Q>(scene);
        scene.illustrate(lab, record);
        Q::examine(
            Examined { scene, answers: &answers.decode(), truths: &truths.decode(), verdicts },
            lab,
            record,
        );
    }

    fn hard_cases(&self, of_the_problem: Vec<Case>, seed: u64) -> Vec<Case> {
        Q::hard_cases(of_the_problem, seed)
    }

    fn fault(
        &self,
        [answers, truths]: [&AnswerList; 2],
        guarantee: Guarantee,
    ) -> Option<(usize, String)> {
        let samples = answers.decode().into_iter().zip(truths.decode());
        samples.enumerate().find_map(|(index, (answer, truth))| {
            Some((index, Q::fault(&answer, &truth, guarantee)?))
        })
    }

    fn mark(&self, truths: &AnswerList, sketch: &mut Sketch) {
        truths.decode().last().into_iter().for_each(|truth| Q::mark(truth, sketch));
    }

    fn diagrams(
        &self,
        scene: &Scene,
        [answers, truths]: [&AnswerList; 2],
        verdicts: &[Verdict],
        samples: &[usize],
    ) -> Vec<Option<Diagram>> {
        let (scene, answers, truths) = (&posed::<Q>(scene), &answers.decode(), &truths.decode());
        Q::diagrams(Examined { scene, answers, truths, verdicts }, samples)
    }

    fn form(&self) -> &'static str {
        Q::Answer::FORM
    }

    fn parse(&self, lines: &[String]) -> Result<AnswerList, usize> {
        let answer = |(index, line): (usize, &String)| {
            let numbers: Option<Vec<f64>> =
                line.split_whitespace().map(|word| word.parse().ok()).collect();
            numbers.and_then(|numbers| Q::Answer::from_numbers(&numbers)).ok_or(index)
        };
        lines.iter().enumerate().map(answer).collect::<Result<_, _>>().map(normalised::<Q>)
    }
}

pub(crate) fn normalised<Q: Question>(mut answers: Vec<Q::Answer>) -> AnswerList {
    answers.iter_mut().for_each(Q::normalise);
    AnswerList::of(&answers)
}
