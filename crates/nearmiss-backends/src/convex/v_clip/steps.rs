//! The five states of V-Clip, by the kinds of its two features.

use nearmiss_geometry::{Vec3, triangle_distance};

use super::features::Feature::{self, Edge, Face, Vertex};
use super::features::{Placed, Wall};

pub(super) enum Step {
    Moved,
    Closest,
    Overlap,
}

/// A step of one state: which of its two features changes, and to what.
type Move = Result<(usize, Feature), Step>;

/// 1 if B's feature is the smaller, and so comes first.
fn first_of(pair: [Feature; 2]) -> usize {
    usize::from(matches!(pair, [Edge(_) | Face(_), Vertex(_)] | [Face(_), Edge(_)]))
}

pub(super) fn step(shapes: &[Placed; 2], pair: &mut [Feature; 2]) -> Step {
    let first = first_of(*pair);
    let (ours, theirs) = (&shapes[first], &shapes[1 - first]);
    let moved = match (pair[first], pair[1 - first]) {
        (Vertex(v), Vertex(w)) => {
            either(violated(ours.walls_of_vertex(v), &theirs.vertex(w)), || {
                violated(theirs.walls_of_vertex(w), &ours.vertex(v))
            })
        }
        (Vertex(v), Edge(e)) => vertex_and_edge(ours, v, theirs, e),
        (Vertex(v), Face(f)) => vertex_and_face(ours, v, theirs, f),
        (Edge(d), Edge(e)) => either(edge_against(ours, d, theirs.segment(e)), || {
            edge_against(theirs, e, ours.segment(d))
        }),
        (Edge(e), Face(f)) => edge_and_face(ours, e, theirs, f),
        (Edge(_) | Face(_), Vertex(_)) | (Face(_), Edge(_) | Face(_)) => {
            unreachable!("no step leads to two faces")
        }
    };
    moved.map_or_else(
        |end| end,
        |(which, feature)| {
            pair[which ^ first] = feature;
            Step::Moved
        },
    )
}

pub(super) fn closest_points(shapes: &[Placed; 2], pair: [Feature; 2]) -> [Vec3; 2] {
    let corners = |side: usize| match pair[side] {
        Vertex(vertex) => Some([shapes[side].vertex(vertex); 3]),
        Edge(edge) => Some([0, 1, 1].map(|end| shapes[side].segment(edge)[end])),
        Face(_) => None,
    };
    let on_face = |side: usize, point: Vec3| {
        let Face(face) = pair[side] else { return point };
        let plane = shapes[side].plane(face);
        point - plane.inward * plane.height(&point)
    };
    match [corners(0), corners(1)] {
        [Some(a), Some(b)] => {
            let witness = triangle_distance(&a, &b);
            [witness.on_a, witness.on_b]
        }
        [a, b] => [0, 1].map(|side| on_face(side, a.or(b).unwrap_or_default()[0])),
    }
}

fn either(first: Option<Feature>, second: impl FnOnce() -> Option<Feature>) -> Move {
    first.map(|feature| (0, feature)).or_else(|| Some((1, second()?))).ok_or(Step::Closest)
}

/// The feature beyond the wall that a point is furthest beyond.
fn violated(walls: impl Iterator<Item = Wall>, point: &Vec3) -> Option<Feature> {
    let beyond =
        walls.map(|wall| (wall.height(point), wall.beyond)).filter(|&(height, _)| height < 0.0);
    beyond.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, feature)| feature)
}

/// The part of a segment that is within some walls: where it enters and leaves, and from which
/// features.
struct Clip {
    segment: [Vec3; 2],
    ends: [(f64, Option<Feature>); 2],
}

impl Clip {
    fn new(segment: [Vec3; 2]) -> Self {
        Self { segment, ends: [(0.0, None), (1.0, None)] }
    }

    /// Gives the feature beyond a wall that shuts out all of the segment. It stops early if nothing
    /// is left.
    fn by(&mut self, walls: impl IntoIterator<Item = Wall>) -> Option<Feature> {
        for wall in walls {
            let [tail, head] = self.segment.map(|end| wall.height(&end));
            let crossing = (tail / (tail - head), Some(wall.beyond));
            match (tail < 0.0, head < 0.0) {
                (true, true) => return crossing.1,
                (true, false) if crossing.0 > self.ends[0].0 => self.ends[0] = crossing,
                (false, true) if crossing.0 < self.ends[1].0 => self.ends[1] = crossing,
                _ => {}
            }
            if self.is_empty() {
                break;
            }
        }
        None
    }

    fn is_empty(&self) -> bool {
        self.ends[0].0 > self.ends[1].0
    }

    fn point(&self, end: usize) -> Vec3 {
        self.segment[0].lerp(&self.segment[1], self.ends[end].0)
    }

    /// The neighbour into whose region the distance falls. `away` leads away from the clipping
    /// feature, given a point and the neighbour there.
    fn downhill(&self, away: impl Fn(Vec3, Feature) -> Vec3) -> Option<Feature> {
        let slope = |end: usize, neighbour| {
            away(self.point(end), neighbour).dot(&(self.segment[1] - self.segment[0]))
        };
        self.ends[0]
            .1
            .filter(|&it| slope(0, it) > 0.0)
            .or_else(|| self.ends[1].1.filter(|&it| slope(1, it) < 0.0))
    }
}

fn vertex_and_edge(ours: &Placed, vertex: u32, theirs: &Placed, edge: u32) -> Move {
    let point = ours.vertex(vertex);
    if let Some(feature) =
        theirs.walls_of_edge(edge).into_iter().find_map(|walls| violated(walls.into_iter(), &point))
    {
        return Ok((1, feature));
    }
    let mut clip = Clip::new(theirs.segment(edge));
    either(
        clip.by(ours.walls_of_vertex(vertex)).or_else(|| clip.downhill(|at, _| at - point)),
        || None,
    )
}

fn vertex_and_face(ours: &Placed, vertex: u32, theirs: &Placed, face: u32) -> Move {
    let (point, plane) = (ours.vertex(vertex), theirs.plane(face));
    if let Some(edge) = violated(theirs.walls_of_face(face), &point) {
        return Ok((1, edge));
    }
    let height = plane.height(&point);
    if let Some(wall) =
        ours.walls_of_vertex(vertex).find(|wall| wall.inward.dot(&plane.inward) * height > 0.0)
    {
        return Ok((0, wall.beyond));
    }
    if height > 0.0 {
        return Err(Step::Closest);
    }
    // A local minimum behind the face. The vertex is inside as far as rounding can tell, or else
    // above another face.
    let heights = theirs.faces().map(|face| (theirs.plane(face).height(&point), face));
    heights
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|&(above, _)| above > 1e-14 * (point.amax() - height))
        .map(|(_, face)| (1, Face(face)))
        .ok_or(Step::Overlap)
}

/// What an edge must change to, against a segment. Its distance is that of the neighbour at each
/// wall.
fn edge_against(shape: &Placed, edge: u32, segment: [Vec3; 2]) -> Option<Feature> {
    let away = |at: Vec3, neighbour| match neighbour {
        Vertex(vertex) => at - shape.vertex(vertex),
        Face(face) => shape.plane(face).inward * shape.plane(face).height(&at),
        Edge(_) => Vec3::zeros(),
    };
    let mut clip = Clip::new(segment);
    shape
        .walls_of_edge(edge)
        .into_iter()
        .find_map(|walls| clip.by(walls).or_else(|| clip.downhill(away)))
}

fn edge_and_face(ours: &Placed, edge: u32, theirs: &Placed, face: u32) -> Move {
    let segment @ [tail, head] = ours.segment(edge);
    let (mut clip, plane) = (Clip::new(segment), theirs.plane(face));
    if clip.by(theirs.walls_of_face(face)).is_some() || clip.is_empty() {
        let distance = |&side: &u32| {
            (
                triangle_distance(
                    &[0, 1, 1].map(|end| theirs.segment(side)[end]),
                    &[tail, head, head],
                )
                .distance,
                side,
            )
        };
        let nearest = theirs.edges_of(face).iter().map(distance).min_by(|a, b| a.0.total_cmp(&b.0));
        return nearest.map(|(_, side)| (1, Edge(side))).ok_or(Step::Closest);
    }
    let [entering, leaving] = [0, 1].map(|end| plane.height(&clip.point(end)));
    if entering.min(leaving) <= 0.0 && entering.max(leaving) >= 0.0 {
        return Err(Step::Overlap);
    }
    let end = usize::from(leaving.abs() < entering.abs());
    Ok(clip.ends[end].1.map_or((0, Vertex(ours.ends(edge)[end])), |neighbour| (1, neighbour)))
}
