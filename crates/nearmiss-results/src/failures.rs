//! `failures.bin` and `surfaces.bin`: the geometry of the worst samples, for the report's 3D view.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Record;

/// One wrong sample of one trial. Coordinates are in the scene's frame.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FailureView {
    /// The trial's id.
    pub trial: String,
    /// The sample's index.
    pub sample: usize,
    /// What is wrong, as in "gives 0 instead of 1".
    pub finding: String,
    /// Sentences on what is shown.
    pub caption: String,
    /// What the colours of A and of B stand for.
    pub legend: [String; 2],
    /// The place of the failure.
    pub focus: [f64; 3],
    /// How far around that place the first view reaches.
    pub radius: f64,
    /// The direction across the gap, or zero. The first view has it upright.
    pub across: [f64; 3],
    /// Which way is up in the scene.
    pub up: [f64; 3],
    /// The shapes.
    pub pieces: Vec<Piece>,
    /// What is pointed out on them.
    pub marks: Vec<Mark>,
}

/// What a piece or a mark stands for. The report gives each its colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Mesh A, a scene's only mesh, or a robot.
    A,
    /// Mesh B, a query's point, or the obstacles.
    B,
    /// What the oracle found.
    Truth,
    /// What the backend answered.
    Reported,
    /// Whatever else helps to read the picture, such as a path.
    Context,
}

/// A surface at a pose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// Whose it is.
    pub role: Role,
    /// Whether the failure is about it. The others are drawn paler.
    pub is_involved: bool,
    /// The [`Surface::id`] of the whole, which may be simplified.
    pub surface: u64,
    /// Whether it is.
    pub is_simplified: bool,
    /// For one that is: the id of its true triangles near the focus, and the distance from the
    /// focus within which those are complete.
    pub patch: Option<(u64, f64)>,
    /// Three rows of four.
    pub pose: [f64; 12],
}

/// Points, lines and directions that share an entry of the legend.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// Whose they are.
    pub role: Role,
    /// A few words.
    pub label: String,
    /// Points.
    pub points: Vec<[f64; 3]>,
    /// Segments.
    pub lines: Vec<[[f64; 3]; 2]>,
    /// Points, each with a direction.
    pub arrows: Vec<[[f64; 3]; 2]>,
}

/// A mesh, or without triangles a cloud of points. A run stores each once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    /// A hash of the rest.
    pub id: u64,
    /// What its vertices are relative to.
    pub origin: [f64; 3],
    /// Its vertices.
    pub vertices: Vertices,
    /// Its triangles.
    pub triangles: Vec<[u16; 3]>,
}

/// Coordinates in the precision that they need.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Vertices {
    /// As the scene has them.
    Exact(Vec<[f64; 3]>),
    /// Of a simplified surface.
    Rounded(Vec<[f32; 3]>),
}

impl Surface {
    /// Gives it its id.
    pub fn new(origin: [f64; 3], vertices: Vertices, triangles: Vec<[u16; 3]>) -> Self {
        let bytes = postcard::to_stdvec(&(origin, &vertices, &triangles)).unwrap_or_default();
        let hash = blake3::hash(&bytes);
        let id = u64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at]));
        Self { id, origin, vertices, triangles }
    }

    /// About how many it takes in a file.
    pub fn bytes(&self) -> usize {
        let of_vertices = match &self.vertices {
            Vertices::Exact(vertices) => size_of_val(&vertices[..]),
            Vertices::Rounded(vertices) => size_of_val(&vertices[..]),
        };
        64 + of_vertices + size_of_val(&self.triangles[..])
    }
}

impl FailureView {
    /// The most bytes that the views of a run take, with their surfaces.
    pub const MOST_BYTES: usize = 3 << 20;

    /// The ids of the surfaces that it needs. Some may recur.
    pub fn surfaces(&self) -> impl Iterator<Item = u64> {
        let of = |piece: &Piece| [Some(piece.surface), piece.patch.map(|(id, _)| id)];
        self.pieces.iter().flat_map(of).flatten()
    }

    /// About how many it takes in a file, without its surfaces.
    pub fn bytes(&self) -> usize {
        let of_mark = |mark: &Mark| {
            64 + mark.label.len()
                + 24 * (mark.points.len() + 2 * (mark.lines.len() + mark.arrows.len()))
        };
        256 + self.finding.len()
            + self.caption.len()
            + 160 * self.pieces.len()
            + self.marks.iter().map(of_mark).sum::<usize>()
    }
}

/// The views of some records and their surfaces, within [`FailureView::MOST_BYTES`], which merged
/// shards could exceed. Broken guarantees come first.
pub(crate) fn collect(records: &[&Record]) -> (Vec<FailureView>, Vec<Arc<Surface>>) {
    let mut records: Vec<_> = records.iter().filter(|it| !it.failures.is_empty()).collect();
    records.sort_by_key(|record| !record.row.guarantee_broken);
    let (mut views, mut surfaces, mut held, mut bytes) =
        (Vec::new(), Vec::new(), HashSet::new(), 0);
    for record in records {
        let own: HashMap<u64, _> = record.surfaces.iter().map(|it| (it.id, it)).collect();
        for view in &record.failures {
            let mut lacking: Vec<u64> = view.surfaces().filter(|id| !held.contains(id)).collect();
            lacking.sort_unstable();
            lacking.dedup();
            // A damaged entry of the journal may have taken a surface with it.
            let Some(new) = lacking.iter().map(|id| own.get(id)).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let more = view.bytes() + new.iter().map(|it| it.bytes()).sum::<usize>();
            if bytes + more <= FailureView::MOST_BYTES {
                bytes += more;
                views.push(view.clone());
                surfaces.extend(new.into_iter().map(|&it| it.clone()));
                held.extend(lacking);
            }
        }
    }
    (views, surfaces)
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// A trial with one view of a cloud of so many points.
    pub(crate) fn showing(position: usize, points: usize) -> Record {
        let surface = Surface::new([0.0; 3], Vertices::Exact(vec![[0.1; 3]; points]), Vec::new());
        let piece = Piece {
            role: Role::A,
            is_involved: true,
            surface: surface.id,
            is_simplified: false,
            patch: None,
            pose: [0.0; 12],
        };
        let mut record = Record { position, surfaces: vec![surface.into()], ..Record::default() };
        record.row.trial = position.to_string();
        let trial = record.row.trial.clone();
        record.failures = vec![FailureView { trial, pieces: vec![piece], ..Default::default() }];
        record
    }

    fn trials(records: &[Record]) -> (Vec<String>, usize) {
        let (views, surfaces) = collect(&Vec::from_iter(records));
        (views.into_iter().map(|view| view.trial).collect(), surfaces.len())
    }

    #[test]
    fn a_broken_guarantee_gets_the_room_first_and_a_shared_surface_counts_once() {
        let most = FailureView::MOST_BYTES / 24 * 2 / 3;
        let mut records = [showing(0, most), showing(1, most + 1), showing(2, most + 1)];
        records[2].row.guarantee_broken = true;
        assert_eq!(trials(&records), (vec!["2".into(), "1".into()], 1));
    }

    #[test]
    fn a_view_whose_surface_is_lost_is_left_out() {
        let records = [Record { surfaces: Vec::new(), ..showing(0, 1) }, showing(1, 2)];
        assert_eq!(trials(&records), (vec!["1".into()], 1));
    }
}
