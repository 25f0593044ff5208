//! Where two parts are surely apart, for those that only one or two variables move against each
//! other.
//!
//! Such neighbours are near in every configuration, and would take most of a query's time. A cell
//! of their chart is free if, at its middle, they are further apart than they can travel within it.

use std::collections::VecDeque;

use nearmiss_geometry::NoProbe;
use nearmiss_geometry::robot::Variable;
use rayon::prelude::*;

use super::broad::Pair;
use super::model::{Member, Model};
use crate::kernels::body::Workspace;

/// The cells along each variable.
const CELLS: usize = u128::BITS as usize;
/// The most cells that are tried for one chart, and the most charts.
const MOST_TESTS: usize = 4000;
const MOST_CHARTS: usize = 128;

#[derive(Default)]
pub(super) struct Charts {
    /// Sorted by their pairs.
    pairs: Box<[[u32; 2]]>,
    charts: Box<[Chart]>,
}

struct Chart {
    /// For each of two variables: its index, its lower limit, and its cells in one unit. A single
    /// variable is here twice.
    axes: [(usize, f64, f64); 2],
    free: [u128; CELLS],
}

impl Charts {
    pub(super) fn new(model: &Model, variables: &[Variable]) -> Self {
        let pairs = model.rows.iter().flat_map(|row| {
            (0..8)
                .filter(|lane| row.lanes >> lane & 1 == 1)
                .map(|lane| [row.member, 8 * row.block + lane])
        });
        let with_variables = |pair: [u32; 2]| {
            let [a, b] = pair.map(|it| model.members[it as usize].frame);
            let base = model.chain.common(a, b);
            let mut own = Vec::from_iter(
                model.chain.variables(a, base).chain(model.chain.variables(b, base)),
            );
            own.sort_unstable();
            own.dedup();
            Some((pair, [*own.first()?, *own.last()?])).filter(|_| own.len() <= 2)
        };
        let chosen = Vec::from_iter(pairs.filter_map(with_variables).take(MOST_CHARTS));
        let chart = |&(pair, own): &([u32; 2], [usize; 2])| {
            let axis = |it: usize| {
                (
                    it,
                    variables[it].limits[0],
                    CELLS as f64 / (variables[it].limits[1] - variables[it].limits[0]),
                )
            };
            Chart::new(model, pair.map(|it| &model.members[it as usize]), own.map(axis))
        };
        Self {
            pairs: chosen.iter().map(|it| it.0).collect(),
            charts: chosen.par_iter().map(chart).collect(),
        }
    }

    /// Whether a pair surely shares no point. Beyond the joints' limits, nothing is known.
    #[inline]
    pub(super) fn clear(&self, Pair { member, other }: Pair, configuration: &[f64]) -> bool {
        self.pairs.binary_search(&[member, other]).is_ok_and(|index| {
            let Chart { axes, free } = &self.charts[index];
            let [x, y] =
                axes.map(|(variable, low, stretch)| (configuration[variable] - low) * stretch);
            let is_on = |it: f64| (0.0..CELLS as f64).contains(&it);
            is_on(x) && is_on(y) && free[x as usize] >> y as usize & 1 == 1
        })
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.pairs) + size_of_val(&*self.charts)
    }
}

impl Chart {
    /// Quarters the squares that it cannot prove free, the largest first.
    fn new(model: &Model, members @ [a, b]: [&Member; 2], axes: [(usize, f64, f64); 2]) -> Self {
        let (mut chart, base) =
            (Self { axes, free: [0; CELLS] }, model.chain.common(a.frame, b.frame));
        let (mut values, mut change) = (vec![0.0; model.variables], vec![0.0; model.variables]);
        let (mut squares, mut frames, mut bodies) =
            (VecDeque::from([([0; 2], CELLS)]), Vec::new(), Workspace::default());
        for _ in 0..MOST_TESTS {
            let Some((corner @ [x, y], size)) = squares.pop_front() else { break };
            for ((variable, low, stretch), start) in axes.into_iter().zip(corner) {
                values[variable] = low + (start as f64 + size as f64 / 2.0) / stretch;
                change[variable] = size as f64 / stretch;
            }
            model.place(&values, &mut frames);
            let speeds = members.map(|it| {
                let ball = (frames[it.frame].apply(&it.bound.column(3)), it.body.radius);
                model
                    .chain
                    .travel(&frames, |variable| change[variable], [it.frame, base], ball)
                    .speed
            });
            let margin = (speeds[0] + speeds[1]) / 2.0 + 2.0 * model.padding + 1e-9 / model.scale;
            let pose = frames[a.frame].after(&a.pose).to(&frames[b.frame].after(&b.pose)).pose();
            if !bodies.within([&a.body, &b.body], &pose, margin, &mut NoProbe) {
                chart.free[x..x + size]
                    .iter_mut()
                    .for_each(|row| *row |= u128::MAX >> (CELLS - size) << y);
            } else if size > 1 {
                let quarters = [[0, 0], [1, 1], [0, 1], [1, 0]]
                    .into_iter()
                    .take(if axes[0].0 == axes[1].0 { 2 } else { 4 });
                squares.extend(
                    quarters.map(|[i, j]| ([x + i * size / 2, y + j * size / 2], size / 2)),
                );
            }
        }
        chart
    }
}
