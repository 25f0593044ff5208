//! A balanced tree of boxes, each lying along its patch of surface.

use nearmiss_geometry::{Mesh, Pose, Vec3, closest_point_on_triangle};

/// The points `centre + Σ sᵢ·half[i]·axes[i]` with every |sᵢ| ≤ 1. The axes are orthonormal.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    centre: Vec3,
    pub(crate) axes: [Vec3; 3],
    half: [f64; 3],
}

impl Bounds {
    /// The tighter of two boxes: along the whole patch, which suits a curved one, and along its
    /// largest triangle, which lies exactly flat on a plate.
    fn around(mesh: &Mesh, triangles: &[u32]) -> Self {
        let points = || triangles.iter().flat_map(|&id| mesh.triangle(id));
        let farthest = |from: Vec3| {
            points().fold(from, |far, p| {
                if (p - from).norm_squared() > (far - from).norm_squared() { p } else { far }
            })
        };
        let end = farthest(mesh.triangle(triangles[0])[0]);
        let length = farthest(end) - end;
        let (mut sum, mut largest, mut edges) = (Vec3::zeros(), Vec3::zeros(), [length; 3]);
        for [a, b, c] in triangles.iter().map(|&id| mesh.triangle(id)) {
            let normal = (b - a).cross(&(c - a));
            // The two sides of a thin wall must add up, not cancel.
            sum += normal * normal.dot(&sum).signum();
            if normal.norm_squared() > largest.norm_squared() {
                (largest, edges) = (normal, [b - a, c - b, a - c]);
            }
        }
        // The middle edge of half a rectangle runs along that rectangle.
        edges.sort_by(|e, f| e.norm_squared().total_cmp(&f.norm_squared()));
        let [patch, flat] =
            [frame(length, sum), frame(edges[1], largest)].map(|axes| Self::along(axes, points()));
        if flat.half.iter().product::<f64>() < patch.half.iter().product() { flat } else { patch }
    }

    pub(crate) fn along(axes: [Vec3; 3], points: impl Iterator<Item = Vec3>) -> Self {
        let mut spans = [(f64::INFINITY, f64::NEG_INFINITY); 3];
        for point in points {
            for ((low, high), axis) in spans.iter_mut().zip(&axes) {
                (*low, *high) = (low.min(axis.dot(&point)), high.max(axis.dot(&point)));
            }
        }
        let centre =
            axes.iter().zip(spans).map(|(axis, (low, high))| axis * ((low + high) / 2.0)).sum();
        Self { centre, axes, half: spans.map(|(low, high)| (high - low) / 2.0) }
    }

    pub(crate) fn posed(&self, pose: &Pose) -> Self {
        Self {
            centre: pose.apply(&self.centre),
            axes: self.axes.map(|axis| pose.rotation() * axis),
            half: self.half,
        }
    }

    pub(crate) fn shifted(&self, shift: Vec3) -> Self {
        Self { centre: self.centre + shift, ..*self }
    }

    pub(crate) fn radius_along(&self, direction: &Vec3) -> f64 {
        self.axes.iter().zip(self.half).map(|(axis, half)| half * axis.dot(direction).abs()).sum()
    }

    /// The widest gap along a face normal or the line of centres, and its direction towards
    /// `other`. The gap along any unit direction is a lower bound on the distance.
    pub(crate) fn gap(&self, other: &Self) -> (f64, Vec3) {
        let offset = other.centre - self.centre;
        let directions = self.axes.into_iter().chain(other.axes).chain(unit(offset));
        directions.fold((f64::NEG_INFINITY, Vec3::x()), |widest, direction| {
            let along = offset.dot(&direction);
            let gap = along.abs() - self.radius_along(&direction) - other.radius_along(&direction);
            if gap > widest.0 { (gap, direction * along.signum()) } else { widest }
        })
    }

    /// How far the whole box stays behind a point, along a unit direction.
    pub(crate) fn lag(&self, point: &Vec3, direction: &Vec3) -> f64 {
        (point - self.centre).dot(direction) - self.radius_along(direction)
    }

    pub(crate) fn distance(&self, point: &Vec3) -> f64 {
        Vec3::from_fn(|i, _| {
            ((point - self.centre).dot(&self.axes[i]).abs() - self.half[i]).max(0.0)
        })
        .norm()
    }

    pub(crate) fn corners(&self) -> [Vec3; 8] {
        let side = |bits: usize, i: usize| {
            self.axes[i] * if bits >> i & 1 == 1 { self.half[i] } else { -self.half[i] }
        };
        std::array::from_fn(|bits| self.centre + side(bits, 0) + side(bits, 1) + side(bits, 2))
    }

    /// The centre and the radius of the ball around it.
    pub(crate) fn ball(&self) -> (Vec3, f64) {
        (self.centre, Vec3::from(self.half).norm())
    }

    pub(crate) fn length(&self) -> f64 {
        self.half.into_iter().fold(0.0, f64::max)
    }
}

/// `v` at unit length, unless it is too short for its square to keep full precision.
pub(crate) fn unit(v: Vec3) -> Option<Vec3> {
    v.try_normalize(1e-140)
}

/// An orthonormal frame with its first axis along `length`, and its last near `normal` where that
/// is possible.
fn frame(length: Vec3, normal: Vec3) -> [Vec3; 3] {
    let first = unit(length).unwrap_or_else(Vec3::x);
    let across =
        unit(normal).map(|normal| normal.cross(&first)).filter(|across| across.norm() > 0.5);
    let second = across.unwrap_or_else(|| Vec3::ith(first.iamin(), 1.0).cross(&first)).normalize();
    [first, second, first.cross(&second)]
}

pub(crate) struct Node {
    pub(crate) bounds: Bounds,
    pub(crate) content: Content,
}

pub(crate) enum Content {
    Triangle(u32),
    Halves(Box<[Node; 2]>),
}

impl Node {
    pub(crate) fn root(mesh: &Mesh) -> Self {
        Self::over(mesh, &mut (0..mesh.triangle_count() as u32).collect::<Vec<_>>())
    }

    /// The point of the mesh that is nearest to another, and its triangle.
    pub(crate) fn nearest(&self, mesh: &Mesh, point: &Vec3) -> (Vec3, u32) {
        let (mut least, mut nearest, mut stack) = (f64::INFINITY, (*point, 0), vec![(0.0, self)]);
        while let Some((bound, node)) = stack.pop() {
            match &node.content {
                _ if bound >= least => {}
                &Content::Triangle(id) => {
                    let candidate = closest_point_on_triangle(&mesh.triangle(id), point);
                    if (candidate - point).norm() < least {
                        (least, nearest) = ((candidate - point).norm(), (candidate, id));
                    }
                }
                Content::Halves(halves) => {
                    let [p, q] = halves.each_ref().map(|half| (half.bounds.distance(point), half));
                    stack.extend(if p.0 < q.0 { [q, p] } else { [p, q] });
                }
            }
        }
        nearest
    }

    fn over(mesh: &Mesh, triangles: &mut [u32]) -> Self {
        let bounds = Bounds::around(mesh, triangles);
        if let [only] = triangles {
            return Self { bounds, content: Content::Triangle(*only) };
        }
        // Long triangles side by side must be parted across their length, so follow their centres.
        let heights = |axis: Vec3| move |id: u32| axis.dot(&mesh.triangle(id).iter().sum());
        let spread = |axis: &Vec3| {
            let heights = triangles.iter().copied().map(heights(*axis));
            heights.clone().fold(f64::NEG_INFINITY, f64::max)
                - heights.fold(f64::INFINITY, f64::min)
        };
        let height = heights(bounds.axes[Vec3::from(bounds.axes.each_ref().map(spread)).imax()]);
        let middle = triangles.len() / 2;
        triangles.select_nth_unstable_by(middle, |&a, &b| height(a).total_cmp(&height(b)));
        let (low, high) = triangles.split_at_mut(middle);
        let halves = rayon::join(|| Self::over(mesh, low), || Self::over(mesh, high));
        Self { bounds, content: Content::Halves(Box::new(halves.into())) }
    }
}
