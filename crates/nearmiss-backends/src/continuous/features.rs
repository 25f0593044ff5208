//! Representative triangles (Curtis, Tamstorf and Manocha 2008).
//!
//! Each vertex, edge and face is given to one of the triangles that have it. A pair of triangles
//! then tests only what they were given, so no pair of features is tested twice, and no table of
//! tested pairs is needed.

use std::collections::HashSet;

use nearmiss_geometry::Mesh;

/// What one triangle was given: a bit for each corner, for the edge that starts at each, and for
/// the face.
#[derive(Clone, Copy)]
pub(super) struct Share(u8);

impl Share {
    pub(super) fn of_each(mesh: &Mesh) -> Vec<Self> {
        let mut vertices = vec![false; mesh.vertices().len()];
        let (mut edges, mut faces) =
            (HashSet::with_capacity(2 * mesh.triangle_count()), HashSet::new());
        let share = |corners: &[u32; 3]| {
            let mut sorted = *corners;
            sorted.sort_unstable();
            let mut bits = u8::from(faces.insert(sorted)) << 6;
            for i in 0..3 {
                let (from, to) = (corners[i], corners[(i + 1) % 3]);
                bits |= u8::from(!std::mem::replace(&mut vertices[from as usize], true)) << i;
                bits |=
                    u8::from(from != to && edges.insert([from.min(to), from.max(to)])) << (3 + i);
            }
            Self(bits)
        };
        mesh.indices().iter().map(share).collect()
    }

    #[inline(always)]
    pub(super) fn vertices(self, corners: [u32; 3]) -> impl Iterator<Item = u32> {
        ones(self.0 & 7).map(move |i| corners[i])
    }

    #[inline(always)]
    pub(super) fn edges(self, corners: [u32; 3]) -> impl Iterator<Item = [u32; 2]> {
        ones(self.0 >> 3 & 7).map(move |i| [corners[i], corners[(i + 1) % 3]])
    }

    #[inline(always)]
    pub(super) fn has_face(self) -> bool {
        self.0 >> 6 == 1
    }
}

#[inline(always)]
fn ones(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}
