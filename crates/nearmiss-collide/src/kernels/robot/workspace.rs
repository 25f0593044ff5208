//! The queries on one configuration, which has a value for each variable.

use nearmiss_geometry::robot::{Between, Clearance, Frame, Other};
use nearmiss_geometry::{Pose, Probe};

use super::Robot;
use super::broad::{Broad, Pair, Scope};
use super::edges::Edges;
use super::model::Model;
use super::scenery::{ITEM, Scenery};
use crate::kernels::body::{self, Body};
use crate::kernels::simd::vectorized;

/// A search for the clearance first looks so far, as a share of the robot's diagonal.
const FIRST_LOOK: f64 = 1.0 / 64.0;

/// One thread's working space. It grows as needed and never shrinks.
///
/// Each query panics unless a configuration has a value for each of the robot's variables.
#[derive(Default)]
pub struct Workspace {
    pub(super) broad: Broad,
    pub(super) bodies: body::Workspace,
    pub(super) edges: Edges,
}

/// One side of a pair: its body, the frame that carries it, and its pose there.
pub(super) struct Side<'a> {
    pub(super) body: &'a Body,
    pub(super) frame: usize,
    pub(super) pose: &'a Frame,
}

/// All that the narrow phase knows of a [`Pair`].
pub(super) struct Sides<'a> {
    pub(super) sides: [Side<'a>; 2],
    /// That of both together.
    pub(super) padding: f64,
    pub(super) between: Between,
}

impl<'a> Scope<'a> {
    /// All pairs that depend on the configuration.
    #[inline]
    pub(super) fn of(robot: &'a Robot) -> Self {
        let model = &*robot.model;
        Self { model, scenery: robot.scenery(), rows: &model.rows, members: 0..model.moving }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn sides(&self, Pair { member, other }: Pair) -> Sides<'a> {
        let side = |index: u32| {
            let it = &self.model.members[index as usize];
            (Side { body: &it.body, frame: it.frame, pose: &it.pose }, it.link)
        };
        let ((own, link), padding) = (side(member), self.model.padding);
        if other & ITEM == 0 {
            let (side, other) = side(other);
            let between = Between { link: link.min(other), other: Other::Link(link.max(other)) };
            return Sides { sides: [own, side], padding: 2.0 * padding, between };
        }
        let item = &self.scenery.items[(other & !ITEM) as usize];
        let between = Between { link, other: Other::Obstacle(item.obstacle) };
        Sides {
            sides: [own, Side { body: item.body(), frame: 0, pose: &item.pose }],
            padding,
            between,
        }
    }
}

impl Sides<'_> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn bodies(&self) -> [&Body; 2] {
        [self.sides[0].body, self.sides[1].body]
    }

    /// That of the second in the first one's frame.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn pose(&self, frames: &[Frame]) -> Pose {
        let [a, b] = &self.sides;
        frames[a.frame].after(a.pose).to(&frames[b.frame].after(b.pose)).pose()
    }
}

impl Model {
    #[inline(never)]
    pub(super) fn place(&self, configuration: &[f64], frames: &mut Vec<Frame>) {
        assert_eq!(
            configuration.len(),
            self.variables,
            "a configuration has a value for each variable"
        );
        vectorized(
            self.level,
            #[cfg_attr(optimised, inline(always))]
            || {
                self.chain.place(
                    #[cfg_attr(optimised, inline(always))]
                    |it| configuration[it],
                    frames,
                )
            },
        );
    }
}

impl Workspace {
    /// A checked pair that shares a point, if there is one.
    #[inline]
    pub fn collides(
        &mut self,
        robot: &Robot,
        configuration: &[f64],
        probe: &mut impl Probe,
    ) -> Option<Between> {
        self.within(robot, configuration, 0.0, probe)
    }

    /// One whose distance is at most `margin`, which is not negative.
    pub fn within(
        &mut self,
        robot: &Robot,
        configuration: &[f64],
        margin: f64,
        probe: &mut impl Probe,
    ) -> Option<Between> {
        let (scope, Self { broad, bodies, .. }) = (Scope::of(robot), self);
        scope.model.place(configuration, &mut broad.frames);
        if scope.scenery.still.distance <= margin {
            return scope.scenery.still.between;
        }
        broad.slack.clear();
        broad.search(&scope, margin);
        probe.volume_tests(std::mem::take(&mut broad.tests));
        let is_open = |it: &&(f32, Pair)| {
            margin > 0.0 || it.1.other & ITEM != 0 || !scope.model.charts.clear(it.1, configuration)
        };
        broad.found.iter().filter(is_open).find_map(|&(_, pair)| {
            let pair = scope.sides(pair);
            let pose = pair.pose(&broad.frames);
            bodies
                .within(pair.bodies(), &pose, margin + pair.padding, probe)
                .then_some(pair.between)
        })
    }

    /// The least distance over the checked pairs.
    pub fn clearance(
        &mut self,
        robot: &Robot,
        configuration: &[f64],
        probe: &mut impl Probe,
    ) -> Clearance {
        let scope = Scope::of(robot);
        scope.model.place(configuration, &mut self.broad.frames);
        self.nearest(&scope, scope.scenery.still, probe)
    }

    pub(super) fn of_still_parts(
        &mut self,
        model: &Model,
        scenery: &Scenery,
        probe: &mut impl Probe,
    ) -> Clearance {
        model.place(&vec![0.0; model.variables], &mut self.broad.frames);
        let members = model.moving..model.members.len();
        self.nearest(&Scope { model, scenery, rows: &[], members }, Clearance::default(), probe)
    }

    /// Looks four times as far in each round, until the best is within what it has seen.
    fn nearest(&mut self, scope: &Scope, mut best: Clearance, probe: &mut impl Probe) -> Clearance {
        let (Self { broad, bodies, .. }, scale) = (self, scope.model.scale);
        let mut look = FIRST_LOOK / scale;
        broad.slack.clear();
        loop {
            look = if look * scale < 1e4 { look.min(best.distance) } else { best.distance };
            broad.search(scope, look);
            probe.volume_tests(std::mem::take(&mut broad.tests));
            for &(gap, pair) in &broad.found {
                if f64::from(gap) > best.distance * scale || best.distance == 0.0 {
                    break;
                }
                let pair = scope.sides(pair);
                let (pose, limit) =
                    (pair.pose(&broad.frames), look.min(best.distance) + pair.padding);
                let distance = bodies.distance(pair.bodies(), &pose, limit, probe);
                if distance <= limit {
                    best.lower((distance - pair.padding).max(0.0), pair.between);
                }
            }
            if best.distance <= look {
                return best;
            }
            look *= 4.0;
        }
    }
}
