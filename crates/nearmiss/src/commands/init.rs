//! `nearmiss init`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use nearmiss_core::Registry;
use nearmiss_plugin::{Package, kits};

use super::{Outcome, print, schema};

const TEMPLATE: &str = include_str!("../../template.yaml");
const WITH_PLUGIN: &str = include_str!("../../cells.yaml");
const SCHEMA: &str = "nearmiss.schema.json";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The file to make. One that exists is never overwritten
    #[arg(default_value = "experiment.yaml")]
    file: PathBuf,
    /// Write a plug-in to start from as well, and an experiment that runs it
    #[arg(long, value_name = "LANGUAGE")]
    plugin: Option<Language>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Cpp,
    Python,
}

impl Language {
    /// Its files, the command of its example, and what to do before that can run.
    fn kit(self) -> ([(&'static str, &'static str); 2], &'static str, &'static str) {
        match self {
            Self::Cpp => (
                [kits::CPP, kits::CPP_EXAMPLE],
                "./cells",
                "beside it, build it with `c++ -std=c++17 -O2 cells.cpp -o cells`\n",
            ),
            Self::Python => ([kits::PYTHON, kits::PYTHON_EXAMPLE], "python3 cells.py", ""),
        }
    }
}

pub(crate) fn init(Arguments { file, plugin }: &Arguments, registry: &Registry) -> Outcome {
    let unwritable = |path: &Path, error| {
        format!("{}: {error}; choose a place that can be written", path.display())
    };
    if let Some(folder) = file.parent() {
        fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
    }
    let kit = plugin.map(Language::kit);
    let body = kit.map_or(TEMPLATE.into(), |(_, command, _)| {
        format!("{WITH_PLUGIN}plugins:\n  cells: {command}\n")
    });
    let experiment = format!("# yaml-language-server: $schema={SCHEMA}\n{body}");
    if !create(file, &experiment).map_err(|error| unwritable(file, error))? {
        return Err(format!(
            "{}: it exists already; name a new file, as in `nearmiss init b.yaml`",
            file.display()
        )
        .into());
    }
    let (beside, schema) = (file.with_file_name(SCHEMA), schema::text(registry) + "\n");
    let mut note = match (
        create(&beside, &schema).map_err(|error| unwritable(&beside, error))?,
        beside.display(),
    ) {
        (true, path) => format!(" and, for editors, {path}"),
        _ if beside.is_file()
            && fs::read(&beside).is_ok_and(|known| known == schema.as_bytes()) =>
        {
            String::new()
        }
        (false, path) => {
            format!("\nkept {path}, which differs; renew it with `nearmiss schema > {path}`")
        }
    };
    // The Python package installs the module.
    let is_needed = |file: &&(&str, &str)| **file != kits::PYTHON || Package::current().is_none();
    for (name, text) in kit.iter().flat_map(|(files, ..)| files).filter(is_needed) {
        let path = file.with_file_name(name);
        let is_new = create(&path, text).map_err(|error| unwritable(&path, error))?;
        note += &format!("\n{} {}", if is_new { "wrote" } else { "kept" }, path.display());
    }
    let first = kit.map_or("", |(.., first)| first);
    print(&format!("wrote {0}{note}\n{first}run it with `nearmiss run {0}`", file.display()))
}

/// Writes a new file, and tells whether it was new. A failure leaves no half of one, which would
/// block the next try.
fn create(path: &Path, text: &str) -> io::Result<bool> {
    match File::create_new(path) {
        Ok(mut file) => file
            .write_all(text.as_bytes())
            .map(|()| true)
            .inspect_err(|_| _ = fs::remove_file(path)),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}
