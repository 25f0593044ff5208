//! Top-down construction.

use nearmiss_core::Params;
use nearmiss_geometry::Mesh;
use nearmiss_geometry::volume::Volume;

use super::{Item, Node, Split, Tree, Update};

/// Below this depth every split is at the median. That bounds the depth of a tree by 40 + log₂ n,
/// and with it the stack of the recursive searches.
const DEEPEST_UNEVEN_SPLIT: usize = 40;

/// A smaller subtree is not worth a task of its own.
const SMALLEST_TASK: usize = 4096;

/// The parameters that shape a tree, whatever its volume.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) split: Split,
    pub(crate) leaf_size: u32,
    pub(crate) update: Update,
}

impl Layout {
    /// Reads the parameters, with `split` as the default rule.
    pub(crate) fn read(params: &mut Params, split: Split) -> Self {
        let rigid = Self::read_rigid(params, split);
        Self { update: Update::read(params), ..rigid }
    }

    /// The same for a tree whose geometry never changes.
    pub(crate) fn read_rigid(params: &mut Params, split: Split) -> Self {
        let rules = [
            ("median", Split::Median),
            ("mean", Split::Mean),
            ("surface-area", Split::SurfaceArea),
        ];
        Self {
            split: params.choice(
                "split",
                split,
                &rules,
                "where a node's triangles are parted, by their centroids",
            ),
            leaf_size: params.integer("leaf_size", 1, 1..=1024, "the most triangles in a leaf"),
            update: Update::Refit,
        }
    }
}

impl<V: Volume> Tree<V> {
    pub(crate) fn build(mesh: &Mesh, layout: Layout, options: V::Options) -> Self {
        let mut items: Vec<Item> =
            mesh.triangles().zip(0..).map(|(corners, id)| Item { corners, id }).collect();
        Self { nodes: Self::arrange(&mut items, layout, options), items, reach: mesh.reach() }
    }

    /// Puts the items in the order of the leaves, and gives the nodes over them.
    pub(super) fn arrange(items: &mut [Item], layout: Layout, options: V::Options) -> Vec<Node<V>> {
        let builder = Builder::<V> { layout, options };
        let mut nodes = builder.room_for(items.len());
        builder.append(&mut nodes, items, 0, 0);
        nodes.shrink_to_fit();
        nodes
    }
}

struct Builder<V: Volume> {
    layout: Layout,
    options: V::Options,
}

impl<V: Volume> Builder<V> {
    fn room_for(&self, items: usize) -> Vec<Node<V>> {
        Vec::with_capacity(2 * items / self.layout.leaf_size.div_ceil(2) as usize)
    }

    /// Appends the subtree over `items`, which start at index `first` of all items.
    fn append(&self, nodes: &mut Vec<Node<V>>, items: &mut [Item], first: usize, depth: usize) {
        let volume = V::fit(items.iter().map(|item| &item.corners), self.options);
        if items.len() <= self.layout.leaf_size as usize {
            return nodes.push(Node { volume, link: first as u32, count: items.len() as u32 });
        }
        let rule = if depth < DEEPEST_UNEVEN_SPLIT { self.layout.split } else { Split::Median };
        let middle = rule.partition(items, volume.axes());
        let (low, high) = items.split_at_mut(middle);

        let index = nodes.len();
        nodes.push(Node { volume, link: 0, count: 0 });
        // Links are relative, so a subtree that was built elsewhere can be appended as it is. The
        // copy costs time, so only enough levels to keep the threads busy are built that way.
        let threads = rayon::current_num_threads();
        if threads > 1
            && depth < threads.ilog2() as usize + 3
            && low.len().min(high.len()) >= SMALLEST_TASK
        {
            let mut second = self.room_for(high.len());
            rayon::join(
                || self.append(nodes, low, first, depth + 1),
                || self.append(&mut second, high, first + middle, depth + 1),
            );
            nodes[index].link = (nodes.len() - index) as u32;
            nodes.append(&mut second);
        } else {
            self.append(nodes, low, first, depth + 1);
            nodes[index].link = (nodes.len() - index) as u32;
            self.append(nodes, high, first + middle, depth + 1);
        }
    }
}
