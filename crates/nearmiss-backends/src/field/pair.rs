//! A distance field as a backend on two meshes (Fuhrmann, Sobottka and Groß 2003).
//!
//! Points of one mesh are looked up in the other's field. A point inside is a hit, so `intersect`
//! and `overlap` are one test, and whatever crosses between the points is missed.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8, mask32x8};
use nearmiss_core::{
    Contacts, Intersect, Meshes, Overlap, PairBackend, Params, Penetration, Probe, Query,
    Unsupported,
};
use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{ContactPoint, Pose, Vec3, dispatch};

use super::backend::{FieldBackend, Placed};
use super::cloud::Descent;
use super::probes::{Choice, Probes};
use super::{Field, Method};
use crate::lanes::{Motion, Vectors, least_lane};

/// Which points are looked up, and in which field.
#[derive(Clone, Copy)]
pub(super) struct Probing {
    choice: Choice,
    both_ways: bool,
    offset: f64,
}

impl Probing {
    pub(super) fn read(params: &mut Params) -> Self {
        let tree = params.only_for(
            &[Query::Intersect, Query::Overlap, Query::Contacts, Query::Penetration],
            |params| {
                let help = "look every probe up, or only those in the spheres of a tree that the \
                    field cannot rule out";
                params.choice("cull", true, &[("none", false), ("spheres", true)], help)
            },
        );
        params.only_for(&[Query::Intersect, Query::Overlap, Query::Contacts], |params| {
            let (probes, directions) =
                ([("vertices", false), ("midpoints", true)], [("both", true), ("one", false)]);
            let midpoints = params.choice(
                "probes",
                false,
                &probes,
                "the vertices, or the vertices and the midpoints of the edges",
            );
            Self {
                choice: Choice { midpoints, tree },
                both_ways: params.choice(
                    "directions",
                    true,
                    &directions,
                    "each mesh in the other's field, or only B in A's",
                ),
                offset: params.at_query_time(|params| {
                    params.number(
                        "offset",
                        0.0,
                        0.0..=1.0,
                        "a probe this near the surface is a hit, as a fraction of the diagonal",
                    )
                }),
            }
        })
    }
}

/// One mesh's field, and the other's probes.
pub(super) struct Direction<F> {
    /// 0 if the field is A's.
    host: usize,
    placed: Placed<F>,
    probes: Probes,
    /// The length of which the offset is a fraction, in the field's unit.
    unit: f64,
}

impl<M: Method> PairBackend for FieldBackend<M> {
    type Model = Vec<Direction<M::Field>>;
    type Scratch = ();

    fn build(
        &self,
        Meshes { a, b, deform, query, .. }: Meshes,
    ) -> Result<Self::Model, Unsupported> {
        let Probing { mut choice, both_ways, .. } = self.probing;
        choice.midpoints &= query != Query::Penetration;
        let hosts: &[usize] = match deform {
            _ if query == Query::Penetration || !both_ways => &[0],
            [true, false] => &[1],
            [false, true] => &[0],
            _ => &[0, 1],
        };
        let unit = [a.diagonal(), b.diagonal()]
            .into_iter()
            .filter(|&length| length > 0.0)
            .fold(f64::INFINITY, f64::min);
        let direction = |&host: &usize| {
            let placed =
                Placed::build(&self.method, [a, b][host], unit, ["mesh A", "mesh B"][host])
                    .map_err(|reason| {
                        if host == 1 {
                            Unsupported::because(format!("{reason}, or set `directions: one`"))
                        } else {
                            reason
                        }
                    })?;
            let unit = unit / placed.region.diagonal;
            Ok(Direction {
                host,
                placed,
                probes: Probes::new([b, a][host], choice, deform[1 - host]),
                unit,
            })
        };
        let mut directions = hosts.iter().map(direction).collect::<Result<Vec<_>, _>>()?;
        directions.shrink_to_fit();
        Ok(directions)
    }

    fn update(&self, directions: &mut Self::Model, meshes: Meshes) -> Result<(), Unsupported> {
        match &mut directions[..] {
            [only] if !meshes.deform[only.host] => {
                only.probes.follow([meshes.b, meshes.a][only.host])
            }
            _ => *directions = PairBackend::build(self, meshes)?,
        }
        Ok(())
    }

    fn memory_bytes(&self, directions: &Self::Model) -> usize {
        directions
            .iter()
            .map(|direction| direction.placed.memory_bytes() + direction.probes.memory_bytes())
            .sum()
    }
}

impl<M: Method> Intersect for FieldBackend<M> {
    fn intersect(
        &self,
        directions: &Self::Model,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> bool {
        let mut hit = false;
        directions.iter().any(|direction| {
            direction.search(pose, direction.within(self.probing.offset), probe, |_, _| {
                hit = true;
                f32::NEG_INFINITY
            });
            hit
        })
    }
}

impl<M: Method> Overlap for FieldBackend<M> {
    fn overlap(
        &self,
        directions: &Self::Model,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> bool {
        self.intersect(directions, pose, &mut (), probe)
    }
}

impl<M: Method> Penetration for FieldBackend<M> {
    fn penetration(
        &self,
        directions: &Self::Model,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> Reading {
        let mut deepest = None;
        directions[0].search(pose, 0.0, probe, |point, value| {
            deepest = Some(*point);
            value
        });
        let deepest = deepest.map(|point| pose.apply(&point));
        deepest.map(|point| directions[0].placed.read(&point).at(point).depth()).unwrap_or_default()
    }
}

impl<M: Method> Contacts for FieldBackend<M> {
    /// Each probe within the offset is a contact, with the field's own depth and gradient.
    fn contacts(
        &self,
        directions: &Self::Model,
        pose: &Pose,
        first_only: bool,
        (): &mut (),
        probe: &mut impl Probe,
        found: &mut Vec<ContactPoint>,
    ) {
        for direction in directions {
            if first_only && !found.is_empty() {
                return;
            }
            let (limit, inverse) = (direction.within(self.probing.offset), pose.inverse());
            direction.search(pose, limit, probe, |point, _| {
                let point =
                    if direction.host == 0 { pose.apply(point) } else { inverse.apply(point) };
                let reading = direction.placed.read(&point);
                let contact = ContactPoint::new(point, -reading.normal, (-reading.value).max(0.0));
                found.push(if direction.host == 0 {
                    contact
                } else {
                    contact.swapped().posed(pose)
                });
                if first_only { f32::NEG_INFINITY } else { limit }
            });
        }
    }
}

impl<F: Field> Direction<F> {
    /// The field's value below which a probe is within `offset` of the solid.
    #[inline]
    fn within(&self, offset: f64) -> f32 {
        ((offset * self.unit) as f32).max(f32::MIN_POSITIVE)
    }

    /// Gives `found` each probe whose value is below the limit, with that value. It gives the new
    /// limit.
    #[inline]
    fn search(
        &self,
        pose: &Pose,
        limit: f32,
        probe: &mut impl Probe,
        mut found: impl FnMut(&Vec3, f32) -> f32,
    ) {
        let found = &mut |index, value| found(&self.probes.point(index), value);
        probe.volume_tests(self.count_search(pose, limit, found));
    }

    /// It is generic in the field alone, so its lanes are compiled once.
    #[inline(never)]
    fn count_search(&self, pose: &Pose, limit: f32, found: Found) -> usize {
        let (motion, region) =
            (if self.host == 0 { *pose } else { pose.inverse() }, &self.placed.region);
        let scale = self.probes.unit / region.diagonal;
        let shift = region.local(&motion.apply(&self.probes.centre));
        let motion = Motion::new(&(motion.rotation() * scale), &shift);
        let mut search = Search { placed: &self.placed, motion, scale: scale as f32, limit, found };
        dispatch!(Level::new(), simd => self.probes.cloud.search(simd, &mut search))
    }
}

type Found<'a> = &'a mut dyn FnMut(usize, f32) -> f32;

struct Search<'a, F> {
    placed: &'a Placed<F>,
    /// From the probes' coordinates into the field's.
    motion: Motion,
    scale: f32,
    limit: f32,
    found: Found<'a>,
}

impl<S: Simd, F: Field> Descent<S> for Search<'_, F> {
    #[inline(always)]
    fn bounds(&self, simd: S, centres: Vectors<S>, radii: f32x8<S>) -> f32x8<S> {
        self.placed.least_in(simd, (self.motion.apply(centres), radii * self.scale), self.limit)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn visit(&mut self, simd: S, first: usize, points: Vectors<S>, mut left: mask32x8<S>) {
        let values = self.placed.values(simd, self.motion.apply(points), self.limit);
        while let Some(lane) = least_lane(values, left & values.simd_lt(self.limit)) {
            left &= !mask32x8::from_bitmask(simd, 1 << lane);
            self.limit = (self.found)(first + lane, values[lane]);
        }
    }
}
