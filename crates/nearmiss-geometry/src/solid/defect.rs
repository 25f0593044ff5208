//! Meshes that bound no solid.
//!
//! The winding number is read on both sides of a sample of the surface. Where a mesh bounds a solid
//! it is nearly whole on both, and not zero on one.

use super::Topology;
use crate::{Mesh, Pose, Vec3, rounding_slack};

/// Half of the spots are spread by area, and half by index, which also reaches small pieces.
const SPOTS: usize = 128;

/// The share of the spots at which the holes may leave the winding number in doubt.
const MOST_DOUBTFUL: f64 = 0.1;

/// Why a mesh has no inside. Each message goes on from "it".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    /// Neighbours disagree on which side is outside.
    #[error("has {0} edges whose triangles disagree on which side is outside; orient its faces alike")]
    Misoriented(usize),
    /// It is a sheet, a soup, or a shell with a large opening.
    #[error("is open, with {0} boundary edges, and its holes are too large to tell inside from outside; close them")]
    Open(usize),
    /// Some faces have nothing behind them.
    #[error("encloses nothing at triangle {0}, as doubled, reversed faces or a flat piece do; remove those")]
    Hollow(u32),
    /// No triangle has any area.
    #[error("has no area, and so encloses nothing")]
    NoArea,
}

impl Topology {
    /// Finds what keeps the mesh from bounding a solid. `crossings` is as for [`winding`](Self::winding), with no pose.
    pub fn check(&self, mesh: &Mesh, mut crossings: impl FnMut(&Vec3) -> i32) -> Result<(), Defect> {
        if self.misoriented > 0 {
            return Err(Defect::Misoriented(self.misoriented));
        }
        let normal = |id: u32| {
            let [a, b, c] = mesh.triangle(id);
            (b - a).cross(&(c - a))
        };
        let count = mesh.triangle_count();
        let add = |total: &mut f64, id| {
            *total += normal(id).norm();
            Some(*total)
        };
        let areas: Vec<f64> = (0..count as u32).scan(0.0, add).collect();
        let shares = (0..SPOTS / 2).map(|spot| (spot as f64 * 0.618_033_988_749_895 + 0.3).fract());
        let by_area = |share: f64| areas.partition_point(|&area| area <= share * areas[count - 1]).min(count - 1);
        let spots = shares.flat_map(|share| [by_area(share), (share * count as f64) as usize]);

        let step = rounding_slack(mesh.reach()) / 16.0;
        let (mut read, mut doubtful, mut hollow) = (0.0, 0.0, None);
        for id in spots.map(|id| id as u32) {
            let [a, b, c] = mesh.triangle(id);
            // A spot must lie well within its triangle, and off the lines along which a twin might be cut.
            if normal(id).norm() <= 64.0 * step * (b - a).norm().max((c - a).norm()).max(1e-140) {
                continue;
            }
            let spot = a + (b - a) * 0.31 + (c - a) * 0.37;
            let sides = [-step, step].map(|step| spot + normal(id).normalize() * step);
            let windings = sides.map(|side| self.winding(mesh, &Pose::IDENTITY, &side, crossings(&side)));
            read += 1.0;
            if windings.iter().any(|winding| (winding - winding.round()).abs() > 0.25) {
                doubtful += 1.0;
            } else if windings.iter().all(|winding| winding.abs() < 0.5) {
                hollow = hollow.or(Some(id));
            }
            if doubtful > MOST_DOUBTFUL * SPOTS as f64 {
                break;
            }
        }
        match hollow {
            _ if read == 0.0 => Err(Defect::NoArea),
            _ if doubtful > MOST_DOUBTFUL * read => Err(Defect::Open(self.rim.len())),
            Some(id) => Err(Defect::Hollow(id)),
            None => Ok(()),
        }
    }
}
