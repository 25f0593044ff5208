//! The closest triangles that a distance search has found so far.

use nearmiss_geometry::{Triangle, Vec3, Witness, triangle_distance};

use super::placement::Placement;
use super::sieve::Seeker;

pub(super) struct Best<'a> {
    pub(super) placement: &'a Placement<'a>,
    pub(super) witness: Witness,
    pub(super) ids: [u32; 2],
    /// A pair that is this close ends the search.
    enough: f64,
    /// A lower bound above this, in the trees' unit, rules a pair out.
    pub(super) limit: f32,
    /// The unit vector between the witnesses. The pairs that come close to the best lie around
    /// them, and nearly all are separated by the best distance along it.
    pub(super) normal: Vec3,
    /// The same in A's frame, and in B's frame from B towards A.
    pub(super) normals: [[f32; 3]; 2],
}

impl<'a> Best<'a> {
    pub(super) fn none(placement: &'a Placement<'a>) -> Self {
        Self {
            placement,
            witness: Witness::NONE,
            ids: [0; 2],
            enough: f64::NEG_INFINITY,
            limit: f32::MAX,
            normal: Vec3::zeros(),
            normals: [[0.0; 3]; 2],
        }
    }

    /// For a search that wants any pair within a margin, and no other.
    pub(super) fn within(placement: &'a Placement<'a>, margin: f64) -> Self {
        let beyond = (margin + placement.slack / 4.0).next_up();
        let (witness, limit) =
            (Witness::unplaced(beyond), placement.distance_limit(beyond).min(f32::MAX));
        Self { witness, limit, enough: margin, ..Self::none(placement) }
    }

    pub(super) fn is_enough(&self) -> bool {
        self.witness.distance <= self.enough
    }

    /// How far a triangle of A reaches along the normal.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn front_of_a(&self, [p, q, r]: &Triangle) -> f64 {
        p.dot(&self.normal).max(q.dot(&self.normal)).max(r.dot(&self.normal))
    }

    /// Where a posed triangle of B begins along the normal.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn front_of_b(&self, [p, q, r]: &Triangle) -> f64 {
        p.dot(&self.normal).min(q.dot(&self.normal)).min(r.dot(&self.normal))
    }

    /// Whether triangles with this gap along the normal cannot be closer by more than rounding.
    /// That spares the full test of all the pairs that tie: around a closest vertex or edge, or
    /// across parallel faces.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn rules_out(&self, gap: f64) -> bool {
        gap > self.placement.worth_testing(self.witness.distance)
    }
}

impl Seeker for Best<'_> {
    #[inline]
    fn limit(&self) -> f64 {
        let worth = self.placement.worth_testing(self.witness.distance).max(0.0);
        if self.is_enough() { -1.0 } else { worth }
    }

    #[inline(never)]
    fn offer(&mut self, ids: [u32; 2]) {
        let (a, b) = self.placement.triangles(ids);
        if self.rules_out(self.front_of_b(&b) - self.front_of_a(&a)) {
            return;
        }
        let witness = triangle_distance(&a, &b);
        if witness.distance < self.witness.distance {
            (self.witness, self.ids) = (witness, ids);
            self.limit = if self.is_enough() {
                -1e30
            } else {
                self.placement.distance_limit(witness.distance)
            };
            self.normal = (witness.on_b - witness.on_a).try_normalize(1e-140).unwrap_or_default();
            let back = -self.placement.pose.rotation().tr_mul(&self.normal);
            self.normals = [self.normal, back].map(|normal| normal.cast::<f32>().into());
        }
    }
}
