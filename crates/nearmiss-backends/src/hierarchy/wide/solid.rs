//! The trees as solids: what is inside, how deep, and which way is out.

use fearless_simd::Level;
use nearmiss_core::{NoProbe, Probe, Unsupported};
use nearmiss_geometry::solid::{Reading, Topology};
use nearmiss_geometry::{Mesh, Pose, Vec3, rounding_slack};

use super::build;
use super::forest::Forest;
use super::point::Side;
use crate::probes::{Ball, Descent, Probes};

/// A tree with its mesh's topology.
#[derive(Clone, Copy)]
pub(super) struct Solid<'a> {
    pub(super) side: Side<'a>,
    pub(super) topology: &'a Topology,
}

impl Solid<'_> {
    /// `name` is what a refusal calls the mesh.
    pub(super) fn check(&self, name: &str) -> Result<(), Unsupported> {
        let crossings = |point: &Vec3| self.side.crossings(&Pose::IDENTITY, point, &mut NoProbe);
        self.topology.check(self.side.mesh, crossings).map_err(|defect| Unsupported::no_solid(name, &defect))
    }

    #[inline]
    fn holds(&self, pose: &Pose, point: &Vec3, probe: &mut impl Probe) -> bool {
        self.topology.holds(self.side.mesh, pose, point, || self.side.crossings(pose, point, probe))
    }

    /// `known` is another point with its signed distance. A near one bounds the search, and may settle the sign.
    #[inline]
    fn read(&self, point: &Vec3, known: Option<(&Vec3, f64)>, probe: &mut impl Probe) -> Reading {
        let slack = rounding_slack(self.side.forest.reach + point.norm());
        let (step, value) = known
            .map_or((f64::INFINITY, 0.0), |(other, value)| ((point - other).norm() * (1.0 + 1e-12) + slack, value));
        let nearest = self.side.nearest(point, value.abs() + step, probe);
        // If the empty balls around the two points overlap, no surface lies between them.
        let joined = self.topology.is_closed() && value.abs() + (nearest - point).norm() > step && value != 0.0;
        Reading::from_nearest(
            point,
            &nearest,
            if joined { value < 0.0 } else { self.holds(&Pose::IDENTITY, point, probe) },
        )
    }

    /// Whether a vertex of `other` is inside, given that the surfaces do not meet. Each comes with its pose.
    pub(super) fn swallows(&self, pose: &Pose, (other, other_pose): (&Self, &Pose), probe: &mut impl Probe) -> bool {
        let mut witnesses = other.topology.witnesses_against(self.topology).iter();
        witnesses
            .any(|&vertex| self.holds(pose, &other_pose.apply(&other.side.mesh.vertices()[vertex as usize]), probe))
    }

    /// The depth of the deepest of the posed vertices.
    pub(super) fn deepest(&self, vertices: &Probes, pose: &Pose, probe: &mut impl Probe) -> Reading {
        let mut search = Deepest { solid: self, pose, last: None, best: Reading::default() };
        vertices.search(&mut search, probe);
        search.best.depth()
    }
}

/// Branch and bound: a signed distance changes no faster than the point moves.
struct Deepest<'a> {
    solid: &'a Solid<'a>,
    pose: &'a Pose,
    last: Option<(Vec3, f64)>,
    best: Reading,
}

impl Deepest<'_> {
    /// How far a point lies outside the mesh's box.
    fn beyond(&self, point: &Vec3) -> f64 {
        let bounds = self.solid.side.mesh.bounds();
        (bounds.min - point).sup(&(point - bounds.max)).max()
    }

    fn read(&mut self, point: Vec3, probe: &mut impl Probe) -> Reading {
        let reading = self.solid.read(&point, self.last.as_ref().map(|(point, value)| (point, *value)), probe);
        self.last = Some((point, reading.value));
        reading
    }
}

impl Descent for Deepest<'_> {
    fn bound(&mut self, ball: &Ball, probe: &mut impl Probe) -> f64 {
        let centre = self.pose.apply(&ball.centre);
        let radius = ball.radius + rounding_slack(ball.centre.norm() + ball.radius + self.pose.translation().norm());
        probe.volume_tests(1);
        if self.beyond(&centre) > radius {
            return f64::INFINITY;
        }
        let value = self.read(centre, probe).value;
        // Across a hole the sign flips without passing zero.
        (if self.solid.topology.is_closed() { value } else { -value.abs() }) - radius
    }

    fn limit(&self) -> f64 {
        self.best.value
    }

    fn visit(&mut self, point: &Vec3, probe: &mut impl Probe) {
        let point = self.pose.apply(point);
        if self.beyond(&point) < 0.0
            && let reading = self.read(point, probe)
            && reading.value < self.best.value
        {
            self.best = reading;
        }
    }
}

/// Exact signed distances from one mesh. The fields are sampled from it when they are built.
pub(crate) struct ExactField {
    level: Level,
    forest: Forest,
    mesh: Mesh,
    topology: Topology,
}

impl ExactField {
    /// `name` is what a refusal calls the mesh.
    pub(crate) fn new(level: Level, mesh: &Mesh, name: &str) -> Result<Self, Unsupported> {
        let (forest, topology) = rayon::join(|| build::forest(level, &[mesh]), || Topology::of(mesh));
        let field = Self { level, forest, mesh: mesh.clone(), topology };
        field.solid().check(name).map(|()| field)
    }

    #[inline]
    fn solid(&self) -> Solid<'_> {
        Solid {
            side: Side { level: self.level, forest: &self.forest, index: 0, mesh: &self.mesh },
            topology: &self.topology,
        }
    }

    /// `known` is another point with its signed distance, which speeds the search up if it is near.
    #[inline]
    pub(crate) fn read(&self, point: &Vec3, known: Option<(&Vec3, f64)>, probe: &mut impl Probe) -> Reading {
        self.solid().read(point, known, probe)
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.topology.is_closed()
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.forest.memory_bytes() + self.mesh.memory_bytes() + self.topology.memory_bytes()
    }
}
