//! A tree of boxes that follows its objects: leaves are inserted where they add least area, and
//! rotations keep its height logarithmic.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Aabb;

/// The boxes above a leaf follow it, until it is this share of its longest side from where it was
/// inserted.
const LEASH: f64 = 0.75;

#[derive(Clone, Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    vacant: Vec<usize>,
    root: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    bounds: Aabb,
    parent: Option<usize>,
    /// A leaf has its object twice.
    children: [usize; 2],
    /// 0 for a leaf.
    height: u32,
    /// For a leaf, its centre when it was inserted.
    home: Vec3,
}

/// Takes two objects, and may lower the distance beyond which no others are wanted.
pub(super) type Visit<'a> = &'a mut dyn FnMut([usize; 2], &mut f64);

/// A lower bound on the distance between two boxes.
#[inline]
pub(super) fn gap(a: &Aabb, b: &Aabb) -> f64 {
    let apart = |axis: usize| {
        let (below, above) = (a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]);
        let wider = if below > above { below } else { above };
        if wider > 0.0 { wider * wider } else { 0.0 }
    };
    (apart(0) + apart(1) + apart(2)).sqrt()
}

impl Tree {
    /// Gives the leaf, which is the object's until that is removed.
    pub(super) fn insert(&mut self, object: usize, bounds: &Aabb) -> usize {
        let leaf = self.allocate(Node { children: [object; 2], ..Node::default() });
        self.attach(leaf, bounds);
        leaf
    }

    pub(super) fn remove(&mut self, leaf: usize) {
        self.detach(leaf);
        self.vacant.push(leaf);
    }

    pub(super) fn follow(&mut self, leaf: usize, bounds: &Aabb) {
        if (bounds.centre() - self.nodes[leaf].home).amax() > LEASH * bounds.size().max() {
            self.detach(leaf);
            return self.attach(leaf, bounds);
        }
        let (mut node, mut bounds) = (leaf, *bounds);
        while std::mem::replace(&mut self.nodes[node].bounds, bounds) != bounds {
            let Some(parent) = self.nodes[node].parent else { break };
            let [first, second] = self.nodes[parent].children;
            (node, bounds) = (parent, self.nodes[first].bounds.union(&self.nodes[second].bounds));
        }
    }

    fn allocate(&mut self, node: Node) -> usize {
        let index = self.vacant.pop().unwrap_or(self.nodes.len());
        self.nodes.resize(self.nodes.len().max(index + 1), node);
        self.nodes[index] = node;
        index
    }

    fn attach(&mut self, leaf: usize, bounds: &Aabb) {
        self.nodes[leaf] =
            Node { bounds: *bounds, parent: None, home: bounds.centre(), ..self.nodes[leaf] };
        let mut sibling = *self.root.get_or_insert(leaf);
        if sibling == leaf {
            return;
        }
        while self.nodes[sibling].height > 0 {
            let cost = |child: usize| {
                let Node { bounds: own, height, .. } = &self.nodes[child];
                let added = own.union(bounds).surface_area()
                    - if *height > 0 { own.surface_area() } else { 0.0 };
                (added, (own.centre() - bounds.centre()).norm_squared())
            };
            let [first, second] = self.nodes[sibling].children;
            sibling = if cost(first) <= cost(second) { first } else { second };
        }
        let joint = self.allocate(Node::default());
        self.replace(sibling, joint);
        self.adopt(joint, [sibling, leaf]);
        self.refit_above(joint);
    }

    fn detach(&mut self, leaf: usize) {
        let Some(joint) = self.nodes[leaf].parent else {
            self.root = None;
            return;
        };
        let [first, second] = self.nodes[joint].children;
        let sibling = if first == leaf { second } else { first };
        self.replace(joint, sibling);
        self.vacant.push(joint);
        self.refit_above(sibling);
    }

    /// Hangs `new` where `old` hangs.
    fn replace(&mut self, old: usize, new: usize) {
        self.nodes[new].parent = self.nodes[old].parent;
        match self.nodes[old].parent {
            Some(parent) => {
                let children = &mut self.nodes[parent].children;
                children[usize::from(children[1] == old)] = new;
            }
            None => self.root = Some(new),
        }
    }

    fn adopt(&mut self, parent: usize, children: [usize; 2]) {
        children.iter().for_each(|&child| self.nodes[child].parent = Some(parent));
        let [a, b] = children.map(|child| &self.nodes[child]);
        let (bounds, height) = (a.bounds.union(&b.bounds), a.height.max(b.height) + 1);
        self.nodes[parent] = Node { bounds, children, height, ..self.nodes[parent] };
    }

    fn refit_above(&mut self, mut below: usize) {
        while let Some(node) = self.nodes[below].parent {
            self.rotate(node);
            below = node;
        }
    }

    /// Exchanges the lower child with a child of the higher, where that evens their heights or
    /// makes the higher smaller.
    fn rotate(&mut self, node: usize) {
        let by_height = |[a, b]: [usize; 2]| {
            if self.nodes[a].height <= self.nodes[b].height { [a, b] } else { [b, a] }
        };
        let [low, high] = by_height(self.nodes[node].children);
        let (own, other) = (self.nodes[low], self.nodes[high]);
        if other.height > 0 {
            let [short, tall] = by_height(other.children);
            let area_with = |kept: usize| own.bounds.union(&self.nodes[kept].bounds).surface_area();
            let [kept, raised] = match other.height - own.height {
                0..=2 if area_with(tall) < area_with(short) => [tall, short],
                _ => [short, tall],
            };
            if other.height - own.height > 2 || area_with(kept) < other.bounds.surface_area() {
                self.adopt(high, [low, kept]);
                return self.adopt(node, [raised, high]);
            }
        }
        self.adopt(node, [low, high]);
    }

    /// Visits every two objects whose leaves are within a limit.
    pub(super) fn pairs(&self, mut limit: f64, visit: Visit) {
        self.root.inspect(|&root| self.pairs_below(root, &mut limit, visit));
    }

    /// Visits every object whose leaf is within a limit of a box. It comes first, and 0 second.
    pub(super) fn near(&self, bounds: &Aabb, mut limit: f64, visit: Visit) {
        let outsider = Node { bounds: *bounds, ..Node::default() };
        self.root.inspect(|&root| self.between([&self.nodes[root], &outsider], &mut limit, visit));
    }

    fn pairs_below(&self, node: usize, limit: &mut f64, visit: Visit) {
        let Node { children, height: 1.., .. } = self.nodes[node] else { return };
        children.iter().for_each(|&child| self.pairs_below(child, limit, visit));
        let [a, b] = children.map(|child| &self.nodes[child]);
        if gap(&a.bounds, &b.bounds) <= *limit {
            self.between([a, b], limit, visit);
        }
    }

    /// Opens the higher, and takes its nearer child first.
    fn between(&self, nodes @ [a, b]: [&Node; 2], limit: &mut f64, visit: Visit) {
        if a.height == 0 && b.height == 0 {
            return visit([a.children[0], b.children[0]], limit);
        }
        let (side, mut nodes) = (usize::from(b.height > a.height), nodes);
        if *limit == 0.0 {
            // Their order is then of no use.
            for child in nodes[side].children {
                nodes[side] = &self.nodes[child];
                if *limit == 0.0 && nodes[0].bounds.overlaps(&nodes[1].bounds) {
                    self.between(nodes, limit, visit);
                }
            }
            return;
        }
        let with_gap =
            |child: usize| (gap(&self.nodes[child].bounds, &nodes[1 - side].bounds), child);
        let [first, second] = nodes[side].children.map(with_gap);
        for (gap, child) in if first.0 <= second.0 { [first, second] } else { [second, first] } {
            if gap <= *limit {
                nodes[side] = &self.nodes[child];
                self.between(nodes, limit, visit);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_in_a_row_in_a_heap_or_in_each_other_make_a_low_tree() {
        let layouts: [fn(f64) -> [f64; 2]; 3] =
            [|it| [it, 0.4], |_| [0.0, 1.0], |it| [0.0, 1.01_f64.powf(it)]];
        for layout in layouts {
            let mut tree = Tree::default();
            for object in 0..5000 {
                let [x, half] = layout(object as f64);
                tree.insert(object, &Aabb::around([Vec3::x() * x]).grown(half));
            }
            let height = tree.nodes[tree.root.unwrap()].height;
            assert!(height < 45, "{height}");
        }
    }
}
