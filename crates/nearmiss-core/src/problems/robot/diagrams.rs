//! Wrong samples of a robot, for the report's 3D view.

use std::collections::HashMap;
use std::sync::Arc;

use nearmiss_geometry::convex::Convex;
use nearmiss_geometry::robot::{Between, Clearance, Other, Part, Shape};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Pose, Vec3};
use nearmiss_oracle::{Outcome, RobotOracle};

use super::closest::{Closest, closest, surface};
use super::scene::{Sample, Workcell};
use crate::diagram::{Form, length};
use crate::problem::{Diagram, Role};

/// An edge is cut into so many steps, to draw its path and to find where it is nearest to a hit.
const STEPS: u32 = 32;
const MOST_BISECTIONS: usize = 40;

/// The robot in each configuration, with the pair that its answer names if it names one.
pub(super) fn of_configurations<'a>(
    cell: &Workcell,
    samples: impl Iterator<Item = (&'a Sample, Option<Between>)>,
) -> Vec<Option<Diagram>> {
    let (alone, mut surfaces) = (RobotOracle::new(&cell.robot, &[]), Surfaces::new());
    let one = |(Sample { setting, values }, said): (&Sample, _)| {
        let placed = Placed { cell, setting: *setting, links: cell.robot.poses(values) };
        let is = alone.among(&cell.settings[*setting]).clearance(values);
        Some(placed.diagram(is, said, &mut surfaces).0)
    };
    samples.map(one).collect()
}

/// The same at one time of each edge, with the path of the point where it is closest to a hit.
pub(super) fn of_edges<'a>(
    cell: &Workcell,
    edges: impl Iterator<Item = (&'a Sample, Option<Between>)>,
) -> Vec<Option<Diagram>> {
    let (alone, mut surfaces) = (RobotOracle::new(&cell.robot, &[]), Surfaces::new());
    let one = |(edge, said): (&Sample, _)| {
        let oracle = alone.among(&cell.settings[edge.setting]);
        let (time, remark) = telling_time(&oracle, edge);
        let links = |time: f64| cell.robot.poses(&along(edge, time));
        let placed = Placed { cell, setting: edge.setting, links: links(time) };
        let is = oracle.clearance(&along(edge, time));
        let (mut diagram, point) = placed.diagram(is, said, &mut surfaces);
        diagram.caption.insert_str(0, &remark);
        if let Some((Between { link, .. }, point)) = is.between.zip(point) {
            let own = placed.links[link].inverse().apply(&point);
            let at = |step: u32| links(f64::from(step) / f64::from(STEPS))[link].apply(&own);
            let path = (0..STEPS).map(|step| [at(step), at(step + 1)]);
            diagram.lines(Role::Context, "the path of that point of the link", path);
        }
        Some(diagram)
    };
    edges.map(one).collect()
}

fn along(edge: &Sample, time: f64) -> Vec<f64> {
    let [from, to] = edge.ends();
    from.iter().zip(to).map(|(from, to)| from + (to - from) * time).collect()
}

/// A time at which the robot collides, or on a free edge one at which it nearly does, with a
/// sentence on that.
fn telling_time(oracle: &RobotOracle, edge: &Sample) -> (f64, String) {
    let collides =
        |from, to| oracle.path_collides([&along(edge, from), &along(edge, to)]) != Outcome::Clear;
    if !collides(0.0, 1.0) {
        let times = (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS));
        let rated = times.map(|time| (oracle.clearance(&along(edge, time)).distance, time));
        let (_, time) = rated.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let count = STEPS + 1;
        let remark = format!("The edge is free. Of {count} even steps it is closest at {time}. ");
        return (time, remark);
    }
    let (mut low, mut high) = (0.0_f64, 1.0);
    for _ in 0..MOST_BISECTIONS {
        let middle = low.midpoint(high);
        if oracle.within(&along(edge, middle), 0.0) != Outcome::Clear {
            break;
        }
        (low, high) = if collides(low, middle) { (low, middle) } else { (middle, high) };
    }
    let time = low.midpoint(high);
    (time, format!("The robot is at {} of the edge. ", length(time)))
}

/// The robot in one configuration, among its obstacles.
struct Placed<'a> {
    cell: &'a Workcell,
    setting: usize,
    links: Vec<Pose>,
}

/// The facets of each convex shape, by its address.
type Surfaces = HashMap<*const Convex, Option<Arc<Mesh>>>;

impl Placed<'_> {
    /// There are none of an index that a backend has made up.
    fn parts(&self, owner: Other) -> Vec<Part> {
        match owner {
            Other::Link(link) => {
                let parts = self.cell.robot.links.get(link).into_iter().flat_map(|it| &it.parts);
                parts.map(|part| part.posed(&self.links[link])).collect()
            }
            Other::Obstacle(obstacle) => {
                let obstacle = self.cell.settings[self.setting].get(obstacle);
                obstacle.map_or(Vec::new(), |it| it.parts.clone())
            }
        }
    }

    /// The closest two parts of a pair, and their indices.
    fn closest(&self, Between { link, other }: Between) -> Option<(Closest, [usize; 2])> {
        let [own, others] = [Other::Link(link), other].map(|owner| self.parts(owner));
        let boxes = |parts: &[Part]| -> Vec<Aabb> {
            parts.iter().map(|part| part.bounds_at(&Pose::IDENTITY)).collect()
        };
        let (of_own, of_others, mut pairs) = (boxes(&own), boxes(&others), Vec::new());
        for (i, a) in of_own.iter().enumerate() {
            let gap = |b: &Aabb| (a.min - b.max).sup(&(b.min - a.max)).sup(&Vec3::zeros()).norm();
            pairs.extend(of_others.iter().enumerate().map(|(j, b)| (gap(b), [i, j])));
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best: Option<(Closest, _)> = None;
        for (gap, [i, j]) in pairs {
            let least = best.as_ref().map_or(f64::INFINITY, |(best, _)| best.distance);
            if gap >= least {
                break;
            }
            let found = closest(&own[i], &others[j]).filter(|found| found.distance < least);
            best = found.map(|found| (found, [i, j])).or(best);
        }
        best
    }

    /// Also gives the true closest point on the link.
    fn diagram(
        &self,
        Clearance { distance: clearance, between: is }: Clearance,
        said: Option<Between>,
        surfaces: &mut Surfaces,
    ) -> (Diagram, Option<Vec3>) {
        let mut diagram = Diagram::new(["the robot", "the obstacles"]);
        diagram.up = Vec3::z();
        let name = |pair| self.cell.names(self.setting, pair).map(|names| names.join(" and "));
        let owners = |Between { link, other }| [Other::Link(link), other];
        let role = |owner| if matches!(owner, Other::Link(_)) { Role::A } else { Role::B };
        let (mut refined, mut point) = (Vec::new(), None);
        if let Some(((pair, names), (found, indices))) =
            is.zip(name(is)).zip(is.and_then(|pair| self.closest(pair)))
        {
            let (label, state) = match clearance {
                0.0 if found.distance < 0.0 => {
                    ("the deepest points", format!("overlap by {}", length(-found.distance)))
                }
                0.0 => ("the contact", "collide".into()),
                _ => ("the closest points", format!("are closest, {} apart", length(clearance))),
            };
            diagram.caption = format!("In truth {names} {state}.");
            diagram.witnesses(Role::Truth, &format!("{label} of {names}"), found.points);
            diagram.look_between(found.points);
            point = Some(found.points[0]);
            refined.extend(owners(pair).into_iter().zip(indices));
            for (owner, (mesh, pose)) in owners(pair).into_iter().zip(found.surfaces) {
                diagram.mesh(role(owner), mesh, pose);
            }
        }
        if let Some((pair, names)) = said.zip(name(said)) {
            diagram.caption += &format!(" The answer names {names}.");
            if let Some((found, _)) = (said != is).then(|| self.closest(pair)).flatten() {
                let label = format!("the closest points of the reported pair, {names}");
                diagram.witnesses(Role::Reported, &label, found.points);
                diagram.keep_in_view(found.points);
            }
        }
        let involved: Vec<Other> = [is, said].into_iter().flatten().flat_map(owners).collect();
        let obstacles = (0..self.cell.settings[self.setting].len()).map(Other::Obstacle);
        for owner in (0..self.links.len()).map(Other::Link).chain(obstacles) {
            for (index, Part { shape, pose, .. }) in self.parts(owner).into_iter().enumerate() {
                let form = match &shape {
                    Shape::Cloud { points, .. } => Some(Form::Cloud(points.clone())),
                    _ if refined.contains(&(owner, index)) => None,
                    Shape::Mesh(mesh) => Some(Form::Mesh(mesh.clone())),
                    Shape::Convex(convex) => {
                        let known = surfaces.entry(Arc::as_ptr(convex));
                        known.or_insert_with(|| surface(&shape, None)).clone().map(Form::Mesh)
                    }
                };
                if let Some(form) = form {
                    diagram.body(role(owner), form, pose, involved.contains(&owner));
                }
            }
        }
        (diagram, point)
    }
}
