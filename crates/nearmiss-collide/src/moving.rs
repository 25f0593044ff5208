//! The query on a shape that moves.

use nearmiss_geometry::NoProbe;
use nearmiss_geometry::moving::Motion;

use crate::answers::direction;
use crate::error::{Error, input, vector};
use crate::shape::Form;
use crate::workspaces::{self, Workspaces};
use crate::{Impact, Pose, Shape};

/// The earliest time from 0 to 1 at which two shapes [`intersect`](crate::intersect), however thin
/// or fast they are.
///
/// At time t, the origin of `b` has moved from `start` by t · `velocity`, and `b` has turned about
/// it by the rotation vector t · `spin`. Both vectors are in the frame of `a`. The time is never
/// late: the gap is then under 10⁻¹³ of the coordinates, or with a cylinder, a cone or an
/// ellipsoid under 10⁻⁸. Shapes that stay barely apart for long may end in [`Error::Undecided`].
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
}
