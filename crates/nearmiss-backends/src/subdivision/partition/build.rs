//! Top-down construction, within bounds on the depth and on the entries.

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Vec3, rounding_slack};
use rayon::prelude::*;

use super::super::{Items, spread};
use super::normal::{Cell, Normal};
use super::rule::{self, Rule, SAMPLE};
use super::{Entry, Node, Partition, Plane, Tree};

/// An entry has a bit for each level. This also bounds the stack.
const DEEPEST: usize = u64::BITS as usize;

/// Straddling may multiply the entries by this much, along any path from the root.
const MOST_GROWTH: f64 = 32.0;

/// A smaller subtree is not worth a task of its own.
const SMALLEST_TASK: usize = 2048;

pub(super) fn rebuild<N: Normal>(tree: &mut Tree<N>, partition: &Partition<N>, items: Items) {
    let of_run = |run: &[Aabb]| run.iter().fold(Aabb::EMPTY, |all, one| all.union(one));
    let bounds =
        items.boxes.par_chunks(8192).map(of_run).reduce(|| Aabb::EMPTY, |a, b| a.union(&b));
    let entries: Vec<Entry> =
        (0..items.boxes.len() as u32).map(|item| Entry { doubled: 0, item }).collect();
    tree.nodes.clear();
    tree.entries.clear();
    let slack = rounding_slack(bounds.reach()) / 8.0;
    let rule =
        partition.rule.unwrap_or(if items.lasting { Rule::SurfaceArea } else { Rule::Median });
    let mut builder = Builder {
        rule,
        leaf_size: partition.leaf_size,
        items,
        bounds,
        slack,
        walls: Vec::new(),
        spare: Vec::new(),
    };
    builder.append(tree, &entries, bounds.centre(), MOST_GROWTH);
    // A little room spares the next frame a move.
    tree.nodes.shrink_to(tree.nodes.len() * 9 / 8);
    tree.entries.shrink_to(tree.entries.len() * 9 / 8);
}

struct Builder<'a, N> {
    rule: Rule,
    leaf_size: usize,
    items: Items<'a>,
    bounds: Aabb,
    /// Covers the rounding of a vertex's coordinate along a normal.
    slack: f64,
    /// The planes above the current node, each with whether that is on its high side.
    walls: Vec<(Plane<N>, bool)>,
    /// Lists for the two sides of a cut, from nodes that are finished with them.
    spare: Vec<[Vec<Entry>; 2]>,
}

impl<N: Normal> Builder<'_, N> {
    /// Appends the subtree of a cell that has the point `inside`, and whose entries may still
    /// multiply by `growth`.
    fn append(&mut self, tree: &mut Tree<N>, entries: &[Entry], mut inside: Vec3, growth: f64) {
        let mut lists = self.spare.pop().unwrap_or_default();
        let worth_cutting = entries.len() > self.leaf_size && self.walls.len() < DEEPEST;
        match worth_cutting.then(|| self.cut(entries, &mut inside, growth, &mut lists)).flatten() {
            Some((plane, [low, high])) => {
                let growth = growth * entries.len() as f64 / (low + high) as f64;
                self.append_halves(
                    tree,
                    plane,
                    [&lists[0][..low], &lists[1][..high]],
                    inside,
                    growth,
                );
            }
            None => {
                tree.nodes
                    .push(Node::Leaf { first: tree.entries.len(), count: entries.len() as u32 });
                tree.entries.extend_from_slice(entries);
            }
        }
        self.spare.push(lists);
    }

    fn append_halves(
        &mut self,
        tree: &mut Tree<N>,
        plane: Plane<N>,
        halves: [&[Entry]; 2],
        mut inside: Vec3,
        growth: f64,
    ) {
        let ends = match self.rule {
            Rule::SurfaceArea => plane.normal.chord(&self.cell(), &mut inside),
            Rule::Median => [plane.offset; 2],
        };
        let half = |builder: &mut Self, tree: &mut Tree<N>, side: usize| {
            let normal = plane.normal.vector();
            let inside =
                inside + normal * ((ends[side] + plane.offset) / 2.0 - normal.dot(&inside));
            builder.walls.push((plane, side == 1));
            builder.append(tree, halves[side], inside, growth);
            builder.walls.pop();
        };
        let index = tree.nodes.len();
        tree.nodes.push(Node::Split { plane, high: 0 });
        // A subtree that is built elsewhere must be copied, so only the largest are.
        let threads = rayon::current_num_threads();
        let worth_a_task = SMALLEST_TASK.max(self.items.boxes.len() / (8 * threads));
        let mut second = (threads > 1 && halves[0].len().min(halves[1].len()) >= worth_a_task)
            .then(Tree::default);
        match &mut second {
            Some(second) => {
                let mut other = Self { walls: self.walls.clone(), spare: Vec::new(), ..*self };
                rayon::join(|| half(self, tree, 0), || half(&mut other, second, 1));
            }
            None => half(self, tree, 0),
        }
        tree.nodes[index] = Node::Split { plane, high: (tree.nodes.len() - index) as u32 };
        let Some(second) = second else { return half(self, tree, 1) };
        tree.nodes.extend(second.nodes.into_iter().map(|node| match node {
            Node::Leaf { first, count } => Node::Leaf { first: first + tree.entries.len(), count },
            split => split,
        }));
        tree.entries.extend(second.entries);
    }

    fn cell(&self) -> Cell<'_, N> {
        Cell { bounds: &self.bounds, walls: &self.walls }
    }

    /// Chooses a plane, and sorts the entries into `lists`. Gives the size of each side, or `None`
    /// if no plane helps.
    fn cut(
        &self,
        entries: &[Entry],
        inside: &mut Vec3,
        growth: f64,
        lists: &mut [Vec<Entry>; 2],
    ) -> Option<(Plane<N>, [usize; 2])> {
        let mut sample = [0; SAMPLE];
        let sample = &mut sample[..entries.len().min(SAMPLE)];
        sample
            .iter_mut()
            .zip(spread(entries.len(), SAMPLE))
            .for_each(|(item, index)| *item = entries[index].item);
        let (frame, mut spans) = (N::frame(self.items, sample), [[[0.0; 2]; SAMPLE]; 3]);
        for (spans, normal) in spans.iter_mut().zip(frame) {
            spans
                .iter_mut()
                .zip(&*sample)
                .for_each(|(span, &item)| *span = normal.span(self.items, item, self.slack));
        }
        let (spans, count) =
            (spans.each_ref().map(|spans| &spans[..sample.len()]), entries.len() as f64);
        let mut attempt = |(axis, offset): (usize, f64), rule: Rule| {
            let plane = Plane { normal: frame[axis], offset };
            let sizes = self.sort(entries, &plane, lists);
            let [low, high] = sizes.map(|size| size as f64);
            let helps = match rule {
                Rule::Median => low * low + high * high < count * count,
                Rule::SurfaceArea => low + high < 2.0 * count,
            };
            (helps && low + high <= growth * count).then_some((plane, sizes))
        };
        if self.rule == Rule::SurfaceArea {
            let cell = frame.map(|normal| normal.chord(&self.cell(), inside));
            let cut = rule::cheapest(spans, cell, entries.len())
                .and_then(|cut| attempt(cut, Rule::SurfaceArea));
            // Beside a huge item the bins cannot tell the small ones apart, and the median still
            // can.
            if cut.is_some() || entries.len() <= SAMPLE {
                return cut;
            }
        }
        rule::medians(spans).find_map(|cut| attempt(cut, Rule::Median))
    }

    /// Each entry is written to both lists and kept where it belongs, since its side cannot be
    /// predicted.
    fn sort(
        &self,
        entries: &[Entry],
        plane: &Plane<N>,
        [lows, highs]: &mut [Vec<Entry>; 2],
    ) -> [usize; 2] {
        if lows.len() < entries.len() {
            lows.resize(entries.len(), Entry::default());
            highs.resize(entries.len(), Entry::default());
        }
        let (depth, mut sizes) = (self.walls.len(), [0; 2]);
        for &entry in entries {
            let (low, high) = plane.sides(plane.normal.span(self.items, entry.item, self.slack));
            lows[sizes[0]] = entry;
            highs[sizes[1]] = Entry { doubled: entry.doubled | u64::from(low) << depth, ..entry };
            sizes = [sizes[0] + usize::from(low), sizes[1] + usize::from(high)];
        }
        sizes
    }
}
