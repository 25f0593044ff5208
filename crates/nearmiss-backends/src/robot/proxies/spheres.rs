//! A robot of spheres in `f32` SIMD lanes, after VAMP (Thomason, Kingston and Kavraki 2024).
//!
//! As there, one sphere around each link goes first, and the obstacles are sorted by their distance
//! from the base, so that a link stops at the first that it cannot reach. VAMP's lanes hold
//! configurations along an edge. Ours hold the spheres or the obstacles of one configuration, and
//! cylinders stay cylinders.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8};
use nearmiss_collide::kernels::body::{Body, Workspace};
use nearmiss_core::problems::robot::At;
use nearmiss_core::{NoProbe, Probe, dispatch};
use nearmiss_geometry::convex::{Convex, Curved};
use nearmiss_geometry::robot::{
    Between, Chain, Clearance, Frame, Obstacle, Other, Part, Robot, Shape,
};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Pose, Vec3};

/// Every sphere and obstacle is grown by this share of its coordinates, which covers their
/// rounding.
const BLUR: f32 = 32.0 * f32::EPSILON;

/// Eight spheres, as rows of x, y, z and the radius. Spare lanes repeat one.
type Block = [[f32; 8]; 4];

/// Eight boxes, each widened by a disc across its z and then by a ball. That is exactly a box, a
/// cylinder, a capsule or a sphere. The rows are the centre, the axes, the half sides and the
/// radii.
type Primitives = [[f32; 8]; 17];

struct Group {
    link: usize,
    frame: usize,
    /// Its sphere, in the frame and the model's unit.
    around: [f32; 4],
    blocks: std::ops::Range<usize>,
    spheres: usize,
}

/// A part of an obstacle.
struct Item {
    obstacle: usize,
    allowed: Vec<usize>,
    /// What is no primitive has its box in the lanes, and is then asked itself.
    body: Option<(Body, Pose)>,
}

struct Setting {
    /// Each with the least distance from the base of any of its eight.
    blocks: Vec<(f32, Primitives)>,
    items: Vec<Item>,
}

pub(crate) struct Spheres {
    chain: Chain,
    groups: Box<[Group]>,
    blocks: Box<[Block]>,
    pairs: Box<[[usize; 2]]>,
    settings: Vec<Setting>,
    point: Body,
    /// Lengths are measured from the robot's base, in its diagonals.
    origin: Vec3,
    scale: f64,
    level: Level,
}

#[derive(Default)]
pub(crate) struct Scratch {
    frames: Vec<Frame>,
    /// In the world.
    around: Vec<[f32; 4]>,
    blocks: Vec<Block>,
    bodies: Workspace,
    tests: usize,
}

pub(super) fn radius(part: &Part) -> Option<f64> {
    let Shape::Convex(convex) = &part.shape else { return None };
    if let Convex::Curved(Curved::Sphere(radius)) = **convex { Some(radius) } else { None }
}

impl Setting {
    fn new(obstacles: &[Obstacle], origin: &Vec3, scale: f64) -> Self {
        let parts = obstacles
            .iter()
            .enumerate()
            .flat_map(|(index, it)| it.parts.iter().map(move |part| (index, part)));
        let row = |(obstacle, part): (usize, &Part)| {
            let (bounds, along_z) = (part.shape.bounds(), |length: f64| Vec3::z() * (length / 2.0));
            let exact = match if let Shape::Convex(it) = &part.shape { Some(&**it) } else { None } {
                Some(Convex::Box(size, _)) => Some((size / 2.0, 0.0, 0.0)),
                Some(&Convex::Curved(Curved::Sphere(radius))) => Some((Vec3::zeros(), 0.0, radius)),
                Some(&Convex::Curved(Curved::Capsule { radius, length })) => {
                    Some((along_z(length), 0.0, radius))
                }
                Some(&Convex::Curved(Curved::Cylinder { radius, length })) => {
                    Some((along_z(length), radius, 0.0))
                }
                Some(
                    Convex::Hull(_) | Convex::Curved(Curved::Cone { .. } | Curved::Ellipsoid(_)),
                )
                | None => None,
            };
            let (half, disc, ball) = exact.unwrap_or((bounds.size() / 2.0, 0.0, 0.0));
            let centre = (part.pose.apply(&bounds.centre()) - origin) * scale;
            let blur = f64::from(BLUR) * (centre.norm() + bounds.size().norm() * scale);
            let (rotation, sizes) = (
                part.pose.rotation().as_slice(),
                [half.x, half.y, half.z, disc, ball].map(|it| it * scale),
            );
            let mut numbers = [centre.as_slice(), rotation, &sizes].concat();
            numbers[16] += blur;
            let away = super::super::box_tree::distance(
                &part.bounds_at(&Pose::IDENTITY),
                &Aabb::around([*origin]),
            ) * scale;
            let body = exact.is_none().then(|| (Body::new(&part.shape), part.pose.inverse()));
            (
                away - blur,
                numbers,
                Item { obstacle, allowed: obstacles[obstacle].allowed.clone(), body },
            )
        };
        let mut rows: Vec<_> = parts.map(row).collect();
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        let blocks = rows.chunks(8).map(|some| {
            (
                some[0].0 as f32,
                std::array::from_fn(|row| {
                    std::array::from_fn(|lane| some[lane.min(some.len() - 1)].1[row] as f32)
                }),
            )
        });
        let (blocks, mut items) =
            (blocks.collect(), Vec::from_iter(rows.into_iter().map(|row| row.2)));
        items.shrink_to_fit();
        Self { blocks, items }
    }
}

/// The distances of eight points from eight primitives, of which `row` gives each row.
macro_rules! away {
    ($point:expr, $index:ident => $row:expr) => {{
        let ([x, y, z], mut beyond) = ($point, $point);
        macro_rules! row {
            ($at:expr) => {{
                let $index = $at;
                $row
            }};
        }
        let (x, y, z) = (x - row!(0), y - row!(1), z - row!(2));
        for axis in 0..3 {
            let along = x * row!(3 + 3 * axis) + y * row!(4 + 3 * axis) + z * row!(5 + 3 * axis);
            beyond[axis] = (along.abs() - row!(12 + axis)).max(0.0);
        }
        let radial = ((beyond[0] * beyond[0] + beyond[1] * beyond[1]).sqrt() - row!(15)).max(0.0);
        (radial * radial + beyond[2] * beyond[2]).sqrt() - row!(16)
    }};
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z, radius]: &Block) -> ([f32x8<S>; 3], f32x8<S>) {
    let point = [
        f32x8::load_array_ref(simd, x),
        f32x8::load_array_ref(simd, y),
        f32x8::load_array_ref(simd, z),
    ];
    (point, f32x8::load_array_ref(simd, radius))
}

/// The nearest pair so far, in the model's unit.
struct Best {
    limit: f32,
    between: Option<Between>,
}

impl Best {
    #[inline(always)]
    fn lower<S: Simd>(&mut self, gaps: f32x8<S>, between: Between) {
        if gaps.simd_le(self.limit).any_true() {
            (self.limit, self.between) =
                (gaps.to_array().into_iter().fold(f32::INFINITY, f32::min).max(0.0), Some(between));
        }
    }

    #[inline(always)]
    fn is_final(&self, decides: bool) -> bool {
        self.between.is_some() && (decides || self.limit == 0.0)
    }
}

impl Spheres {
    /// `None` unless every part of the robot is a sphere.
    pub(super) fn new(robot: &Robot, settings: &[Vec<Obstacle>], padding: f64) -> Option<Self> {
        let (chain, origin, scale) =
            (Chain::new(robot), *robot.links[0].origin.translation(), 1.0 / robot.diagonal());
        let (mut groups, mut blocks) = (Vec::<Group>::new(), Vec::<Block>::new());
        for (link, parts) in
            robot.links.iter().map(|it| &it.parts).enumerate().filter(|it| !it.1.is_empty())
        {
            let frame = chain.seat(link, &Pose::IDENTITY).0;
            // Those that stand still are in the world's frame, which may be far from the base.
            let shift = if frame == 0 { origin } else { Vec3::zeros() };
            let sphere = |part: &Part| {
                Some((
                    (chain.seat(link, &part.pose).1.column(3) - shift) * scale,
                    (radius(part)? + padding) * scale,
                ))
            };
            let spheres: Vec<(Vec3, f64)> = parts.iter().map(sphere).collect::<Option<_>>()?;
            let centre = spheres
                .iter()
                .fold(Aabb::EMPTY, |all, it| all.union(&Aabb::around([it.0]).grown(it.1)))
                .centre();
            let reach = spheres.iter().map(|it| (it.0 - centre).norm() + it.1).fold(0.0, f64::max);
            let blur = f64::from(BLUR) * (centre.norm() + reach);
            let numbers = |&(centre, radius): &(Vec3, f64)| {
                [centre.x, centre.y, centre.z, radius + blur].map(|it| it as f32)
            };
            let first = blocks.len();
            blocks.extend(spheres.chunks(8).map(|some| {
                std::array::from_fn(|row| {
                    std::array::from_fn(|lane| numbers(&some[lane.min(some.len() - 1)])[row])
                })
            }));
            groups.push(Group {
                link,
                frame,
                around: numbers(&(centre, reach)),
                blocks: first..blocks.len(),
                spheres: spheres.len(),
            });
        }
        let group = |link: usize| groups.partition_point(|it| it.link < link);
        let pairs = robot.checked_pairs().into_iter().map(|pair| pair.map(group)).collect();
        let (groups, blocks) = (groups.into(), blocks.into());
        let settings =
            settings.iter().map(|obstacles| Setting::new(obstacles, &origin, scale)).collect();
        let point = Body::new(&Shape::curved(Curved::Sphere(0.0)).ok()?);
        Some(Self {
            chain,
            groups,
            blocks,
            pairs,
            settings,
            point,
            origin,
            scale,
            level: Level::new(),
        })
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let of_setting = |it: &Setting| {
            let bodies =
                it.items.iter().flat_map(|item| &item.body).map(|body| body.0.memory_bytes());
            size_of::<Setting>()
                + size_of_val(&*it.blocks)
                + size_of_val(&*it.items)
                + bodies.sum::<usize>()
        };
        let own =
            size_of_val(&*self.groups) + size_of_val(&*self.blocks) + size_of_val(&*self.pairs);
        own + self.chain.memory_bytes() + self.settings.iter().map(of_setting).sum::<usize>()
    }

    /// The nearest pair that is within a limit, or with `DECIDES` any.
    #[inline]
    pub(super) fn search<const DECIDES: bool>(
        &self,
        at: At,
        limit: f64,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> Clearance {
        let Best { limit, between } =
            self.dispatch(at, (limit * self.scale) as f32, DECIDES, scratch);
        probe.volume_tests(std::mem::take(&mut scratch.tests));
        between.map_or(Clearance::default(), |_| Clearance {
            distance: f64::from(limit) * f64::from(1.0 - BLUR) / self.scale,
            between,
        })
    }

    #[inline(never)]
    fn dispatch(
        &self,
        (values, setting): At,
        limit: f32,
        decides: bool,
        scratch: &mut Scratch,
    ) -> Best {
        let mut best = Best { limit: limit * (1.0 + BLUR), between: None };
        dispatch!(self.level, simd => {
            self.place(simd, values, scratch);
            self.among_links(simd, &mut best, decides, scratch);
            self.among_obstacles(simd, &self.settings[setting], &mut best, decides, scratch);
        });
        best
    }

    #[inline(always)]
    fn place<S: Simd>(&self, simd: S, values: &[f64], scratch: &mut Scratch) {
        self.chain.place(
            #[inline(always)]
            |variable| values[variable],
            &mut scratch.frames,
        );
        scratch.around.resize(self.groups.len(), [0.0; 4]);
        scratch.blocks.resize(self.blocks.len(), Block::default());
        for (group, around) in self.groups.iter().zip(&mut scratch.around) {
            let frame = &scratch.frames[group.frame];
            let shift = if group.frame == 0 {
                Vec3::zeros()
            } else {
                (frame.column(3) - self.origin) * self.scale
            };
            let (blur, [x, y, z, radius]) = (BLUR * shift.abs().sum() as f32, group.around);
            let mut rows = [[0.0; 4]; 3];
            for k in 0..3 {
                rows[k] = [
                    frame.0[0][k] as f32,
                    frame.0[1][k] as f32,
                    frame.0[2][k] as f32,
                    shift[k] as f32,
                ];
                around[k] = rows[k][0] * x + rows[k][1] * y + rows[k][2] * z + rows[k][3];
            }
            around[3] = radius + 2.0 * blur;
            for index in group.blocks.clone() {
                let (([x, y, z], radius), world) =
                    (load(simd, &self.blocks[index]), &mut scratch.blocks[index]);
                for (world, row) in world.iter_mut().zip(&rows) {
                    *world = (x * row[0] + y * row[1] + z * row[2] + row[3]).to_array();
                }
                world[3] = (radius + blur).to_array();
            }
        }
    }

    #[inline(always)]
    fn among_links<S: Simd>(&self, simd: S, best: &mut Best, decides: bool, scratch: &mut Scratch) {
        scratch.tests += self.pairs.len();
        for &[a, b] in &self.pairs {
            let (p, q) = (&scratch.around[a], &scratch.around[b]);
            let (x, y, z, reach) =
                (p[0] - q[0], p[1] - q[1], p[2] - q[2], p[3] + q[3] + best.limit);
            if x * x + y * y + z * z > reach * reach {
                continue;
            }
            let (a, b) = (&self.groups[a], &self.groups[b]);
            let (few, many) = if a.spheres < b.spheres { (a, b) } else { (b, a) };
            let mut gaps = f32x8::splat(simd, f32::INFINITY);
            for block in &scratch.blocks[many.blocks.clone()] {
                let ([x, y, z], radius) = load(simd, block);
                for sphere in 0..few.spheres {
                    let (one, lane) = (&scratch.blocks[few.blocks.start + sphere / 8], sphere % 8);
                    let (x, y, z) = (x - one[0][lane], y - one[1][lane], z - one[2][lane]);
                    gaps = gaps.min((x * x + y * y + z * z).sqrt() - (radius + one[3][lane]));
                }
            }
            scratch.tests += a.spheres * b.spheres;
            best.lower(gaps, Between { link: a.link, other: Other::Link(b.link) });
            if best.is_final(decides) {
                return;
            }
        }
    }

    #[inline(always)]
    fn among_obstacles<S: Simd>(
        &self,
        simd: S,
        setting: &Setting,
        best: &mut Best,
        decides: bool,
        scratch: &mut Scratch,
    ) {
        for (index, group) in self.groups.iter().enumerate().rev() {
            let [x, y, z, radius] = scratch.around[index];
            let reach = (x * x + y * y + z * z).sqrt() + radius;
            let centre = [f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)];
            for (block, (nearest, rows)) in setting.blocks.iter().enumerate() {
                if *nearest > reach + best.limit || best.is_final(decides) {
                    break;
                }
                let items = &setting.items[8 * block..setting.items.len().min(8 * block + 8)];
                let gaps = away!(centre, row => f32x8::load_array_ref(simd, &rows[row]));
                let mut near =
                    gaps.simd_le(radius + best.limit).to_bitmask() & ((1 << items.len()) - 1);
                scratch.tests += items.len();
                while near != 0 && !best.is_final(decides) {
                    let lane = near.trailing_zeros() as usize % 8;
                    near &= near - 1;
                    if items[lane].allowed.contains(&group.link) {
                        continue;
                    }
                    scratch.tests += group.spheres;
                    for index in group.blocks.clone() {
                        let (centres, radii) = load(simd, &scratch.blocks[index]);
                        let mut gaps =
                            away!(centres, row => f32x8::splat(simd, rows[row][lane])) - radii;
                        if let Some(body) = &items[lane].body {
                            let count = group.spheres - 8 * (index - group.blocks.start);
                            let own = self.refined(
                                body,
                                (index, count),
                                gaps.to_array(),
                                (best.limit, decides),
                                scratch,
                            );
                            gaps = f32x8::load_array_ref(simd, &own);
                        }
                        best.lower(
                            gaps,
                            Between {
                                link: group.link,
                                other: Other::Obstacle(items[lane].obstacle),
                            },
                        );
                    }
                }
            }
        }
    }

    /// The gaps of some spheres of a block from a mesh or a cloud, given those from its box.
    #[inline(never)]
    fn refined(
        &self,
        (body, into_body): &(Body, Pose),
        (block, count): (usize, usize),
        gaps: [f32; 8],
        (limit, decides): (f32, bool),
        scratch: &mut Scratch,
    ) -> [f32; 8] {
        std::array::from_fn(|lane| {
            let [x, y, z, radius] =
                scratch.blocks[block].map(|row| f64::from(row[lane]) / self.scale);
            let pose =
                Pose::IDENTITY.shifted(&into_body.apply(&(Vec3::new(x, y, z) + self.origin)));
            let (pair, reach) = ([body, &self.point], radius + f64::from(limit) / self.scale);
            match decides {
                _ if lane >= count || gaps[lane] > limit => f32::INFINITY,
                true if scratch.bodies.within(pair, &pose, reach, &mut NoProbe) => 0.0,
                true => f32::INFINITY,
                false => {
                    ((scratch.bodies.distance(pair, &pose, reach, &mut NoProbe) - radius)
                        * self.scale) as f32
                }
            }
        })
    }
}
