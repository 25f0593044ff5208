//! The stored tree of one mesh.
//!
//! Coordinates are relative to the mesh's centre, in a unit that is a power of 2³⁸ and puts its
//! radius between 2⁻¹⁴ and 2²⁴: `f32` then serves at any scale and offset. So few units are in use
//! that two meshes nearly always have the same, and a search need not convert between them. If not,
//! it takes the smaller mesh's tree in [a coarser unit](Tree::in_unit_of).

use std::sync::OnceLock;

use fearless_simd::Level;
use nearmiss_geometry::volume::Outline;
use nearmiss_geometry::{Mat3, Mesh, Vec3};

use super::flats::Flats;

/// The ratio of one unit to the next.
pub(super) const UNIT_STEP: f64 = (1_u64 << 38) as f64;

/// The least radius of a mesh in its own unit.
pub(super) const LEAST_RADIUS: f64 = 1.0 / (1 << 14) as f64;

/// Over about 500 triangles.
const MANY_NODES: u32 = 12;

/// The children of a node, and the triangles of a leaf.
pub(super) const WIDTH: usize = 8;

/// One number for each child or triangle.
pub(super) type Row = [f32; WIDTH];

/// Set in a link to a leaf. Without it, a link is the index of a node.
pub(super) const LEAF: u32 = 1 << 31;

/// Set in a slot or a position of mesh B, in a search of two trees.
pub(super) const OF_B: u32 = 1 << 31;

/// 0 for a slot or a position of mesh A, and 1 for one of B.
#[cfg_attr(optimised, inline(always))]
pub(super) fn side_of(slot: u32) -> usize {
    (slot / OF_B) as usize
}

/// The link, or the triangle, of a lane that is not in use.
pub(super) const UNUSED: u32 = u32::MAX;

/// Eight oriented boxes. A *slot* names one of them, as 8 · node + lane.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Node {
    pub(super) centre: [Row; 3],
    /// `axes[i][k]` is coordinate k of axis i. The frame is right-handed.
    pub(super) axes: [[Row; 3]; 3],
    /// Half extents, the longest first.
    pub(super) half: [Row; 3],
    /// How far from the origin each box's triangles reach. Rounding errors grow with it.
    pub(super) reach: Row,
    pub(super) links: [u32; WIDTH],
}

impl Node {
    pub(super) const EMPTY: Self = Self {
        centre: [[0.0; WIDTH]; 3],
        axes: [[[0.0; WIDTH]; 3]; 3],
        half: [[0.0; WIDTH]; 3],
        reach: [0.0; WIDTH],
        links: [UNUSED; WIDTH],
    };

    /// A leaf's box is a poor bound against boxes that are shorter than this: it is mostly empty on
    /// their scale, or it or its margin is thick enough to hold them. Length alone does no harm.
    #[inline]
    pub(super) fn coarseness(&self, lane: usize) -> f32 {
        (self.half[1][lane] / 16.0).max(self.half[2][lane] / 2.0).max(self.reach[lane] * 1e-4)
    }
}

/// Eight triangles.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Leaf {
    /// `corners[i][k]` is coordinate k of corner i.
    pub(super) corners: [[Row; 3]; 3],
    /// Unit normals. Zero where a triangle is too thin to have a reliable one.
    pub(super) normal: [Row; 3],
    /// The triangles' indices in their mesh.
    pub(super) ids: [u32; WIDTH],
}

impl Leaf {
    pub(super) const EMPTY: Self =
        Self { corners: [[[0.0; WIDTH]; 3]; 3], normal: [[0.0; WIDTH]; 3], ids: [UNUSED; WIDTH] };
}

/// The vertex at each corner of each triangle of a leaf.
pub(super) type LeafVertices = [[u32; WIDTH]; 3];

pub(super) struct Tree {
    /// Node 0 holds the box of the whole mesh in lane 0, which links to a node.
    pub(super) nodes: Vec<Node>,
    pub(super) leaves: Vec<Leaf>,
    /// As [`Node::reach`], for each leaf. In the leaf itself it would cost a whole row.
    pub(super) leaf_reaches: Vec<f32>,
    pub(super) centre: Vec3,
    /// No triangle is further than this from the centre, in the tree's unit.
    pub(super) radius: f64,
    /// The tree's units in one unit of the mesh.
    pub(super) scale: f64,
    /// The mesh's reach.
    pub(super) reach: f64,
    /// The greatest [coarseness](Node::coarseness) of a leaf.
    pub(super) coarsest: f32,
    /// The least [fineness](Self::fineness) of the top node, and of any with many below it.
    pub(super) finest: f32,
    pub(super) flats: Flats,
    pub(super) coarser: OnceLock<Box<Tree>>,
}

/// A tree with its mesh, and the instructions that search it.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub(super) level: Level,
    pub(super) tree: &'a Tree,
    pub(super) mesh: &'a Mesh,
}

impl Tree {
    pub(super) fn memory_bytes(&self) -> usize {
        let own = size_of_val(&*self.nodes)
            + size_of_val(&*self.leaves)
            + size_of_val(&*self.leaf_reaches)
            + self.flats.memory_bytes();
        own + self.coarser.get().map_or(0, |tree| tree.memory_bytes())
    }

    /// This tree, or a copy of it in the other's unit if that is coarser.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn in_unit_of(&self, other: &Self) -> &Self {
        if self.scale > other.scale { self.coarsened(other.scale) } else { self }
    }

    /// A power of two rounds nothing, and the floor of every margin covers what underflows.
    #[cold]
    fn coarsened(&self, scale: f64) -> &Self {
        let tree = self.coarser.get_or_init(|| {
            let (mut nodes, mut leaves, mut leaf_reaches) =
                (self.nodes.clone(), self.leaves.clone(), self.leaf_reaches.clone());
            let of_nodes = nodes
                .iter_mut()
                .flat_map(|it| it.centre.iter_mut().chain(&mut it.half).chain([&mut it.reach]));
            let rows =
                of_nodes.chain(leaves.iter_mut().flat_map(|leaf| leaf.corners.as_flattened_mut()));
            rows.flatten().chain(&mut leaf_reaches).for_each(|length| *length /= UNIT_STEP as f32);
            let (radius, scale) = (self.radius / UNIT_STEP, self.scale / UNIT_STEP);
            Box::new(Self {
                nodes,
                leaves,
                leaf_reaches,
                radius,
                scale,
                coarsest: self.coarsest / UNIT_STEP as f32,
                finest: self.finest / UNIT_STEP as f32,
                flats: self.flats.clone(),
                coarser: OnceLock::new(),
                ..*self
            })
        });
        if tree.scale > scale { tree.coarsened(scale) } else { tree }
    }

    /// The [coarseness](Node::coarseness) of a leaf beyond which its triangles had better meet a
    /// node one by one. That costs as much as a search of many leaves.
    #[inline]
    pub(super) fn fineness(&self, node: u32) -> f32 {
        let longest = self.nodes[node as usize].half[0].into_iter().fold(0.0, f32::max);
        if self.has_many_below(node) { longest } else { 16.0 * longest }
    }

    /// Nodes are stored depth first, so those below one follow it.
    #[inline]
    pub(super) fn has_many_below(&self, node: u32) -> bool {
        let beyond = node + MANY_NODES..LEAF;
        self.nodes[node as usize].links.iter().any(|link| beyond.contains(link))
    }

    /// The link to the top node.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn root(&self) -> u32 {
        self.nodes[0].links[0]
    }

    /// The node and the lane of a slot.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn slot(&self, slot: u32) -> (&Node, usize) {
        (&self.nodes[(slot & !OF_B) as usize / WIDTH], slot as usize % WIDTH)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn leaf(&self, link: u32) -> &Leaf {
        &self.leaves[(link & !LEAF) as usize]
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn leaf_reach(&self, link: u32) -> f32 {
        self.leaf_reaches[(link & !LEAF) as usize]
    }

    /// The triangle at a *position*, which is 8 · leaf + lane.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn triangle(&self, position: u32) -> u32 {
        self.leaves[(position & !OF_B) as usize / WIDTH].ids[position as usize % WIDTH]
    }

    /// The boxes at a depth, with those of any leaf above it.
    pub(super) fn level(&self, depth: u32) -> Vec<Outline> {
        let below = |&slot: &u32| match self.slot(slot) {
            (node, lane) if node.links[lane] & LEAF != 0 => vec![slot],
            (node, lane) => {
                (0..WIDTH as u32).map(|child| node.links[lane] * WIDTH as u32 + child).collect()
            }
        };
        let is_used = |slot: &u32| self.slot(*slot).0.links[*slot as usize % WIDTH] != UNUSED;
        let slots = (0..depth)
            .fold(vec![0], |slots, _| slots.iter().flat_map(below).filter(is_used).collect());
        let outline = |slot: u32| {
            let (node, lane) = self.slot(slot);
            let vector = |rows: &[Row; 3]| Vec3::from(rows.map(|row| f64::from(row[lane])));
            let centre = vector(&node.centre) / self.scale + self.centre;
            Outline::of_box(
                &centre,
                &Mat3::from_columns(&node.axes.each_ref().map(vector)),
                &(vector(&node.half) / self.scale),
                0.0,
            )
        };
        slots.into_iter().map(outline).collect()
    }
}
