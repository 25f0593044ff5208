//! `within` of two convex solids, and `overlap`, which is that without a margin.

use super::diagrams;
use super::scene::ConvexScene;
use super::truth::Known;
use crate::problem::{Diagram, Done, ErrorKind, Examined, QueryDescription, Question, Scores};
use crate::score::nearness::Nearness;
use crate::{Query, Unsupported};

pub(super) struct WithinQuery<const HAS_MARGIN: bool>;

impl<const HAS_MARGIN: bool> Question for WithinQuery<HAS_MARGIN> {
    const QUERY: Query = if HAS_MARGIN { Query::Within } else { Query::Overlap };
    type Scene = ConvexScene;
    type Answer = bool;
    type Truth = Nearness;

    fn describe() -> QueryDescription {
        let definition = "Between convex shapes the sign is exact for polytopes. With a curved \
            shape, either answer is right within 10⁻⁹ of the coordinates.";
        QueryDescription::new(ErrorKind::Hit, definition)
    }

    fn truth(scene: &ConvexScene, done: Done) -> Result<Vec<Nearness>, Unsupported> {
        let margin = if HAS_MARGIN { scene.margin } else { 0.0 };
        let nearness = |Known { separation, right: [low, high], overlap, .. }| {
            let is_sure = overlap == Some(true) || margin == 0.0 && overlap.is_some();
            Nearness {
                is_within: separation <= margin,
                is_tie: !is_sure && (low..=high).contains(&margin),
            }
        };
        Ok(scene.truths(done).into_iter().map(nearness).collect())
    }

    fn judge(_: &ConvexScene, answers: &[bool], truths: &[Nearness]) -> Scores {
        Nearness::judge(answers, truths)
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        samples.iter().map(|&sample| diagrams::of(trial.scene, sample, None)).collect()
    }
}
