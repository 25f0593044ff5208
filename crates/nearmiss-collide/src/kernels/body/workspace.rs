//! The queries. In each, `pose` places body B in body A's frame.

use crate::kernels::{Bound, Mesh};
use fearless_simd::Level;
use nearmiss_geometry::convex::Separation;
use nearmiss_geometry::robot::Frame;
use nearmiss_geometry::{Pose, Probe, Triangle, Vec3};

use super::cloud::Cloud;
use super::differences::{AndTriangle, Cores, Hulls, Swept};
use super::surface::Core;
use super::{Body, Form};
use crate::kernels::convex::Shape;
use crate::kernels::convex::search::{Difference, End, Search, TOUCHING};
use crate::kernels::simd::vectorized;

/// One thread's working space. It grows as needed and never shrinks.
#[derive(Default)]
pub struct Workspace {
    gjk: Gjk,
    meshes: crate::kernels::Workspace,
}

/// A search, and its steps since they were last reported.
#[derive(Default)]
struct Gjk {
    search: Search,
    steps: usize,
}

impl Gjk {
    #[inline(never)]
    fn run(&mut self, level: Level, pair: &impl Difference, margin: Option<f64>) -> End {
        let margin = margin.map(|margin| margin * pair.scale());
        let end = vectorized(
            level,
            #[cfg_attr(optimised, inline(always))]
            || self.search.run(pair, margin),
        );
        self.steps += self.search.steps;
        end
    }

    /// `None` if the two are further apart than the margin.
    #[cfg_attr(optimised, inline(always))]
    fn within(&mut self, level: Level, pair: &impl Difference, margin: f64) -> Option<End> {
        match self.run(level, pair, Some(margin)) {
            End::Beyond => None,
            end @ (End::Near | End::Around) => Some(end),
            end @ (End::Nearest | End::Undecided) => {
                (self.found(pair, 0.0) <= margin + TOUCHING / pair.scale()).then_some(end)
            }
        }
    }

    /// That of two cores, less their radii. Infinite if it is above the limit.
    #[cfg_attr(optimised, inline(always))]
    fn distance(&mut self, level: Level, pair: &impl Difference, [radii, limit]: [f64; 2]) -> f64 {
        if limit.is_finite() && self.within(level, pair, limit + radii).is_none() {
            return f64::INFINITY;
        }
        self.run(level, pair, None);
        self.found(pair, radii)
    }

    #[cfg_attr(optimised, inline(always))]
    fn found(&self, pair: &impl Difference, radii: f64) -> f64 {
        let distance = self.search.nearest(pair.scale()).distance - radii;
        if distance * pair.scale() > TOUCHING { distance } else { 0.0 }
    }

    #[cfg_attr(optimised, inline(always))]
    fn report(&mut self, probe: &mut impl Probe) {
        probe.support_calls(std::mem::take(&mut self.steps));
    }
}

/// From A towards B: between the smaller one's centre and the nearest point of the larger's bound.
#[cfg_attr(optimised, inline(always))]
fn first_direction([a, b]: [&Body; 2], pose: &Pose) -> Vec3 {
    let (of_a, of_b) = (a.bound.centre(), pose.apply(&b.bound.centre()));
    let way = if a.radius >= b.radius {
        a.bound.towards(&of_b)
    } else {
        -pose.rotate(&b.bound.towards(&pose.unrotate(&(of_a - pose.translation()))))
    };
    way + (of_b - of_a) * 1e-3
}

/// Whether a test holds of their hulls, and then of some slices of those that have any. It does if
/// one is a cloud.
#[cfg_attr(optimised, inline(always))]
fn any_hulls(
    [a, b]: [&Body; 2],
    by_slices: bool,
    mut test: impl FnMut([&Shape; 2]) -> bool,
) -> bool {
    let (Ok(of_a), Ok(of_b)) = (a.hull(), b.hull()) else { return true };
    test([of_a, of_b])
        && match [a.slices(), b.slices()] {
            _ if !by_slices => true,
            [[], []] => true,
            [[], seconds] => seconds.iter().any(|second| test([of_a, second])),
            [firsts, seconds] => firsts.iter().any(|first| {
                test([first, of_b])
                    && (seconds.is_empty() || seconds.iter().any(|second| test([first, second])))
            }),
        }
}

impl Workspace {
    /// Whether their distance is at most `margin`, which is not negative.
    pub fn within(
        &mut self,
        bodies: [&Body; 2],
        pose: &Pose,
        margin: f64,
        probe: &mut impl Probe,
    ) -> bool {
        let [a, b] = bodies;
        let hulls = match [a.hull(), b.hull()] {
            [Ok(of_a), Ok(of_b)] => Hulls::new([of_a, of_b], pose, first_direction(bodies, pose)),
            [_, Err(cloud)] => {
                return self.with_cloud(a, cloud, pose, [margin; 2], probe) <= margin;
            }
            [Err(_), Ok(_)] => return self.within([b, a], &pose.inverse(), margin, probe),
        };
        let end = self.gjk.within(a.level, &hulls, margin + hulls.radii());
        let is_within = end.is_some_and(|end| {
            [a, b].iter().all(|body| body.is_convex())
                || self.cores_meet(bodies, &hulls, end, margin)
                || self.surfaces(bodies, pose, [margin; 2], probe) <= margin
                || self.nested(bodies, pose, probe)
        });
        self.gjk.report(probe);
        is_within
    }

    /// Their distance, which is 0 if they share a point. Above `limit` it may be too great.
    pub fn distance(
        &mut self,
        bodies: [&Body; 2],
        pose: &Pose,
        limit: f64,
        probe: &mut impl Probe,
    ) -> f64 {
        let [a, b] = bodies;
        let hulls = match [a.hull(), b.hull()] {
            [Ok(of_a), Ok(of_b)] => Hulls::new([of_a, of_b], pose, first_direction(bodies, pose)),
            [_, Err(cloud)] => return self.with_cloud(a, cloud, pose, [0.0, limit], probe),
            [Err(_), Ok(_)] => return self.distance([b, a], &pose.inverse(), limit, probe),
        };
        let mut distance = self.gjk.distance(a.level, &hulls, [hulls.radii(), limit]);
        if distance <= limit && !(a.is_convex() && b.is_convex()) {
            let is_nested = distance == 0.0 && self.nested(bodies, pose, probe);
            distance =
                if is_nested { 0.0 } else { self.surfaces(bodies, pose, [0.0, limit], probe) };
        }
        self.gjk.report(probe);
        distance
    }

    /// Whether one holds a point of some piece of the other. If their surfaces are apart, that is
    /// whether they share a point. Neither is a cloud.
    pub fn nested(&mut self, [a, b]: [&Body; 2], pose: &Pose, probe: &mut impl Probe) -> bool {
        let mut swallows = |outer: &Body, inner: &Body, pose: &Pose| {
            let mut holds = |point: &Vec3| {
                let point = pose.apply(point);
                outer.bound.distance(&point) <= 1e-9 * outer.radius
                    && self.holds(outer, &point, probe)
            };
            match &inner.form {
                Form::Convex(shape) => holds(&shape.centre),
                Form::Mesh(surface) => surface.pieces.iter().any(holds),
                Form::Cloud(_) => false,
            }
        };
        swallows(a, b, pose) || swallows(b, a, &pose.inverse())
    }

    fn holds(&mut self, body: &Body, point: &Vec3, probe: &mut impl Probe) -> bool {
        match &body.form {
            Form::Convex(shape) => {
                let pair = AndTriangle { shape, corners: [*point; 3], first: point - shape.centre };
                self.gjk.within(body.level, &pair, shape.radius).is_some()
            }
            Form::Mesh(surface) => surface.is_solid && surface.mesh.encloses(point, probe),
            Form::Cloud(_) => false,
        }
    }

    /// Whether their hulls stay more than a padding and a stray apart while every point goes
    /// straight from one moment's poses to another's. If B stands still, only A's are given, in B's
    /// frame.
    #[inline]
    pub(crate) fn stay_apart(
        &mut self,
        [a, b]: [&Body; 2],
        poses @ (of_a, of_b): (&[Pose; 2], Option<&[Pose; 2]>),
        [padding, stray]: [f64; 2],
        probe: &mut impl Probe,
    ) -> bool {
        // Slices gain little against a wide margin.
        let (margin, by_slices) = (padding + stray, stray < 0.02 * a.radius.min(b.radius));
        let are_near = any_hulls([a, b], by_slices, |shapes @ [first, second]| {
            let centre = |shape: &Shape, [start, end]: &[Pose; 2]| {
                (start.apply(&shape.centre) + end.apply(&shape.centre)) / 2.0
            };
            let (from, to) =
                (centre(first, of_a), of_b.map_or(second.centre, |poses| centre(second, poses)));
            let is_whole = of_b.is_none() && b.hull().is_ok_and(|hull| std::ptr::eq(hull, second));
            let way =
                if is_whole { (to - from) * 1e-3 - b.bound.towards(&from) } else { to - from };
            self.gjk.run(
                a.level,
                &Swept::new(shapes, poses, way),
                Some(margin + first.radius + second.radius),
            ) != End::Beyond
        });
        self.gjk.report(probe);
        !are_near
    }

    /// Whether their hulls are within a margin.
    #[inline]
    pub(crate) fn hulls_meet(&mut self, bodies: [&Body; 2], pose: &Pose, margin: f64) -> bool {
        let first = first_direction(bodies, pose);
        any_hulls(bodies, true, |shapes| {
            let hulls = Hulls::new(shapes, pose, first);
            self.gjk.within(bodies[0].level, &hulls, margin + hulls.radii()).is_some()
        })
    }

    /// The simplex that showed the hulls to overlap often shows it of the cores too.
    #[inline]
    fn cores_meet(&mut self, [a, b]: [&Body; 2], hulls: &Hulls, end: End, margin: f64) -> bool {
        let core = |body: &Body| body.surface().map_or(Some(Core::WHOLE), |it| it.core);
        let Some((of_a, of_b)) = core(a).zip(core(b)) else { return false };
        let cores = Cores::new(hulls, [of_a, of_b]);
        let shrunk = |extremes: &_| {
            let [on_a, on_b] = cores.shrunk(extremes);
            (on_a - on_b) * cores.scale()
        };
        end == End::Around && self.gjk.search.still_encloses(shrunk)
            || self.gjk.within(a.level, &cores, margin + hulls.radii()).is_some()
    }

    /// The distance where at least one is a mesh, as if that were hollow. Once it is no more than
    /// `enough` it need not be the least, and above `limit` it may be too great.
    fn surfaces(
        &mut self,
        [a, b]: [&Body; 2],
        pose: &Pose,
        wanted @ [enough, limit]: [f64; 2],
        probe: &mut impl Probe,
    ) -> f64 {
        match (&a.form, &b.form) {
            (Form::Mesh(a), Form::Mesh(b)) => {
                let meshes = [&a.mesh, &b.mesh];
                if limit.is_finite() && !self.meshes.within(meshes, pose, limit, probe) {
                    f64::INFINITY
                } else if enough == limit {
                    limit
                } else {
                    self.meshes.distance(meshes, pose, probe).distance
                }
            }
            (Form::Convex(shape), Form::Mesh(surface)) => {
                self.triangles((shape, &a.bound), &surface.mesh, pose, wanted, probe).0
            }
            (Form::Mesh(surface), Form::Convex(shape)) => {
                self.triangles((shape, &b.bound), &surface.mesh, &pose.inverse(), wanted, probe).0
            }
            (Form::Convex(_), Form::Convex(_)) | (Form::Cloud(_), _) | (_, Form::Cloud(_)) => {
                f64::INFINITY
            }
        }
    }

    /// The same for a convex shape, and a mesh in its frame; with the triangle that is so near.
    pub(crate) fn triangles(
        &mut self,
        (shape, bound): (&Shape, &Bound),
        mesh: &Mesh,
        pose: &Pose,
        [enough, limit]: [f64; 2],
        probe: &mut impl Probe,
    ) -> (f64, u32) {
        let (posed, mut least) = (bound.posed(&Frame::from(&pose.inverse())), (f64::INFINITY, 0));
        let [boxes, triangles] = mesh.near(&posed, limit, &mut |id| {
            let corners = pose.apply_triangle(&mesh.geometry().triangle(id));
            let middle = (corners[0] + corners[1] + corners[2]) / 3.0;
            let first = bound.towards(&middle) + (middle - shape.centre) * 1e-3;
            let pair = AndTriangle { shape, corners, first };
            let distance = if enough == limit {
                self.gjk
                    .within(shape.level, &pair, limit + shape.radius)
                    .map_or(f64::INFINITY, |_| limit)
            } else {
                self.gjk.distance(shape.level, &pair, [shape.radius, least.0.min(limit)])
            };
            least = if distance < least.0 { (distance, id) } else { least };
            if least.0 <= enough { -1.0 } else { least.0.min(limit) }
        });
        probe.volume_tests(boxes);
        probe.triangle_tests(triangles);
        least
    }

    /// The triangles of a mesh that may be within `limit` of a convex shape.
    pub(crate) fn near_triangles(bound: &Bound, mesh: &Mesh, pose: &Pose, limit: f64) -> Vec<u32> {
        let mut found = Vec::new();
        mesh.near(&bound.posed(&Frame::from(&pose.inverse())), limit, &mut |id| {
            found.push(id);
            limit
        });
        found
    }

    /// The nearest points of a convex shape and a triangle in its frame, which are apart.
    pub(crate) fn witness(&mut self, shape: &Shape, corners: Triangle) -> Separation {
        let pair = AndTriangle { shape, corners, first: corners[0] - shape.centre };
        self.gjk.run(shape.level, &pair, None);
        self.gjk.search.nearest(pair.scale()).grown([shape.radius, 0.0])
    }

    /// The same for any body, as a solid, and a cloud in its frame.
    fn with_cloud(
        &mut self,
        body: &Body,
        cloud: &Cloud,
        pose: &Pose,
        [enough, limit]: [f64; 2],
        probe: &mut impl Probe,
    ) -> f64 {
        let (from, mut least) = (pose.inverse().apply(&body.bound.centre()), f64::INFINITY);
        cloud.search(&from, &mut |centre, radius, is_point| {
            let (at, reach) = (pose.apply(centre), least.min(limit) + radius);
            let (outside, pair) = (body.bound.distance(&at), [body, &cloud.point]);
            let at = &Pose::IDENTITY.shifted(&at);
            probe.volume_tests(1);
            if outside > reach + 1e-12 * body.radius {
                return Some(false);
            }
            if !is_point {
                // A large ball that reaches the bound mostly reaches the body too.
                let is_sure =
                    body.bound.is_exact || radius > 0.5 * body.radius || reach.is_infinite();
                return Some(is_sure || self.within(pair, at, reach, probe));
            }
            least = least.min(if body.bound.is_exact {
                (outside - radius).max(0.0)
            } else if enough == limit {
                if self.within(pair, at, reach, probe) { limit } else { f64::INFINITY }
            } else {
                (self.distance(pair, at, reach, probe) - radius).max(0.0)
            });
            (least > enough).then_some(true)
        });
        least
    }
}
