//! Primitives fitted around a mesh, or around the vertices of each bone.

use crate::scene::{Proxy, Shape};
use nearmiss_core::Unsupported;
use nearmiss_geometry::rig::Rig;
use nearmiss_geometry::volume::{Capsule, Obb, Sphere, Volume};
use nearmiss_geometry::{Mesh, Pose, Triangle, Vec3};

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
        let tightest = Obb::tightest(triangles);
        let (shape, pose) = match self {
            Self::Sphere => {
                let (centre, radius) = Sphere::fit(triangles.iter(), ()).parts();
                (Shape::Sphere(radius), Pose::IDENTITY.shifted(&centre))
            }
            Self::Box => (Shape::Box(tightest.half() * 2.0), tightest.pose()),
            Self::Capsule => {
                let Capsule { pose, length, radius } = Capsule::fit(triangles, &tightest.pose());
                (Shape::Capsule { length, radius }, pose)
            }
        };
        Proxy { bone, shape, pose }
    }
}
