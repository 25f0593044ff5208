//! Moves bodies along one axis until they land on each other.
//!
//! Only the core of a body is solid. So the boxes of a pile overlap their neighbours, which gives a
//! broad phase something to find, and yet only a few of them, however high the pile is.
//!
//! Bodies move from the lowest to the highest, so all that one can land on is already in its new
//! place. That needs no iteration, and nothing tunnels at any speed.

use nearmiss_geometry::Vec3;
use rayon::prelude::*;

use super::Bodies;
use super::columns::{Columns, Footprint};

/// The share of each side of a box that is solid.
const CORE: f64 = 0.7;
/// A little less, so that a core slides past one that it only touches, whatever the rounding.
const FOOTPRINT: f64 = 0.699;

/// A body as seen along the axis, with heights measured against the motion.
struct Piece {
    body: u32,
    footprint: Footprint,
    height: f64,
    half: f64,
    velocity: f64,
}

impl Piece {
    fn top(&self) -> f64 {
        self.height + CORE * self.half
    }
}

/// Buffers that pass from frame to frame.
#[derive(Default)]
pub(super) struct Stacker {
    order: Vec<(f64, u32)>,
    pieces: Vec<Piece>,
    columns: Columns,
}

impl Stacker {
    /// Moves the bodies whose velocity on `axis` has the opposite sign to `up`. The others only
    /// stand in the way.
    ///
    /// A body that lands takes on the velocity of what it lands on. None is pushed back, not even
    /// out of a core that it started in.
    pub(super) fn drop(
        &mut self,
        bodies: &mut Bodies,
        velocities: &mut [Vec3],
        axis: usize,
        up: f64,
    ) {
        if velocities.iter().all(|velocity| up * velocity[axis] >= 0.0) {
            return;
        }
        self.line_up(bodies, velocities, axis, up);
        self.columns.reset(2.0 * bodies.wall, self.pieces.iter().map(|piece| piece.footprint));
        for index in 0..self.pieces.len() {
            if self.pieces[index].velocity < 0.0 {
                let (height, velocity) = self.landing(&self.pieces[index], bodies.wall);
                (self.pieces[index].height, self.pieces[index].velocity) = (height, velocity);
            }
            self.columns.add(index as u32, self.pieces[index].footprint, self.pieces[index].top());
        }
        for piece in &self.pieces {
            bodies.centres[piece.body as usize][axis] = up * piece.height;
            velocities[piece.body as usize][axis] = up * piece.velocity;
        }
    }

    /// Fills `pieces`, in the order of their cores' undersides.
    fn line_up(
        &mut self,
        Bodies { centres, halves, wall }: &Bodies,
        velocities: &[Vec3],
        axis: usize,
        up: f64,
    ) {
        let undersides =
            centres.iter().zip(halves).map(|(centre, half)| up * centre[axis] - CORE * half[axis]);
        self.order.clear();
        self.order.extend(undersides.zip(0..));
        self.order.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let piece = |&(_, body): &(f64, u32)| {
            let (centre, half) = (centres[body as usize], halves[body as usize]);
            let span =
                |i: usize| [centre[i] - FOOTPRINT * half[i], centre[i] + FOOTPRINT * half[i]];
            let footprint = Footprint::new([span((axis + 1) % 3), span((axis + 2) % 3)], *wall);
            let velocity = up * velocities[body as usize][axis];
            Piece { body, footprint, height: up * centre[axis], half: half[axis], velocity }
        };
        self.order.par_iter().map(piece).collect_into_vec(&mut self.pieces);
    }

    /// The height and the velocity with which a falling piece ends the frame.
    fn landing(&self, piece: &Piece, wall: f64) -> (f64, f64) {
        let (free, grounded) = (piece.height + piece.velocity, piece.half - wall);
        let (mut height, mut velocity) =
            if free > grounded { (free, piece.velocity) } else { (grounded, 0.0) };
        let resting_on = |top: f64| top + CORE * piece.half;
        for tenants in self.columns.under(piece.footprint) {
            for tenant in tenants.iter().rev() {
                if resting_on(tenant.ceiling) <= height {
                    break;
                }
                if tenant.footprint.overlaps(&piece.footprint)
                    && let below = &self.pieces[tenant.id as usize]
                    && resting_on(below.top()) > height
                {
                    (height, velocity) =
                        (resting_on(below.top()), below.velocity.clamp(piece.velocity, 0.0));
                }
            }
        }
        (height.min(piece.height), velocity)
    }
}
