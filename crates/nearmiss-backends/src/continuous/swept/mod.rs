//! Dynamic OBB trees (Eberly 2001): separating axes on shapes in translation.
//!
//! A motion that turns is cut into substeps. In each, B translates in the orientation that it has
//! halfway.

mod normal;

use nearmiss_core::{
    About, Backend, Capabilities, Family, FirstContact, Guarantee, Meshes, Params, Probe, Query,
    Scene, Touch, Unsupported,
};
use nearmiss_geometry::moving::{Body, Motion, Polytope, Primitive, Rounded};
use nearmiss_geometry::volume::{Fit, Obb};
use nearmiss_geometry::{Connectivity, Mesh, Triangle, Vec3, rounding_slack};

use crate::hierarchy::{Layout, Split, Sweep, TreePair, read_fit};

/// A contact must be this much earlier to replace another. Flat faces meet in many triangles at
/// once.
const TIE: f64 = 2e-10;

#[derive(Clone)]
pub(crate) struct Swept {
    fit: Fit,
    layout: Layout,
    substeps: u32,
}

pub(crate) struct Model {
    trees: TreePair<Obb>,
    /// For the normal of bodies that cross from the start.
    cores: [Mesh; 2],
    connectivity: [Connectivity; 2],
    primitives: Option<[Primitive; 2]>,
    radii: [f64; 2],
    reaches: [f64; 2],
}

impl Backend for Swept {
    const ABOUT: About = About::new(
        "swept",
        Family::Continuous,
        "OBB trees in translation, by the times at which axes separate",
    )
    .citing("D. H. Eberly: 3D Game Engine Design. Book, Morgan Kaufmann, 2001")
    .departing(&[
        "A motion that turns is cut into translations, each in the orientation of its middle, and \
         is then approximate.",
        "The times at which each axis separates are intersected, in place of testing the ends of \
         the step on further axes. The trees are those of obb.",
    ]);

    fn new(params: &mut Params) -> Self {
        let help = "the parts of a motion that turns, each taken as a translation";
        let substeps =
            params.at_query_time(|params| params.integer("substeps", 16, 1..=1_000_000, help));
        Self { substeps, fit: read_fit(params), layout: Layout::read_rigid(params, Split::Mean) }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.first_contact();
    }

    fn guarantee(&self, _: Query, scene: Option<&Scene>) -> Guarantee {
        match scene {
            Some(Scene::Moving(scene))
                if scene.motions.iter().all(|it| it.fastest_spin() == 0.0) =>
            {
                Guarantee::Exact
            }
            _ => Guarantee::Approximate,
        }
    }
}

impl FirstContact for Swept {
    type Model = Model;
    type Scratch = ();

    fn build(&self, a: &Body, b: &Body, seed: u64) -> Result<Model, Unsupported> {
        Ok(Model {
            trees: TreePair::build(
                Meshes::rigid(a.core(), b.core(), Query::FirstContact, seed),
                self.layout,
                self.fit,
            ),
            cores: [a, b].map(|body| Mesh::clone(body.core())),
            connectivity: [a, b].map(|body| Connectivity::of(body.core())),
            primitives: a.primitive().zip(b.primitive()).map(|(a, b)| [*a, *b]),
            radii: [a.radius(), b.radius()],
            reaches: [a.reach(), b.reach()],
        })
    }

    fn memory_bytes(&self, model: &Model) -> usize {
        let of_side = |side: usize| {
            model.cores[side].memory_bytes() + model.connectivity[side].memory_bytes()
        };
        model.trees.memory_bytes() + of_side(0) + of_side(1)
    }

    fn first_contact(
        &self,
        model: &Model,
        motion: &Motion,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> Option<Touch> {
        let parts = if motion.fastest_spin() > 0.0 { self.substeps } else { 1 };
        let slack = rounding_slack(model.reaches[0] + motion.reach(model.reaches[1]));
        let (length, margin) = (f64::from(parts).recip(), slack + model.radii[0] + model.radii[1]);
        (0..parts).map(f64::from).find_map(|part| {
            let origin = motion.start().translation() + motion.velocity() * (part * length);
            let halfway = motion.pose_at((part + 0.5) * length);
            let pose = halfway.with_translation(origin).unwrap_or(halfway);
            let mut touch = model.translate(
                &Sweep { pose, shift: motion.velocity() * length, margin },
                slack / 4.0,
                probe,
            )?;
            touch.time = (part + touch.time) / f64::from(parts);
            Some(touch)
        })
    }
}

impl Model {
    fn translate(&self, sweep: &Sweep, rounding: f64, probe: &mut impl Probe) -> Option<Touch> {
        let Sweep { pose, shift, .. } = sweep;
        let direct = match self.primitives {
            Some([Primitive::Rounded(a), Primitive::Rounded(b)]) => {
                probe.triangle_tests(1);
                return a
                    .first_contact_within(&b.posed(pose), shift, rounding, 1.0)
                    .map(Touch::from);
            }
            Some([Primitive::Box(a), Primitive::Box(b)]) => {
                polytopes(&a, &b.posed(pose), shift, rounding)
            }
            Some([Primitive::Box(a), Primitive::Triangle(b)]) => {
                polytopes(&a, &pose.apply_triangle(&b), shift, rounding)
            }
            Some([Primitive::Triangle(a), Primitive::Box(b)]) => {
                polytopes(&a, &b.posed(pose), shift, rounding)
            }
            _ => return self.search(sweep, rounding, probe),
        };
        probe.triangle_tests(1);
        // What starts inside a box has yet to meet its faces.
        direct.and_then(|touch| {
            if touch.time > 0.0 { Some(touch) } else { self.search(sweep, rounding, probe) }
        })
    }

    fn search(&self, sweep: &Sweep, rounding: f64, probe: &mut impl Probe) -> Option<Touch> {
        let (Sweep { shift, margin, .. }, [radius_a, radius_b]) = (sweep, self.radii);
        let mut first: Option<(Touch, [Triangle; 2])> = None;
        self.trees.sweep(sweep, probe, |[a, b], _, limit| {
            let touch = if radius_a + radius_b > 0.0 {
                let (thick_a, thick_b) =
                    (Rounded::triangle(*a, radius_a), Rounded::triangle(*b, radius_b));
                a.earliest_contact(b, shift, *margin, limit)
                    .and_then(|_| thick_a.first_contact_within(&thick_b, shift, rounding, limit))
                    .map(Touch::from)
            } else {
                let found = a.time_and_normal(b, shift, rounding, limit);
                found.map(|(time, normal)| Touch::at(time).placed(Vec3::zeros(), normal))
            };
            let touch =
                touch.filter(|touch| first.is_none_or(|(earliest, _)| touch.time < earliest.time));
            touch.map_or(limit, |touch| first.insert((touch, [*a, *b])).0.time - TIE)
        });
        let (mut touch, [a, b]) = first?;
        if radius_a + radius_b == 0.0 {
            touch.point = Some(a.point_of_contact(&b, &(shift * touch.time), rounding));
        }
        Some(self.of_whole_bodies(touch, sweep, rounding, probe))
    }
}

fn polytopes(a: &impl Polytope, b: &impl Polytope, shift: &Vec3, rounding: f64) -> Option<Touch> {
    let (time, normal) = a.time_and_normal(b, shift, rounding, 1.0)?;
    Some(Touch::at(time).placed(a.point_of_contact(b, &(shift * time), rounding), normal))
}
