//! The directions along which a curve may be left.

use super::crossing::Crossing;
use super::parting::find_directions;
use super::travel::Surfaces;
use crate::Vec3;

/// The most normals of faces that are tried for one curve.
pub(super) const MOST_WAYS: usize = 8;

/// Unit vectors this near are one direction.
pub(super) const SAME_WAY: f64 = 1e-9;

#[derive(Debug, Default)]
pub(super) struct Directions {
    /// The normals of the faces, each with how much of the curve it has.
    faces: Vec<(Vec3, f64)>,
    parting: Vec<(Vec3, usize)>,
    chosen: Vec<Vec3>,
}

impl Directions {
    /// The likeliest first. `area` is the direction of the curve's vector area, if it is closed.
    pub(super) fn of<'a>(
        &mut self,
        curve: impl ExactSizeIterator<Item = &'a Crossing> + Clone,
        area: Option<Vec3>,
        surfaces: &Surfaces,
    ) -> &[Vec3] {
        let parting = if area.is_none() { self.parting(curve.clone(), surfaces) } else { None };
        let weigh = |it: &Crossing| {
            it.ways.map(|way| (way, if area.is_some() { it.length() } else { 1.0 }))
        };
        let Self { faces, chosen, .. } = self;
        faces.clear();
        faces.extend(curve.flat_map(weigh).filter(|(way, _)| *way != Vec3::zeros()));
        let (total, mean) = faces
            .iter()
            .fold((0.0, Vec3::zeros()), |all, (way, it)| (all.0 + it, all.1 + way * *it));
        let key = |way: &Vec3| [way.x, way.y, way.z].map(|x| (x * 1e6 + 1e6 + 0.3) as u32);
        faces.sort_unstable_by_key(|(way, _)| key(way));
        faces.dedup_by(|next, first| {
            (key(&next.0) == key(&first.0)).then(|| first.1 += next.1).is_some()
        });
        // Where the curve runs over many small faces, none of them is far from the vector area.
        faces.retain(|(_, weight)| area.is_none() || weight * 32.0 > total);
        faces.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        chosen.clear();
        let [a, b] = surfaces.meshes.map(|mesh| mesh.bounds().centre());
        let apart = (a - surfaces.pose.apply(&b)).try_normalize(surfaces.tolerance);
        let likeliest =
            [area, parting, mean.try_normalize(1e-3 * total).filter(|_| area.is_none())];
        for way in likeliest
            .into_iter()
            .flatten()
            .chain(faces.iter().take(MOST_WAYS).map(|face| face.0))
            .chain(apart)
        {
            if chosen.iter().all(|known| (known - way).norm() > SAME_WAY) {
                chosen.push(way);
            }
        }
        chosen
    }

    /// Of the directions that do not run against the faces, the one that parts the most pairs.
    pub(super) fn parting<'a>(
        &mut self,
        crossings: impl ExactSizeIterator<Item = &'a Crossing> + Clone,
        surfaces: &Surfaces,
    ) -> Option<Vec3> {
        let ways: Vec3 = crossings.clone().flat_map(|it| it.ways).sum();
        find_directions(crossings.map(|it| &it.triangles), surfaces.tolerance, &mut self.parting);
        let found = self
            .parting
            .iter()
            .filter(|(way, _)| surfaces.has_sheet() || way.dot(&ways) > SAME_WAY);
        found
            .max_by(|a, b| a.1.cmp(&b.1).then(a.0.dot(&ways).total_cmp(&b.0.dot(&ways))))
            .map(|&(way, _)| way)
    }
}
