//! The rules that part a node's triangles in two, by their centroids.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Aabb;

use super::Item;

const BINS: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Split {
    /// Equal halves across the longest axis.
    Median,
    /// At the mean centroid, across the longest axis that parts anything (Gottschalk et al. 1996).
    Mean,
    /// Where the two boxes' areas, weighted by their triangles, sum to least (MacDonald and Booth
    /// 1990).
    SurfaceArea,
}

impl Split {
    /// Reorders two or more items, and gives the size of the first part. Neither part is empty:
    /// where a rule cannot tell the triangles apart, the median still halves them.
    ///
    /// `axes` are the volume's own, longest first. Without them the coordinate axes are used, in
    /// the order of the centroids' spread.
    pub(super) fn partition(self, items: &mut [Item], axes: Option<[Vec3; 3]>) -> usize {
        if items.len() == 2 {
            return 1;
        }
        let axes = axes.unwrap_or_else(|| widest_first(items));
        let middle = match self {
            Self::Median => None,
            Self::Mean => axes.iter().find_map(|axis| at_mean(items, axis)),
            Self::SurfaceArea => by_surface_area(items, &axes),
        };
        middle.unwrap_or_else(|| {
            let middle = items.len() / 2;
            items.select_nth_unstable_by(middle, |a, b| {
                height(a, &axes[0]).total_cmp(&height(b, &axes[0]))
            });
            middle
        })
    }
}

/// Three times the centroid.
#[inline]
fn centroid(Item { corners: [a, b, c], .. }: &Item) -> Vec3 {
    a + b + c
}

#[inline]
fn height(item: &Item, axis: &Vec3) -> f64 {
    centroid(item).dot(axis)
}

fn widest_first(items: &[Item]) -> [Vec3; 3] {
    let spread = Aabb::around(items.iter().map(centroid)).size();
    let mut order = [0, 1, 2];
    order.sort_by(|&i, &j| spread[j].total_cmp(&spread[i]));
    order.map(|i| Vec3::ith(i, 1.0))
}

/// Moves the items that are `low` to the front, and counts them. `None` if that is all or none.
fn move_to_front(items: &mut [Item], low: impl Fn(&Item) -> bool) -> Option<usize> {
    let (mut front, mut back) = (0, items.len());
    while front < back {
        if low(&items[front]) {
            front += 1;
        } else {
            back -= 1;
            if low(&items[back]) {
                items.swap(front, back);
                front += 1;
            }
        }
    }
    (0 < front && front < items.len()).then_some(front)
}

fn at_mean(items: &mut [Item], axis: &Vec3) -> Option<usize> {
    let mean = items.iter().map(|item| height(item, axis)).sum::<f64>() / items.len() as f64;
    move_to_front(items, |item| height(item, axis) < mean)
}

/// Tries the planes between equal bins on all three axes. The boxes are aligned with those axes.
fn by_surface_area(items: &mut [Item], axes: &[Vec3; 3]) -> Option<usize> {
    let local =
        |point: &Vec3| Vec3::new(axes[0].dot(point), axes[1].dot(point), axes[2].dot(point));
    let range = Aabb::around(items.iter().map(|item| local(&centroid(item))));
    let used = BINS.min(items.len());
    let density = range.size().map(|size| used as f64 / size);
    // An axis without spread gives NaN, which converts to bin 0.
    let bin = |item: &Item, axis: usize| {
        (((height(item, &axes[axis]) - range.min[axis]) * density[axis]) as usize).min(used - 1)
    };

    let empty = (Aabb::EMPTY, 0_usize);
    let join = |a: (Aabb, usize), b: (Aabb, usize)| (a.0.union(&b.0), a.1 + b.1);
    let mut bins = [[empty; BINS]; 3];
    for item in items.iter() {
        let bounds = Aabb::around(item.corners.iter().map(local));
        for (axis, bins) in bins.iter_mut().enumerate() {
            let bin = &mut bins[bin(item, axis)];
            *bin = join(*bin, (bounds, 1));
        }
    }

    let cost = |(bounds, count): (Aabb, usize)| {
        if count == 0 { f64::INFINITY } else { bounds.surface_area() * count as f64 }
    };
    let (mut least, mut best) = (f64::INFINITY, None);
    for (axis, bins) in bins.iter().enumerate() {
        let (mut above, mut costs_above) = (empty, [0.0; BINS]);
        for plane in (1..used).rev() {
            above = join(above, bins[plane]);
            costs_above[plane] = cost(above);
        }
        let mut below = empty;
        for plane in 1..used {
            below = join(below, bins[plane - 1]);
            let total = cost(below) + costs_above[plane];
            // Triangles along one line have no area to go by.
            if 0.0 < total && total < least {
                (least, best) = (total, Some((axis, plane)));
            }
        }
    }
    let (axis, plane) = best?;
    move_to_front(items, |item| bin(item, axis) < plane)
}
