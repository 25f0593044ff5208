//! The separating-axis test on two polytopes: their face normals, and the cross products of their
//! edges.
//!
//! The widest gap is the true depth, but only a lower bound on a distance. Two edges make a face of
//! A − B only if their arcs cross on the Gauss map (Gregorius 2013), and the gap is then that
//! between the edges themselves.

use nearmiss_core::{
    About, Backend, Capabilities, ConvexBackend, Family, Guarantee, Params, Probe, Query, Scene,
    Unsupported,
};
use nearmiss_geometry::convex::{Convex, Polytope, Separation, unit};
use nearmiss_geometry::{Pose, Vec3};

use super::support::solid_polytopes;

/// It refuses shapes on which a query would take more products than this, which is about a second.
const MOST_PRODUCTS: f64 = 1e9;

#[derive(Clone)]
pub(crate) struct Sat {
    gauss_map: bool,
}

impl Backend for Sat {
    const ABOUT: About = About::new(
        "sat",
        Family::Convex,
        "the widest gap along the face normals \
        of two polytopes, and the cross products of their edges",
    )
    .citing(
        "D. Gregorius: The separating axis test between convex polyhedra. Game Developers \
            Conference, 2013",
    )
    .departing(&[
        "No separating axis is kept from one pose to the next, and no contact manifold is \
         clipped. Edges shorter than a billionth of the diagonal are welded.",
    ]);

    fn new(params: &mut Params) -> Self {
        Self {
            gauss_map: params.flag(
                "gauss_map",
                true,
                "two edges are tried only if their arcs cross on the Gauss map",
            ),
        }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.convex();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

/// B at the pose: its vertices, and its normals turned inwards.
#[derive(Default)]
pub(crate) struct Posed {
    vertices: Vec<Vec3>,
    normals: Vec<Vec3>,
}

impl Sat {
    /// It ends at the first gap above `enough`.
    fn widest_gap(
        &self,
        [a, b]: &[Polytope; 2],
        pose: &Pose,
        enough: f64,
        posed: &mut Posed,
        probe: &mut impl Probe,
    ) -> Separation {
        posed.vertices.clear();
        posed.vertices.extend(b.vertices().iter().map(|vertex| pose.apply(vertex)));
        posed.normals.clear();
        posed.normals.extend(b.faces().iter().map(|face| -pose.rotate(&face.normal)));
        let (mut widest, mut axes, mut scans) = ((f64::NEG_INFINITY, Vec3::zeros()), 0, 0);
        // A shape's extreme point is given where it is known, and is otherwise found by a scan.
        let mut parts = |axis: Vec3, on_a: Option<Vec3>, on_b: Option<Vec3>| {
            let top = |vertices: &[Vec3], axis: Vec3| {
                vertices.iter().fold(f64::NEG_INFINITY, |top, it| top.max(it.dot(&axis)))
            };
            let end = on_a.map_or_else(|| top(a.vertices(), axis), |point| point.dot(&axis));
            let gap =
                on_b.map_or_else(|| -top(&posed.vertices, -axis), |point| point.dot(&axis)) - end;
            (axes, scans) = (axes + 1, scans + usize::from(on_a.and(on_b).is_none()));
            widest = if gap > widest.0 { (gap, axis) } else { widest };
            gap > enough
        };
        let _is_apart = a
            .faces()
            .iter()
            .any(|face| parts(face.normal, Some(a.vertices()[face.corners[0] as usize]), None))
            || b.faces().iter().zip(&posed.normals).any(|(face, &normal)| {
                parts(normal, None, Some(posed.vertices[face.corners[0] as usize]))
            })
            || a.edges().iter().any(|ours| {
                let [from, to] = ours.ends.map(|end| a.vertices()[end as usize]);
                let (along, [p, q]) = (
                    unit(&(to - from)).unwrap_or_default(),
                    ours.faces.map(|face| a.faces()[face as usize].normal),
                );
                b.edges().iter().any(|theirs| {
                    let [r, s] = theirs.faces.map(|face| posed.normals[face as usize].dot(&along));
                    if self.gauss_map && r * s >= 0.0 {
                        return false;
                    }
                    let [start, end] = theirs.ends.map(|end| posed.vertices[end as usize]);
                    let other = unit(&(end - start)).unwrap_or_default();
                    // Edges that are parallel add no axis to those of their faces.
                    let Some(axis) = along.cross(&other).try_normalize(1e-9) else { return false };
                    if !self.gauss_map {
                        return parts(axis, None, None) || parts(-axis, None, None);
                    }
                    // The great circles cross twice. Both arcs must hold the same crossing.
                    let axis = axis * axis.dot(&(p + q)).signum();
                    let is_shared = theirs
                        .faces
                        .iter()
                        .map(|&face| posed.normals[face as usize].dot(&axis))
                        .sum::<f64>()
                        > 0.0;
                    p.dot(&other) * q.dot(&other) < 0.0
                        && is_shared
                        && parts(axis, Some(from), Some(start))
                })
            });
        probe.iterations(axes);
        probe.support_calls(scans);
        Separation::along(widest.0, widest.1)
    }
}

impl ConvexBackend for Sat {
    type Model = [Polytope; 2];
    type Scratch = Posed;

    fn build(&self, shapes: [&Convex; 2]) -> Result<[Polytope; 2], Unsupported> {
        let [a, b] = solid_polytopes(shapes)?;
        let for_each =
            if self.gauss_map { 2 } else { 2 * (a.vertices().len() + b.vertices().len()) };
        if a.edges().len() as f64 * b.edges().len() as f64 * for_each as f64 > MOST_PRODUCTS {
            return Err(Unsupported::because(
                "the shapes have so many edges that a query would take seconds",
            ));
        }
        Ok([a, b])
    }

    fn memory_bytes(&self, [a, b]: &[Polytope; 2]) -> usize {
        a.memory_bytes() + b.memory_bytes()
    }

    fn separation(
        &self,
        model: &[Polytope; 2],
        pose: &Pose,
        posed: &mut Posed,
        probe: &mut impl Probe,
    ) -> Separation {
        self.widest_gap(model, pose, f64::INFINITY, posed, probe)
    }

    fn within(
        &self,
        model: &[Polytope; 2],
        pose: &Pose,
        margin: f64,
        posed: &mut Posed,
        probe: &mut impl Probe,
    ) -> bool {
        self.widest_gap(model, pose, margin, posed, probe).distance <= margin
    }
}
