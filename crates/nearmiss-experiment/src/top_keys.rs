//! The keys at the top of an experiment.

use nearmiss_core::Value;
use nearmiss_core::yaml::{Form, Key, Map};

use crate::{exclusions, measure, plugins, requests, requirements};

pub(crate) const NAME: Key =
    Key::new("name", Form::Text, "The report's title. By default, the file's name");
pub(crate) const DESCRIPTION: Key =
    Key::new("description", Form::Either(&[Form::Text, Form::Nothing]), "A line under the title");
pub(crate) const SEED: Key = Key::or(
    "seed",
    Form::Whole(0, i64::MAX as u64),
    Value::Integer(1),
    "Fixes all that is generated, and is handed to the backends",
);
pub(crate) const QUERY: Key = Key::new(
    "query",
    Form::List(&Form::Registered("query")),
    "What is asked. A scene gets the queries of its kind",
);
pub(crate) const SCENES: Key = Key::required(
    "scenes",
    Form::List(&Form::Registered("scene")),
    "[{a: {shape: torus}, poses: {gaps: [0.01, -0.01], count: 100}}]",
    "What the backends are asked about",
);
pub(crate) const BACKENDS: Key = Key::required(
    "backends",
    Form::List(&Form::Registered("backend")),
    "[obb, wide]",
    "The algorithms, each alone or with its parameters",
);

pub(crate) fn top() -> Map {
    Map::new("experiment", [NAME, DESCRIPTION, SEED, QUERY, SCENES, BACKENDS]).with([
        plugins::PLUGINS,
        exclusions::EXCLUDE,
        measure::MEASURE,
        requirements::REQUIRE,
        requests::FIGURES,
        requests::CLAIMS,
    ])
}
