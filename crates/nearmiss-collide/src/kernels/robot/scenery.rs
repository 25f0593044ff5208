//! The parts of the obstacles, in an eight-wide tree of their bounds.

use std::sync::Arc;

use nearmiss_geometry::Pose;
use nearmiss_geometry::robot::{Clearance, Frame, Obstacle};
use nearmiss_geometry::volume::Aabb;
use rayon::prelude::*;

use super::model::Model;
use crate::kernels::body::Body;
use crate::kernels::bound::{Block, Bound};

/// Set in a link to an item, and in the index of one.
pub(super) const ITEM: u32 = 1 << 31;

/// An obstacle that is built.
#[derive(Clone)]
pub(super) struct Placed {
    parts: Arc<[(Body, Pose)]>,
    pub(super) allowed: Arc<[usize]>,
    pub(super) pose: Pose,
}

/// One of its parts.
pub(super) struct Item {
    pub(super) pose: Frame,
    pub(super) obstacle: usize,
    pub(super) allowed: Arc<[usize]>,
    parts: Arc<[(Body, Pose)]>,
    part: usize,
}

#[derive(Default)]
pub(super) struct Node {
    pub(super) block: Block,
    pub(super) links: [u32; 8],
    pub(super) lanes: u8,
}

pub(super) struct Scenery {
    /// The root comes first.
    pub(super) nodes: Vec<Node>,
    pub(super) items: Vec<Item>,
    /// That of the links that never move.
    pub(super) still: Clearance,
}

impl Placed {
    pub(super) fn new(Obstacle { parts, allowed, .. }: &Obstacle) -> Self {
        let parts = parts.par_iter().map(|part| {
            let build = if part.is_hollow { Body::hollow } else { Body::new };
            (build(&part.shape), part.pose)
        });
        let parts: Vec<_> = parts.collect();
        Self { parts: parts.into(), allowed: allowed[..].into(), pose: Pose::IDENTITY }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let bodies: usize = self.parts.iter().map(|(body, _)| body.memory_bytes()).sum();
        bodies + size_of_val(&*self.parts) + size_of_val(&*self.allowed) + 4 * size_of::<usize>()
    }
}

impl Item {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn body(&self) -> &Body {
        &self.parts[self.part].0
    }

    fn bound(&self) -> Bound {
        self.body().bound.posed(&self.pose)
    }
}

impl Scenery {
    pub(super) fn new(model: &Model, obstacles: &[Option<Placed>]) -> Self {
        let mut items = Vec::new();
        for (obstacle, placed) in obstacles.iter().enumerate() {
            let Some(Placed { parts, allowed, pose }) = placed else { continue };
            items.extend(parts.iter().enumerate().map(|(part, (_, own))| Item {
                pose: Frame::from(pose).after(&own.into()),
                obstacle,
                allowed: allowed.clone(),
                parts: parts.clone(),
                part,
            }));
        }
        let mut boxes: Vec<_> = items.iter().map(|item| item.bound().aabb()).zip(0..).collect();
        let mut scenery = Self { nodes: Vec::new(), items, still: Clearance::default() };
        scenery.add_node(model, &mut boxes);
        scenery.nodes.shrink_to_fit();
        scenery.items.shrink_to_fit();
        scenery
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.nodes) + size_of_val(&*self.items)
    }

    /// Each child but the last is full, so that few lanes are idle.
    fn add_node(&mut self, model: &Model, boxes: &mut [(Aabb, u32)]) -> u32 {
        let (index, mut node, mut each) = (self.nodes.len(), Node::default(), 1);
        self.nodes.push(Node::default());
        while 8 * each < boxes.len() {
            each *= 8;
        }
        arrange(boxes, each);
        for (lane, own) in boxes.chunks_mut(each).enumerate() {
            let (bound, link) = match own {
                [(_, item)] => (self.items[*item as usize].bound(), ITEM | *item),
                _ => {
                    let all = own.iter().fold(Aabb::EMPTY, |all, it| all.union(&it.0));
                    (Bound::around(&all), self.add_node(model, own))
                }
            };
            let centre = (bound.centre() - model.origin) * model.scale;
            node.block.set(lane, (&bound.frame, centre), &bound.sizes(model.scale), 0.0);
            (node.links[lane], node.lanes) = (link, node.lanes | 1 << lane);
        }
        self.nodes[index] = node;
        index as u32
    }
}

/// Orders them so that each run of so many lies together.
fn arrange(boxes: &mut [(Aabb, u32)], each: usize) {
    if each > 1 && boxes.len() > each {
        let axis = Aabb::around(boxes.iter().map(|it| it.0.centre())).size().imax();
        let middle = boxes.len().div_ceil(each) / 2 * each;
        boxes.select_nth_unstable_by(middle, |a, b| {
            a.0.centre()[axis].total_cmp(&b.0.centre()[axis])
        });
        let (low, high) = boxes.split_at_mut(middle);
        arrange(low, each);
        arrange(high, each);
    }
}
