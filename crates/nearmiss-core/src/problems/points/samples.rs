//! The points at which a solid is asked for its signed distance: read from a table, or generated.

use std::path::Path;

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{LARGEST_COORDINATE, Mesh, Vec3};

use crate::random::{Purpose, Stream};
use crate::region::checked;
use nearmiss_formats::table::{POSITION, Quantity, Table};
use nearmiss_formats::{LabelColumn, SceneError};

/// The most points that a generator makes.
pub const MOST_POINTS: usize = 10_000_000;

/// The samples of a points scene.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Points {
    /// At least one point, each within [`LARGEST_COORDINATE`].
    pub points: Vec<Vec3>,
    /// Columns of text, each with a value for every point.
    pub labels: Vec<LabelColumn>,
    /// The metres in the unit that a table's header gives.
    pub metres: Option<f64>,
}

/// Reads a table with the columns `x,y,z`, in any order and letter case.
///
/// Other columns are labels. `path` is only for messages.
pub fn parse_points(path: &Path, bytes: &[u8]) -> Result<Points, SceneError> {
    parse(bytes).map_err(|error| error.in_file(path))
}

fn parse(bytes: &[u8]) -> Result<Points, SceneError> {
    let table =
        Table::parse(bytes, "x,y,z", |names| names.positions_or(&["x", "y", "z"], &POSITION))?;
    let table = table.in_units(|_| Quantity::Position)?;
    let points = table.convert(|coordinates| {
        let too_far =
            || format!("a coordinate is beyond ±{LARGEST_COORDINATE:e}; use a larger unit");
        Some(Vec3::from_column_slice(coordinates)).filter(in_range).ok_or_else(too_far)
    })?;
    let metres = (0..3).find_map(|column| table.metres_of(column));
    Ok(Points { points, metres, labels: table.labels })
}

/// Points uniform by area on the surface, each then moved in a uniform direction by a length that
/// is uniform up to `reach`, a fraction of the diagonal.
pub fn near_points(mesh: &Mesh, reach: f64, count: usize, seed: u64) -> Result<Points, SceneError> {
    if !(0.0..f64::INFINITY).contains(&reach) {
        return Err(SceneError::new(format!(
            "`near` is {reach}; give a fraction of the diagonal, such as 0.02"
        )));
    }
    let mut total = 0.0;
    let add_area = |[a, b, c]: [Vec3; 3]| {
        total += (b - a).cross(&(c - a)).norm();
        total
    };
    let running_areas: Vec<f64> = mesh.triangles().map(add_area).collect();
    if total <= 0.0 {
        return Err(SceneError::new(
            "the mesh has no area to put points near; use `uniform` or `file`",
        ));
    }
    generate(count, Stream::new(seed, Purpose::NearPoints, 0), |stream| {
        let area = stream.fraction() * total;
        let index = running_areas.partition_point(|&sum| sum <= area).min(running_areas.len() - 1);
        let [a, b, c] = mesh.triangle(index as u32);
        // The far half of the parallelogram is folded onto the triangle.
        let (u, v) = (stream.fraction(), stream.fraction());
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        a + (b - a) * u
            + (c - a) * v
            + stream.direction() * (stream.fraction() * reach * mesh.diagonal())
    })
}

/// Points uniform in `region`, or without one in the mesh's [`padded_box`].
pub fn uniform_points(
    mesh: &Mesh,
    region: Option<Aabb>,
    count: usize,
    seed: u64,
) -> Result<Points, SceneError> {
    let region = region.map_or_else(|| Ok(padded_box(mesh)), checked)?;
    generate(count, Stream::new(seed, Purpose::UniformPoints, 0), |stream| {
        region.centre() + stream.in_cube().component_mul(&region.size())
    })
}

/// The mesh's box, grown on each side by 5% of its diagonal: what a distance field covers.
pub fn padded_box(mesh: &Mesh) -> Aabb {
    mesh.bounds().grown(0.05 * mesh.diagonal())
}

fn generate(
    count: usize,
    mut stream: Stream,
    draw: impl Fn(&mut Stream) -> Vec3,
) -> Result<Points, SceneError> {
    if !(1..=MOST_POINTS).contains(&count) {
        return Err(SceneError::new(format!(
            "`count` asks for {count} points; ask for 1 to {MOST_POINTS}"
        )));
    }
    let points: Vec<Vec3> = (0..count).map(|_| draw(&mut stream)).collect();
    if !points.iter().all(in_range) {
        return Err(SceneError::new(format!(
            "some points lie beyond ±{LARGEST_COORDINATE:e}; keep them nearer to the mesh, or \
             scale it down"
        )));
    }
    Ok(Points { points, labels: Vec::new(), metres: None })
}

fn in_range(point: &Vec3) -> bool {
    point.iter().all(|coordinate| coordinate.abs() <= LARGEST_COORDINATE)
}
