//! A binary tree, and its best gathering into wide nodes (Ylitie, Karras and Laine 2017).
//!
//! A node is opened about as often as its surface area says, and costs the same however many of its
//! lanes are in use. So the best wide tree has the least total area of nodes, which a dynamic
//! programme over the binary tree finds.

use super::split::{Item, Splitter};
use crate::kernels::mesh::tree::WIDTH;

/// A smaller subtree is not worth a task of its own.
const SMALLEST_TASK: usize = 1024;

pub(super) struct Branch {
    pub(super) count: usize,
    pub(super) leaves: usize,
    halves: Option<Box<[Branch; 2]>>,
    /// `costs[n]` is the least total area of wide nodes if the branch may fill n + 1 lanes of its
    /// parent.
    costs: [f32; WIDTH],
}

impl Branch {
    /// Reorders the items so that each branch holds a run of them.
    pub(super) fn over(splitter: &Splitter, items: &mut [Item]) -> Self {
        let (count, mut costs) = (items.len(), [0.0; WIDTH]);
        let Some((middle, area)) = splitter.split(items) else {
            return Self { count, leaves: 1, halves: None, costs };
        };
        let (low, high) = items.split_at_mut(middle);
        let half = |items| Self::over(splitter, items);
        let halves: [Self; 2] = if count < SMALLEST_TASK {
            [half(low), half(high)]
        } else {
            rayon::join(|| half(low), || half(high)).into()
        };
        let leaves = halves[0].leaves + halves[1].leaves;
        let [first, second] = halves.each_ref().map(|half| half.costs);
        for lanes in 1..WIDTH {
            let shares = (0..lanes).map(|given| first[given] + second[lanes - 1 - given]);
            costs[lanes] = shares.fold(f32::MAX, |least, x| if x < least { x } else { least });
        }
        costs[0] = area + costs[WIDTH - 1];
        Self { count, leaves, halves: Some(Box::new(halves)), costs }
    }

    pub(super) fn is_leaf(&self) -> bool {
        self.halves.is_none()
    }

    /// The branches, in order, that become the lanes of this one's node.
    pub(super) fn wide_children(&self) -> Vec<&Self> {
        let mut children = Vec::with_capacity(WIDTH);
        self.fill(WIDTH, &mut children);
        children
    }

    fn fill<'a>(&'a self, lanes: usize, children: &mut Vec<&'a Self>) {
        match &self.halves {
            Some(halves) if lanes > 1 => {
                let first = share(halves, lanes);
                halves[0].fill(first, children);
                halves[1].fill(lanes - first, children);
            }
            _ => children.push(self),
        }
    }
}

/// How many of two or more lanes the first half should get. Among equal costs the shares
/// are even.
fn share([first, second]: &[Branch; 2], lanes: usize) -> usize {
    let cost = |given: usize| (given, first.costs[given - 1] + second.costs[lanes - given - 1]);
    (1..lanes)
        .map(cost)
        .fold(cost(lanes / 2), |best, next| if next.1 < best.1 { next } else { best })
        .0
}
