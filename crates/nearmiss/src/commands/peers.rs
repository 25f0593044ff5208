//! `nearmiss peers`.

use std::path::PathBuf;

use nearmiss_core::{Registry, suggest};

use super::{Ending, Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Build these alone, and fail if a library is missing [default: all that are present]
    names: Vec<String>,
    /// Where the plug-ins go: a folder on PATH [default: beside this program]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    /// Compile FCL's mesh code from its headers, for this processor alone
    #[arg(long)]
    native: bool,
}

pub(crate) fn peers(Arguments { names, into, native }: &Arguments, registry: &Registry) -> Outcome {
    let known = || registry.absent().iter().map(|absent| absent.about.name);
    if let Some(name) = names.iter().find(|name| !known().any(|known| known == *name)) {
        return Err(
            format!("`{name}` is no peer that can be built; {}", suggest(name, known())).into()
        );
    }
    let folder = into.clone().map_or_else(nearmiss_plugin::own_folder, Ok)?;
    let mut ending = Ending::Done;
    for absent in registry
        .absent()
        .iter()
        .filter(|it| names.is_empty() || names.iter().any(|name| name == it.about.name))
    {
        let (is_fault, outcome) = match nearmiss_peers::install(absent.about.name, &folder, *native)
        {
            Ok(Some(program)) => (false, format!("built {}", program.display())),
            Ok(None) => (!names.is_empty(), format!("not found; {}", absent.cure)),
            Err(error) => (true, error.to_string()),
        };
        print(&format!("{}: {outcome}", absent.about.name))?;
        ending = if is_fault { Ending::TrialsFailed } else { ending };
    }
    Ok(ending)
}
