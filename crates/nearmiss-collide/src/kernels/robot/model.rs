//! What is built of the robot itself.

use std::collections::HashSet;

use fearless_simd::Level;
use nearmiss_geometry::Vec3;
use nearmiss_geometry::robot::{Chain, Frame, Robot};
use rayon::prelude::*;

use super::charts::Charts;
use crate::kernels::body::Body;
use crate::kernels::bound::Sizes;

pub(super) struct Model {
    pub(super) chain: Chain,
    pub(super) variables: usize,
    /// Those that move come first.
    pub(super) members: Vec<Member>,
    pub(super) moving: usize,
    pub(super) rows: Vec<Row>,
    pub(super) charts: Charts,
    pub(super) padding: f64,
    /// The bounds in `f32` are measured from this point, and multiplied by the scale.
    pub(super) origin: Vec3,
    pub(super) scale: f64,
    pub(super) level: Level,
}

/// A part of a link.
pub(super) struct Member {
    /// The frames of its body and of its bound, in the frame that carries it.
    pub(super) pose: Frame,
    pub(super) bound: Frame,
    pub(super) frame: usize,
    /// With the padding.
    pub(super) sizes: Sizes,
    pub(super) link: usize,
    pub(super) body: Body,
}

/// A member, and those among eight others against which it is checked.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) member: u32,
    pub(super) block: u32,
    pub(super) lanes: u8,
}

impl Model {
    pub(super) fn new(robot: &Robot, padding: f64) -> Self {
        let (chain, scale) = (Chain::new(robot), 1.0 / robot.diagonal());
        let parts = robot
            .links
            .iter()
            .enumerate()
            .flat_map(|(link, it)| it.parts.iter().map(move |part| (link, part)));
        let member = |&(link, part): &(usize, &nearmiss_geometry::robot::Part)| {
            let ((frame, pose), body) = (chain.seat(link, &part.pose), Body::of_link(&part.shape));
            let (bound, sizes) =
                (pose.after(&body.bound.frame), body.bound.grown(padding).sizes(scale));
            Member { pose, bound, frame, sizes, link, body }
        };
        let mut members: Vec<_> = Vec::from_iter(parts).par_iter().map(member).collect();
        members.sort_by_key(|member| member.frame == 0);
        let checked: HashSet<_> = robot.checked_pairs().into_iter().collect();
        let mut rows = Vec::new();
        for (index, Member { link, .. }) in members.iter().enumerate() {
            for (block, others) in members[..index].chunks(8).enumerate() {
                let is_checked = |other: &Member| {
                    checked.contains(&[other.link.min(*link), other.link.max(*link)])
                };
                let lanes =
                    others.iter().rev().fold(0, |lanes, it| lanes << 1 | u8::from(is_checked(it)));
                rows.extend((lanes != 0).then_some(Row {
                    member: index as u32,
                    block: block as u32,
                    lanes,
                }));
            }
        }
        rows.shrink_to_fit();
        let mut model = Self {
            charts: Charts::default(),
            variables: robot.variables.len(),
            moving: members.partition_point(|member| member.frame != 0),
            origin: *robot.links[0].origin.translation(),
            level: Level::new(),
            chain,
            members,
            rows,
            padding,
            scale,
        };
        model.charts = Charts::new(&model, &robot.variables);
        model
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let bodies: usize = self.members.iter().map(|member| member.body.memory_bytes()).sum();
        size_of::<Self>()
            + self.chain.memory_bytes()
            + size_of_val(&*self.members)
            + size_of_val(&*self.rows)
            + self.charts.memory_bytes()
            + bodies
    }
}
