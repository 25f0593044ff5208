//! Several copies of one object of a world, on a grid and each a little different.

use nearmiss_core::Params;
use nearmiss_geometry::{Pose, Vec3};

use nearmiss_core::random::{Purpose, Stream};
use nearmiss_formats::SceneError;

/// How many copies there are, and how they differ.
#[derive(Debug, Clone)]
pub(crate) struct Copies {
    count: usize,
    layers: usize,
    spacing: f64,
    jitter: f64,
    tumble: f64,
    speed: f64,
    stagger: f64,
}

/// One copy.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub(crate) struct Replica {
    /// Where it is.
    pub pose: Pose,
    /// What it adds to the object's velocity.
    pub velocity: Vec3,
    /// What it adds to the start of the object's clip.
    pub lead: f64,
}

impl Copies {
    /// Declares and reads the parameters.
    pub(crate) fn new(params: &mut Params) -> Self {
        Self {
            count: params.integer("count", 1, 1..=1_000_000, "How many copies there are") as usize,
            layers: params.integer(
                "layers",
                1,
                1..=1_000_000,
                "The levels of their grid, upward along y",
            ) as usize,
            spacing: params.number(
                "spacing",
                2.0,
                0.0..=1e30,
                "The distance between neighbours on the grid",
            ),
            jitter: params.number(
                "jitter",
                0.0,
                0.0..=1e30,
                "How far each is moved at random, along each level axis",
            ),
            tumble: params.number(
                "tumble",
                0.0,
                0.0..=180.0,
                "How many degrees each is turned at random, at most",
            ),
            speed: params.number(
                "speed",
                0.0,
                0.0..=1e30,
                "The speed that a free one gets, in a random direction",
            ),
            stagger: params.number(
                "stagger",
                0.0,
                0.0..=1e30,
                "How many seconds a rig's clip is ahead at random, at most",
            ),
        }
    }

    /// How many there are.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The copies of an object at `pose`. A flat one stays in the plane of x and y, and an upright
    /// one turns only about y.
    pub(crate) fn make(
        &self,
        pose: &Pose,
        [flat, upright]: [bool; 2],
        seed: u64,
    ) -> Result<Vec<Replica>, SceneError> {
        let each_layer = self.count.div_ceil(self.layers);
        let columns = if flat { each_layer } else { (each_layer - 1).isqrt() + 1 };
        let rows = each_layer.div_ceil(columns);
        let copy = |index: usize| {
            let mut random = Stream::new(seed, Purpose::Copies, index);
            let (place, middle) = (index % each_layer, |count: usize| (count - 1) as f64 / 2.0);
            let (column, row) = (
                (place % columns) as f64 - middle(columns),
                (place / columns) as f64 - middle(rows),
            );
            let in_plane = |v: Vec3| if flat { v.xy().push(0.0) } else { v };
            let jitter =
                in_plane(random.in_cube().component_mul(&Vec3::new(2.0, 0.0, 2.0))) * self.jitter;
            let shift = Vec3::new(column, (index / each_layer) as f64, row) * self.spacing + jitter;
            let axis = [(flat, Vec3::z()), (upright, Vec3::y())]
                .iter()
                .find(|it| it.0)
                .map_or(random.direction(), |it| it.1);
            let (sine, cosine) =
                libm::sincos(random.between(-self.tumble, self.tumble).to_radians() / 2.0);
            let turn = Pose::new(pose.translation() + shift, (axis * sine).push(cosine).into())?;
            let velocity = in_plane(random.direction()).normalize() * self.speed;
            Ok(Replica {
                pose: turn.after(&pose.shifted(&-pose.translation())),
                velocity,
                lead: random.fraction() * self.stagger,
            })
        };
        (0..self.count).map(copy).collect()
    }
}
