//! Points under an eight-wide tree of balls, all in `f32` lanes.
//!
//! No link is stored. Ball n of the lowest level holds block n of the points, and ball n of any
//! other holds block n of the balls below.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use nearmiss_geometry::three;

use crate::lanes::{LANES, Row, Vectors, least_lane, load, set_bits};

pub(super) type Point = [f32; 3];

/// Each of 11 levels leaves seven balls waiting, and that is enough for 2³² points.
const STACK: usize = 80;

pub(super) struct Cloud {
    count: usize,
    /// The last block is filled up with its first point.
    points: Vec<[Row; 3]>,
    /// The lowest level first. The last has one block. Empty if there is no tree.
    levels: Vec<Vec<Balls>>,
}

#[derive(Clone, Copy)]
struct Balls {
    centres: [Row; 3],
    /// Negative in a lane that is not in use.
    radii: Row,
}

/// A search for the points whose value is below a limit.
pub(super) trait Descent<S: Simd> {
    /// Lower bounds on the values within eight balls.
    fn bounds(&self, simd: S, centres: Vectors<S>, radii: f32x8<S>) -> f32x8<S>;

    /// Balls whose bound is not below this are passed over. Minus infinity ends the search.
    fn limit(&self) -> f32;

    /// Is given the points from `first` on, and may lower the limit.
    fn visit(&mut self, simd: S, first: usize, points: Vectors<S>, used: mask32x8<S>);
}

/// Orders points so that those of each ball are close together.
pub(super) fn arrange<T>(placed: &mut [(Point, T)]) {
    if placed.len() > LANES {
        let [x, y, z] = three!(k => {
            let along = placed.iter().map(|(point, _)| point[k]);
            along.clone().fold(f32::MIN, f32::max) - along.fold(f32::MAX, f32::min)
        });
        let axis = if x >= y && x >= z { 0 } else { 1 + usize::from(z > y) };
        let ball = LANES.pow((placed.len() - 1).ilog(LANES));
        let middle = placed.len().div_ceil(ball) / 2 * ball;
        placed.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (low, high) = placed.split_at_mut(middle);
        arrange(low);
        arrange(high);
    }
}

impl Cloud {
    /// For a tree, the points should be [arranged](arrange).
    pub(super) fn new(points: impl ExactSizeIterator<Item = Point>, has_tree: bool) -> Self {
        let (count, mut levels) = (points.len(), Vec::new());
        let mut blocks = count.div_ceil(LANES);
        while has_tree && blocks > 1 {
            blocks = blocks.div_ceil(LANES);
            levels.push(vec![Balls { centres: [[0.0; LANES]; 3], radii: [-1.0; LANES] }; blocks]);
        }
        let mut cloud =
            Self { count, points: vec![[[0.0; LANES]; 3]; count.div_ceil(LANES)], levels };
        cloud.follow(points);
        cloud
    }

    /// Moves all the points. The tree keeps its shape.
    pub(super) fn follow(&mut self, points: impl Iterator<Item = Point>) {
        for (index, point) in points.enumerate() {
            let (rows, lane) = (&mut self.points[index / LANES], index % LANES);
            if lane == 0 {
                *rows = three!(k => [point[k]; LANES]);
            }
            [rows[0][lane], rows[1][lane], rows[2][lane]] = point;
        }
        for (level, height) in self.levels.iter_mut().zip(0..) {
            for (index, blocks) in self.points.chunks(LANES.pow(height)).enumerate() {
                let (Balls { centres: [x, y, z], radii }, lane) =
                    (&mut level[index / LANES], index % LANES);
                ([x[lane], y[lane], z[lane]], radii[lane]) = ball_around(blocks);
            }
        }
    }

    #[inline(always)]
    pub(super) fn point(&self, index: usize) -> Point {
        three!(k => self.points[index / LANES][k][index % LANES])
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.points) + self.levels.iter().map(|it| size_of_val(&**it)).sum::<usize>()
    }

    /// Visits every point that the bounds cannot rule out, the most promising first. Gives the
    /// number of balls and points that it tested.
    #[inline(always)]
    pub(super) fn search<S: Simd>(&self, simd: S, descent: &mut impl Descent<S>) -> usize {
        let (mut stack, mut waiting, mut tests) = ([(0.0, 0, 0); STACK], 0, 0);
        let (mut height, mut block) = (self.levels.len(), 0);
        while block < self.points.len() {
            if height > 0 {
                let Balls { centres, radii } = &self.levels[height - 1][block];
                let radii = f32x8::load_array_ref(simd, radii);
                let (bounds, used) =
                    (descent.bounds(simd, load(simd, centres), radii), radii.simd_ge(0.0));
                tests += used.to_bitmask().count_ones() as usize;
                let near = used & bounds.simd_lt(descent.limit());
                if let Some(first) = least_lane(bounds, near) {
                    let bounds = bounds.to_array();
                    (height, block) = (height - 1, block * LANES);
                    for lane in set_bits(near.to_bitmask() & !(1 << first)) {
                        stack[waiting] =
                            (bounds[lane % LANES], height as u32, (block + lane) as u32);
                        waiting += 1;
                    }
                    block += first;
                    continue;
                }
            } else {
                let used = (self.count - block * LANES).min(LANES);
                let (points, lanes) = (load(simd, &self.points[block]), (1 << used) - 1);
                descent.visit(simd, block * LANES, points, mask32x8::from_bitmask(simd, lanes));
                tests += used;
                if self.levels.is_empty() && descent.limit() > f32::NEG_INFINITY {
                    block += 1;
                    continue;
                }
            }
            let limit = descent.limit();
            let Some(next) = stack[..waiting].iter().rposition(|it| it.0 < limit) else { break };
            (waiting, height, block) = (next, stack[next].1 as usize, stack[next].2 as usize);
        }
        tests
    }
}

/// It is centred on the points' box.
fn ball_around(blocks: &[[Row; 3]]) -> (Point, f32) {
    let centre = three!(k => {
        (greatest(blocks, |rows, i| rows[k][i]) - greatest(blocks, |rows, i| -rows[k][i])) / 2.0
    });
    let squared = greatest(blocks, |rows, i| {
        let [x, y, z] = three!(k => rows[k][i] - centre[k]);
        x * x + y * y + z * z
    });
    (centre, squared.sqrt())
}

/// Lane by lane, so that the compiler can vectorise it.
#[inline(always)]
fn greatest(blocks: &[[Row; 3]], of: impl Fn(&[Row; 3], usize) -> f32) -> f32 {
    let greater = |a: f32, b: f32| if a > b { a } else { b };
    let mut most = [f32::MIN; LANES];
    for rows in blocks {
        most = std::array::from_fn(|lane| greater(most[lane], of(rows, lane)));
    }
    let half: [f32; 4] = std::array::from_fn(|lane| greater(most[lane], most[lane + 4]));
    greater(greater(half[0], half[2]), greater(half[1], half[3]))
}
