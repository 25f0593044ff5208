//! A smooth path on which B tumbles around A, in and out of contact.
//!
//! Waypoints lie by turns clear of A and a little past first contact, while B's rotation and the
//! side it comes from drift. A Catmull-Rom spline joins them, and frames are spaced evenly along it
//! by how far B's points move.

use nalgebra::{Quaternion, SVector};
use nearmiss_geometry::{Mesh, Pose, Vec3};

use super::slide::{Course, Pair, surface_point};
use super::{Poses, check_count};
use crate::random::{Purpose, Stream};
use nearmiss_formats::SceneError;

/// The gaps of the waypoints, by turns.
const WAYPOINT_GAPS: [f64; 2] = [0.08, -0.1];
/// The angle in radians by which B turns, and its bearing drifts, between waypoints. It shrinks for
/// a mesh that is larger than the other, whose points would otherwise sweep too far.
const DRIFT: f64 = 0.35;
/// The chords that measure the path between two waypoints.
const CHORDS: usize = 64;
/// The points of B whose motion is measured.
const MARKERS: usize = 32;

/// The centre of B's box, then a quaternion of any length.
type State = SVector<f64, 7>;

/// Consecutive frames of a smooth, tumbling motion that goes in and out of contact.
///
/// From frame to frame B's points move about `step`, a fraction of the smaller diagonal. A seed
/// gives one path, whatever the step and the count.
pub fn path_poses(
    a: &Mesh,
    b: &Mesh,
    count: usize,
    step: f64,
    seed: u64,
) -> Result<Poses, SceneError> {
    check_count(count)?;
    if !(step > 0.0 && step <= 1.0) {
        return Err(SceneError::new(format!(
            "`step` cannot be {step:?}; use a number above 0 and at most 1"
        )));
    }
    let pair = Pair::new(a, b)?;
    let mut stream = Stream::new(seed, Purpose::PathPoses, 0);
    let mut tour = Tour::new(&pair, &mut stream);
    let mut marker_stream = Stream::new(seed, Purpose::PathPoses, 1);
    let markers: [Vec3; MARKERS] = std::array::from_fn(|_| surface_point(b, &mut marker_stream));
    let mean_motion = |from: &Pose, to: &Pose| {
        markers.iter().map(|marker| (to.apply(marker) - from.apply(marker)).norm()).sum::<f64>()
            / MARKERS as f64
    };

    let mut poses = Vec::with_capacity(count);
    // The length of path that is left before the next frame.
    let mut due = 0.0;
    let mut waypoints = [tour.next()?, tour.next()?, tour.next()?, tour.next()?];
    loop {
        let pose_at = |chords: f64| pose(&catmull_rom(&waypoints, chords / CHORDS as f64), b);
        for chord in (0..CHORDS).map(|chord| chord as f64) {
            let length = mean_motion(&pose_at(chord)?, &pose_at(chord + 1.0)?);
            while due < length {
                poses.push(pose_at(chord + due / length)?);
                if poses.len() == count {
                    return Ok(Poses { sequence: true, ..Poses::unlabelled(poses) });
                }
                due += step * pair.unit;
            }
            due -= length;
        }
        waypoints = [waypoints[1], waypoints[2], waypoints[3], tour.next()?];
    }
}

/// The point at `t` in [0, 1] between the middle two of four waypoints.
fn catmull_rom([p, q, r, s]: &[State; 4], t: f64) -> State {
    q + ((r - p) + ((p * 2.0 - q * 5.0 + r * 4.0 - s) + ((q - r) * 3.0 + s - p) * t) * t)
        * (t / 2.0)
}

fn pose(state: &State, b: &Mesh) -> Result<Pose, SceneError> {
    let [x, y, z, quaternion @ ..]: [f64; 7] = (*state).into();
    let turned = Pose::new(Vec3::zeros(), quaternion)?;
    Ok(turned.with_translation(Vec3::new(x, y, z) - turned.apply(&b.bounds().centre()))?)
}

/// The endless series of waypoints.
struct Tour<'a> {
    pair: &'a Pair<'a>,
    stream: &'a mut Stream,
    visited: usize,
    rotation: Quaternion<f64>,
    spin_axis: Vec3,
    direction: Vec3,
    orbit_axis: Vec3,
    /// The point of B and the point of A that it heads for. They stay until they miss, so that
    /// contact moves gradually.
    aim: (Vec3, Vec3),
}

impl<'a> Tour<'a> {
    fn new(pair: &'a Pair<'a>, stream: &'a mut Stream) -> Self {
        let (rotation, spin_axis) = (stream.quaternion().into(), stream.direction());
        let (direction, orbit_axis) = (stream.direction(), stream.direction());
        let aim = (pair.b.bounds().centre(), pair.a.bounds().centre());
        Self { pair, stream, visited: 0, rotation, spin_axis, direction, orbit_axis, aim }
    }

    fn next(&mut self) -> Result<State, SceneError> {
        let Pair { a, b, unit, .. } = *self.pair;
        self.spin_axis = (self.spin_axis + self.stream.direction() / 2.0).normalize();
        self.orbit_axis = (self.orbit_axis + self.stream.direction() / 2.0).normalize();
        let turn =
            Quaternion::from_parts(1.0, self.spin_axis * (DRIFT / 2.0 * unit / b.diagonal()));
        self.rotation = (turn * self.rotation).normalize();
        let drift = self.orbit_axis.cross(&self.direction)
            * (DRIFT * unit / a.diagonal().max(b.diagonal()));
        self.direction = (self.direction + drift).normalize();
        // The first waypoint only shapes the spline, so the path starts at the second, which is
        // clear.
        self.visited += 1;
        let gap = WAYPOINT_GAPS[self.visited % 2];

        let quaternion @ [x, y, z, w] = self.rotation.coords.into();
        let (turned, direction) = (Pose::new(Vec3::zeros(), quaternion)?, self.direction);
        let course = Course { turned, direction, from: self.aim.0, to: self.aim.1 };
        let placed = match self.pair.slide(&course, gap)? {
            Some(placed) => placed,
            None => {
                // B has gone through a hole. Aiming surface at surface misses only by rounding,
                // which takes meshes without area; then the two points themselves are the contact.
                let (from, to) = (surface_point(b, self.stream), surface_point(a, self.stream));
                self.aim = (from, to);
                let touching = turned.with_translation(to - turned.apply(&from))?;
                self.pair.slide(&Course { from, to, ..course }, gap)?.unwrap_or(touching)
            }
        };
        let centre = placed.apply(&b.bounds().centre());
        Ok([centre.x, centre.y, centre.z, x, y, z, w].into())
    }
}
