//! The two parts of a frame's time, as twin figures on one scale.

use crate::figure::{self, Body, Figure};

/// A backend with nothing to update is still timed, and shows the few tens of nanoseconds that it
/// takes to read the clock. On a logarithmic axis that noise would take more room than all the real
/// times.
const IDLE_US: f64 = 1.0;
const IDLE_SHARE: f64 = 0.01;
const IDLE_NOTE: &str = "An update that is under 1 µs, and under 1% of its query, is drawn at 0.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Update,
    Query,
}

impl Part {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Update => "update",
            Self::Query => "query",
        }
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Update => "Update time",
            Self::Query => "Query time",
        }
    }

    /// Where to draw this part, and what was measured.
    pub(super) fn of(self, [update_us, query_us]: [f64; 2]) -> (f64, f64) {
        match self {
            Self::Update if update_us < IDLE_US.min(IDLE_SHARE * query_us) => (0.0, update_us),
            Self::Update => (update_us, update_us),
            Self::Query => (query_us, query_us),
        }
    }
}

pub(super) fn side_by_side(draw: impl Fn(Part) -> Option<Figure>) -> Vec<Figure> {
    let twin = |part| {
        let mut figure = draw(part)?;
        figure
            .notes
            .insert(0, "The figures of update time and query time have the same scale.".into());
        if let Body::Curves(plot) | Body::Timeline(plot, _) = &figure.body
            && part == Part::Update
            && plot.points().any(|point| point.y.value == 0.0)
        {
            figure.notes.push(IDLE_NOTE.into());
        }
        Some(figure)
    };
    let mut figures: Vec<_> = [Part::Update, Part::Query].into_iter().filter_map(twin).collect();
    figure::share_scale(&mut figures);
    figures
}
