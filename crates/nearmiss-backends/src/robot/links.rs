//! Kinematics, a broad phase on axis-aligned boxes, and a backend for two meshes on each pair that
//! is left. That is how MoveIt and Pinocchio check a robot.
//!
//! A box goes to that backend as twelve triangles. Such a backend knows no curved shape and no
//! inside, so pairs with a curved shape or a cloud, and the test of whether one part lies within
//! the other, are our own.

use std::sync::Arc;

use nearmiss_collide::kernels::body::{Body, Workspace};
use nearmiss_core::problems::robot::{At, Collision, PairTests, Task};
use nearmiss_core::{
    About, Backend, Capabilities, Configured, Device, Family, Guarantee, Params, PosableScratch,
    Probe, Query, RobotBackend, Scene, Unsupported,
};
use nearmiss_geometry::robot::{Between, Chain, Clearance, Frame, Other, Part};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Vec3, rounding_slack};
use rayon::prelude::*;

use super::box_tree::{self, BoxTree};

#[derive(Clone)]
pub(crate) struct Links {
    narrow: Result<Configured, Unsupported>,
}

impl Backend for Links {
    const ABOUT: About = About::new(
        "links",
        Family::Robot,
        "kinematics, a broad phase, and any backend for two meshes on the pairs that are left",
    )
    .citing(
        "D. Coleman, I. Sucan, S. Chitta and N. Correll: Reducing the barrier to entry of \
            complex robotic software: a MoveIt! case study. Journal of Software Engineering for \
            Robotics, 2014",
    )
    .departing(&[
        "The narrow phase is wide by default; MoveIt's is FCL. A box goes to it as twelve \
         triangles, where MoveIt uses FCL's own box.",
        "Pairs with a curved shape or a point cloud, and the test for a part inside another, use \
         our code. A mesh is built once for each pair that it is in.",
    ]);

    fn new(params: &mut Params) -> Self {
        let help =
            "the backend for two meshes, with its parameters. It may be a plug-in, such as `fcl`";
        Self {
            narrow: params.backend_among(
                "narrow",
                "wide",
                (&[Query::Intersect, Query::Distance], true),
                help,
            ),
        }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.robot();
    }

    fn guarantee(&self, query: Query, _: Option<&Scene>) -> Guarantee {
        let Ok(narrow) = &self.narrow else { return Guarantee::Approximate };
        let [contact, distance] =
            [Query::Intersect, Query::Distance].map(|it| narrow.guarantee(it, None));
        match query {
            Query::Collides => contact,
            _ if contact == distance => distance,
            _ => Guarantee::Approximate,
        }
    }

    fn reads_the_clock(&self) -> bool {
        self.narrow.as_ref().is_ok_and(Configured::reads_the_clock)
    }

    fn device(&self) -> Result<Option<Device>, Unsupported> {
        self.narrow.clone()?.device()
    }
}

/// A part of a link or of an obstacle.
struct Piece {
    /// In the frame that carries it.
    pose: Frame,
    frame: usize,
    bounds: Aabb,
    body: Body,
    /// Its place among the meshes, if it has triangles.
    mesh: Option<usize>,
    owner: Other,
    /// For an obstacle, the links that may touch it.
    allowed: Vec<usize>,
}

pub(crate) struct Model {
    chain: Chain,
    /// Those of the links come first.
    pieces: Vec<Piece>,
    of_links: usize,
    pairs: Box<[[usize; 2]]>,
    /// For each setting.
    trees: Vec<BoxTree>,
    tests: Arc<PairTests>,
    diagonal: f64,
    mesh_bytes: usize,
}

#[derive(Default)]
pub(crate) struct Scratch {
    frames: Vec<Frame>,
    /// The pose and the box of each piece of a link.
    placed: Vec<(Frame, Aabb)>,
    near: Vec<(f64, [usize; 2])>,
    narrow: PosableScratch,
    bodies: Workspace,
}

fn around(bounds: &Aabb, pose: &Frame) -> Aabb {
    let (centre, half): (Vec3, Vec3) =
        (pose.apply(&bounds.centre()), pose.pose().rotation().abs() * bounds.size() / 2.0);
    Aabb { min: centre - half, max: centre + half }
        .grown(rounding_slack(centre.abs().sum() + half.sum()))
}

impl Model {
    fn place(&self, values: &[f64], scratch: &mut Scratch) {
        self.chain.place(|variable| values[variable], &mut scratch.frames);
        scratch.placed.clear();
        scratch.placed.extend(self.pieces[..self.of_links].iter().map(|piece| {
            let pose = scratch.frames[piece.frame].after(&piece.pose);
            (pose, around(&piece.bounds, &pose))
        }));
    }

    /// The pairs whose boxes are within a limit.
    fn broad_phase(
        &self,
        setting: usize,
        limit: f64,
        Scratch { placed, near, .. }: &mut Scratch,
        probe: &mut impl Probe,
    ) {
        near.clear();
        let distances = self
            .pairs
            .iter()
            .map(|&[a, b]| (box_tree::distance(&placed[a].1, &placed[b].1), [a, b]));
        near.extend(distances.filter(|it| it.0 <= limit));
        probe.volume_tests(self.pairs.len());
        for (piece, (_, bounds)) in placed.iter().enumerate() {
            let link = self.between([piece; 2]).link;
            probe.volume_tests(self.trees[setting].near(bounds, limit, &mut |other, distance| {
                near.extend(
                    (!self.pieces[other].allowed.contains(&link))
                        .then_some((distance, [piece, other])),
                );
            }));
        }
    }

    fn between(&self, [a, b]: [usize; 2]) -> Between {
        let (Other::Link(link) | Other::Obstacle(link)) = self.pieces[a].owner;
        Between { link, other: self.pieces[b].owner }
    }

    /// Their distance, which may be too great above `limit`. With `decides`, any up to that will
    /// do.
    fn narrow_phase(
        &self,
        pair: [usize; 2],
        (limit, decides): (f64, bool),
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> f64 {
        let [a, b] = pair.map(|it| &self.pieces[it]);
        let pose = scratch.placed[pair[0]]
            .0
            .to(scratch.placed.get(pair[1]).map_or(&b.pose, |it| &it.0))
            .pose();
        let (bodies, own) = ([&a.body, &b.body], &mut scratch.bodies);
        match a.mesh.zip(b.mesh) {
            Some(meshes) => {
                let distance =
                    self.tests.distance(meshes.into(), &pose, &mut scratch.narrow, probe);
                let may_hold = distance > if decides { limit } else { 0.0 };
                if may_hold && own.nested(bodies, &pose, probe) { 0.0 } else { distance }
            }
            None if !decides => own.distance(bodies, &pose, limit, probe),
            None if own.within(bodies, &pose, limit, probe) => 0.0,
            None => f64::INFINITY,
        }
    }
}

impl RobotBackend for Links {
    type Model = Model;
    type Scratch = Scratch;

    fn build(&self, Task { cell, measures, seed, .. }: Task) -> Result<Model, Unsupported> {
        let (narrow, chain) = (self.narrow.clone()?, Chain::new(&cell.robot));
        let (mut parts, mut ends) = (Vec::<(&Part, _, _, &[usize])>::new(), Vec::new());
        for (index, link) in cell.robot.links.iter().enumerate() {
            parts.extend(
                link.parts
                    .iter()
                    .map(|it| (it, chain.seat(index, &it.pose), Other::Link(index), &[][..])),
            );
        }
        ends.push(parts.len());
        for obstacles in &cell.settings {
            for (index, it) in obstacles.iter().enumerate() {
                parts.extend(it.parts.iter().map(|part| {
                    (part, (0, Frame::from(&part.pose)), Other::Obstacle(index), &it.allowed[..])
                }));
            }
            ends.push(parts.len());
        }
        let body = |part: &Part, owner| {
            if let Other::Link(_) = owner {
                Body::of_link(&part.shape)
            } else {
                Body::new(&part.shape)
            }
        };
        let built: Vec<_> =
            parts.par_iter().map(|it| (body(it.0, it.2), it.0.shape.surface())).collect();
        let (mut pieces, mut meshes) = (Vec::with_capacity(parts.len()), Vec::new());
        for ((part, (frame, pose), owner, allowed), (body, surface)) in parts.into_iter().zip(built)
        {
            let mesh = surface.is_some().then_some(meshes.len());
            meshes.extend(surface);
            pieces.push(Piece {
                pose,
                frame,
                bounds: part.shape.bounds(),
                body,
                mesh,
                owner,
                allowed: allowed.into(),
            });
        }
        let (of_links, links) = (ends[0], &pieces[..ends[0]]);
        let of =
            |link: usize| (0..of_links).filter(move |&it| links[it].owner == Other::Link(link));
        let pairs = cell
            .robot
            .checked_pairs()
            .into_iter()
            .flat_map(|[a, b]| of(a).flat_map(move |a| of(b).map(move |b| [a, b])));
        let boxed = |index: usize| (around(&pieces[index].bounds, &pieces[index].pose), index);
        let trees =
            ends.windows(2).map(|it| BoxTree::new((it[0]..it[1]).map(boxed).collect())).collect();
        let (pairs, mesh_bytes) =
            (pairs.collect(), meshes.iter().map(|mesh| mesh.memory_bytes()).sum());
        let tests = PairTests::new(&narrow, meshes, measures, seed).into();
        Ok(Model {
            chain,
            pieces,
            of_links,
            pairs,
            trees,
            tests,
            diagonal: cell.robot.diagonal(),
            mesh_bytes,
        })
    }

    fn memory_bytes(&self, model: &Model) -> usize {
        let pieces =
            model.pieces.iter().map(|piece| size_of::<Piece>() + piece.body.memory_bytes());
        let trees = model.trees.iter().map(BoxTree::memory_bytes);
        pieces.chain(trees).sum::<usize>()
            + model.chain.memory_bytes()
            + size_of_val(&*model.pairs)
            + model.mesh_bytes
    }

    fn within(
        &self,
        model: &Model,
        (values, setting): At,
        margin: f64,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> Collision {
        model.place(values, scratch);
        model.broad_phase(setting, margin, scratch, probe);
        let mut found = (0..scratch.near.len()).filter_map(|index| {
            let pair = scratch.near[index].1;
            (model.narrow_phase(pair, (margin, true), scratch, probe) <= margin)
                .then(|| model.between(pair))
        });
        found.next().into()
    }

    /// It looks four times as far in each round, and takes the nearest boxes first.
    fn clearance(
        &self,
        model: &Model,
        (values, setting): At,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> Clearance {
        model.place(values, scratch);
        let (mut best, mut seen, mut look) =
            (Clearance::default(), -1.0_f64, model.diagonal / 64.0);
        while best.distance > seen.max(0.0) {
            model.broad_phase(setting, look, scratch, probe);
            scratch.near.retain(|it| it.0 > seen);
            scratch.near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            for index in 0..scratch.near.len() {
                let (gap, pair) = scratch.near[index];
                if gap < best.distance {
                    best.lower(
                        model.narrow_phase(pair, (best.distance, false), scratch, probe),
                        model.between(pair),
                    );
                }
            }
            (seen, look) =
                (look, if look < 1e4 * model.diagonal { 4.0 * look } else { f64::INFINITY });
        }
        best
    }

    fn pair_tests<'a>(&self, model: &'a Model) -> Option<&'a Arc<PairTests>> {
        Some(&model.tests)
    }
}
