//! Reasons to distrust a run as a whole.

use nearmiss_lab::results::Manifest;

/// Each warning as a heading and its explanation.
pub(crate) fn run_warnings(manifest: &Manifest) -> Vec<(&'static str, &'static str)> {
    let incomplete = ("Incomplete run", "Some planned trials have no result, so a ranking may lack its winner.");
    let debug = ("Debug build", "These times say little about the algorithms. Build with --release and run again.");
    let warnings = [(!manifest.complete).then_some(incomplete), (manifest.profile == "debug").then_some(debug)];
    warnings.into_iter().flatten().collect()
}
