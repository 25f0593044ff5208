//! Primitives fitted around a mesh, or around the vertices of each bone.

use crate::scene::{Proxy, Shape};
use nearmiss_core::Unsupported;
use nearmiss_geometry::rig::Rig;
use nearmiss_geometry::volume::{Aabb, Fit, Obb, Sphere, Volume};
use nearmiss_geometry::{Mat3, Mesh, Pose, Triangle, Vec3};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Sphere,
    Box,
    Capsule,
}

impl Kind {
    pub(crate) fn around_mesh(self, mesh: &Mesh) -> Proxy {
        self.around(&mesh.triangles().collect::<Vec<_>>(), None)
    }

    /// One proxy for each bone that is the heaviest of some vertex, around those vertices as they
    /// are at rest. A triangle between bones is shared out at its middle, so that the proxies leave
    /// no gap.
    pub(crate) fn around_bones(self, rig: &Rig) -> Result<Vec<Proxy>, Unsupported> {
        let mut frames = Vec::new();
        rig.pose(&Pose::IDENTITY, None, &mut frames);
        let skin =
            rig.skin(&frames, None).map_err(|error| Unsupported::because(error.to_string()))?;
        let into_bones: Vec<Pose> = frames.iter().map(|frame| frame.rigid().inverse()).collect();
        let (mut seen, mut points) =
            (vec![false; skin.vertices().len()], vec![Vec::new(); frames.len()]);
        for (corners, triangle) in skin.indices().iter().zip(skin.triangles()) {
            let bones =
                corners.map(|vertex| rig.joints()[rig.weights(vertex as usize)[0].0 as usize].bone);
            for (corner, bone) in bones.into_iter().enumerate() {
                let mut add = |point: Vec3| points[bone].push([into_bones[bone].apply(&point); 3]);
                if !std::mem::replace(&mut seen[corners[corner] as usize], true) {
                    add(triangle[corner]);
                }
                if bones != [bone; 3] {
                    triangle.iter().for_each(|other| add((triangle[corner] + other) / 2.0));
                    add(triangle.iter().sum::<Vec3>() / 3.0);
                }
            }
        }
        let used = points.iter().enumerate().filter(|(_, own)| !own.is_empty());
        Ok(used.map(|(bone, own)| self.around(own, Some(bone))).collect())
    }

    fn around(self, triangles: &[Triangle], bone: Option<usize>) -> Proxy {
        // The hull's axes do not lean towards where the vertices are dense. On a cube they are
        // arbitrary, so the mesh's own are tried too.
        let fitted = Obb::fit(triangles.iter(), Fit::Hull);
        let bounds = Aabb::around(triangles.iter().flatten().copied());
        let longest = bounds.size().imax();
        let axes = Mat3::from_fn(|row, column| f64::from(row == (longest + column) % 3));
        let upright =
            Obb::new(axes.tr_mul(&bounds.size()) / 2.0, &Pose::along(&axes, bounds.centre()));
        let tightest =
            if upright.half().product() <= fitted.half().product() { upright } else { fitted };
        let (shape, pose) = match self {
            Self::Sphere => {
                let (centre, radius) = Sphere::fit(triangles.iter(), ()).parts();
                (Shape::Sphere(radius), Pose::IDENTITY.shifted(&centre))
            }
            Self::Box => (Shape::Box(tightest.half() * 2.0), tightest.pose()),
            Self::Capsule => capsule(triangles, &tightest.pose()),
        };
        Proxy { bone, shape, pose }
    }
}

/// The thinnest capsule along the x of a frame, and then the shortest.
fn capsule(triangles: &[Triangle], frame: &Pose) -> (Shape, Pose) {
    let inverse = frame.inverse();
    let points = || triangles.iter().flatten().map(|point| inverse.apply(point));
    let across: Vec<Triangle> =
        points().map(|point| [Vec3::new(0.0, point.y, point.z); 3]).collect();
    let (axis, radius) = Sphere::fit(across.iter(), ()).parts();
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for point in points() {
        let cap = (radius * radius - (point - axis).yz().norm_squared()).max(0.0).sqrt();
        (low, high) = (low.min(point.x + cap), high.max(point.x - cap));
    }
    let centre = Vec3::new(low.midpoint(high), axis.y, axis.z);
    (
        Shape::Capsule { length: (high - low).max(0.0), radius },
        frame.after(&Pose::IDENTITY.shifted(&centre)),
    )
}
