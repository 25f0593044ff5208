//! For how long a slab stays between a convex piece of A and one of B that moves.
//!
//! Let n be the slab's unit normal, towards A. A point of B at r from B's origin rises along n at
//! the rate n·v + r·(n × ω). That rate changes no faster than |n × ω|·|ω × r|, so the point stays
//! under a parabola. However long it turns, that lifts it by at most twice its distance from the
//! axis, times the sine between n and ω.

use nearmiss_geometry::moving::Motion;
use nearmiss_geometry::{Pose, Triangle, Vec3};

/// A parallelepiped, grown by a length.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub(super) centre: Vec3,
    /// Half of each edge.
    pub(super) edges: [Vec3; 3],
    /// The directions that are tried for slabs. None is longer than 1, up to rounding.
    pub(super) axes: [Vec3; 3],
    pub(super) blur: f64,
}

impl Cell {
    /// A parallelogram that holds a triangle.
    pub(super) fn around([a, b, c]: &Triangle) -> Self {
        let (first, second) = ((b - a) / 2.0, (c - a) / 2.0);
        let normal = unit(first.cross(&second));
        let axes = [normal, unit(normal.cross(&first)), unit(normal.cross(&second))];
        Self { centre: (b + c) / 2.0, edges: [first, second, Vec3::zeros()], axes, blur: 0.0 }
    }

    pub(super) fn size_squared(&self) -> f64 {
        self.edges.iter().map(Vec3::norm_squared).sum()
    }

    #[inline]
    fn extent(&self, along: &Vec3) -> f64 {
        self.edges.iter().map(|edge| edge.dot(along).abs()).sum()
    }
}

fn unit(vector: Vec3) -> Vec3 {
    vector.try_normalize(1e-150).unwrap_or_default()
}

/// B at one time, and how it moves from there.
pub(super) struct Moment {
    pub(super) pose: Pose,
    velocity: Vec3,
    spin: Vec3,
    spin_squared: f64,
    /// For how long that spin holds. Infinite if it does to the end.
    steady: f64,
}

impl Moment {
    pub(super) fn of(motion: &Motion, time: f64) -> Self {
        let (spin, until) = motion.spin_at(time);
        Self {
            pose: motion.pose_at(time),
            velocity: *motion.velocity(),
            spin,
            spin_squared: spin.norm_squared(),
            steady: if until < 1.0 { until - time } else { f64::INFINITY },
        }
    }

    /// How long a point takes at least to rise by `gap`. `swirl` is |n × ω|·|ω × r|.
    #[inline]
    fn lasts(&self, gap: f64, [drift, turning]: [f64; 2], swirl: f64) -> f64 {
        let rate = drift + turning;
        let root = (rate * rate + 2.0 * swirl * gap).sqrt();
        let under_parabola = match (rate > 0.0, swirl > 0.0) {
            (true, _) => 2.0 * gap / (rate + root),
            (false, true) => (root - rate) / swirl,
            (false, false) => f64::INFINITY,
        };
        let spare = if swirl > 0.0 { gap - 2.0 * swirl / self.spin_squared } else { 0.0 };
        let beyond_turns = if spare > 0.0 { spare / drift.max(f64::MIN_POSITIVE) } else { 0.0 };
        under_parabola.max(beyond_turns).min(self.steady)
    }

    /// How long a cell of A and one of B, each in its own frame, surely stay a margin apart.
    pub(super) fn cells_apart(&self, a: &Cell, b: &Cell, margin: f64) -> f64 {
        let turn = |vectors: &[Vec3; 3]| vectors.each_ref().map(|it| self.pose.rotate(it));
        let arm = self.pose.rotate(&b.centre);
        let b = Cell { edges: turn(&b.edges), axes: turn(&b.axes), ..*b };
        let offset = a.centre - (arm + self.pose.translation());
        let margin = (margin + a.blur + b.blur) * (1.0 + 1e-6);
        let speed = match self.spin_squared {
            0.0 => 0.0,
            _ => [arm].iter().chain(&b.edges).map(|it| self.spin.cross(it).norm()).sum(),
        };
        let mut longest = 0.0_f64;
        for axis in a.axes.iter().chain(&b.axes).chain(&[a.axes[0].cross(&b.axes[0])]) {
            let along = axis.dot(&offset);
            let gap = along.abs() - a.extent(axis) - b.extent(axis) - margin;
            if gap > 0.0 {
                let normal = axis * along.signum();
                let across = normal.cross(&self.spin);
                let rates = [normal.dot(&self.velocity), across.dot(&arm) + b.extent(&across)];
                longest = longest.max(self.lasts(gap, rates, across.norm() * speed));
            }
        }
        longest
    }

    /// The same for two triangles in A's frame, along one direction of any length.
    pub(super) fn triangles_apart(&self, [a, b]: &[Triangle; 2], way: Vec3, margin: f64) -> f64 {
        let normal = unit(way);
        let (across, drift) = (normal.cross(&self.spin), normal.dot(&self.velocity));
        let of_corner = |corner: &Vec3| {
            let heights = a.iter().map(|own| normal.dot(&(own - corner)));
            let gap = heights.fold(f64::INFINITY, f64::min) - margin;
            let arm = corner - self.pose.translation();
            let swirl = across.norm() * self.spin.cross(&arm).norm();
            if gap > 0.0 { self.lasts(gap, [drift, across.dot(&arm)], swirl) } else { 0.0 }
        };
        b.iter().map(of_corner).fold(f64::INFINITY, f64::min)
    }

    /// The same along the best of their separating axes, and of a way between their nearest points
    /// that is made square to an edge again.
    pub(super) fn features_apart(&self, pair: &[Triangle; 2], way: Vec3, margin: f64) -> f64 {
        let [own, others] = pair.map(|[a, b, c]| [b - a, c - b, a - c]);
        let normals = [own, others].map(|edges| unit(edges[0].cross(&edges[1])));
        let crossed = own.iter().flat_map(|edge| others.map(|other| edge.cross(&other)));
        let in_planes = own.iter().chain(&others).flat_map(|it| normals.map(|n| n.cross(it)));
        let squared =
            own.iter().chain(&others).map(|it| unit(*it)).map(|it| way - it * it.dot(&way));
        let ways = normals
            .into_iter()
            .chain(crossed)
            .chain(in_planes)
            .flat_map(|it| [it, -it])
            .chain(squared);
        ways.map(|way| self.triangles_apart(pair, way, margin)).fold(0.0, f64::max)
    }
}
