//! `broad-phase`: which boxes of a crowd share a point.

use std::sync::Arc;

use nearmiss_geometry::Pose;
use nearmiss_geometry::volume::Aabb;

use super::scene::Crowd;
use crate::diagram::convex::rounded;
use crate::diagram::corners;
use crate::diagram::marks::wrong_pairs;
use crate::problem::{
    Diagram, Done, ErrorKind, Examined, QueryDescription, Question, Role, Scores,
};
use crate::problems::pairs_within::{self, PairsWithin, Recording};
use crate::{Capabilities, Configured, Counters, NoProbe, Probe, Query, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// Which boxes of a crowd share a point?
    pub const BroadPhase: Self = Self::new("broad-phase");
}

impl<B: PairsWithin<[Aabb]>> Capabilities<B> {
    /// Claims [`Query::BroadPhase`].
    pub fn broad_phase(&mut self) -> &mut Self {
        self.claim::<BroadPhaseQuery>(pairs_within::build::<_, BroadPhaseQuery, B>);
        self.offer::<Builder>(Query::BroadPhase, |backend| {
            let backend = backend.clone();
            Box::new(move |boxes, seed| {
                Ok(BroadPhase(Box::new(Sorted(
                    backend.clone(),
                    backend.build(boxes, seed)?,
                    Default::default(),
                ))))
            })
        })
    }
}

impl Recording for Arc<Crowd> {
    type Geometry = [Aabb];
    type Frame = Vec<Aabb>;

    fn first_frame(&self) -> Vec<Aabb> {
        self.boxes(0).collect()
    }

    fn show_frame(&self, index: usize, boxes: &mut Vec<Aabb>) {
        boxes.clear();
        boxes.extend(self.boxes(index));
    }
}

pub(crate) struct BroadPhaseQuery;

impl Question for BroadPhaseQuery {
    const QUERY: Query = Query::BroadPhase;
    type Scene = Arc<Crowd>;
    type Answer = Vec<[u32; 2]>;
    type Truth = Vec<[u32; 2]>;

    fn describe() -> QueryDescription {
        let definition = "For each frame of a crowd, the set of pairs of bodies whose axis-aligned \
            boxes share a point. A crowd’s density is the volume of its boxes over that of its \
            container.";
        QueryDescription {
            has_frames: true,
            boxes_only: true,
            ..QueryDescription::new(ErrorKind::Set, definition)
        }
    }

    /// A frame is large enough to keep the cores busy, and several at once would take much memory.
    fn truth(scene: &Self::Scene, done: Done) -> Result<Vec<Self::Truth>, Unsupported> {
        let pairs = |frame| {
            let mut pairs =
                nearmiss_oracle::overlapping_boxes(&scene.boxes(frame).collect::<Vec<_>>());
            pairs.sort_unstable();
            pairs
        };
        Ok((0..scene.frames()).map(pairs).inspect(|_| done()).collect())
    }

    fn judge(_: &Self::Scene, answers: &[Self::Answer], truths: &[Self::Truth]) -> Scores {
        Scores::of_sets(answers, truths)
    }

    fn normalise(pairs: &mut Self::Answer) {
        pairs_within::normalise(pairs);
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        let one = |&frame: &usize| {
            let wrong = wrong_pairs([&trial.answers[frame], &trial.truths[frame]]);
            let (_, _, pair) = *wrong.first()?;
            let [a, b] = pair.map(|body| trial.scene.boxes(frame).nth(body as usize));
            let (mut diagram, a, b) = (Diagram::new(["one body", "the other"]), a?, b?);
            for (role, own) in [(Role::A, a), (Role::B, b)] {
                diagram.mesh(role, rounded(&corners(&own), 0.0)?.into(), Pose::IDENTITY);
            }
            let middle = (a.min.sup(&b.min) + a.max.inf(&b.max)) / 2.0;
            let ends = [a, b].map(|own| middle.sup(&own.min).inf(&own.max));
            let label = if a.overlaps(&b) { "a point of both" } else { "the closest points" };
            diagram.witnesses(Role::Truth, label, ends);
            diagram.look_between(ends);
            diagram.caption = format!("Only bodies {} and {} are drawn.", pair[0], pair[1]);
            Some(diagram)
        };
        samples.iter().map(one).collect()
    }
}

type Builder = Box<dyn Fn(&[Aabb], u64) -> Result<BroadPhase, Unsupported>>;

trait Broad: Send {
    fn pairs(&mut self, boxes: &[Aabb], counters: Option<&mut Counters>, found: &mut Vec<[u32; 2]>);
    fn memory_bytes(&self) -> usize;
}

/// Some backend's structure for a fixed number of boxes, at work inside a world.
pub struct BroadPhase(Box<dyn Broad>);

impl BroadPhase {
    /// Prepares for one or more boxes.
    pub fn build(backend: &Configured, boxes: &[Aabb], seed: u64) -> Result<Self, Unsupported> {
        backend.offered::<Builder>(Query::BroadPhase)?(boxes, seed)
    }

    /// Follows the boxes, and puts in `found` each pair that overlaps, in any order.
    pub fn pairs(&mut self, boxes: &[Aabb], probe: &mut impl Probe, found: &mut Vec<[u32; 2]>) {
        found.clear();
        probe.erased(|counters| self.0.pairs(boxes, counters, found));
    }

    /// The heap bytes that it holds.
    pub fn memory_bytes(&self) -> usize {
        self.0.memory_bytes()
    }
}

struct Sorted<B: PairsWithin<[Aabb]>>(B, B::Model, B::Scratch);

impl<B: PairsWithin<[Aabb]>> Broad for Sorted<B> {
    fn pairs(
        &mut self,
        boxes: &[Aabb],
        counters: Option<&mut Counters>,
        found: &mut Vec<[u32; 2]>,
    ) {
        let Self(backend, model, scratch) = self;
        backend.update(model, boxes);
        match counters {
            Some(counters) => backend.pairs_within(model, boxes, scratch, counters, found),
            None => backend.pairs_within(model, boxes, scratch, &mut NoProbe, found),
        }
    }

    fn memory_bytes(&self) -> usize {
        self.0.memory_bytes(&self.1)
    }
}
