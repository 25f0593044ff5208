//! Top-down construction from samples of the distance and its gradient.
//!
//! A cell that no one function fits has its gradients sorted into two groups, and a function fitted
//! to each. The plane on which those two agree is the medial axis where the field has a crease, and
//! lies across the curvature where it is smooth. It is taken if it leaves a smaller error than the
//! other candidates do.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::convex::perpendiculars;

use super::super::region::{Accuracy, Sample, Source};
use super::polyhedron::Polyhedron;
use super::{Affine, Node, Tree, least_squares};

/// A cell has at least this many samples besides its corners. It inherits those of its parent.
const INNER_SAMPLES: usize = 20;

/// Enough for the first levels, whose large cells could otherwise hide a small part.
const ROOT_SAMPLES: usize = 512;

/// The spacing of the samples that confirm a leaf near the surface, as a share of the diagonal.
const FINEST_DETAIL: f64 = 0.015;

/// Cells above this depth are tasks of their own.
const DEEPEST_TASK: usize = 10;

/// The planes across the surface that [`Builder::LeastSquares`] tries, at even angles.
const FAN: usize = 8;

/// How functions are fitted, and which planes compete with the medial one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Builder {
    /// The mean of the exact gradients, and the plane that halves the cell's diameter.
    Gradients,
    /// Least squares on the distances, and also planes that cross the surface at a right angle. One
    /// along the surface would part nothing, since the distance is linear across it.
    LeastSquares,
}

pub(super) fn tree(source: &impl Source, size: Vec3, accuracy: Accuracy, builder: Builder) -> Tree {
    let mut nodes = Vec::new();
    Task { source, accuracy, builder }.append(&mut nodes, &Polyhedron::cuboid(size), Vec::new(), 0);
    nodes.shrink_to_fit();
    Tree { nodes, accuracy }
}

struct Task<'a, S> {
    source: &'a S,
    accuracy: Accuracy,
    builder: Builder,
}

/// A sample with the error that is allowed there.
type Demand<'a> = (&'a Sample, f64);

impl<S: Source> Task<'_, S> {
    fn append(
        &self,
        nodes: &mut Vec<Node>,
        cell: &Polyhedron,
        mut samples: Vec<Sample>,
        depth: usize,
    ) {
        let centre = cell.corners().sum::<Vec3>() / cell.corners().len() as f64;
        let [first, last] = cell.diameter();
        let length = (last - first).norm();
        self.top_up(
            &mut samples,
            cell,
            &centre,
            if depth == 0 { ROOT_SAMPLES } else { INNER_SAMPLES },
            depth,
        );
        let inner = samples.len();
        let reach = length / (2.0 * (inner as f64).cbrt());
        let mut fit = Fit::of(self.demands(&samples, reach), self.builder);
        // A fit errs most at the corners, and a long cell may hide a detail. One that fails already
        // need not pay to find out.
        if fit.holds {
            let near =
                samples.iter().any(|sample| sample.value.abs() < self.accuracy.band + length / 2.0);
            let wanted = if near { (length / FINEST_DETAIL).powi(2) as usize } else { 0 };
            self.top_up(&mut samples, cell, &centre, wanted.min(ROOT_SAMPLES), depth);
            cell.corners().for_each(|corner| self.add(&mut samples, corner.lerp(&centre, 0.02)));
            fit = Fit::of(self.demands(&samples, reach), self.builder);
        }
        // A cell this small can err only where the sign jumps, across a hole.
        if fit.holds || length < 2.0 * self.accuracy.tolerance || depth == Polyhedron::MOST_CUTS {
            return nodes.push(Node::new(fit.function));
        }

        let demands: Vec<Demand> = self.demands(&samples, reach).collect();
        let halving = Affine {
            gradient: (last - first) / length,
            constant: (first - last).dot(&(first + last)) / (2.0 * length),
        };
        let misfit = |plane: &Affine| -> f64 {
            let side = |high| {
                Fit::of(
                    demands
                        .iter()
                        .copied()
                        .filter(move |(sample, _)| (plane.at(&sample.point) > 0.0) == high),
                    self.builder,
                )
            };
            side(false).misfit + side(true).misfit
        };
        let cuts_well = |plane: &Affine| {
            let [low, high] = cell.range(plane);
            (-low).min(high) > (0.04 * (high - low)).max(self.accuracy.tolerance / 4.0)
        };
        let [u, v] = perpendiculars(&fit.function.gradient.try_normalize(0.0).unwrap_or(Vec3::z()));
        let fan = (0..FAN).filter(|_| self.builder == Builder::LeastSquares).map(|step| {
            let (sine, cosine) = libm::sincos(std::f64::consts::PI * step as f64 / FAN as f64);
            let gradient = u * cosine + v * sine;
            Affine { gradient, constant: -gradient.dot(&centre) }
        });
        let candidates = crease(&demands).into_iter().chain(fan).filter(cuts_well).chain([halving]);
        let scored = candidates.map(|plane| (misfit(&plane), plane));
        let plane = scored.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(halving, |it| it.1);

        let ([low, high], index) = (cell.halves(&plane), nodes.len());
        let (below, above) = samples.into_iter().partition(|sample| plane.at(&sample.point) <= 0.0);
        nodes.push(Node::new(plane));
        if depth < DEEPEST_TASK && rayon::current_num_threads() > 1 {
            let mut second = Vec::new();
            rayon::join(
                || self.append(nodes, &low, below, depth + 1),
                || self.append(&mut second, &high, above, depth + 1),
            );
            nodes[index].ahead = (nodes.len() - index) as u32;
            nodes.append(&mut second);
        } else {
            self.append(nodes, &low, below, depth + 1);
            nodes[index].ahead = (nodes.len() - index) as u32;
            self.append(nodes, &high, above, depth + 1);
        }
    }

    fn demands<'a>(
        &self,
        samples: &'a [Sample],
        reach: f64,
    ) -> impl Iterator<Item = Demand<'a>> + Clone {
        samples.iter().map(move |sample| (sample, self.accuracy.allowed(sample.value, reach)))
    }

    fn add(&self, samples: &mut Vec<Sample>, point: Vec3) {
        let distance = |sample: &&Sample| (sample.point - point).norm_squared().to_bits();
        samples.push(
            self.source
                .sample(point, samples.iter().rev().take(INNER_SAMPLES).min_by_key(distance)),
        );
    }

    /// Adds points between the centre and the lines from corner to corner, by a sequence that
    /// spreads evenly.
    fn top_up(
        &self,
        samples: &mut Vec<Sample>,
        cell: &Polyhedron,
        centre: &Vec3,
        wanted: usize,
        depth: usize,
    ) {
        for index in samples.len()..wanted {
            let step = (index + 37 * depth + 1) as f64;
            let [first, second, along, out] =
                [0.856_674_884, 0.733_891_857, 0.628_706_721, 0.538_597_257]
                    .map(|rate| (rate * step).fract());
            let corner = |share: f64| cell.corner((share * cell.corners().len() as f64) as usize);
            self.add(
                samples,
                centre.lerp(&corner(first).lerp(&corner(second), along), out.sqrt().sqrt()),
            );
        }
    }
}

struct Fit {
    function: Affine,
    /// Whether it is within what is allowed at every sample.
    holds: bool,
    /// The sum of the squared errors, each over what is allowed.
    misfit: f64,
}

impl Fit {
    /// The constant lies amid those that suit every sample, if any do.
    fn of<'a>(demands: impl Iterator<Item = Demand<'a>> + Clone, builder: Builder) -> Self {
        let weighted = demands.clone().map(|(sample, allowed)| (sample, allowed.powi(-2)));
        let (total, gradient) = weighted
            .clone()
            .fold((f64::MIN_POSITIVE, Vec3::zeros()), |(total, sum), (sample, weight)| {
                (total + weight, sum + sample.gradient * weight)
            });
        let gradient = match builder {
            Builder::Gradients => gradient / total,
            Builder::LeastSquares => {
                least_squares::gradient(weighted.clone()).unwrap_or(gradient / total)
            }
        };
        let rest = |sample: &Sample| sample.value - gradient.dot(&sample.point);
        let mean =
            weighted.clone().map(|(sample, weight)| rest(sample) * weight).sum::<f64>() / total;
        let [low, high] =
            demands.fold([f64::NEG_INFINITY, f64::INFINITY], |[low, high], (sample, allowed)| {
                [low.max(rest(sample) - allowed), high.min(rest(sample) + allowed)]
            });
        let misfit = weighted.map(|(sample, weight)| (rest(sample) - mean).powi(2) * weight).sum();
        Self {
            function: Affine {
                gradient,
                constant: if low <= high { (low + high) / 2.0 } else { mean },
            },
            holds: low <= high,
            misfit,
        }
    }
}

/// The plane on which the functions of two groups of like gradients agree.
fn crease(demands: &[Demand]) -> Option<Affine> {
    let furthest = |from: Vec3| {
        let distance =
            |(sample, allowed): &&Demand| ((sample.gradient - from).norm() / allowed).to_bits();
        demands
            .iter()
            .max_by_key(distance)
            .map(|(sample, _)| Affine { gradient: sample.gradient, constant: 0.0 })
    };
    let first = furthest(Fit::of(demands.iter().copied(), Builder::Gradients).function.gradient)?;
    let mut groups = [first, furthest(first.gradient)?];
    for _ in 0..3 {
        let [a, b] = groups.map(|group| group.gradient);
        let nearer_b = move |(sample, _): &Demand| {
            (sample.gradient - b).norm_squared() < (sample.gradient - a).norm_squared()
        };
        groups = [false, true].map(|which| {
            Fit::of(
                demands.iter().copied().filter(move |demand| nearer_b(demand) == which),
                Builder::Gradients,
            )
            .function
        });
    }
    let between = groups[1].gradient - groups[0].gradient;
    let plane = Affine {
        gradient: between / between.norm(),
        constant: (groups[1].constant - groups[0].constant) / between.norm(),
    };
    plane.constant.is_finite().then_some(plane)
}
