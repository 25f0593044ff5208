//! Joining the segments in which triangles cross into curves.

use super::crossing::Crossing;
use crate::{DisjointSets, Vec3};

/// With more open curves than this, as when a method finds only some pairs, they are taken as one.
const MOST_OPEN: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Curves {
    ends: Vec<([u64; 3], u32)>,
    sets: DisjointSets,
    patches: Vec<Patch>,
    open: Vec<u32>,
}

/// Sums over the segments of one curve.
#[derive(Debug, Clone, Copy, Default)]
struct Patch {
    area: Vec3,
    opening: Vec3,
    ways: Vec3,
    length: f64,
}

impl Curves {
    /// Open curves that share a triangle are one.
    pub(super) fn join(&mut self, crossings: &[Crossing]) {
        self.join_ends(crossings);
        let Self { sets, patches, open, .. } = self;
        open.clear();
        open.extend(
            (0..crossings.len() as u32)
                .filter(|&index| patches[sets.root(index) as usize].normal().is_none()),
        );
        for side in 0..2 {
            let triangle = |index: &u32| crossings[*index as usize].pair[side];
            open.sort_unstable_by_key(triangle);
            open.windows(2)
                .filter(|it| triangle(&it[0]) == triangle(&it[1]))
                .for_each(|it| _ = sets.join(it[0], it[1]));
        }
        if open.iter().filter(|&&index| sets.root(index) == index).count() > MOST_OPEN {
            open.iter().for_each(|&index| _ = sets.join(open[0], index));
        }
    }

    /// The first crossing of a crossing's curve.
    pub(super) fn first_of(&mut self, crossing: usize) -> usize {
        self.sets.root(crossing as u32) as usize
    }

    /// The direction of a curve's vector area, if it is closed.
    pub(super) fn area(&self, first: usize) -> Option<Vec3> {
        self.patches[first].normal()
    }

    /// An edge crosses a triangle at the same bits from either of its sides, so equal ends join two
    /// segments.
    fn join_ends(&mut self, crossings: &[Crossing]) {
        self.ends.clear();
        let bits = |point: Vec3| [point.x, point.y, point.z].map(|x| (x + 0.0).to_bits());
        self.ends.extend(
            crossings
                .iter()
                .zip(0..)
                .flat_map(|(it, index)| it.segment.map(|end| (bits(end), index))),
        );
        self.ends.sort_unstable();
        self.sets.reset(crossings.len());
        for pair in self.ends.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            self.sets.join(pair[0].1, pair[1].1);
        }
        self.patches.clear();
        self.patches.resize(crossings.len(), Patch::default());
        for (index, Crossing { segment: [from, to], ways, .. }) in crossings.iter().enumerate() {
            let root = self.sets.root(index as u32) as usize;
            let (patch, origin, length) =
                (&mut self.patches[root], crossings[root].segment[0], (to - from).norm());
            patch.area += (from - origin).cross(&(to - origin));
            patch.opening += to - from;
            patch.ways += (ways[0] + ways[1]) * length;
            patch.length += length;
        }
    }
}

impl Patch {
    /// The rim of a hole in a patch winds the other way, so the faces decide the sign.
    fn normal(&self) -> Option<Vec3> {
        let is_closed = self.opening.norm() <= 1e-9 * self.length;
        let area =
            self.area.try_normalize(1e-12 * self.length * self.length).filter(|_| is_closed)?;
        Some(area * 1.0_f64.copysign(area.dot(&self.ways)))
    }
}
