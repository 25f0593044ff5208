//! `nearmiss list`.

use nearmiss_core::yaml::json_value;
use nearmiss_core::{Entry, Param, Query, Registry};
use serde_json::{Value, json};

use super::{Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print the reference in docs/reference/backends.md, which has no plug-in
    #[arg(long, hide = true)]
    markdown: bool,
}

pub(crate) fn list(arguments: &Arguments, registry: &Registry) -> Outcome {
    if arguments.markdown {
        return print(&registry.entries().iter().map(as_markdown).collect::<Vec<_>>().join("\n\n"));
    }
    let (registry, unusable) = nearmiss_experiment::with_installed(registry);
    let entries = registry.entries().iter();
    if arguments.json {
        let absent = |(name, reason): &(String, String)| json!({"name": name, "unavailable": reason, "queries": [], "parameters": []});
        print(&format!(
            "{:#}",
            entries.map(as_json).chain(unusable.iter().map(absent)).collect::<Value>()
        ))
    } else {
        print(
            &entries
                .map(as_text)
                .chain(unusable.iter().map(|(name, reason)| format!("{name}: {reason}")))
                .collect::<Vec<_>>()
                .join("\n\n"),
        )
    }
}

fn queries_of(param: &Param, entry: &Entry) -> Vec<&'static str> {
    entry
        .queries()
        .iter()
        .filter(|query| param.queries.is_none_or(|own| own.contains(query)))
        .map(|query| query.name())
        .collect()
}

fn as_json(entry: &Entry) -> Value {
    let (about, backend) = (entry.about(), entry.with_defaults());
    let guarantee = |&query: &Query| (query.name(), backend.guarantee(query, None).to_string());
    let describe = |param: &Param| {
        json!({
            "name": param.name,
            "default": json_value(&param.value),
            "values": param.domain.to_string(),
            "queries": queries_of(param, entry),
            "query_time": param.query_time,
            "help": param.help,
        })
    };
    json!({
        "name": about.name,
        "family": about.family.to_string(),
        "summary": about.summary,
        "citation": about.citation,
        "departures": about.departures,
        "version": about.version,
        "queries": entry.queries().iter().map(|query| query.name()).collect::<Value>(),
        "guarantees": entry.queries().iter().map(guarantee).collect::<Value>(),
        "parameters": backend.params().iter().map(describe).collect::<Value>(),
    })
}

fn as_text(entry: &Entry) -> String {
    let (about, backend) = (entry.about(), entry.with_defaults());
    let queries: Vec<String> = entry
        .queries()
        .iter()
        .map(|&query| format!("{query} ({})", backend.guarantee(query, None)))
        .collect();
    let mut lines = vec![
        format!(
            "{} [{}]: {}",
            format!("{} {}", about.name, about.version).trim(),
            about.family,
            about.summary
        ),
        format!("  answers {}", queries.join(", ")),
    ];
    for param in backend.params() {
        let bears_on = queries_of(param, entry);
        let only = if bears_on.len() < queries.len() {
            format!("; for {}", bears_on.join(", "))
        } else {
            String::new()
        };
        let shared = if param.query_time { "; needs no new build" } else { "" };
        lines.push(format!(
            "  {}: {}  ({}{only}{shared})\n      {}",
            param.name, param.value, param.domain, param.help
        ));
    }
    lines.extend(about.departures.iter().map(|departure| format!("  departure: {departure}")));
    lines.join("\n")
}

fn as_markdown(entry: &Entry) -> String {
    let (about, backend) = (entry.about(), entry.with_defaults());
    let queries = entry
        .queries()
        .iter()
        .map(|&query| format!("`{query}` ({})", backend.guarantee(query, None)));
    let mut lines = vec![
        format!("## `{}`\n", about.name),
        format!(
            "Family {}: {}. It answers {}.",
            about.family,
            about.summary,
            queries.collect::<Vec<_>>().join(", ")
        ),
    ];
    lines.extend((!about.citation.is_empty()).then(|| format!("\n{}.", about.citation)));
    if !about.departures.is_empty() {
        lines.push("\nDepartures from the published method:\n".into());
        lines.extend(about.departures.iter().map(|departure| format!("- {departure}")));
    }
    lines.extend(
        (!backend.params().is_empty())
            .then(|| "\n| parameter | default | values | meaning |\n|---|---|---|---|".into()),
    );
    for param in backend.params() {
        let bears_on = queries_of(param, entry);
        let only = if bears_on.len() < entry.queries().len() {
            format!(". For {}", bears_on.join(", "))
        } else {
            String::new()
        };
        lines.push(format!(
            "| `{}` | {} | {} | {}{only} |",
            param.name, param.value, param.domain, param.help
        ));
    }
    lines.join("\n")
}
