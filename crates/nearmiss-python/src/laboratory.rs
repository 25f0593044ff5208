//! The command line, and stored runs.

use std::ffi::OsString;
use std::path::PathBuf;

use nearmiss_plugin::Package;
use nearmiss_results::{Results, TrialRow};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::json;

/// Makes this process the `nearmiss` command, and gives its exit status. `module` is the file of
/// this module, and `scripts` the folder in which the command is installed.
#[pyfunction]
pub(crate) fn command(
    py: Python,
    module: PathBuf,
    scripts: PathBuf,
    arguments: Vec<OsString>,
) -> PyResult<u8> {
    // Python's own handler would only set a flag, which nothing reads meanwhile. `signal` wraps
    // this module, and takes longer to import than a worker does to start.
    let signal = py.import("_signal")?;
    let interrupt = signal.getattr("SIGINT")?;
    if signal.call_method1("getsignal", (&interrupt,))?.is_callable() {
        signal.call_method1("signal", (interrupt, signal.getattr("SIG_DFL")?))?;
    }
    Package { python: py.import("sys")?.getattr("executable")?.extract()?, module, scripts }
        .enter();
    let arguments = [vec!["nearmiss".into()], arguments].concat();
    Ok(py.detach(|| nearmiss::run_with(nearmiss::registry(), arguments)))
}

/// The manifest and the tables of a run's folder, in any format that was released, as JSON.
#[pyfunction]
pub(crate) fn read_run(py: Python, folder: PathBuf) -> PyResult<String> {
    let results =
        py.detach(|| Results::load(&folder)).map_err(|it| PyValueError::new_err(it.to_string()))?;
    let Results { manifest, gaps, speeds, frames, repeats, .. } = &results;
    let with_scores = |trial: &TrialRow| {
        let mut row = json!(trial);
        manifest.scores().iter().for_each(|score| row[&*score.name] = json!(trial.score(score)));
        row
    };
    let summary = Vec::from_iter(results.trials.iter().map(with_scores));
    let tables = json!({"summary": summary, "gaps": gaps, "speeds": speeds, "frames": frames, "repeats": repeats});
    Ok(json!({"manifest": manifest, "tables": tables}).to_string())
}
