//! From the normal of two triangles to that of two bodies.
//!
//! The axis that parts the pair which was found first need not part its neighbours. Where a box
//! lands on the edge of a floor's triangle, the plane of its side parts that pair too.

use nearmiss_core::{Probe, Touch};
use nearmiss_geometry::moving::Rounded;
use nearmiss_geometry::{
    Manifold, Pose, Triangle, Vec3, parting_directions, parts, triangle_distance,
};

use super::{Model, TIE};
use crate::hierarchy::Sweep;

impl Model {
    pub(super) fn of_whole_bodies(
        &self,
        touch: Touch,
        sweep: &Sweep,
        rounding: f64,
        probe: &mut impl Probe,
    ) -> Touch {
        let (pose, is_rounded) =
            (sweep.pose.shifted(&(sweep.shift * touch.time)), self.radii != [0.0; 2]);
        if touch.time > 0.0 {
            return if is_rounded { touch } else { self.at_point(touch, &pose, sweep, probe) };
        }
        let (mut ids, mut pairs) = (Vec::new(), Vec::new());
        self.trees.sweep(
            &Sweep { pose, shift: Vec3::zeros(), margin: sweep.margin },
            probe,
            |[a, b], pair, limit| {
                if triangle_distance(a, b).distance <= sweep.margin {
                    ids.push(pair);
                    pairs.push([*a, *b]);
                }
                limit
            },
        );
        if is_rounded {
            let apart = |[a, b]: &&[Triangle; 2]| triangle_distance(a, b).distance;
            let nearest = pairs.iter().min_by(|p, q| apart(p).total_cmp(&apart(q)));
            let thick = nearest
                .map(|pair| [0, 1].map(|side| Rounded::triangle(pair[side], self.radii[side])));
            return thick
                .and_then(|[a, b]| a.first_contact_within(&b, &Vec3::zeros(), rounding, 0.0))
                .map_or(touch, Touch::from);
        }
        if let Some(normal) = parting_all(&pairs, &sweep.shift, 4.0 * sweep.margin) {
            return touch.point.map_or(touch, |point| touch.placed(point, normal));
        }
        // The bodies cross, or touch on several sides.
        let mut contacts = Vec::new();
        ids.sort_unstable();
        Manifold::default().derive(
            self.cores.each_ref(),
            self.connectivity.each_ref(),
            &pose,
            &ids,
            &mut contacts,
        );
        match contacts.iter().max_by(|p, q| p.depth.total_cmp(&q.depth)) {
            Some(deepest) if deepest.depth > 0.0 => touch.placed(deepest.point, deepest.normal),
            Some(any) => self.at_point(touch.placed(any.point, any.normal), &pose, sweep, probe),
            None => touch,
        }
    }

    /// Keeps the normal, unless it fails to part some triangles at the point, and another parts
    /// them all.
    fn at_point(&self, touch: Touch, pose: &Pose, sweep: &Sweep, probe: &mut impl Probe) -> Touch {
        let Some((point, normal)) = touch.point.zip(touch.normal) else { return touch };
        // A contact that was a tie earlier may have been passed over.
        let near = 4.0 * sweep.margin + TIE * sweep.shift.norm();
        let pairs = self.trees.pairs_at(pose, &point, 2.0 * near, probe);
        if pairs.iter().all(|pair| parts(pair, &normal, near)) {
            return touch;
        }
        let is_met = |normal: &Vec3| touch.time == 0.0 || normal.dot(&sweep.shift) >= -near;
        parting_all(&pairs, &sweep.shift, near)
            .filter(is_met)
            .map_or(touch, |normal| touch.placed(point, normal))
    }
}

/// Of the normals that part all the pairs, the one most along the motion.
fn parting_all(pairs: &[[Triangle; 2]], shift: &Vec3, tolerance: f64) -> Option<Vec3> {
    let found =
        parting_directions(pairs, tolerance).into_iter().filter(|&(_, count)| count == pairs.len());
    found.map(|(normal, _)| normal).max_by(|p, q| p.dot(shift).total_cmp(&q.dot(shift)))
}
