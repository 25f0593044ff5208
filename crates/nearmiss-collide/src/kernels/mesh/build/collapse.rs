//! A binary tree, and its best gathering into wide nodes (Ylitie, Karras and Laine 2017).
//!
//! A node is opened about as often as its surface area says, and costs the same however many of its
//! lanes are in use. So the best wide tree has the least total area of nodes, which a dynamic
//! programme over the binary tree finds.

use super::split::{Part, split};
use super::{Frame, Item, Options};
use crate::kernels::mesh::tree::WIDTH;

/// A smaller subtree is not worth a task of its own.
const SMALLEST_TASK: usize = 1024;

pub(super) struct Branch {
    /// Roughly the principal axes of its triangles.
    pub(super) frame: Frame,
    pub(super) count: usize,
    halves: Option<Box<[Branch; 2]>>,
    /// `costs[n]` is the least total area of wide nodes if the branch may fill n + 1 lanes of its
    /// parent.
    costs: [f32; WIDTH],
}

impl Branch {
    /// Reorders the items so that each branch holds a run of them.
    pub(super) fn root(options: Options, items: &mut [Item]) -> Self {
        Self::over(options, items, Part::whole(items))
    }

    fn over(options: Options, items: &mut [Item], part: Part) -> Self {
        let mut branch =
            Self { frame: part.frame, count: items.len(), halves: None, costs: [0.0; WIDTH] };
        if items.len() <= WIDTH {
            return branch;
        }
        let (middle, [first, second]) = split(options, items, &part.frame);
        let (low, high) = items.split_at_mut(middle);
        let halves = if branch.count < SMALLEST_TASK {
            (Self::over(options, low, first), Self::over(options, high, second))
        } else {
            rayon::join(|| Self::over(options, low, first), || Self::over(options, high, second))
        };
        let halves: [Self; 2] = halves.into();
        branch.costs[0] = part.area + share(&halves, WIDTH).1;
        for lanes in 2..=WIDTH {
            branch.costs[lanes - 1] = share(&halves, lanes).1;
        }
        branch.halves = Some(Box::new(halves));
        branch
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
                let (first, _) = share(halves, lanes);
                halves[0].fill(first, children);
                halves[1].fill(lanes - first, children);
            }
            _ => children.push(self),
        }
    }
}

/// How many of two or more lanes the first half should get, and the cost then. Among equal costs
/// the shares are even.
fn share([first, second]: &[Branch; 2], lanes: usize) -> (usize, f32) {
    let cost = |given: usize| (given, first.costs[given - 1] + second.costs[lanes - given - 1]);
    (1..lanes)
        .map(cost)
        .fold(cost(lanes / 2), |best, next| if next.1 < best.1 { next } else { best })
}
