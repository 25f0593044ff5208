//! A k-d tree over the centres of the boxes (Bentley 1975), from the kiddo crate.
//!
//! A point has no size, so the search must allow for it. Each box looks for the centres of those no
//! larger than itself, which lie within its longest side on every axis. A long bar thus searches a
//! cube of twice its length, nearly all of it in vain.

use kiddo::{Chebyshev, ImmutableKdTree};
use nearmiss_core::{About, Capabilities, Family, Params, Probe};
use nearmiss_geometry::rounding_slack;

use super::{Items, Subdivided, Subdivision, held};
use crate::gather::Gather;

#[derive(Clone)]
pub(super) struct KdPoints;

#[derive(Default)]
pub(super) struct Centres {
    /// The mutable tree cannot hold many points in one plane, so this one is built afresh for each
    /// frame.
    tree: Option<ImmutableKdTree<f64, 3>>,
    /// The items leaf by leaf, so that one search leaves the cache warm for the next.
    order: Vec<u32>,
}

impl Subdivision for KdPoints {
    const ABOUT: About = About::new(
        "kd-points",
        Family::Subdivision,
        "a k-d tree of centres, searched by each box's longest side",
    )
    .citing(
        "J. L. Bentley: Multidimensional binary search trees used for associative \
                 searching. Communications of the ACM, 1975",
    )
    .departing(&[
        "The tree is that of the kiddo library, with buckets of points in its leaves. Searching \
         it for overlapping boxes by their centres is our own use of it.",
    ]);
    type Cells = Centres;
    type Scratch = Gather;

    fn new(_: &mut Params) -> Self {
        Self
    }

    fn capabilities(claim: &mut Capabilities<Subdivided<Self>>) {
        claim.self_pairs().broad_phase();
    }

    fn fill(&self, centres: &mut Centres, items: Items) {
        let points: Vec<[f64; 3]> =
            items.boxes.iter().map(|bounds| bounds.centre().into()).collect();
        let tree = ImmutableKdTree::new_from_slice(&points)
            .expect("the items are few enough for 32-bit indices");
        centres.order.clear();
        centres.order.reserve_exact(points.len());
        centres.order.extend(tree.iter().map(|(item, _)| item));
        centres.tree = Some(tree);
    }

    /// kiddo does not tell its size, so this follows its layout: the points, and a record and a
    /// plane for each leaf.
    fn memory_bytes(Centres { tree, order }: &Centres) -> usize {
        let of_tree = |tree: &ImmutableKdTree<f64, 3>| {
            tree.size() * (size_of::<[f64; 3]>() + size_of::<u32>())
                + tree.leaf_count() * size_of::<[usize; 2]>()
                + (2 << tree.max_stem_level().max(0)) * size_of::<f64>()
        };
        tree.as_ref().map_or(0, of_tree) + held(order)
    }

    fn pairs<P: Probe>(
        centres: &Centres,
        items: Items,
        gather: &mut Gather,
        probe: &mut P,
        found: &mut Vec<[u32; 2]>,
    ) {
        let Some(tree) = &centres.tree else { return };
        gather.run(centres.order.len(), probe, found, |run, (), probe, found| {
            for &item in &centres.order[run] {
                let bounds = &items.boxes[item as usize];
                let (centre, longest): ([f64; 3], f64) =
                    (bounds.centre().into(), bounds.size().max());
                let search = tree
                    .query(&centre)
                    .within::<Chebyshev<f64>>(longest + rounding_slack(bounds.reach()));
                search.unsorted().visit(|near| {
                    let other = &items.boxes[near.item as usize];
                    probe.volume_tests(1);
                    if bounds.overlaps(other)
                        && (other.size().max(), near.item) < (longest, item)
                        && items.meet(item, near.item, probe)
                    {
                        found.push([item, near.item]);
                    }
                });
            }
        });
    }
}
