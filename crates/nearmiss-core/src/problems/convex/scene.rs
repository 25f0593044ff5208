//! Two convex shapes in many poses, and what the tools do with them.

use std::ops::Range;
use std::sync::Arc;

use nearmiss_formats::write;
use nearmiss_geometry::convex::Convex;
use nearmiss_geometry::{Pose, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::shapes;
use crate::problem::{Arrays, ExportedFiles, SceneData, Sketch, spread};
use crate::score::least_positive;
use crate::{FEW_POSES, Query, Scene, SceneKind, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl SceneKind {
    /// Two convex solids in many poses.
    pub const Convex: Self = Self::new("convex");
}

/// Two convex solids. Each sample is one pose of B in A's frame.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ConvexScene {
    /// A, which stays, and B.
    pub shapes: [Arc<Convex>; 2],
    /// The samples.
    pub poses: Vec<Pose>,
    /// Whether each pose follows from the one before.
    pub sequence: bool,
    /// That of `within`.
    pub margin: f64,
}

impl ConvexScene {
    /// A scene of unrelated poses.
    pub fn new(a: impl Into<Arc<Convex>>, b: impl Into<Arc<Convex>>, poses: Vec<Pose>) -> Self {
        Self { shapes: [a.into(), b.into()], poses, sequence: false, margin: 0.0 }
    }

    /// A and B.
    pub fn pair(&self) -> [&Convex; 2] {
        [&self.shapes[0], &self.shapes[1]]
    }

    /// Whether neither is curved.
    pub fn has_polytopes(&self) -> bool {
        self.shapes.iter().all(|shape| shape.polytope().is_ok())
    }
}

/// The smaller diagonal, unless that shape is a point. Gaps, errors and parameters are shares of
/// it.
pub fn unit_of(shapes: [&Convex; 2]) -> f64 {
    least_positive(shapes.map(|shape| shape.bounds().size().norm()))
}

impl SceneData for ConvexScene {
    fn kind() -> SceneKind {
        SceneKind::Convex
    }

    fn samples(&self) -> usize {
        self.poses.len()
    }

    fn window(&self, _: Query, samples: Range<usize>) -> Option<Scene> {
        let sequence = self.sequence && samples.len() > 1;
        Some(Self { poses: self.poses[samples].into(), sequence, ..self.clone() }.into_scene())
    }

    fn is_sequence(&self) -> bool {
        self.sequence
    }

    fn thinned(&self) -> Option<Scene> {
        Some(
            Self { poses: spread(&self.poses, FEW_POSES), sequence: false, ..self.clone() }
                .into_scene(),
        )
    }

    /// Only a hull has any.
    fn parts(&self) -> (&'static str, Vec<Vec<Vec3>>) {
        let corners = |shape: &Convex| {
            if let Convex::Hull(hull) = shape { hull.vertices().into() } else { Vec::new() }
        };
        ("corner", self.pair().map(corners).into())
    }

    fn keep(&self, parts: &[Vec<u32>]) -> Option<Scene> {
        let kept = |side: usize| match &*self.shapes[side] {
            Convex::Hull(hull) => Convex::hull(
                parts[side].iter().map(|&vertex| hull.vertices()[vertex as usize]).collect(),
            )
            .ok()
            .map(Arc::new),
            Convex::Box(..) | Convex::Curved(_) => Some(self.shapes[side].clone()),
        };
        Some(Self { shapes: [kept(0)?, kept(1)?], ..self.clone() }.into_scene())
    }

    fn export(&self, _: Query, _: &Value, files: &mut ExportedFiles) -> Option<Value> {
        let [a, b] = [("a", 0), ("b", 1)]
            .map(|(name, side)| shapes::export(name, &self.shapes[side], files));
        let mut poses = files.add("poses.csv", write::poses(&self.poses));
        poses["sequence"] = self.sequence.into();
        Some(json!({"a": a, "b": b, "poses": poses, "margin": self.margin}))
    }

    fn arrays(&self, arrays: &mut Arrays) -> Result<(), Unsupported> {
        for (name, shape) in ["a", "b"].into_iter().zip(self.pair()) {
            let (kind, sizes) = shapes::numbers(shape);
            arrays.numbers(&format!("{name}.convex"), 4, [kind as f64].into_iter().chain(sizes));
            if shape.polytope().is_ok() {
                arrays.mesh(
                    name,
                    &shape.mesh().ok_or_else(|| Arrays::lack("shapes of this size"))?,
                    None,
                );
            }
        }
        arrays.poses(self.poses.iter());
        arrays.numbers("margin", 1, [self.margin].into_iter());
        Ok(())
    }

    fn sketch(&self, _: Query, sample: usize) -> Option<Sketch> {
        let [a, b] = self.pair().map(Convex::mesh);
        let triangles = [a?.triangles().collect(), Sketch::posed(&b?, &self.poses[sample])];
        Some(Sketch { triangles, legend: &["A", "B"], ..Sketch::default() })
    }
}
