//! Cutting large triangles, so that a tree can go on below them.
//!
//! The model takes the cells of two boxes to be the same cells. That fails where one tree ends at a
//! box far larger than the other's, as on a cube of twelve triangles.

use std::borrow::Cow;
use std::collections::VecDeque;

use nearmiss_geometry::{Mesh, Triangle};

/// Cutting adds no more triangles than this, or than the mesh has. A vast floor would need billions.
const MOST_PIECES: usize = 1 << 15;

/// The same surface, with its triangles halved across their longest edge until none is longer than
/// `length`. A length of 0 cuts nothing.
pub(super) fn cut(mesh: &Mesh, length: f64) -> Cow<'_, Mesh> {
    let longest = |triangle: &Triangle| {
        let edges = [0, 1, 2].map(|k| ((triangle[(k + 1) % 3] - triangle[k]).norm(), k));
        edges.into_iter().fold((0.0, 0), |best, it| if it.0 > best.0 { it } else { best })
    };
    let (mut done, waiting): (Vec<Triangle>, Vec<Triangle>) =
        mesh.triangles().partition(|it| length == 0.0 || longest(it).0 <= length);
    if waiting.is_empty() {
        return Cow::Borrowed(mesh);
    }
    // Each round halves all that are left, so the room is shared evenly.
    let mut waiting = VecDeque::from(waiting);
    let mut room = MOST_PIECES.max(mesh.triangle_count());
    while let Some(triangle) = waiting.pop_front() {
        match longest(&triangle) {
            (edge, k) if edge > length && room > 0 => {
                let [a, b, c] = [0, 1, 2].map(|step| triangle[(k + step) % 3]);
                waiting.extend([[a, a.lerp(&b, 0.5), c], [a.lerp(&b, 0.5), b, c]]);
                room -= 1;
            }
            _ => done.push(triangle),
        }
    }
    Mesh::from_triangles(&done).map_or(Cow::Borrowed(mesh), Cow::Owned)
}
