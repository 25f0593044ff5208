//! A plug-in whose answers and times a test dictates.

use crate::sandbox::Sandbox;

/// Its arguments are a query, the nanoseconds of a sample, and its answer to all. With 13 it
/// crashes when it is timed. `SLOWDOWN` is a factor on its times, or `growing` for one that rises
/// with every build.
const SCRIPT: &str = r#"query=$1 time=$2; shift 2; said=$*
[ -f settings.sh ] && . ./settings.sh
while read -r word one two rest; do
  case $word in
    hello) printf 'protocol 1\nquery %s approximate\nend\n' "$query" ;;
    scene) samples=$two ;;
    array) dd bs="$two" count=1 iflag=fullblock of=/dev/null 2>/dev/null ;;
    build) echo "$time" >> builds.log; echo "built 1000" ;;
    memory) echo "memory 0" ;;
    time) [ "$time" = 13 ] && exit 1
      load=${SLOWDOWN:-1}; [ "$load" = growing ] && load=$(wc -l < builds.log)
      echo "time $((samples * time * ($load)))" ;;
    times) seq "$samples" | sed "s/.*/time $time/"; echo end ;;
    answers) seq "$samples" | sed "s/.*/answer $said/"; echo end ;;
  esac
done
"#;

/// A sandbox with `constant.sh`, and this experiment in `e.yaml`.
pub(crate) fn scripted(yaml: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("constant.sh", SCRIPT);
    sandbox.write("e.yaml", yaml);
    sandbox
}

pub(crate) const RUN: &[&str] = &["run", "e.yaml", "--out", "out"];

/// The numbers in a column of `out/summary.csv`.
pub(crate) fn numbers(sandbox: &Sandbox, column: &str) -> Vec<f64> {
    sandbox.column("out/summary.csv", column).iter().filter_map(|cell| cell.parse().ok()).collect()
}
