//! Marks that several queries share: where triangles cross, and the wrong members of a set.

use nearmiss_geometry::{Triangle, Vec3, triangle_distance};
use nearmiss_results::Role;

use super::Diagram;

/// The most members of a set that are drawn, of those that are missed and of those that are false.
const MOST_MEMBERS: usize = 6;

pub(crate) fn edges(&[p, q, r]: &Triangle) -> [[Vec3; 2]; 3] {
    [[p, q], [q, r], [r, p]]
}

/// The segment that two triangles share, or their closest points if they share none.
pub(crate) fn meeting(a: &Triangle, b: &Triangle) -> [Vec3; 2] {
    let piercings = [(a, b), (b, a)].into_iter().flat_map(|(own, other)| {
        edges(own).map(|[from, to]| triangle_distance(&[from, to, to], other))
    });
    let points: Vec<Vec3> = piercings.filter(|it| it.distance == 0.0).map(|it| it.on_a).collect();
    let spans = points.iter().flat_map(|&from| points.iter().map(move |&to| [from, to]));
    let longest = spans.max_by(|p, q| (p[1] - p[0]).norm().total_cmp(&(q[1] - q[0]).norm()));
    longest.unwrap_or_else(|| {
        let witness = triangle_distance(a, b);
        [witness.on_a, witness.on_b]
    })
}

/// The first few members that an answer lacks, and that it invents, each with its role and label.
/// Both sets are sorted. An answer that only repeats a member has none.
pub(crate) fn wrong_pairs([said, is]: [&[[u32; 2]]; 2]) -> Vec<(Role, String, [u32; 2])> {
    let sides = [(Role::Truth, "missed", is, said), (Role::Reported, "false", said, is)];
    let each = sides.into_iter().flat_map(|(role, kind, own, other)| {
        let wrong: Vec<_> = own.iter().filter(|it| other.binary_search(it).is_err()).collect();
        let label = match wrong.len() {
            1 => format!("the {kind} pair"),
            count @ ..=MOST_MEMBERS => format!("the {count} {kind} pairs"),
            count => format!("{MOST_MEMBERS} of the {count} {kind} pairs"),
        };
        wrong.into_iter().take(MOST_MEMBERS).map(move |&pair| (role, label.clone(), pair))
    });
    each.collect()
}

impl Diagram {
    /// Outlines the wrong pairs of triangles, and looks at the first. `triangles` gives `None` for
    /// a pair that the meshes do not have.
    pub(crate) fn wrong_triangles(
        &mut self,
        sets: [&[[u32; 2]]; 2],
        triangles: impl Fn([u32; 2]) -> Option<[Triangle; 2]>,
    ) {
        for (role, label, pair) in wrong_pairs(sets).into_iter().rev() {
            let Some([a, b]) = triangles(pair) else { continue };
            self.lines(role, &label, edges(&a).into_iter().chain(edges(&b)));
            self.witnesses(role, &label, meeting(&a, &b));
            self.look_at(meeting(&a, &b));
            self.keep_in_view(a.into_iter().chain(b));
            self.caption = format!("The view starts at triangles {} and {}.", pair[0], pair[1]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triangles_meet_in_the_segment_that_they_share_or_else_at_their_closest_points() {
        let floor = [[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0]].map(Vec3::from);
        let spike = |tip| [[-2.0, 0.0, 3.0], [2.0, 0.0, 3.0], [0.0, 0.0, tip]].map(Vec3::from);
        let mut ends = meeting(&floor, &spike(-1.0));
        ends.sort_by(|p, q| p.x.total_cmp(&q.x));
        assert!((ends[0] + Vec3::x() / 2.0).norm() + (ends[1] - Vec3::x() / 2.0).norm() < 1e-12);
        let [on_floor, on_spike] = meeting(&floor, &spike(1.0));
        assert!(on_floor.norm() + (on_spike - Vec3::z()).norm() < 1e-12);
    }
}
