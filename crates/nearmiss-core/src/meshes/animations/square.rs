//! The unit square, cut into any number of triangles.

/// Points of [0, 1]², and exactly `triangles` anticlockwise triangles over them, but at least two.
///
/// The points lie in rows. Some rows have one edge more than the others, which is what meets the
/// count.
pub(super) fn unit_square(triangles: usize) -> (Vec<[f64; 2]>, Vec<[u32; 3]>) {
    let triangles = triangles.max(2);
    let bands = (triangles / 2).isqrt();
    let (fewest, spare) = (triangles / (2 * bands), triangles % (2 * bands));
    // An edge of the first row bears one triangle, and an edge of an inner row two.
    let edges =
        |row: usize| fewest + usize::from(if row == 0 { spare % 2 == 1 } else { row <= spare / 2 });

    let row_points = |row: usize| {
        (0..=edges(row)).map(move |i| [i as f64 / edges(row) as f64, row as f64 / bands as f64])
    };
    let mut indices = Vec::with_capacity(triangles);
    let mut low = 0;
    for band in 0..bands {
        let (below, above) = (edges(band), edges(band + 1));
        let high = low + below + 1;
        let (mut i, mut j) = (0, 0);
        while i < below || j < above {
            // The edges of both rows are taken in the order of their midpoints.
            let takes_low = j == above || i < below && (2 * i + 1) * above <= (2 * j + 1) * below;
            let next = if takes_low { low + i + 1 } else { high + j + 1 };
            indices.push([low + i, next, high + j].map(|vertex| vertex as u32));
            (i, j) = if takes_low { (i + 1, j) } else { (i, j + 1) };
        }
        low = high;
    }
    ((0..=bands).flat_map(row_points).collect(), indices)
}
