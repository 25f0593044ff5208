//! Two boxes. Of the fifteen separating axes, the one with the least overlap is the normal.

use nearmiss_geometry::moving::Rounded;
use nearmiss_geometry::{ContactPoint, Pose, Vec3};

use super::clip;

/// Half its sides, and its pose.
type Placed<'a> = (Vec3, &'a Pose);

/// Two edges give the normal only if they overlap by less than this share of what the best face
/// does. A box that lies flat then rests on a face, and not on whichever pair of edges rounding
/// favours.
const EDGE_SHARE: f64 = 0.95;

pub(super) fn contacts(boxes @ [a, b]: [Placed; 2], found: &mut Vec<ContactPoint>) {
    let offset = a.1.translation() - b.1.translation();
    let overlap = |axis: Vec3| {
        let radius = |(half, pose): Placed| pose.rotation().tr_mul(&axis).abs().dot(&half);
        (
            radius(a) + radius(b) - offset.dot(&axis).abs(),
            axis * 1.0_f64.copysign(offset.dot(&axis)),
        )
    };
    let mut face = (f64::INFINITY, Vec3::x(), 0);
    for index in 0..6 {
        let (depth, normal) = overlap(axis(boxes[index / 3], index % 3));
        if depth < 0.0 {
            return;
        }
        face = if depth < face.0 { (depth, normal, index) } else { face };
    }
    let mut edges: Option<(f64, Vec3, usize, usize)> = None;
    for (i, j) in (0..9).map(|index| (index / 3, index % 3)) {
        let Some((depth, normal)) = axis(a, i).cross(&axis(b, j)).try_normalize(1e-8).map(overlap)
        else {
            continue;
        };
        if depth < 0.0 {
            return;
        }
        edges = if depth < edges.map_or(EDGE_SHARE * face.0, |(least, ..)| least) {
            Some((depth, normal, i, j))
        } else {
            edges
        };
    }
    if let Some((depth, normal, i, j)) = edges {
        let witness = leading_edge(a, i, &-normal).between_cores(&leading_edge(b, j, &normal));
        return found.push(ContactPoint::new((witness.on_a + witness.on_b) / 2.0, normal, depth));
    }
    let (depth, normal, index) = face;
    let (host, guest, outward) = if index < 3 { (a, b, -normal) } else { (b, a, normal) };
    let mut corners = leading_face(guest, &-outward);
    let tip = leading_corner(guest, &-outward);
    for (side, sign) in
        (0..3).filter(|&side| side != index % 3).flat_map(|side| [(side, 1.0), (side, -1.0)])
    {
        clip(&mut corners, |point| {
            (point - host.1.translation()).dot(&axis(host, side)) * sign - host.0[side]
        });
    }
    let before = found.len();
    for corner in corners {
        let sunk = host.0[index % 3] - (corner - host.1.translation()).dot(&outward);
        found.extend(
            (sunk >= 0.0).then(|| ContactPoint::new(corner + outward * (sunk / 2.0), normal, sunk)),
        );
    }
    found.extend((found.len() == before).then(|| ContactPoint::new(tip, normal, depth)));
}

fn axis((_, pose): Placed, index: usize) -> Vec3 {
    pose.rotation().column(index).into()
}

/// In the box's own frame.
fn own_corner((half, pose): Placed, way: &Vec3) -> Vec3 {
    half.zip_map(&pose.rotation().tr_mul(way), f64::copysign)
}

fn leading_corner(placed: Placed, way: &Vec3) -> Vec3 {
    placed.1.apply(&own_corner(placed, way))
}

fn leading_edge(placed: Placed, along: usize, way: &Vec3) -> Rounded {
    let corner = own_corner(placed, way);
    Rounded::capsule([corner, corner - Vec3::ith(along, 2.0 * corner[along])], 0.0).posed(placed.1)
}

fn leading_face(placed: Placed, way: &Vec3) -> Vec<Vec3> {
    let (corner, across) = (own_corner(placed, way), placed.1.rotation().tr_mul(way).iamax());
    let [u, v] =
        [1, 2].map(|step| (across + step) % 3).map(|side| Vec3::ith(side, -2.0 * corner[side]));
    let mut corners = Vec::with_capacity(16);
    corners.extend(
        [corner, corner + u, corner + u + v, corner + v].map(|corner| placed.1.apply(&corner)),
    );
    corners
}
