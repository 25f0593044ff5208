//! From geometry to a [`View`] of it.

mod paint;

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mat3, Mesh, Pose, Triangle, Vec3};
use nearmiss_results::{Ink, Portrait, View};

/// Up to so many triangles are drawn one by one, and can be seen through.
pub(crate) const FEW: usize = 64;

/// What is to be drawn.
#[derive(Default, Clone)]
pub struct Sketch {
    /// Those of A, and those of B.
    pub triangles: [Vec<Triangle>; 2],
    /// The points within a radius of the hull of some points.
    pub hulls: Vec<(Ink, Vec<Vec3>, f64)>,
    /// Segments.
    pub lines: Vec<(Ink, [Vec3; 2])>,
    /// Points.
    pub dots: Vec<(Ink, Vec3)>,
    /// What the inks of A, of B and of marks stand for.
    pub legend: &'static [&'static str],
}

/// The rotation whose rows point to the right, up, and towards the eye.
pub(crate) fn camera(towards_eye: &Vec3, up: &Vec3) -> Option<Mat3> {
    let unit = |v: Vec3| (v / v.amax()).try_normalize(0.0).filter(|v| v.x.is_finite());
    let right = unit(unit(*up)?.cross(&unit(*towards_eye)?))?;
    Some(Mat3::from_rows(
        &[right, unit(*towards_eye)?.cross(&right), unit(*towards_eye)?].map(|row| row.transpose()),
    ))
}

/// From above, in front and to the right, with y up.
pub(crate) fn oblique() -> Mat3 {
    camera(&Vec3::new(0.55, 0.45, 1.0), &Vec3::y()).unwrap_or_else(Mat3::identity)
}

impl Sketch {
    /// The triangles of a mesh at a pose.
    pub fn posed(mesh: &Mesh, pose: &Pose) -> Vec<Triangle> {
        mesh.triangles().map(|corners| pose.apply_triangle(&corners)).collect()
    }

    /// An oblique view of each sketch, under its title.
    pub(crate) fn portrait(
        sketches: impl Iterator<Item = Option<(String, Self)>>,
    ) -> Option<Portrait> {
        let (mut portrait, camera) =
            (Portrait { scene: String::new(), views: Vec::new(), keys: Vec::new() }, oblique());
        for titled in sketches {
            let (title, sketch) = titled?;
            portrait.views.push(sketch.view(&title, &camera, &sketch.extent(&camera)));
            portrait.keys = sketch.keys();
        }
        Some(portrait)
    }

    /// The legend, with its inks.
    pub fn keys(&self) -> Vec<(Ink, String)> {
        [Ink::A, Ink::B, Ink::Mark]
            .into_iter()
            .zip(self.legend.iter().map(|&name| name.into()))
            .collect()
    }

    /// The box around all of it, as the camera sees it.
    pub(crate) fn extent(&self, camera: &Mat3) -> Aabb {
        let ends = self
            .lines
            .iter()
            .flat_map(|(_, ends)| ends)
            .chain(self.dots.iter().map(|(_, dot)| dot));
        let around = Aabb::around(
            self.triangles.iter().flatten().flatten().chain(ends).map(|point| camera * point),
        );
        let hulls = self.hulls.iter().map(|(_, points, radius)| {
            Aabb::around(points.iter().map(|p| camera * p)).grown(*radius)
        });
        hulls.fold(around, |around, hull| around.union(&hull))
    }

    /// An orthographic view that holds this extent.
    pub(crate) fn view(&self, title: &str, camera: &Mat3, extent: &Aabb) -> View {
        self.project(title, camera, extent, FEW)
    }

    /// The same, in which not even a few triangles can be seen through.
    pub(crate) fn opaque_view(&self, title: &str, camera: &Mat3, extent: &Aabb) -> View {
        self.project(title, camera, extent, 0)
    }

    fn project(&self, title: &str, camera: &Mat3, extent: &Aabb, few: usize) -> View {
        let size = Some(1.08 * extent.size().xy().max()).filter(|&size| size > 0.0).unwrap_or(1.0);
        let place = |point: &Vec3| ((camera * point - extent.centre()) / size).add_scalar(0.5);
        let flat = |point: &Vec3| place(point).xy().map(|x| x as f32).into();
        let mut view = View::default();
        view.title = title.into();
        if self.triangles.iter().map(Vec::len).sum::<usize>() > few {
            let placed = self
                .triangles
                .each_ref()
                .map(|own| own.iter().map(|corners| corners.each_ref().map(place)));
            view.paint(&paint::shaded(placed));
        } else {
            for (ink, own) in [Ink::A, Ink::B].into_iter().zip(&self.triangles) {
                view.shapes
                    .extend(own.iter().map(|corners| (ink, corners.iter().map(flat).collect())));
            }
        }
        let outline = |(ink, points, radius): &(Ink, Vec<Vec3>, f64)| {
            (*ink, paint::hull(points.iter().map(flat), (radius / size) as f32))
        };
        view.shapes.extend(self.hulls.iter().map(outline));
        view.lines =
            self.lines.iter().map(|(ink, ends)| (*ink, ends.each_ref().map(flat))).collect();
        view.dots = self.dots.iter().map(|(ink, dot)| (*ink, flat(dot))).collect();
        view
    }

    /// An oblique view, and two more: at A's first triangle and along it, or else along two axes.
    pub fn views(&self) -> Vec<View> {
        let on_face = self
            .triangles
            .iter()
            .flatten()
            .next()
            .filter(|_| self.triangles[0].len() <= FEW)
            .and_then(|[p, q, r]| {
                let (edge, other) = ((q - p) / (q - p).amax(), (r - p) / (r - p).amax());
                let normal = edge.cross(&other);
                Some([
                    ("facing the first triangle", camera(&normal, &normal.cross(&edge))?),
                    ("along its plane", camera(&normal.cross(&edge), &normal)?),
                ])
            });
        let along_axes = [
            ("along z", Mat3::identity()),
            ("along y", Mat3::new(1.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 1.0, 0.0)),
        ];
        let cameras = [("oblique", oblique())].into_iter().chain(on_face.unwrap_or(along_axes));
        cameras.map(|(title, camera)| self.view(title, &camera, &self.extent(&camera))).collect()
    }
}
