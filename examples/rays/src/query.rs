//! `blocked`: its oracle and its scores.

use nearmiss::geometry::triangles_intersect;
use nearmiss::problem::*;
use nearmiss::{Query, Unsupported};

use crate::problem::RayScene;

/// It becomes a column of `summary.csv` and of the report.
const SEEN: Score =
    Score::new("seen", Unit::Share, ["Seen", "of the clear rays"]).better(Better::Higher);

pub struct Blocked;

impl Question for Blocked {
    const QUERY: Query = Query::new("blocked");
    type Scene = RayScene;
    type Answer = bool;
    type Truth = bool;

    fn describe() -> QueryDescription {
        QueryDescription::new(ErrorKind::Hit, "1 if the segment and the mesh share a point.")
            .with(&[SEEN])
    }

    /// A segment is a triangle of no area, and the test of two triangles is exact.
    fn truth(scene: &RayScene, done: Done) -> Result<Vec<bool>, Unsupported> {
        let blocked = |&[from, to]: &[_; 2]| {
            scene.mesh.triangles().any(|it| triangles_intersect(&it, &[from, to, to]))
        };
        Ok(scene.rays.iter().map(blocked).inspect(|_| done()).collect())
    }

    fn judge(_: &RayScene, answers: &[bool], truths: &[bool]) -> Scores {
        let clear = || answers.iter().zip(truths).filter(|&(_, &blocked)| !blocked);
        let [seen, all] = [clear().filter(|&(&said, _)| !said).count(), clear().count()];
        Scores::of_hits(answers, truths).with(&SEEN, (all > 0).then(|| seen as f64 / all as f64))
    }
}
