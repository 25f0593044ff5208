//! `nearmiss schema`.

use nearmiss_core::Registry;

use super::{Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Print the reference in docs/reference/keys.md
    #[arg(long, hide = true)]
    markdown: bool,
}

pub(crate) fn schema(arguments: &Arguments, registry: &Registry) -> Outcome {
    print(&if arguments.markdown {
        nearmiss_experiment::reference(registry)
    } else {
        text(registry)
    })
}

pub(super) fn text(registry: &Registry) -> String {
    format!("{:#}", nearmiss_experiment::schema(&nearmiss_experiment::with_installed(registry).0))
}
