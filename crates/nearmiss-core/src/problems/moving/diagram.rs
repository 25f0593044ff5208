//! A wrong first contact, for the report's 3D view.

use std::sync::Arc;

use nearmiss_geometry::moving::Body;
use nearmiss_geometry::{Mesh, Pose};
use nearmiss_oracle::PairOracle;

use super::first_contact::Bracket;
use super::scene::MovingScene;
use super::touch::Touch;
use crate::diagram::{convex, length};
use crate::problem::{Diagram, Role};

/// The pieces of a path.
const STEPS: u32 = 32;

fn surface(body: &Body) -> Option<Arc<Mesh>> {
    match body.radius() {
        0.0 => Some(body.core().clone()),
        radius => convex::rounded(body.core().vertices(), radius).map(Arc::new),
    }
}

/// The bodies at the true time of contact, or at the reported one if they never touch.
pub(super) fn of<'a>(
    scene: &MovingScene,
    samples: impl Iterator<Item = (usize, &'a Option<Touch>, &'a Bracket)>,
) -> Vec<Option<Diagram>> {
    let oracle = PairOracle::new(scene.a.core(), scene.b.core());
    let surfaces = surface(&scene.a).zip(surface(&scene.b));
    let one = |(sample, said, &Bracket([_, is])): (usize, &Option<Touch>, &Bracket)| {
        let (mut diagram, motion) = (Diagram::new(["A", "B"]), &scene.motions[sample]);
        let reported = said.map(|touch| touch.time).filter(|time| (0.0..=1.0).contains(time));
        let time = if is.is_finite() { is } else { reported? };
        let (pose, (a, b)) = (motion.pose_at(time), surfaces.clone()?);
        diagram.mesh(Role::A, a, Pose::IDENTITY);
        diagram.mesh(Role::B, b, pose);
        let cores = oracle.distance(&pose);
        let way = (cores.on_b - cores.on_a).try_normalize(0.0).unwrap_or_default();
        let ends = [cores.on_a + way * scene.a.radius(), cores.on_b - way * scene.b.radius()];
        if is.is_finite() {
            diagram.caption = format!("B is at the true time of contact, {}.", length(is));
            diagram.points(Role::Truth, "the true contact", [ends[0]]);
            diagram.look_at([ends[0]]);
        } else {
            let gap = length((ends[1] - ends[0]).norm());
            diagram.caption = format!("B is at the reported time, {gap} away from A.");
            diagram.witnesses(Role::Truth, "the closest points", ends);
            diagram.look_between(ends);
        }
        let own = pose.inverse().apply(&ends[1]);
        let at = |time: f64| motion.pose_at(time).apply(&own);
        let step = |step: u32| [step, step + 1].map(|it| at(f64::from(it) / f64::from(STEPS)));
        diagram.lines(Role::Context, "the path of that point of B", (0..STEPS).map(step));
        let then = reported.filter(|&reported| reported != time).map(at);
        diagram.points(Role::Reported, "that point at the reported time", then);
        if let Some(Touch { point: Some(point), normal, .. }) = *said {
            let label = "the reported contact";
            diagram.points(Role::Reported, label, [point]);
            diagram.arrow(Role::Reported, label, point, normal.unwrap_or_default());
        }
        diagram.keep_in_view(then.into_iter().chain(said.and_then(|touch| touch.point)));
        Some(diagram)
    };
    samples.map(one).collect()
}
