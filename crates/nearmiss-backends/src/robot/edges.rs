//! `stepped` and `advancement` on a robot's edge, over any backend for its configurations.

use std::sync::Arc;

use nearmiss_core::problems::robot::{Checker, CheckerScratch, Collision, PairTests, Task};
use nearmiss_core::{Configured, PathBackend, Probe, Query, Unsupported};
use nearmiss_geometry::robot::{Chain, Frame, Link};
use nearmiss_geometry::{Pose, Vec3};

use crate::continuous::advancement::Advancement;
use crate::continuous::stepped::Stepped;

/// No resolution gives more steps than this.
const MOST_STEPS: f64 = 1e7;

#[derive(Default)]
pub(crate) struct Scratch {
    inner: CheckerScratch,
    values: Vec<f64>,
    frames: Vec<Frame>,
}

fn checker(inner: &Result<Configured, Unsupported>, task: Task) -> Result<Checker, Unsupported> {
    let inner = inner.clone()?;
    if !inner.answers(Query::Collides) {
        return Err(Unsupported::because(
            "its `backend` knows no robots; write `backend: {links: {narrow: NAME}}`",
        ));
    }
    Checker::build(&inner, task)
}

fn interpolate<'a>([from, to]: [&[f64]; 2], time: f64, values: &'a mut Vec<f64>) -> &'a [f64] {
    values.clear();
    values.extend(from.iter().zip(to).map(|(from, to)| from * (1.0 - time) + to * time));
    values
}

/// The ends come first, and then the steps from coarse to fine, as in OMPL. That finds a hit
/// sooner.
impl PathBackend for Stepped {
    type Model = Checker;
    type Scratch = Scratch;

    fn build(&self, task: Task) -> Result<Checker, Unsupported> {
        checker(&self.inner, task)
    }

    fn memory_bytes(&self, model: &Checker) -> usize {
        model.memory_bytes()
    }

    fn path_collides(
        &self,
        model: &Checker,
        (ends, setting): ([&[f64]; 2], usize),
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> Collision {
        let steps = if self.resolution > 0.0 {
            let squared: f64 =
                ends[0].iter().zip(ends[1]).map(|(from, to)| (to - from) * (to - from)).sum();
            (squared.sqrt() / self.resolution).ceil().clamp(1.0, MOST_STEPS) as usize
        } else {
            self.steps as usize
        };
        let inner =
            (0..=steps.ilog2()).rev().flat_map(|level| (1 << level..steps).step_by(2 << level));
        let mut tests = [steps, 0].into_iter().chain(inner).map(|step| {
            probe.iterations(1);
            let values = interpolate(ends, step as f64 / steps as f64, &mut scratch.values);
            model.collides((values, setting), &mut scratch.inner, probe)
        });
        tests.find(|found| found.is_hit).unwrap_or_default()
    }

    fn pair_tests<'a>(&self, model: &'a Checker) -> Option<&'a Arc<PairTests>> {
        model.pair_tests()
    }
}

pub(crate) struct Advancing {
    checker: Checker,
    chain: Chain,
    /// For each link, its frame and a ball around it there.
    balls: Vec<Option<(usize, Vec3, f64)>>,
    pairs: Vec<[usize; 2]>,
    diagonal: f64,
}

impl Advancing {
    /// No checked pair's distance changes faster than this along the edge.
    fn speed(&self, [from, to]: [&[f64]; 2], frames: &mut Vec<Frame>) -> f64 {
        self.chain.place(|variable| from[variable].midpoint(to[variable]), frames);
        let frame = |link: usize| self.balls[link].map_or(0, |ball| ball.0);
        let speed = |link: usize, base: usize| {
            self.balls[link].map_or(0.0, |(frame, centre, radius)| {
                let ball = (frames[frame].apply(&centre), radius);
                self.chain.travel(frames, |it| to[it] - from[it], [frame, base], ball).speed
            })
        };
        let between = self.pairs.iter().map(|&[a, b]| {
            let base = self.chain.common(frame(a), frame(b));
            speed(a, base) + speed(b, base)
        });
        (0..self.balls.len()).map(|link| speed(link, 0)).chain(between).fold(0.0, f64::max)
    }
}

impl PathBackend for Advancement {
    type Model = Advancing;
    type Scratch = Scratch;

    fn build(&self, task: Task) -> Result<Advancing, Unsupported> {
        let (robot, chain) = (&task.cell.robot, Chain::new(&task.cell.robot));
        let ball = |(index, link): (usize, &Link)| {
            let boxes = link.parts.iter().map(|part| part.bounds_at(&Pose::IDENTITY));
            let (bounds, (frame, seat)) =
                (boxes.reduce(|all, it| all.union(&it))?, chain.seat(index, &Pose::IDENTITY));
            Some((frame, seat.apply(&bounds.centre()), bounds.size().norm() / 2.0))
        };
        let (balls, pairs) =
            (robot.links.iter().enumerate().map(ball).collect(), robot.checked_pairs());
        Ok(Advancing {
            checker: checker(&self.inner, task.measuring())?,
            chain,
            balls,
            pairs,
            diagonal: robot.diagonal(),
        })
    }

    fn memory_bytes(&self, model: &Advancing) -> usize {
        model.checker.memory_bytes()
            + model.chain.memory_bytes()
            + size_of_val(&*model.balls)
            + size_of_val(&*model.pairs)
    }

    fn path_collides(
        &self,
        model: &Advancing,
        (ends, setting): ([&[f64]; 2], usize),
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> Collision {
        let (speed, mut time, mut between) = (model.speed(ends, &mut scratch.frames), 0.0, None);
        for _ in 0..self.iterations {
            probe.iterations(1);
            let values = interpolate(ends, time, &mut scratch.values);
            let clearance = model.checker.clearance((values, setting), &mut scratch.inner, probe);
            between = clearance.between;
            if clearance.distance <= self.tolerance * model.diagonal {
                break;
            }
            time += clearance.distance / speed;
            if time > 1.0 {
                return Collision::default();
            }
        }
        Collision { is_hit: true, between }
    }

    fn pair_tests<'a>(&self, model: &'a Advancing) -> Option<&'a Arc<PairTests>> {
        model.checker.pair_tests()
    }
}
