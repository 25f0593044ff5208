//! Spheres and capsules, against each other and against boxes.
//!
//! Beside the deepest point, each end of a capsule that touches is a contact, so that one can lie
//! flat.

use nearmiss_geometry::moving::Rounded;
use nearmiss_geometry::{ContactPoint, Pose, Vec3};

use super::balls;

pub(super) fn both(a: &Rounded, b: &Rounded, found: &mut Vec<ContactPoint>) {
    let axis = |shape: &Rounded| shape.corners()[shape.corners().len() - 1] - shape.corners()[0];
    // Where the cores cross, the way out is across both.
    let across = || {
        let ways = [axis(a).cross(&axis(b)), (axis(a) + axis(b)).cross(&Vec3::new(0.6, 0.0, 0.8))];
        ways.iter().find_map(|way| way.try_normalize(0.0)).unwrap_or_else(Vec3::y)
    };
    let contact = |part_a: &Rounded, part_b: &Rounded| {
        let witness = part_a.between_cores(part_b);
        balls([(witness.on_a, a.radius()), (witness.on_b, b.radius())], across)
    };
    let Some(deepest) = contact(a, b) else { return };
    found.push(deepest);
    if let ([_, _], [_, _]) = (a.corners(), b.corners()) {
        let ends_of_a = a.corners().iter().map(|&end| contact(&Rounded::sphere(end, 0.0), b));
        let ends = ends_of_a
            .chain(b.corners().iter().map(|&end| contact(a, &Rounded::sphere(end, 0.0))))
            .flatten();
        found.extend(
            ends.filter(|end| (end.point - deepest.point).norm() > a.radius().min(b.radius())),
        );
    }
}

/// The normal points towards the rounded shape.
pub(super) fn on_box(shape: &Rounded, half: &Vec3, pose: &Pose, found: &mut Vec<ContactPoint>) {
    let (local, radius) = (shape.posed(&pose.inverse()), shape.radius());
    let (from, to) = (local.corners()[0], local.corners()[local.corners().len() - 1]);
    let contact = |centre: Vec3| {
        let (outside, gaps) = (beyond(&centre, half), centre.abs() - half);
        let (distance, normal) = match outside.try_normalize(0.0) {
            Some(normal) => (outside.norm(), normal),
            None => (gaps.max(), Vec3::ith(gaps.imax(), 1.0_f64.copysign(centre[gaps.imax()]))),
        };
        let point = centre - normal * ((distance + radius) / 2.0);
        (distance <= radius)
            .then(|| ContactPoint::new(point, normal, radius - distance).posed(pose))
    };
    let nearest = from.lerp(&to, nearest_along(&from, &(to - from), half));
    if let Some((normal, depth)) = way_out([from, to], half) {
        return found.push(ContactPoint::new(nearest, normal, depth + radius).posed(pose));
    }
    let Some(deepest) = contact(nearest) else { return };
    found.push(deepest);
    found.extend(
        [from, to].into_iter().filter(|end| (end - nearest).norm() > radius).filter_map(contact),
    );
}

/// For a segment that meets the box: the shortest way to part them, by separating axes, and its
/// length.
fn way_out([from, to]: [Vec3; 2], half: &Vec3) -> Option<(Vec3, f64)> {
    let (middle, along, faces) =
        ((from + to) / 2.0, (to - from) / 2.0, [Vec3::x(), Vec3::y(), Vec3::z()]);
    let axes = faces
        .into_iter()
        .chain(faces.into_iter().filter_map(|face| face.cross(&along).try_normalize(0.0)));
    let overlap = |axis: Vec3| {
        let offset = middle.dot(&axis);
        (
            axis * 1.0_f64.copysign(offset),
            half.dot(&axis.abs()) + along.dot(&axis).abs() - offset.abs(),
        )
    };
    axes.map(overlap).min_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, depth)| depth > 0.0)
}

/// From the nearest point of the box to this one.
fn beyond(point: &Vec3, half: &Vec3) -> Vec3 {
    point - point.sup(&-half).inf(half)
}

/// Where a segment is nearest to a box, or the middle of its stretch inside.
///
/// The slope of the squared distance rises, and is linear between the places where the segment
/// passes a face's plane.
fn nearest_along(from: &Vec3, along: &Vec3, half: &Vec3) -> f64 {
    let slope = |t: f64| beyond(&(from + along * t), half).dot(along);
    let passes = (0..6).map(|face| {
        ([half[face / 2], -half[face / 2]][face % 2] - from[face / 2]) / along[face / 2]
    });
    let (mut falling, mut rising, mut level) =
        ((0.0, slope(0.0)), (1.0, slope(1.0)), (f64::INFINITY, f64::NEG_INFINITY));
    for t in passes.filter(|t| (0.0..1.0).contains(t)).chain([0.0, 1.0]) {
        match slope(t) {
            0.0 => level = (level.0.min(t), level.1.max(t)),
            down if down < 0.0 && t > falling.0 => falling = (t, down),
            up if up > 0.0 && t < rising.0 => rising = (t, up),
            _ => {}
        }
    }
    match (falling.1 < 0.0, rising.1 > 0.0) {
        _ if level.0 <= 1.0 => level.0.midpoint(level.1),
        (true, true) => falling.0 + (rising.0 - falling.0) * falling.1 / (falling.1 - rising.1),
        (true, false) => 1.0,
        _ => 0.0,
    }
}
