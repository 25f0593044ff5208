//! A robot's kinematics, compiled: fixed joints are folded away, and every axis is a frame's z.

use super::frame::{Frame, sines_and_cosines};
use super::{LARGEST_ANGLE, Robot};
use crate::convex::perpendiculars;
use crate::{Mat3, Pose, Vec3};

/// Forward kinematics. Frame 0 is the world's, and each freedom that moves adds one.
#[derive(Debug, Clone)]
pub struct Chain {
    joints: Vec<Joint>,
    /// The frame of each link, and its pose there.
    seats: Vec<(usize, Pose)>,
}

#[derive(Debug, Clone)]
struct Joint {
    origin: Frame,
    parent: usize,
    slides: bool,
    variable: usize,
    multiplier: f64,
    offset: f64,
}

/// Bounds on how the points of a ball move while a configuration changes at a steady rate, in one
/// unit of time.
#[derive(Debug, Clone, Copy, Default)]
pub struct Travel {
    /// No point goes faster.
    pub speed: f64,
    /// Or changes its velocity faster.
    pub acceleration: f64,
}

impl Chain {
    /// Compiles it.
    pub fn new(robot: &Robot) -> Self {
        let (mut joints, mut seats) = (Vec::new(), Vec::<(usize, Pose)>::new());
        for link in &robot.links {
            let (mut frame, seat) = link.parent.map_or((0, Pose::IDENTITY), |parent| seats[parent]);
            let mut seat = seat.after(&link.origin);
            for freedom in &link.freedoms {
                let Some(variable) = freedom.variable else {
                    seat = seat.after(&freedom.pose(&[]));
                    continue;
                };
                let [x, y] = perpendiculars(&freedom.axis);
                let upright =
                    Pose::of_product(Mat3::from_columns(&[x, y, freedom.axis]), Vec3::zeros());
                joints.push(Joint {
                    origin: Frame::from(&seat).after(&Frame::from(&upright)),
                    parent: frame,
                    slides: freedom.slides,
                    variable,
                    multiplier: freedom.multiplier,
                    offset: freedom.offset,
                });
                (frame, seat) = (joints.len(), upright.inverse());
            }
            seats.push((frame, seat));
        }
        Self { joints, seats }
    }

    /// The frame that carries a link, and a pose of the link's as seen from there.
    pub fn seat(&self, link: usize, pose: &Pose) -> (usize, Frame) {
        let (frame, seat) = &self.seats[link];
        (*frame, Frame::from(seat).after(&Frame::from(pose)))
    }

    /// Finds every frame. `value` gives each variable's.
    #[inline(always)]
    pub fn place(&self, value: impl Fn(usize) -> f64, frames: &mut Vec<Frame>) {
        frames.resize(self.joints.len() + 1, Frame::IDENTITY);
        for (chunk, joints) in self.joints.chunks(4).enumerate() {
            let mut values = [0.0; 4];
            for (own, joint) in values.iter_mut().zip(joints) {
                *own = joint.multiplier * value(joint.variable) + joint.offset;
            }
            let [sines, cosines] = if values.iter().all(|it| it.abs() <= LARGEST_ANGLE) {
                sines_and_cosines(&values)
            } else {
                [values.map(libm::sin), values.map(libm::cos)]
            };
            for (lane, joint) in joints.iter().enumerate() {
                let at_rest = frames[joint.parent].after(&joint.origin);
                frames[4 * chunk + lane + 1] = if joint.slides {
                    at_rest.slid(values[lane])
                } else {
                    at_rest.turned(sines[lane], cosines[lane])
                };
            }
        }
    }

    /// The last frame that carries both of these.
    #[inline]
    pub fn common(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            (a, b) = (a.min(b), self.joints[a.max(b) - 1].parent);
        }
        a
    }

    /// The variables that move a frame relative to one that carries it.
    pub fn variables(&self, frame: usize, base: usize) -> impl Iterator<Item = usize> {
        self.between(frame, base).map(|(_, joint)| joint.variable)
    }

    #[inline]
    fn between(&self, frame: usize, base: usize) -> impl Iterator<Item = (usize, &Joint)> {
        let upwards =
            std::iter::successors(Some(frame), |&it| Some(self.joints[it.checked_sub(1)?].parent));
        upwards.take_while(move |&it| it != base).map(|it| (it, &self.joints[it - 1]))
    }

    /// How a ball that `frame` carries moves relative to `base`, while each variable moves by its
    /// `change`. `frames` and the ball's centre are those of the moment halfway, in the world.
    ///
    /// A joint that turns by w adds v = w·r to the speed (Schwarzer, Saha and Latombe 2005), where
    /// r is the distance from its axis, plus what the joints beyond can add to that in half the
    /// time. It also turns its own velocity, and twice over that of the joints beyond, which gives
    /// the acceleration.
    #[inline]
    pub fn travel(
        &self,
        frames: &[Frame],
        change: impl Fn(usize) -> f64,
        [frame, base]: [usize; 2],
        (centre, radius): (Vec3, f64),
    ) -> Travel {
        let mut travel = Travel::default();
        for (frame, joint) in self.between(frame, base) {
            let rate = (joint.multiplier * change(joint.variable)).abs();
            if joint.slides {
                travel.speed += rate;
                continue;
            }
            let arm = frames[frame].column(2).cross(&(centre - frames[frame].column(3))).norm();
            let own = rate * (arm + radius + travel.speed / 2.0);
            travel.acceleration += rate * (own + 2.0 * travel.speed);
            travel.speed += own;
        }
        travel
    }

    /// The heap bytes that it holds.
    pub fn memory_bytes(&self) -> usize {
        self.joints.capacity() * size_of::<Joint>()
            + self.seats.capacity() * size_of::<(usize, Pose)>()
    }
}
