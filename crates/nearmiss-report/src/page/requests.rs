//! The part of the page that the experiment itself asks for.

use serde::Serialize;

use super::parts::Drawing;
use super::sections::Author;
use crate::analysis::{self, Judgement, Pooled};
use crate::figure::Figure;
use crate::plots;
use nearmiss_results::{Claim, FigureRequest, Filter, Rule, Samples};

const MOST_SCENES: usize = 12;

#[derive(Serialize)]
pub(crate) struct Judged {
    pub(crate) statement: String,
    #[serde(flatten)]
    pub(crate) judgement: Judgement,
    /// The names and the descriptions of its run's first scenes.
    scenes: Vec<[String; 2]>,
    /// The first stands for the claim.
    pub(crate) figures: Vec<Drawing>,
}

impl Author<'_> {
    fn requested(
        &mut self,
        request: &FigureRequest,
        controls: &[&Filter],
        topic: &str,
        pooled: &Pooled,
    ) -> Vec<Drawing> {
        let figures =
            plots::requested(request, controls, pooled, &self.results.manifest, self.palette);
        figures.iter().map(|figure: &Figure| self.drawing([topic, &figure.title], figure)).collect()
    }

    /// With a sentence for each request that has nothing to show.
    pub(super) fn own_figures(&mut self, pooled: &Pooled) -> (Vec<Drawing>, Vec<String>) {
        let (mut drawings, mut empty) = (Vec::new(), Vec::new());
        for request @ FigureRequest { axes: [x, y], .. } in &self.results.manifest.figures {
            let own = self.requested(request, &[], "own", pooled);
            empty.extend(own.is_empty().then(|| {
                format!("No trial that the filter admits has both {x} and a number for {y}.")
            }));
            drawings.extend(own);
        }
        (drawings, empty)
    }

    pub(super) fn claims(&mut self, pooled: &Pooled, samples: &Samples) -> Vec<Judged> {
        let manifest = &self.results.manifest;
        let judged = |claim: &Claim| {
            let judgement = analysis::judge(claim, pooled, samples);
            let scenes = manifest.scenes.iter().take(MOST_SCENES);
            let figures = claim
                .figure
                .clone()
                .or_else(|| usual_figure(claim))
                .map(|request| self.requested(&request, &claim.controls(), "claim", pooled));
            Judged {
                statement: claim.statement.clone(),
                judgement,
                scenes: Vec::from_iter(scenes.map(|it| [it.name.clone(), it.description.clone()])),
                figures: figures.unwrap_or_default(),
            }
        };
        manifest.claims.iter().map(judged).collect()
    }
}

/// What the first test measures.
fn usual_figure(claim: &Claim) -> Option<FigureRequest> {
    let (test, mut request) = (claim.tests.first()?, FigureRequest::default());
    request.axes = [
        if let Rule::Trend(name) = &test.rule { name.clone() } else { "label".into() },
        test.of.clone(),
    ];
    request.series = vec!["backend".into()];
    request.filter = test.filter.clone();
    if let Rule::Rivals(rivals, _) = &test.rule {
        // What admits both sides.
        request.filter.retain(|name, values| {
            values.extend(rivals.get(name).into_iter().flatten().cloned());
            rivals.contains_key(name) || ["scene", "query", "gap", "speed"].contains(&name.as_str())
        });
    }
    Some(request)
}
