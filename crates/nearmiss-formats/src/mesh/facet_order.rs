//! Which facet of an STL frame is which of the frame before it.
//!
//! STL numbers no vertex, and some exporters write the facets of each frame in another order. That
//! shows in which facets share an edge. One pair of matching edges then fixes the match of a whole
//! piece, neighbour by neighbour. Corner `3 f + k` is corner `k` of facet `f`, and also stands for
//! the edge that starts there.

use std::collections::HashMap;

use nearmiss_geometry::Vec3;

/// Of two matches that both fit, one is taken only if its sum of squared displacements is so many
/// times smaller.
const CLEARLY_NEARER: f64 = 4.0;

/// Separate pieces are held against each other up to this many.
const MOST_PIECES: usize = 2000;

const AMBIGUOUS: &str = "its facets seem to be in another order than in the frame before, and can \
    be matched with those in several ways";
const UNMATCHED: &str =
    "its facets are joined otherwise than in the frame before, in whatever order they are taken";

/// The corners of a frame in the order of the one before.
pub(super) fn in_order_of(before: &[Vec3], now: Vec<Vec3>) -> Result<Vec<Vec3>, &'static str> {
    let (old, new) = (Surface::of(before), Surface::of(&now));
    let pieces = old.pieces();
    // A mesh may tear, or close a seam. If it seems to do both, its facets have changed places.
    if !(old.parts_in(&new) && new.parts_in(&old)) {
        return if have_changed_places(&pieces, before, &now) { Err(AMBIGUOUS) } else { Ok(now) };
    }
    let mut search = Search {
        old: &old,
        new: &new,
        steps: 200 * now.len() + 200_000_000,
        images: vec![None; now.len() / 3],
    };
    let (mut order, mut is_taken) = (vec![0; now.len()], vec![false; now.len()]);
    for piece in &pieces {
        for (facet, image) in search.best_match(3 * piece[0])? {
            for turn in 0..3 {
                order[3 * facet + turn] = turned(image, turn);
                if std::mem::replace(&mut is_taken[turned(image, turn)], true) {
                    return Err(AMBIGUOUS);
                }
            }
        }
    }
    Ok(order.into_iter().map(|corner| now[corner]).collect())
}

/// The corner so many places on in the same facet.
fn turned(corner: usize, turn: usize) -> usize {
    corner - corner % 3 + (corner + turn) % 3
}

struct Surface<'a> {
    corners: &'a [Vec3],
    /// The welded ends of each edge, the lesser first.
    ends: Vec<[usize; 2]>,
    /// The other edge with the same ends, if there is exactly one.
    twins: Vec<Option<usize>>,
}

impl<'a> Surface<'a> {
    fn of(corners: &'a [Vec3]) -> Self {
        let mut first = HashMap::new();
        // Adding zero turns −0 into +0.
        let weld = |(corner, point): (usize, &Vec3)| {
            *first.entry(point.map(|x| (x + 0.0).to_bits())).or_insert(corner)
        };
        let welded: Vec<usize> = corners.iter().enumerate().map(weld).collect();
        let sorted = |[a, b]: [usize; 2]| [a.min(b), a.max(b)];
        let ends: Vec<_> = (0..corners.len())
            .map(|edge| sorted([welded[edge], welded[turned(edge, 1)]]))
            .collect();
        let (mut edges, mut twins): (Vec<usize>, _) =
            ((0..ends.len()).collect(), vec![None; ends.len()]);
        edges.sort_unstable_by_key(|&edge| ends[edge]);
        for same in edges.chunk_by(|&a, &b| ends[a] == ends[b]) {
            if let &[a, b] = same {
                (twins[a], twins[b]) = (Some(b), Some(a));
            }
        }
        Self { corners, ends, twins }
    }

    /// Whether two edges that are one here lie apart in the other frame, as it is written.
    fn parts_in(&self, other: &Self) -> bool {
        self.twins
            .iter()
            .enumerate()
            .any(|(edge, twin)| twin.is_some_and(|twin| other.ends[edge] != other.ends[twin]))
    }

    /// The facets that edges join.
    fn pieces(&self) -> Vec<Vec<usize>> {
        let (mut seen, mut pieces) = (vec![false; self.twins.len() / 3], Vec::new());
        for first in 0..seen.len() {
            let (mut pending, mut piece) = (vec![first], Vec::new());
            while let Some(facet) = pending.pop() {
                if !std::mem::replace(&mut seen[facet], true) {
                    piece.push(facet);
                    pending
                        .extend(self.twins[3 * facet..][..3].iter().flatten().map(|twin| twin / 3));
                }
            }
            pieces.extend((!piece.is_empty()).then_some(piece));
        }
        pieces
    }
}

/// Whether some pieces lie clearly nearer to where each other were than to where they were
/// themselves.
fn have_changed_places(pieces: &[Vec<usize>], before: &[Vec3], now: &[Vec3]) -> bool {
    if pieces.len() > MOST_PIECES {
        return false;
    }
    let centre = |piece: &Vec<usize>, corners: &[Vec3]| {
        piece.iter().flat_map(|facet| &corners[3 * facet..][..3]).sum::<Vec3>()
            / (3 * piece.len()) as f64
    };
    let [old, new] = [before, now]
        .map(|corners| pieces.iter().map(|piece| centre(piece, corners)).collect::<Vec<_>>());
    let mut is_taken = vec![false; pieces.len()];
    let (mut as_written, mut matched) = (0.0, 0.0);
    for (own, piece) in pieces.iter().enumerate() {
        let distance = |other: usize| (old[other] - new[own]).norm_squared();
        let alike = (0..pieces.len()).filter(|&other| pieces[other].len() == piece.len());
        let nearest = alike
            .fold(own, |best, other| if distance(other) < distance(best) { other } else { best });
        if std::mem::replace(&mut is_taken[nearest], true) {
            return false;
        }
        if nearest != own {
            (as_written, matched) = (as_written + distance(own), matched + distance(nearest));
        }
    }
    CLEARLY_NEARER * CLEARLY_NEARER * matched < as_written
}

/// Each facet of a piece, with the corner of the new frame that its first corner has become.
type Match = Vec<(usize, usize)>;

struct Search<'a> {
    old: &'a Surface<'a>,
    new: &'a Surface<'a>,
    /// How much work is left. A regular mesh fits itself in as many ways as it has edges.
    steps: usize,
    /// The match that is being tried, by facet.
    images: Vec<Option<usize>>,
}

impl Search<'_> {
    /// The one match of the piece at a corner that fits, or the one that is clearly nearest.
    fn best_match(&mut self, seed: usize) -> Result<Match, &'static str> {
        let corners = self.new.corners.len();
        let nearest =
            (0..corners).min_by(|&a, &b| self.cost(seed / 3, a).total_cmp(&self.cost(seed / 3, b)));
        let (mut best, mut costs) = (Vec::new(), [f64::INFINITY; 2]);
        // A good match that comes first cuts the others short.
        for image in
            nearest.into_iter().chain((0..corners).filter(|&corner| Some(corner) != nearest))
        {
            let mut tried = vec![(seed / 3, image)];
            let cost = self.grow(&mut tried, CLEARLY_NEARER * costs[0]);
            tried.iter().for_each(|&(facet, _)| self.images[facet] = None);
            self.steps = self.steps.checked_sub(tried.len()).ok_or(AMBIGUOUS)?;
            match cost {
                Some(cost) if cost < costs[0] => (best, costs) = (tried, [cost, costs[0]]),
                Some(cost) => costs[1] = costs[1].min(cost),
                None => {}
            }
        }
        match costs {
            _ if best.is_empty() => Err(UNMATCHED),
            [least, next] if CLEARLY_NEARER * least < next => Ok(best),
            _ => Err(AMBIGUOUS),
        }
    }

    fn cost(&self, facet: usize, image: usize) -> f64 {
        (0..3)
            .map(|k| {
                (self.old.corners[3 * facet + k] - self.new.corners[turned(image, k)])
                    .norm_squared()
            })
            .sum()
    }

    /// Extends a match of one facet over its piece. Gives its cost, unless it does not fit or costs
    /// over `most`.
    fn grow(&mut self, tried: &mut Match, most: f64) -> Option<f64> {
        self.images[tried[0].0] = Some(tried[0].1);
        let (mut cost, mut done) = (0.0, 0);
        while let Some(&(facet, image)) = tried.get(done) {
            (cost, done) = (cost + self.cost(facet, image), done + 1);
            if cost > most {
                return None;
            }
            for edge in 0..3 {
                let (twin, its_image) =
                    match (self.old.twins[3 * facet + edge], self.new.twins[turned(image, edge)]) {
                        (Some(twin), Some(other)) => (twin, turned(other, 3 - twin % 3)),
                        (None, None) => continue,
                        _ => return None,
                    };
                match self.images[twin / 3].replace(its_image) {
                    None => tried.push((twin / 3, its_image)),
                    Some(earlier) if earlier != its_image => return None,
                    Some(_) => {}
                }
            }
        }
        Some(cost)
    }
}
