//! A mesh whose vertices move from frame to frame.

use serde::{Deserialize, Serialize};

use crate::volume::Aabb;
use crate::{Mesh, MeshError, Vec3};

/// One set of triangles, and its vertices in each of one or more frames.
///
/// Vertices that coincide in every frame are welded: the triangles all name the first of them. So
/// two triangles are neighbours exactly when they have an index in common. No vertex is renumbered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    first: Mesh,
    later: Vec<(Vec<Vec3>, Aabb)>,
}

impl Animation {
    /// The first frame, and the vertices of those after it. An error comes with its frame, counting
    /// from 0.
    pub fn new(first: Mesh, later: Vec<Vec<Vec3>>) -> Result<Self, (usize, MeshError)> {
        let measure = |(index, vertices): (usize, Vec<Vec3>)| {
            let (found, expected) = (vertices.len(), first.vertices().len());
            let bounds = if found == expected {
                Mesh::checked_bounds(&vertices, first.indices())
            } else {
                Err(MeshError::OtherVertexCount { found, expected })
            };
            bounds.map(|bounds| (vertices, bounds)).map_err(|error| (index + 1, error))
        };
        let later = later.into_iter().enumerate().map(measure).collect::<Result<_, _>>()?;
        let mut animation = Self { first, later };
        let later = animation.later.iter().map(|(vertices, _)| &vertices[..]);
        let welded = first_coincident(
            &animation.first,
            &std::iter::once(animation.first.vertices()).chain(later).collect::<Vec<_>>(),
        );
        animation.first.rename_vertices(&welded);
        Ok(animation)
    }

    /// How many frames there are.
    pub fn frames(&self) -> usize {
        1 + self.later.len()
    }

    /// Frame 0.
    pub fn first(&self) -> &Mesh {
        &self.first
    }

    /// The box around one frame.
    pub fn bounds(&self, index: usize) -> &Aabb {
        index.checked_sub(1).map_or(self.first.bounds(), |later| &self.later[later].1)
    }

    /// A copy of one frame.
    pub fn frame(&self, index: usize) -> Mesh {
        let mut mesh = self.first.clone();
        self.show(index, &mut mesh);
        mesh
    }

    /// Turns a copy of any frame into frame `index`, without allocating.
    #[doc(hidden)]
    pub fn show(&self, index: usize, mesh: &mut Mesh) {
        match index.checked_sub(1) {
            None => mesh.follow(&self.first),
            Some(later) => mesh.set_vertices(&self.later[later].0, self.later[later].1),
        }
    }
}

/// For each vertex in use, the first in use that is at the same point in all the frames.
pub(crate) fn first_coincident(mesh: &Mesh, frames: &[&[Vec3]]) -> Vec<u32> {
    // Adding zero turns −0 into +0.
    let bits = |point: &Vec3| [point.x, point.y, point.z].map(|x| (x + 0.0).to_bits());
    let later = |vertex: u32| frames[1..].iter().map(move |frame| bits(&frame[vertex as usize]));
    let in_use = mesh.vertices_in_use();
    let mut used: Vec<_> = frames[0]
        .iter()
        .map(bits)
        .zip(0_u32..)
        .filter(|&(_, vertex)| in_use[vertex as usize])
        .collect();
    used.sort_unstable_by(|a, b| {
        a.0.cmp(&b.0).then_with(|| later(a.1).cmp(later(b.1))).then(a.1.cmp(&b.1))
    });
    let mut first = vec![0; in_use.len()];
    for coincident in used.chunk_by(|a, b| a.0 == b.0 && later(a.1).eq(later(b.1))) {
        coincident.iter().for_each(|&(_, vertex)| first[vertex as usize] = coincident[0].1);
    }
    first
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hinge() -> Mesh {
        Mesh::from_triangles(&[
            [Vec3::zeros(), Vec3::x(), Vec3::y()],
            [Vec3::x(), -Vec3::zeros(), Vec3::z()],
        ])
        .unwrap()
    }

    #[test]
    fn only_vertices_that_never_part_are_welded() {
        assert_eq!(
            Animation::new(hinge(), vec![]).unwrap().first().indices(),
            [[0, 1, 2], [1, 0, 5]]
        );
        let mut torn = hinge().vertices().to_vec();
        torn[3].x = 2.0;
        let animation = Animation::new(hinge(), vec![torn]).unwrap();
        assert_eq!(animation.frame(1).indices(), [[0, 1, 2], [3, 0, 5]]);
        assert_eq!(
            (animation.frame(1).bounds().max.x, animation.frame(0).bounds().max.x),
            (2.0, 1.0)
        );
    }

    #[test]
    fn a_bad_frame_is_named() {
        let good = hinge().vertices().to_vec();
        let short = Animation::new(hinge(), vec![good.clone(), good[1..].to_vec()]);
        assert_eq!(short, Err((2, MeshError::OtherVertexCount { found: 5, expected: 6 })));
        assert_eq!(
            Animation::new(hinge(), vec![vec![Vec3::repeat(f64::NAN); 6]]),
            Err((1, MeshError::BadCoordinate(0)))
        );
    }
}
