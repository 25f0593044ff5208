//! Flat shapes from projected ones.

use nearmiss_geometry::{Triangle, Vec3};
use nearmiss_results::View;

/// The [`View::pixels`] of A's and B's triangles, whose x and y run from 0 to 1, and whose z rises
/// towards the eye.
pub(super) fn shaded(triangles: [impl Iterator<Item = Triangle>; 2]) -> Vec<u8> {
    let (mut pixels, mut nearest) =
        (vec![0; View::SIDE * View::SIDE], vec![f64::NEG_INFINITY; View::SIDE * View::SIDE]);
    let light = Vec3::new(-0.35, 0.5, 0.8).normalize();
    for (own, darkest) in triangles.into_iter().zip([1, 1 + View::SHADES]) {
        for [p, q, r] in own.map(|corners| corners.map(|corner| corner * View::SIDE as f64)) {
            let normal = (q - p).cross(&(r - p));
            let lit = (normal.dot(&light) * normal.z.signum() / normal.norm()).max(0.0);
            let shade = darkest + (lit * f64::from(View::SHADES - 1)) as u8;
            let span = |axis: usize| {
                let (low, high) =
                    (p[axis].min(q[axis]).min(r[axis]), p[axis].max(q[axis]).max(r[axis]));
                (low - 0.5).ceil() as usize..((high + 0.5) as usize).min(View::SIDE)
            };
            for (x, y) in span(1).flat_map(|y| span(0).map(move |x| (x, y))) {
                let centre = Vec3::new(x as f64 + 0.5, y as f64 + 0.5, 0.0);
                let share =
                    |from: &Vec3, to: &Vec3| (to - from).cross(&(centre - from)).z / normal.z;
                let (u, v, w) = (share(&q, &r), share(&r, &p), share(&p, &q));
                let (depth, at) = (u * p.z + v * q.z + w * r.z, y * View::SIDE + x);
                if u.min(v).min(w) >= -1e-9 && depth > nearest[at] {
                    (pixels[at], nearest[at]) = (shade, depth);
                }
            }
        }
    }
    pixels
}

/// The corners of the convex hull of discs, by Andrew's monotone chain.
pub(super) fn hull(centres: impl Iterator<Item = [f32; 2]>, radius: f32) -> Vec<[f32; 2]> {
    let turns = if radius > 0.0 { 32 } else { 1 };
    let rim = |[x, y]: [f32; 2]| {
        (0..turns)
            .map(move |i| (std::f32::consts::TAU * i as f32 / 32.0).sin_cos())
            .map(move |(s, c)| [x + radius * c, y + radius * s])
    };
    let mut points: Vec<[f32; 2]> = centres.flat_map(rim).collect();
    points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let chain = |points: &mut dyn Iterator<Item = &[f32; 2]>| {
        let mut chain: Vec<[f32; 2]> = Vec::new();
        for &c in points {
            while matches!(chain[..], [.., a, b] if (b[0] - a[0]) * (c[1] - a[1]) <= (b[1] - a[1]) * (c[0] - a[0]))
            {
                chain.pop();
            }
            chain.push(c);
        }
        chain
    };
    let mut corners = [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat();
    corners.dedup();
    corners
}
