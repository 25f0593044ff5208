//! A wrong sample in three dimensions: its shapes, and the truth beside the answer.

pub(crate) mod convex;
pub(crate) mod marks;
mod pack;
mod simplify;

use std::sync::Arc;

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Pose, Vec3};
use nearmiss_results::{Ink, Mark, Role};

pub use self::pack::Packer;
use crate::drawing::Sketch;

/// The first view of a gap reaches this many times its width from its middle.
const AROUND_A_GAP: f64 = 5.0;
/// That of a single point reaches this share of the scene.
const AROUND_A_POINT: f64 = 0.02;
/// The most points, and the most lines, that are taken from a sketch.
const MOST_SKETCHED: usize = 200;

/// What the report's 3D view shows of one sample, in the scene's frame.
#[derive(Clone)]
pub struct Diagram {
    /// What the colours of A and of B stand for.
    pub legend: [&'static str; 2],
    /// Sentences on what is shown.
    pub caption: String,
    /// Which way is up.
    pub up: Vec3,
    bodies: Vec<Body>,
    marks: Vec<Mark>,
    /// The place of the failure, and how far around it the first view reaches.
    focus: Option<(Vec3, f64)>,
    across: Vec3,
}

#[derive(Clone)]
struct Body {
    role: Role,
    is_involved: bool,
    form: Form,
    pose: Pose,
}

#[derive(Clone)]
pub(crate) enum Form {
    Mesh(Arc<Mesh>),
    Cloud(Arc<[Vec3]>),
}

impl Body {
    fn bounds(&self) -> Aabb {
        let own = match &self.form {
            Form::Mesh(mesh) => *mesh.bounds(),
            Form::Cloud(points) => Aabb::around(points.iter().copied()),
        };
        Aabb::around(corners(&own).map(|corner| self.pose.apply(&corner)))
    }
}

impl Diagram {
    /// One that shows nothing yet.
    pub fn new(legend: [&'static str; 2]) -> Self {
        let (caption, bodies, marks, focus, across) = Default::default();
        Self { legend, caption, up: Vec3::y(), bodies, marks, focus, across }
    }

    /// Adds a mesh at a pose. One that many samples share is stored once.
    pub fn mesh(&mut self, role: Role, mesh: Arc<Mesh>, pose: Pose) {
        self.body(role, Form::Mesh(mesh), pose, true);
    }

    pub(crate) fn body(&mut self, role: Role, form: Form, pose: Pose, is_involved: bool) {
        self.bodies.push(Body { role, is_involved, form, pose });
    }

    /// Adds points. Here and below, what is not finite is left out, and what has the same role and
    /// label shares an entry of the legend.
    pub fn points(&mut self, role: Role, label: &str, points: impl IntoIterator<Item = Vec3>) {
        for point in points.into_iter().filter(is_finite) {
            self.entry(role, label).points.push(point.into());
        }
    }

    /// Adds segments.
    pub fn lines(&mut self, role: Role, label: &str, lines: impl IntoIterator<Item = [Vec3; 2]>) {
        for ends in lines.into_iter().filter(|ends| ends.iter().all(is_finite)) {
            self.entry(role, label).lines.push(ends.map(Into::into));
        }
    }

    /// Adds a direction at a point, unless it is zero.
    pub fn arrow(&mut self, role: Role, label: &str, point: Vec3, direction: Vec3) {
        if is_finite(&point) && is_finite(&direction) && direction != Vec3::zeros() {
            self.entry(role, label).arrows.push([point.into(), direction.into()]);
        }
    }

    /// Adds two points, and the segment between them.
    pub fn witnesses(&mut self, role: Role, label: &str, ends: [Vec3; 2]) {
        self.points(role, label, ends);
        self.lines(role, label, [ends]);
    }

    /// Starts the view on the gap between two points, seen from the side.
    pub fn look_between(&mut self, [from, to]: [Vec3; 2]) {
        if is_finite(&from) && is_finite(&to) {
            self.across = to - from;
            self.focus = Some(((from + to) / 2.0, AROUND_A_GAP * self.across.norm()));
        }
    }

    /// Starts the view around some points, if there are any.
    pub fn look_at(&mut self, points: impl IntoIterator<Item = Vec3>) {
        let around = Aabb::around(points.into_iter().filter(is_finite));
        if is_finite(&around.min) {
            (self.focus, self.across) =
                (Some((around.centre(), around.size().norm())), Vec3::zeros());
        }
    }

    /// Widens the first view until it holds these points too.
    pub fn keep_in_view(&mut self, points: impl IntoIterator<Item = Vec3>) {
        if let Some((centre, radius)) = &mut self.focus {
            let distances = points.into_iter().filter(is_finite).map(|it| (it - *centre).norm());
            *radius = distances.fold(*radius, |radius, distance| radius.max(1.25 * distance));
        }
    }

    /// The shapes of a sketch, seen whole.
    pub fn of_sketch(sketch: &Sketch) -> Self {
        let name = |at: usize, or: &'static str| sketch.legend.get(at).copied().unwrap_or(or);
        let (legend, of_marks) = ([name(0, "A"), name(1, "B")], name(2, "marks"));
        let key = |ink: Ink| match ink {
            Ink::A => (Role::A, legend[0]),
            Ink::B => (Role::B, legend[1]),
            Ink::Mark | Ink::Volume => (Role::Context, of_marks),
        };
        let mut diagram = Self::new(legend);
        let soups = [Ink::A, Ink::B].into_iter().zip(&sketch.triangles);
        let soups = soups.map(|(ink, triangles)| (ink, Mesh::from_triangles(triangles).ok()));
        let hulls = sketch.hulls.iter();
        let hulls = hulls.map(|(ink, points, radius)| (*ink, convex::rounded(points, *radius)));
        for (ink, mesh) in soups.chain(hulls).filter_map(|(ink, mesh)| Some((ink, mesh?))) {
            diagram.mesh(key(ink).0, mesh.into(), Pose::IDENTITY);
        }
        for &(ink, ends) in sketch.lines.iter().take(MOST_SKETCHED) {
            diagram.lines(key(ink).0, key(ink).1, [ends]);
        }
        for &(ink, point) in sketch.dots.iter().take(MOST_SKETCHED) {
            diagram.points(key(ink).0, key(ink).1, [point]);
        }
        diagram
    }

    fn entry(&mut self, role: Role, label: &str) -> &mut Mark {
        let known = self.marks.iter().position(|mark| mark.role == role && mark.label == label);
        let at = known.unwrap_or_else(|| {
            let (points, lines, arrows) = Default::default();
            self.marks.push(Mark { role, label: label.into(), points, lines, arrows });
            self.marks.len() - 1
        });
        &mut self.marks[at]
    }

    /// The centre of the first view and its reach, which is positive.
    fn camera(&self) -> (Vec3, f64) {
        let marked =
            self.marks.iter().flat_map(|it| it.points.iter().chain(it.lines.as_flattened()));
        let marked = Aabb::around(marked.map(|&point| point.into()));
        let all = self.bodies.iter().fold(marked, |all, body| all.union(&body.bounds()));
        let size = Some(all.size().norm()).filter(|size| size.is_normal()).unwrap_or(1.0);
        match self.focus {
            // Anything smaller is lost in the rounding of the coordinates.
            Some((centre, radius)) if radius > 1e-14 * size => (centre, radius.min(size / 2.0)),
            Some((centre, _)) => (centre, AROUND_A_POINT * size),
            None => (Some(all.centre()).filter(is_finite).unwrap_or_default(), size / 2.0),
        }
    }
}

pub(crate) fn corners(&Aabb { min, max }: &Aabb) -> [Vec3; 8] {
    std::array::from_fn(|bits| Vec3::from_fn(|axis, _| [min, max][(bits >> axis) & 1][axis]))
}

fn is_finite(point: &Vec3) -> bool {
    point.iter().all(|x| x.is_finite())
}

/// A length for a caption, to four digits.
pub(crate) fn length(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    let is_plain = rounded == 0.0 || (1e-4..1e6).contains(&rounded.abs());
    if is_plain { rounded.to_string() } else { format!("{rounded:e}") }
}
