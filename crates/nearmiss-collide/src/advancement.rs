//! First contact by conservative advancement (Mirtich 1996), where a curved shape has no triangles.
//!
//! A step lasts as long as some bound keeps the shapes apart. The plainest is their distance over
//! the speed of B's fastest point. Two convex pieces also have a slab between them, and only the
//! speed across that counts, which lets shapes slide and roll.

use nearmiss_geometry::convex::{Convex as Geometry, Curved, unit};
use nearmiss_geometry::moving::Motion;
use nearmiss_geometry::{Pose, Triangle, Vec3};

use crate::answers::direction;
use crate::kernels::body;
use crate::shape::Form;
use crate::workspaces::Workspaces;
use crate::{Convex, Error, Impact, Mesh};

/// A gap of this share of the coordinates is a contact.
const ARRIVED: f64 = 1e-8;
const MOST_STEPS: usize = 1_000_000;
/// Where the distance gives a step of under a hundredth of this, triangles get a slab each.
const SLAB_STEP: f64 = 0.01;

/// The motion at one time.
struct Moment<'a> {
    pose: Pose,
    motion: &'a Motion,
    /// How far B reaches from its origin.
    arm: f64,
    /// How fast B turns, leaving out any turn that maps it onto itself.
    turning: f64,
    /// The gap that a step must leave.
    kept: f64,
}

impl Workspaces {
    pub(crate) fn advance(
        &mut self,
        forms: [Form; 2],
        motion: &Motion,
    ) -> Result<Option<Impact>, Error> {
        let [own, arm] = forms.map(|it| it.bounds().reach());
        let (turning, mut time) = (turning(forms[1], motion), 0.0);
        let fastest = motion.velocity().norm() + turning * arm;
        for _ in 0..MOST_STEPS {
            let pose = motion.pose_at(time);
            let arrived = ARRIVED * (own + arm + pose.translation().norm());
            let witness = self.nearest(forms, &pose);
            let normal = witness.normal.map(|it| -Vec3::from(it));
            if witness.distance <= arrived {
                let point = witness.points.map(|it| it[0]).filter(|_| time > 0.0);
                let normal = normal.and_then(direction).filter(|_| time > 0.0);
                return Ok(Some(Impact { time, point, normal }));
            }
            let moment = Moment { pose, motion, arm, turning, kept: ARRIVED * (own + arm) / 2.0 };
            let plain = (witness.distance - moment.kept) / fastest;
            let is_slow = plain < SLAB_STEP / 100.0;
            time += plain.max(match forms.map(Form::mesh) {
                [Err(a), Err(b)] => normal.map_or(0.0, |normal| {
                    moment.convex_step(b, &normal, a.0.geometry.support(&-normal).dot(&normal))
                }),
                [Ok(a), Err(b)] if is_slow => self.step_over_mesh(a, b, &moment, fastest),
                [Err(a), Ok(b)] if is_slow => self.step_of_mesh(a, b, &moment, fastest),
                [Ok(_), _] | [_, Ok(_)] => 0.0,
            });
            if time > 1.0 {
                return Ok(None);
            }
        }
        Err(Error::Undecided(time))
    }

    fn step_over_mesh(&mut self, a: &Mesh, b: &Convex, moment: &Moment, fastest: f64) -> f64 {
        let (pose, reach) = (&moment.pose, SLAB_STEP * fastest + moment.kept);
        self.least_step(b, a, &pose.inverse(), reach, |corners, towards| {
            let normal = pose.rotate(towards);
            let heights = pose.apply_triangle(corners).map(|corner| corner.dot(&normal));
            moment.convex_step(b, &normal, heights[0].min(heights[1]).min(heights[2]))
        })
    }

    fn step_of_mesh(&mut self, a: &Convex, b: &Mesh, moment: &Moment, fastest: f64) -> f64 {
        let reach = SLAB_STEP * fastest + moment.kept;
        self.least_step(a, b, &moment.pose, reach, |corners, towards| {
            let wall = -a.0.geometry.support(towards).dot(towards);
            let steps = corners.map(|corner| moment.point_step(&corner, &-towards, wall));
            steps[0].min(steps[1]).min(steps[2])
        })
    }

    /// The least step of the triangles within `reach`, which no other can cross in [`SLAB_STEP`].
    /// `step` gets one in the convex shape's frame, and a direction from the shape to it.
    fn least_step(
        &mut self,
        convex: &Convex,
        mesh: &Mesh,
        pose: &Pose,
        reach: f64,
        step: impl Fn(&Triangle, &Vec3) -> f64,
    ) -> f64 {
        let near = body::Workspace::near_triangles(convex.bound(), mesh.trees(), pose, reach);
        let own = |id| {
            let corners @ [a, b, c] = pose.apply_triangle(&mesh.geometry().triangle(id));
            // The search's direction is rounded, which tilts it too far for a large face.
            let face = unit(&(b - a).cross(&(c - a))).unwrap_or_default();
            let nearest = self.bodies.witness(&convex.0.shape, corners).normal;
            [nearest, face, -face].map(|it| step(&corners, &it)).into_iter().fold(0.0, f64::max)
        };
        near.into_iter().map(own).fold(SLAB_STEP, f64::min)
    }
}

impl Moment<'_> {
    /// How long a convex B stays below the height `wall` along `normal`. Negative if it is not.
    fn convex_step(&self, b: &Convex, normal: &Vec3, wall: f64) -> f64 {
        let front = self.pose.apply(&b.0.geometry.support(&self.pose.unrotate(normal)));
        let turning = normal.cross(self.motion.first_spin()).norm().min(self.turning);
        let closing = normal.dot(self.motion.velocity()) + turning * self.arm;
        (wall - normal.dot(&front) - self.kept) / closing.max(f64::MIN_POSITIVE)
    }

    /// The same for a point of B. Its height rises by at most `speed` t + `bend` t² / 2.
    fn point_step(&self, point: &Vec3, normal: &Vec3, wall: f64) -> f64 {
        let (spin, width) = (self.motion.first_spin(), wall - normal.dot(point) - self.kept);
        let circling = spin.cross(&(point - self.pose.translation()));
        let speed = normal.dot(&(self.motion.velocity() + circling));
        let bend = normal.cross(spin).norm() * circling.norm();
        let mean_speed = (speed + (speed * speed + 2.0 * bend * width.max(0.0)).sqrt()) / 2.0;
        width / mean_speed.max(f64::MIN_POSITIVE)
    }
}

/// A solid of revolution moves only as its axis does, whose angle to the spin never changes.
fn turning(b: Form, motion: &Motion) -> f64 {
    let axis = motion.start().rotate(&Vec3::z());
    let is_round = b.mesh().is_err_and(|convex| match *convex.0.geometry {
        Geometry::Curved(Curved::Ellipsoid(radii)) => radii.x == radii.y,
        Geometry::Curved(_) => true,
        Geometry::Hull(_) | Geometry::Box(..) => false,
    });
    if is_round { motion.first_spin().cross(&axis).norm() } else { motion.first_spin().norm() }
}
