//! The query on a shape that moves.

use nearmiss_geometry::moving::Motion;
use nearmiss_geometry::{NoProbe, Vec3};

use crate::answers::direction;
use crate::error::{Error, input, vector};
use crate::shape::Form;
use crate::workspaces::{self, Workspaces};
use crate::{Impact, Pose, Shape};

/// Without triangles, a gap of this share of the coordinates is a contact.
const ARRIVED: f64 = 1e-8;
const MOST_STEPS: usize = 1_000_000;

/// The earliest time from 0 to 1 at which two shapes [`intersect`](crate::intersect), however thin
/// or fast they are.
///
/// At time t, the origin of `b` has moved from `start` by t · `velocity`, and `b` has turned about
/// it by the rotation vector t · `spin`. Both vectors are in the frame of `a`. The time is never
/// late: the gap is then under 10⁻¹³ of the coordinates, or with a cylinder, a cone or an
/// ellipsoid under 10⁻⁸.
///
/// ```
/// # use nearmiss_collide::*;
/// let (wall, bullet) = (Convex::cuboid([0.001, 9.0, 9.0])?.to_mesh()?, Convex::sphere(0.01)?);
/// let start = Pose::translation([-50.0, 0.0, 0.0])?;
/// let impact = first_contact(&wall, &bullet, &start, [200.0, 0.0, 0.0], [0.0; 3])?.unwrap();
/// assert!((impact.time - 49.9895 / 200.0).abs() < 1e-12);
/// # Ok::<(), Error>(())
/// ```
pub fn first_contact(
    a: &dyn Shape,
    b: &dyn Shape,
    start: &Pose,
    velocity: impl Into<[f64; 3]>,
    spin: impl Into<[f64; 3]>,
) -> Result<Option<Impact>, Error> {
    let motion = Motion::new(start.0, vector(velocity, "the velocity")?, vector(spin, "the spin")?);
    let motion = motion.map_err(input)?;
    workspaces::with(|it| it.first_contact([a.form(), b.form()], &motion))
}

impl Workspaces {
    fn first_contact(
        &mut self,
        forms: [Form; 2],
        motion: &Motion,
    ) -> Result<Option<Impact>, Error> {
        if self.within(forms, motion.start(), 0.0) {
            return Ok(Some(Impact { time: 0.0, point: None, normal: None }));
        }
        let cores = forms.map(|it| it.mesh().map_or_else(|it| it.core(), |mesh| Some((mesh, 0.0))));
        let [Some(a), Some(b)] = cores else { return self.advance(forms, motion) };
        let meshes = [a.0.trees(), b.0.trees()];
        let found = self.meshes.first_contact(meshes, [a.1, b.1], motion, &mut NoProbe).map(|it| {
            let point = it.point.ok_or(Error::Undecided(it.time))?;
            Ok(Impact { time: it.time, point: Some(point.into()), normal: direction(it.normal) })
        });
        found.transpose()
    }

    /// Steps as long as the distance lasts at the speed of B's fastest point. Two convex shapes
    /// have a slab between them, so only the speed across that counts.
    fn advance(&mut self, forms: [Form; 2], motion: &Motion) -> Result<Option<Impact>, Error> {
        let ([own, arm], spin) = (forms.map(|it| it.bounds().reach()), motion.first_spin());
        let (arrived, mut time) = (ARRIVED * (own + motion.reach(arm)), 0.0);
        let fastest = motion.velocity().norm() + spin.norm() * arm;
        for _ in 0..MOST_STEPS {
            let pose = motion.pose_at(time);
            let witness = self.nearest(forms, &pose);
            let normal = witness.normal.map(|it| -Vec3::from(it));
            if witness.distance <= arrived {
                let (point, normal) = (witness.points.map(|it| it[0]), normal.and_then(direction));
                return Ok(Some(Impact { time, point, normal }));
            }
            let mut step = (witness.distance - arrived / 2.0) / fastest;
            if let ([Form::Convex(a), Form::Convex(b)], Some(normal)) = (forms, normal) {
                let front = pose.apply(&b.0.geometry.support(&pose.unrotate(&normal)));
                let width = normal.dot(&(a.0.geometry.support(&-normal) - front)) - arrived / 2.0;
                let closing = normal.dot(motion.velocity()) + normal.cross(spin).norm() * arm;
                step = step.max(width / closing.max(f64::MIN_POSITIVE));
            }
            time += step;
            if time > 1.0 {
                return Ok(None);
            }
        }
        Err(Error::Undecided(time))
    }
}
