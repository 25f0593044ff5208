//! Dealing the trials out to shards, so that those which are compared stay together where they can.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::str::FromStr;

use super::task::Task;

/// One of several runs that together make an experiment. It is written `I/N`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
}

impl Shard {
    /// The most shards of one experiment.
    pub const MOST: usize = 100_000;
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((index, count @ 1..=Self::MOST)) if index < count => Ok(Self { index, count }),
            Some((_, count @ 1..=Self::MOST)) => {
                Err(format!("shards count from 0; give 0/{count} to {}/{count}", count - 1))
            }
            _ => Err(format!("write it as I/N, such as 0/4, with N from 1 to {}", Self::MOST)),
        }
    }
}

/// The shard of each task. It depends on nothing but the plan, so shards need not talk to each
/// other.
///
/// Whole scenes are dealt if there are enough of them, since each is then made once. Else whole
/// blocks are.
pub(super) fn deal(tasks: &[Task], shards: usize) -> Vec<usize> {
    let scenes: Vec<_> = tasks.chunk_by(Task::has_scene_of).collect();
    let blocks: Vec<_> = tasks.chunk_by(Task::has_block_of).collect();
    if blocks.len() >= shards {
        return deal_whole(if scenes.len() >= shards { &scenes } else { &blocks }, shards);
    }
    let of_block = |(first, block): (usize, &&[Task])| {
        split(block, &(first..shards).step_by(blocks.len()).collect::<Vec<_>>())
    };
    blocks.iter().enumerate().flat_map(of_block).collect()
}

/// The heaviest part goes first, each to the shard that has least so far.
fn deal_whole(parts: &[&[Task]], shards: usize) -> Vec<usize> {
    let work = |task: &Task| if task.trial.supported { task.scene.recipe.samples() } else { 1 };
    let weights: Vec<usize> = parts.iter().map(|part| part.iter().map(work).sum()).collect();
    let mut order: Vec<usize> = (0..parts.len()).collect();
    order.sort_by_key(|&part| Reverse(weights[part]));
    let mut loads: BinaryHeap<_> = (0..shards).map(|shard| Reverse((0, shard))).collect();
    let mut owners = vec![0; parts.len()];
    for part in order {
        if let Some(mut least) = loads.peek_mut() {
            owners[part] = least.0.1;
            least.0.0 += weights[part];
        }
    }
    parts
        .iter()
        .zip(owners)
        .flat_map(|(part, owner)| std::iter::repeat_n(owner, part.len()))
        .collect()
}

/// Deals a block's structures in turn, so that each shard gets some of every backend that is swept.
/// With too few of those it deals the trials, and a structure is built in several shards.
fn split(block: &[Task], shards: &[usize]) -> Vec<usize> {
    let mut turns = HashMap::new();
    for task in block {
        let next = turns.len();
        turns.entry(task.trial.structure).or_insert(next);
    }
    let turn = |(index, task): (usize, &Task)| {
        if turns.len() >= shards.len() { turns[&task.trial.structure] } else { index }
    };
    block.iter().enumerate().map(|task| shards[turn(task) % shards.len()]).collect()
}
