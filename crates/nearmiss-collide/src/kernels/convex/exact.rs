//! GJK on two polytopes in exact arithmetic. Each step comes strictly closer, so it ends.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::convex::{Extremes, Separation, unit};

use super::dyadic::{Dyadic, Vector};
use super::search::ROUNDING;
use super::shape::Pair;
use super::table::MARGIN;

/// No term has more than four factors. These digits hold one of any coordinates.
const ALL_DIGITS: usize = 96;
/// These hold one of coordinates that are zero, or no less than [`SMALLEST`] in the pair's unit.
const FEW_DIGITS: usize = 12;
const SMALLEST: f64 = 1.0 / (1_u128 << 70) as f64;

/// The face of A − B at which the search has ended.
pub(super) struct Outcome {
    pub(super) extremes: [Extremes; 4],
    pub(super) len: usize,
    /// Its distance is zero if and only if the shapes share a point.
    pub(super) nearest: Separation,
    pub(super) steps: usize,
}

/// Starts from one to four points of A − B. With `any_gap`, it ends as soon as it knows that there
/// is one.
#[cold]
pub(super) fn search(pair: &Pair, start: &[Extremes], any_gap: bool) -> Outcome {
    let quick = search_in::<FEW_DIGITS>(pair, start, any_gap);
    quick
        .or_else(|| search_in::<ALL_DIGITS>(pair, start, any_gap))
        .expect("all digits hold any term")
}

/// `None` if the digits may be too few.
#[inline(never)]
fn search_in<const N: usize>(pair: &Pair, start: &[Extremes], any_gap: bool) -> Option<Outcome> {
    let difference = |[a, b]: &Extremes| Some(exactly::<N>(a, pair)?.minus(&exactly(b, pair)?));
    let (mut extremes, mut points, mut len) = ([start[0]; 4], [Vector::ZERO; 4], start.len());
    for (index, both) in start.iter().enumerate() {
        (extremes[index], points[index]) = (*both, difference(both)?);
    }
    for steps in 0.. {
        let Face { members, weights, direction } = nearest_face(&points[..len], steps > 0);
        len = 0;
        for index in (0..4).filter(|index| members >> index & 1 == 1) {
            (extremes[len], points[len], len) = (extremes[index], points[index], len + 1);
        }
        let ((rounded, exponent), height) =
            (Dyadic::rounded(&direction.0), direction.dot(&points[0]));
        let normal = unit(&rounded.into()).unwrap_or_default();
        if !direction.is_zero() {
            let new =
                [extreme(pair, 0, &direction, &normal)?, extreme(pair, 1, &direction, &normal)?];
            let point = difference(&new)?;
            let new_height = direction.dot(&point);
            if (new_height - height).sign().is_gt() && !(any_gap && new_height.sign().is_lt()) {
                (extremes[len], points[len], len) = (new, point, len + 1);
                continue;
            }
        }
        let ([size], size_exponent) = Dyadic::rounded(&[height]);
        let distance = match direction.is_zero() {
            true => 0.0,
            false => (-size / Vec3::from(rounded).norm()
                * 2_f64.powi(64 * (size_exponent - exponent)))
            .max(5e-324),
        };
        let parts = Dyadic::rounded(&weights).0.map(f64::abs).into_iter().zip(extremes).take(len);
        return Some(Outcome {
            extremes,
            len,
            nearest: Separation::mixing(distance, normal, parts),
            steps,
        });
    }
    None
}

fn exactly<const N: usize>(point: &Vec3, pair: &Pair) -> Option<Vector<N>> {
    let fits =
        N == ALL_DIGITS || point.iter().all(|&it| it == 0.0 || it.abs() * pair.scale >= SMALLEST);
    fits.then(|| Vector::new(point))
}

/// A's extreme vertex along a direction, or B's against it. Only those that rounding cannot rule
/// out are compared exactly.
fn extreme<const N: usize>(
    pair: &Pair,
    side: usize,
    direction: &Vector<N>,
    rounded: &Vec3,
) -> Option<Vec3> {
    let (shape, doubt) = (pair.shapes[side], 4.0 * ROUNDING / pair.scale);
    let (rounded, own) =
        if side == 0 { (*rounded, *rounded) } else { (-rounded, pair.pose.unrotate(&-rounded)) };
    // Far from the origin, posing moves B's vertices by more than its table allows for.
    let near =
        shape.table()?.near((side == 0 || 2.0 * doubt < MARGIN * shape.reach).then_some(&own));
    let posed = near.map(|vertex| if side == 0 { vertex } else { pair.pose.apply(&vertex) });
    let least =
        posed.clone().map(|vertex| vertex.dot(&rounded)).fold(f64::NEG_INFINITY, f64::max) - doubt;
    let mut best: Option<(Vec3, Dyadic<N>)> = None;
    for vertex in posed.filter(|vertex| vertex.dot(&rounded) >= least) {
        if best.as_ref().is_none_or(|(other, _)| *other != vertex) {
            let height = direction.dot(&exactly(&vertex, pair)?);
            let height = if side == 0 { height } else { -height };
            best = best
                .filter(|&(_, other)| (other - height).sign().is_ge())
                .or(Some((vertex, height)));
        }
    }
    best.map(|(vertex, _)| vertex)
}

struct Face<const N: usize> {
    /// A bit for each point that it has.
    members: u32,
    /// Those of its nearest point, all of one sign.
    weights: [Dyadic<N>; 4],
    /// Towards the origin. Zero if it holds that.
    direction: Vector<N>,
}

/// The one whose nearest point is inside it, and from which no other point is further towards the
/// origin.
fn nearest_face<const N: usize>(points: &[Vector<N>], has_last: bool) -> Face<N> {
    let of = |members: u32| {
        let mut own =
            (0..points.len()).filter(|index| members >> index & 1 == 1).map(|index| &points[index]);
        let first = own.next()?;
        let (weights, direction) = project(first, [own.next(), own.next(), own.next()])?;
        let mut others = (0..points.len()).filter(|index| members >> index & 1 == 0);
        others
            .all(|index| direction.dot(&points[index].minus(first)).sign().is_le())
            .then_some(Face { members, weights, direction })
    };
    let subsets = if has_last { 1 << (points.len() - 1) } else { 1 }..1 << points.len();
    subsets.rev().find_map(of).expect("one face is the nearest")
}

/// The weights of the origin's projection on some points, and the way from there. `None` unless it
/// is strictly inside.
fn project<const N: usize>(
    a: &Vector<N>,
    rest: [Option<&Vector<N>>; 3],
) -> Option<([Dyadic<N>; 4], Vector<N>)> {
    let (zero, positive) =
        (Dyadic::ZERO, |weight: Dyadic<N>| weight.sign().is_gt().then_some(weight));
    match rest {
        [Some(b), Some(c), Some(d)] => {
            let (ab, cd) = (a.cross(b), c.cross(d));
            let weights = [b.dot(&cd), -a.dot(&cd), ab.dot(d), -ab.dot(c)];
            let is_inside = weights
                .iter()
                .all(|weight| weight.sign() == weights[0].sign() && weight.sign().is_ne());
            is_inside.then_some((weights, Vector::ZERO))
        }
        [Some(b), Some(c), None] => {
            let normal = b.minus(a).cross(&c.minus(a));
            let weight = |from: &Vector<N>, to| positive(normal.dot(&from.cross(to)));
            let weights = [weight(b, c)?, weight(c, a)?, weight(a, b)?, zero];
            Some((
                weights,
                [normal, Vector::ZERO, Vector::ZERO.minus(&normal)]
                    [(normal.dot(a).sign() as i8 + 1) as usize],
            ))
        }
        [Some(b), None, _] => {
            let edge = b.minus(a);
            Some((
                [positive(b.dot(&edge))?, positive(-a.dot(&edge))?, zero, zero],
                edge.cross(&edge.cross(a)),
            ))
        }
        [None, ..] => Some(([Dyadic::new(1.0), zero, zero, zero], Vector::ZERO.minus(a))),
    }
}
