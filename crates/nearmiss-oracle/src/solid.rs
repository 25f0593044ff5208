//! Exact answers on what meshes enclose.

use std::sync::Arc;

use nearmiss_geometry::solid::{
    Deepest, Defect, Reading, Shells, Solid, spot_beside, upward_crossing,
};
use nearmiss_geometry::{Mesh, Pose, Triangle, Vec3, rounding_slack};

use crate::PairOracle;
use crate::tree::{Content, Node};

/// Whether two solids share a point at a pose: their shells meet, or a piece of one lies inside the
/// other.
pub fn overlap<'a>(solids @ [a, b]: [&'a Shells; 2]) -> impl Fn(&Pose) -> bool + Sync + 'a {
    let (oracle, pieces) =
        (PairOracle::new(&a.mesh, &b.mesh), solids.map(|it| it.mesh.one_of_each_piece()));
    move |pose| {
        let poses = [&Pose::IDENTITY, pose];
        let swallows = |outer: usize, inner: usize| {
            let mut points = pieces[inner]
                .iter()
                .map(|&it| poses[inner].apply(&solids[inner].mesh.vertices()[it as usize]));
            points.any(|point| holds(solids[outer], &oracle.roots[outer], poses[outer], &point))
        };
        oracle.intersect(pose) || swallows(0, 1) || swallows(1, 0)
    }
}

pub(crate) fn holds(shells: &Shells, root: &Node, pose: &Pose, point: &Vec3) -> bool {
    shells
        .interior
        .holds(&shells.mesh, pose, point, |found| cast(&shells.mesh, root, pose, point, found))
}

/// The crossings of a ray straight up. It goes into each box that lies over the point.
fn cast(mesh: &Mesh, node: &Node, pose: &Pose, point: &Vec3, found: &mut dyn FnMut(u32, i32)) {
    let slack = rounding_slack(mesh.reach() + pose.translation().norm() + point.norm());
    let bounds = node.bounds.posed(pose);
    if [Vec3::x(), -Vec3::x(), Vec3::y(), -Vec3::y(), Vec3::z()]
        .iter()
        .any(|way| bounds.lag(point, way) > slack)
    {
        return;
    }
    match &node.content {
        &Content::Triangle(id) => {
            found(id, upward_crossing(&pose.apply_triangle(&mesh.triangle(id)), point))
        }
        Content::Halves(halves) => {
            halves.iter().for_each(|half| cast(mesh, half, pose, point, found))
        }
    }
}

/// The signed distance from a solid.
pub struct SignedField {
    solid: Solid,
    of_shells: Arc<Node>,
    of_boundary: Arc<Node>,
}

impl SignedField {
    /// Fails if the mesh bounds no solid.
    pub fn new(mesh: &Mesh) -> Result<Self, Defect> {
        let solid = Solid::of(mesh)?;
        let of_shells = Arc::new(Node::root(&solid.shells.mesh));
        let of_boundary =
            solid.cut.as_ref().map_or_else(|| of_shells.clone(), |cut| Node::root(cut).into());
        Ok(Self { solid, of_shells, of_boundary })
    }

    /// With the nearest triangle of the boundary.
    pub fn read(&self, point: &Vec3) -> (Reading, Triangle) {
        let (nearest, id) = self.of_boundary.nearest(self.solid.boundary(), point);
        let inside = holds(
            &self.solid.shells,
            &self.of_shells,
            &Pose::IDENTITY,
            &spot_beside(point, &nearest),
        );
        (Reading::from_nearest(point, &nearest, inside), self.solid.boundary().triangle(id))
    }
}

/// A solid, and a surface that may reach into it.
pub struct Depths<'a> {
    field: &'a SignedField,
    /// The two surfaces.
    pub pair: PairOracle<'a>,
}

impl<'a> Depths<'a> {
    /// Prepares for any pose of `surface`.
    pub fn new(field: &'a SignedField, surface: &'a Mesh) -> Self {
        let roots = [field.of_boundary.clone(), Node::root(surface).into()];
        Self { field, pair: PairOracle { meshes: [field.solid.boundary(), surface], roots } }
    }

    /// No point of a ball is deeper than its centre by more than its radius.
    pub fn deepest(&self, pose: &Pose) -> Reading {
        let ([boundary, surface], mut pairs) = (self.pair.meshes, self.pair.pairs(pose));
        pairs.sort_unstable_by_key(|&[i, j]| [j, i]);
        let rated = |node: &'_ Node| {
            let (centre, radius) = node.bounds.ball();
            radius - self.field.read(&pose.apply(&centre)).0.value
        };
        let (mut deepest, mut stack) =
            (Deepest::default(), vec![(f64::INFINITY, &*self.pair.roots[1])]);
        deepest.start(boundary, surface, pose);
        while let Some((bound, node)) = stack.pop() {
            match &node.content {
                _ if bound <= deepest.limit() => {}
                &Content::Triangle(id) => {
                    let own = pairs[pairs.partition_point(|pair| pair[1] < id)..]
                        .iter()
                        .take_while(|pair| pair[1] == id);
                    let crossing = own.map(|pair| boundary.triangle(pair[0]));
                    deepest.search(
                        &pose.apply_triangle(&surface.triangle(id)),
                        crossing,
                        &mut |it| self.field.read(it),
                    );
                }
                Content::Halves(halves) => {
                    let [p, q] = halves.each_ref().map(|half| (rated(half), half));
                    stack.extend(if p.0 > q.0 { [q, p] } else { [p, q] });
                }
            }
        }
        deepest.reading()
    }
}
