//! The squared distance of two triangles in exact arithmetic, by a method unlike the kernels'.
//!
//! It is the distance from the origin to the convex hull of the nine differences of corners, found
//! by the iteration of Gilbert, Johnson and Keerthi, which ends exactly when nothing is rounded.

use nearmiss_geometry::Triangle;
use num_rational::BigRational as Q;
use num_traits::{One, Signed, Zero};

type Point = [Q; 3];

fn dot(a: &Point, b: &Point) -> Q {
    (0..3).map(|k| &a[k] * &b[k]).sum()
}

/// The point of the affine hull that is nearest the origin, if it lies within the simplex.
fn foot(simplex: &[&Point]) -> Option<Point> {
    let edges: Vec<Point> =
        simplex[1..].iter().map(|p| [0, 1, 2].map(|k| &p[k] - &simplex[0][k])).collect();
    let mut rows: Vec<Vec<Q>> = edges
        .iter()
        .map(|e| edges.iter().map(|f| dot(e, f)).chain([-dot(e, simplex[0])]).collect())
        .collect();
    for pivot in 0..rows.len() {
        let lead = Some(rows[pivot][pivot].clone()).filter(|lead| !lead.is_zero())?;
        let unit: Vec<Q> = rows[pivot].iter().map(|x| x / &lead).collect();
        for row in &mut rows {
            let factor = row[pivot].clone();
            row.iter_mut().zip(&unit).for_each(|(x, u)| *x -= &factor * u);
        }
        rows[pivot] = unit;
    }
    let weights: Vec<&Q> = rows.iter().map(|row| row.last().unwrap()).collect();
    let inside =
        weights.iter().all(|w| !w.is_negative()) && weights.iter().copied().sum::<Q>() <= Q::one();
    inside.then(|| {
        [0, 1, 2].map(|k| {
            &simplex[0][k] + edges.iter().zip(&weights).map(|(e, &w)| &e[k] * w).sum::<Q>()
        })
    })
}

pub(crate) fn squared_distance(a: &Triangle, b: &Triangle) -> Q {
    let exact = |x: f64| Q::from_float(x).unwrap();
    let differences: Vec<Point> = a
        .iter()
        .flat_map(|p| b.iter().map(move |q| [0, 1, 2].map(|k| exact(p[k]) - exact(q[k]))))
        .collect();
    let (mut simplex, mut nearest) = (vec![&differences[0]], differences[0].clone());
    loop {
        let support = differences.iter().min_by_key(|p| dot(p, &nearest)).unwrap();
        if dot(support, &nearest) >= dot(&nearest, &nearest) {
            return dot(&nearest, &nearest);
        }
        let faces = (0..1_usize << simplex.len()).filter_map(|subset| {
            let kept =
                simplex.iter().enumerate().filter(|(i, _)| subset >> i & 1 == 1).map(|(_, &p)| p);
            let face: Vec<&Point> = kept.chain([support]).collect();
            foot(&face).map(|point| (face, point))
        });
        (simplex, nearest) = faces.min_by_key(|(_, point)| dot(point, point)).unwrap();
    }
}
