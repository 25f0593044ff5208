//! Simple shapes in the place of each link's own. The obstacles stay as they are.

mod cover;
mod fit;
mod spheres;

use nearmiss_collide::kernels::robot::{Robot, Workspace};
use nearmiss_core::problems::robot::{At, Collision, Task};
use nearmiss_core::{
    About, Backend, Capabilities, Family, Guarantee, Params, Probe, Query, RobotBackend, Scene,
    Unsupported,
};
use nearmiss_geometry::robot::Clearance;
use rayon::prelude::*;

use self::spheres::Spheres;
use super::wide::Placed;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Spheres,
    Hulls,
    Boxes,
    Capsules,
    File,
}

#[derive(Clone)]
pub(crate) struct Proxies {
    kind: Kind,
    spheres: u32,
    encloses: bool,
    padding: f64,
}

pub(crate) enum Model {
    Spheres(Box<Spheres>),
    Convex(Placed),
}

#[derive(Default)]
pub(crate) struct Scratch {
    spheres: spheres::Scratch,
    convex: Workspace,
}

impl Backend for Proxies {
    const ABOUT: About = About::new(
        "proxies",
        Family::Robot,
        "spheres, hulls, boxes or capsules in the place of each link's shapes",
    )
    .citing(
        "W. Thomason, Z. Kingston and L. E. Kavraki: Motions in microseconds via \
            vectorized sampling-based planning. Proc. IEEE ICRA, 2024",
    )
    .departing(&[
        "The spheres are fitted by us and enclose each link. VAMP's come with the robot and do \
         not; shape=file takes such a model.",
        "SIMD lanes hold the spheres of one configuration, where VAMP's hold configurations along \
         an edge. The kinematics are not compiled for each robot.",
    ]);

    fn new(params: &mut Params) -> Self {
        let kinds = [
            ("spheres", Kind::Spheres),
            ("hulls", Kind::Hulls),
            ("boxes", Kind::Boxes),
            ("capsules", Kind::Capsules),
            ("file", Kind::File),
        ];
        let help = "some spheres for each link; one hull, box or capsule for each of its shapes; \
            or the shapes of the scene's `robot.simplified`";
        let kind = params.choice("shape", Kind::Spheres, &kinds, help);
        let spheres = params.integer("spheres", 6, 1..=512, "how many spheres a link gets");
        let help = "each proxy holds all of what it stands for, or is shrunk until that surface is \
            as much outside it as inside";
        let encloses = params.choice("fit", true, &[("enclosing", true), ("best", false)], help);
        let padding = params.number(
            "padding",
            0.0,
            0.0..=1.0,
            "what every proxy is grown by, as a fraction of the robot's diagonal",
        );
        Self { kind, spheres, encloses, padding }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.robot();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        if self.encloses && self.kind != Kind::File {
            Guarantee::Conservative
        } else {
            Guarantee::Approximate
        }
    }
}

impl RobotBackend for Proxies {
    type Model = Model;
    type Scratch = Scratch;

    fn build(&self, Task { cell, .. }: Task) -> Result<Model, Unsupported> {
        let missing = || {
            Unsupported::because(
                "the scene has no simplified URDF; add `simplified: FILE` under its `robot`",
            )
        };
        let mut robot = if self.kind == Kind::File {
            cell.simplified.clone().ok_or_else(missing)?
        } else {
            cell.robot.clone()
        };
        robot.links.par_iter_mut().try_for_each(|link| {
            let each =
                |fit: fit::Fit| link.parts.iter().map(|part| fit(part, self.encloses)).collect();
            let parts: Result<_, _> = match self.kind {
                Kind::Spheres => cover::spheres(&link.parts, self.spheres as usize, self.encloses),
                Kind::Hulls => each(fit::hull),
                Kind::Boxes => each(fit::cuboid),
                Kind::Capsules => each(fit::capsule),
                Kind::File => return Ok(()),
            };
            parts
                .map(|parts| link.parts = parts)
                .map_err(|error| Unsupported::because(format!("{}: {error}", link.name)))
        })?;
        let padding = self.padding * cell.robot.diagonal();
        Ok(match Spheres::new(&robot, &cell.settings, padding) {
            Some(spheres) => Model::Spheres(spheres.into()),
            None => Model::Convex(Placed::new(&Robot::padded(&robot, padding), &cell.settings)),
        })
    }

    fn memory_bytes(&self, model: &Model) -> usize {
        match model {
            Model::Spheres(spheres) => size_of::<Spheres>() + spheres.memory_bytes(),
            Model::Convex(placed) => placed.memory_bytes(),
        }
    }

    fn within(
        &self,
        model: &Model,
        at @ (values, setting): At,
        margin: f64,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> Collision {
        match model {
            Model::Spheres(spheres) => {
                spheres.search::<true>(at, margin, &mut scratch.spheres, probe).between.into()
            }
            Model::Convex(placed) => {
                scratch.convex.within(&placed.0[setting], values, margin, probe).into()
            }
        }
    }

    fn clearance(
        &self,
        model: &Model,
        at @ (values, setting): At,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
    ) -> Clearance {
        match model {
            Model::Spheres(spheres) => {
                spheres.search::<false>(at, f64::INFINITY, &mut scratch.spheres, probe)
            }
            Model::Convex(placed) => scratch.convex.clearance(&placed.0[setting], values, probe),
        }
    }
}
