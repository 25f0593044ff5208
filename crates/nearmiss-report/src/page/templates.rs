//! The templates. Each escapes every value for its own language, except what is marked safe: the
//! SVG that this crate has drawn, and names that it has made.

use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};

use super::terms;
use crate::markup;

macro_rules! templates {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("templates/", $name)))),*] };
}

static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_formatter(|output, state, value| {
        let escape = match state.name().rsplit('.').next() {
            Some("tex" | "bib") => markup::tex,
            Some("md") => markup::markdown,
            _ => return minijinja::escape_formatter(output, state, value),
        };
        Ok(output.write_str(&if value.is_safe() {
            value.to_string()
        } else {
            escape(&value.to_string())
        })?)
    });
    environment.add_global("guarantees", Value::from(Serde(terms::GUARANTEES)));
    environment.add_filter("promise", terms::promise);
    environment.add_test("naming", terms::names);
    let all = templates![
        "page.html",
        "alerts.html",
        "block.html",
        "decision.html",
        "overall.html",
        "method.html",
        "appendix.html",
        "claim.html",
        "claim-terms.txt",
        "claims.html",
        "style.css",
        "page.js",
        "figures.js",
        "tables.js",
        "player.js",
        "terms.html",
        "viewer.html",
        "viewer.js",
        "viewer-geometry.js",
        "viewer-marks.js",
        "viewer-surfaces.js",
        "report.md",
        "claims.md",
        "main.tex",
        "methods.tex",
        "findings.tex",
        "table.tex",
        "overall.tex",
        "references.bib",
    ];
    for (name, source) in all {
        environment.add_template(name, source).expect("the templates are well formed");
    }
    environment
});

pub(super) fn render(name: &str, values: Value) -> String {
    let text = TEMPLATES.get_template(name).and_then(|template| template.render(values));
    text.expect("the templates are fixed, and no data can make them fail") + "\n"
}

/// The LaTeX table of each block of the page, under its path.
pub(super) fn tables(page: &Value) -> Vec<(String, String)> {
    let each = |value: &Value, key: &str| {
        value.get_attr(key).and_then(|list| list.try_iter()).into_iter().flatten()
    };
    let mut tables = Vec::new();
    for part in each(page, "overall") {
        let path = format!("tables/{}.tex", part.get_attr("anchor").unwrap_or_default());
        tables.push((path, render("overall.tex", context! { part })));
    }
    for scene in each(page, "chapters").flat_map(|chapter| each(&chapter, "scenes")) {
        for section in each(&scene, "blocks") {
            let path = format!("tables/{}.tex", section.get_attr("anchor").unwrap_or_default());
            tables.push((path, render("table.tex", context! { scene => scene.clone(), section })));
        }
    }
    tables
}
