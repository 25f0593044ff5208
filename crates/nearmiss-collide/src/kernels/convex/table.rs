//! A polytope's extreme vertex, from a table of directions.
//!
//! A direction is its octant, and the shares that |x| and |y| have of |x| + |y| + |z|. Those
//! squares are divided until a cell has at most eight vertices that are extreme anywhere in it. So
//! a query is a look-up and one step on eight lanes, with no climb that could stall.

use std::collections::HashMap;

use nearmiss_geometry::Vec3;
use nearmiss_geometry::convex::Polytope;

const LANES: usize = 8;
/// A cell's coordinates have this many bits.
const BITS: u32 = 15;
/// A cell keeps every vertex that comes within this share of the reach of being extreme in it.
pub(super) const MARGIN: f64 = 1.0 / (1_u64 << 34) as f64;
/// Dividing stops short of this many blocks for each vertex. It would never end at the normal of a
/// face with many corners.
const MOST_BLOCKS: usize = 6;

/// Eight vertices, as rows of x, y and z. Spare lanes repeat one.
#[derive(Clone)]
#[repr(align(64))]
struct Block([[f64; LANES]; 3]);

/// Its blocks. Without any, `first` is where its four quarters are.
#[derive(Clone, Copy, Default)]
struct Cell {
    first: u32,
    blocks: u32,
}

#[derive(Clone)]
pub(super) struct Table {
    /// Each octant starts with a grid of 2^`level` cells a side.
    level: u32,
    cells: Vec<Cell>,
    blocks: Vec<Block>,
}

/// A cell while the table is made.
struct Square {
    index: usize,
    octant: u32,
    place: [u32; 2],
    vertices: Vec<u32>,
}

impl Table {
    pub(super) fn new(polytope: &Polytope, reach: f64) -> Self {
        let (all, count) = (polytope.vertices(), polytope.vertices().len());
        let mut table = Self { level: 0, cells: Vec::new(), blocks: Vec::new() };
        if count <= LANES {
            table.store(all, &Vec::from_iter(0..count as u32));
            return table;
        }
        table.level = count.ilog2().div_ceil(2).saturating_sub(1).min(BITS);
        table.cells.resize(8 << (2 * table.level), Cell::default());
        let quarters = |square: &Square, level: u32| {
            [0, 1, 2, 3].map(|quarter| {
                let place =
                    [2 * square.place[0] + (quarter >> 1), 2 * square.place[1] + (quarter & 1)];
                let index = (square.octant << (2 * level) | place[0] << level | place[1]) as usize;
                let vertices = candidates(
                    polytope,
                    &square.vertices,
                    corners(square.octant, place, level),
                    MARGIN * reach,
                );
                Square { index, octant: square.octant, place, vertices }
            })
        };
        let mut squares: Vec<_> = (0..8)
            .map(|octant| Square {
                index: octant as usize,
                octant,
                place: [0; 2],
                vertices: (0..count as u32).collect(),
            })
            .collect();
        for level in 1..=table.level {
            squares = squares.iter().flat_map(|square| quarters(square, level)).collect();
        }
        let mut known = HashMap::new();
        for level in table.level + 1.. {
            let needed: usize = squares
                .iter()
                .map(|square| square.vertices.len().div_ceil(LANES))
                .filter(|&blocks| blocks > 1)
                .sum();
            let divides = level <= BITS && table.blocks.len() + 3 * needed <= MOST_BLOCKS * count;
            for square in std::mem::take(&mut squares) {
                let first = table.cells.len();
                table.cells[square.index] = if divides && square.vertices.len() > LANES {
                    table.cells.resize(first + 4, Cell::default());
                    squares.extend(
                        (first..)
                            .zip(quarters(&square, level))
                            .map(|(index, quarter)| Square { index, ..quarter }),
                    );
                    Cell { first: first as u32, blocks: 0 }
                } else {
                    *known
                        .entry(square.vertices)
                        .or_insert_with_key(|vertices| table.store(all, vertices))
                };
            }
            if squares.is_empty() {
                break;
            }
        }
        table.cells.shrink_to_fit();
        table.blocks.shrink_to_fit();
        table
    }

    fn store(&mut self, all: &[Vec3], vertices: &[u32]) -> Cell {
        let first = self.blocks.len() as u32;
        let row = |some: &[u32], axis: usize| {
            std::array::from_fn(|lane| all[some[lane.min(some.len() - 1)] as usize][axis])
        };
        let vertices = if vertices.is_empty() { &[0] } else { vertices };
        self.blocks.extend(
            vertices.chunks(LANES).map(|some| Block([0, 1, 2].map(|axis| row(some, axis)))),
        );
        Cell { first, blocks: self.blocks.len() as u32 - first }
    }

    #[cfg_attr(optimised, inline(always))]
    fn blocks_along(&self, direction: &Vec3) -> &[Block] {
        if self.cells.is_empty() {
            return &self.blocks;
        }
        let [x, y, z] = [direction.x, direction.y, direction.z];
        let octant = u32::from(x.is_sign_negative())
            | u32::from(y.is_sign_negative()) << 1
            | u32::from(z.is_sign_negative()) << 2;
        let stretch =
            f64::from(1 << BITS) * (1.0 - 4.0 * f64::EPSILON) / (x.abs() + y.abs() + z.abs());
        let [u, v] = [x, y].map(|it| (it.abs() * stretch) as i32 as u32 & ((1 << BITS) - 1));
        let mut shift = BITS - self.level;
        let mut cell =
            self.cells[((octant << self.level | u >> shift) << self.level | v >> shift) as usize];
        while cell.blocks == 0 {
            shift -= 1;
            cell = self.cells[(cell.first + 2 * (u >> shift & 1) + (v >> shift & 1)) as usize];
        }
        &self.blocks[cell.first as usize..][..cell.blocks as usize]
    }

    /// A vertex that is extreme to within 16 roundings of its height.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn support(&self, direction: &Vec3) -> Vec3 {
        let blocks = self.blocks_along(direction);
        let mut best = (blocks[0].highest(direction), &blocks[0]);
        for block in &blocks[1..] {
            let height = block.highest(direction);
            if height > best.0 {
                best = (height, block);
            }
        }
        best.1.vertex(best.0.to_bits() as usize % LANES)
    }

    /// The vertices within [`MARGIN`] of being extreme, and some others. Without a direction, all.
    pub(super) fn near(&self, direction: Option<&Vec3>) -> impl Iterator<Item = Vec3> + Clone {
        let blocks = direction.map_or(&self.blocks[..], |direction| self.blocks_along(direction));
        blocks.iter().flat_map(|block| (0..LANES).map(|lane| block.vertex(lane)))
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.cells.capacity() * size_of::<Cell>() + self.blocks.capacity() * size_of::<Block>()
    }
}

impl Block {
    /// The greatest height, with its lane in the place of its last three bits.
    #[cfg_attr(optimised, inline(always))]
    fn highest(&self, direction: &Vec3) -> f64 {
        let ([x, y, z], mut heights) = (&self.0, [0.0; LANES]);
        for lane in 0..LANES {
            let height = x[lane] * direction.x + y[lane] * direction.y + z[lane] * direction.z;
            heights[lane] = f64::from_bits(height.to_bits() & !7 | lane as u64);
        }
        let higher = |p: f64, q: f64| if p > q { p } else { q };
        let half = |lane: usize| {
            higher(
                higher(heights[lane], heights[lane + 4]),
                higher(heights[lane + 2], heights[lane + 6]),
            )
        };
        higher(half(0), half(1))
    }

    #[cfg_attr(optimised, inline(always))]
    fn vertex(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }
}

/// The directions that span a cell. `None` for one that holds no direction of its octant.
fn corners(octant: u32, [u, v]: [u32; 2], level: u32) -> Option<[Vec3; 4]> {
    let signs = Vec3::from_fn(|axis, _| if octant >> axis & 1 == 0 { 1.0 } else { -1.0 });
    let corner = |[du, dv]: [u32; 2]| {
        let [x, y] = [u + du, v + dv].map(|it| f64::from(it) / f64::from(1 << level));
        Vec3::new(x, y, 1.0 - x - y).component_mul(&signs)
    };
    (u + v < 1 << level).then(|| [[0, 0], [0, 1], [1, 0], [1, 1]].map(corner))
}

/// Drops each vertex that another is above throughout a cell: a neighbour, or one that is extreme
/// at a corner.
fn candidates(
    polytope: &Polytope,
    among: &[u32],
    corners: Option<[Vec3; 4]>,
    margin: f64,
) -> Vec<u32> {
    let Some(corners) = corners else { return Vec::new() };
    let at = |vertex: u32| polytope.vertices()[vertex as usize];
    let highest = |corner: &Vec3| {
        among.iter().copied().max_by(|&i, &j| at(i).dot(corner).total_cmp(&at(j).dot(corner)))
    };
    let leaders: Vec<u32> = corners.iter().filter_map(highest).collect();
    let is_beaten = |vertex: u32| {
        let mut rivals = leaders.iter().chain(polytope.neighbours(vertex as usize));
        rivals.any(|&rival| {
            corners.iter().all(|corner| (at(rival) - at(vertex)).dot(corner) > margin)
        })
    };
    among.iter().copied().filter(|&vertex| !is_beaten(vertex)).collect()
}
