//! A plug-in's results last only as long as the files that it loads.

use std::process::Command;

use crate::sandbox::Sandbox;
use crate::scripted::{RUN, numbers, scripted};

fn with(command: &str) -> Sandbox {
    let scene = "{a: {shape: box, triangles: 12}, poses: {gaps: [0.1], count: 2}}";
    scripted(&format!(
        "{{scenes: {scene}, plugins: {{mine: {command}}}, backends: [mine], measure: {{repeats: \
         1}}}}"
    ))
}

fn is_stale(sandbox: &Sandbox) -> bool {
    let ended = sandbox.nearmiss(&[RUN, &["--dry-run", "--pilot=0", "--start-plugins"]].concat());
    assert!(
        ended.err.contains("the plug-in `mine` has changed") || ended.out.contains("(done)"),
        "{}",
        ended.err
    );
    ended.status == 2
}

/// Edits each file in turn, and puts it back.
fn assert_each_counts(sandbox: &Sandbox, files: &[&str]) {
    sandbox.succeed(RUN);
    for file in files {
        assert!(!is_stale(sandbox), "{file}");
        let bytes = std::fs::read(sandbox.path(file)).unwrap();
        std::fs::write(sandbox.path(file), [&bytes[..], b"\n"].concat()).unwrap();
        assert!(is_stale(sandbox), "{file}");
        std::fs::write(sandbox.path(file), bytes).unwrap();
    }
}

fn sourcing() -> Sandbox {
    let sandbox = with("sh constant.sh intersect 1000 0");
    sandbox.write("settings.sh", ". ./parts/speed.sh # for e.yaml");
    sandbox.write("parts/speed.sh", "time=$(cat time.txt)");
    sandbox.write("time.txt", "2000");
    sandbox
}

#[test]
fn what_a_script_names_counts_and_its_log_and_its_neighbours_do_not() {
    let sandbox = sourcing();
    sandbox.write("other.sh", "");
    assert_each_counts(&sandbox, &["settings.sh", "parts/speed.sh", "time.txt"]);
    ["other.sh", "builds.log"].iter().for_each(|file| sandbox.write(file, "edited"));
    sandbox.write("e.yaml", &(sandbox.read("e.yaml") + "\n"));
    assert!(!is_stale(&sandbox));
    sandbox.succeed(RUN);
    sandbox.write("time.txt", "3000");
    sandbox.succeed(&[RUN, &["--update"]].concat());
    assert_eq!(numbers(&sandbox, "mean_us"), [3.0]);
    assert!(!is_stale(&sandbox));
}

#[test]
fn shards_that_loaded_unlike_files_are_not_merged() {
    let sandbox = sourcing();
    for (shard, time) in [("0", "2000"), ("1", "3000")] {
        sandbox.write("time.txt", time);
        let shard =
            ["--shard", &format!("{shard}/2"), "--out", shard, "--set", "measure.threads=[1, 2]"];
        sandbox.succeed(&[&RUN[..2], &shard].concat());
    }
    assert!(sandbox.refuse(&["merge", "0", "1", "--out", "out"]).contains("time.txt"));
}

#[test]
#[ignore = "needs Python and a C++ compiler"]
fn what_python_imports_opens_and_links_counts_wherever_it_lies() {
    let sandbox = with("python3 own/mine.py");
    sandbox.write("own/nearmiss_plugin.py", nearmiss_plugin::kits::PYTHON.1);
    let plugin = "import ctypes, sys\nsys.path.append('far')\nimport early\nfrom nearmiss_plugin \
        import Plugin\ndef build(scene):\n    import late\n    open('table' + '.bin').read()\n    \
        ctypes.CDLL('far/libnative' + '.so')\n    return lambda sample: False\nplugin = \
        Plugin('')\nplugin.answer('intersect', 'approximate', build)\nplugin.serve()\n";
    sandbox.write("own/mine.py", plugin);
    ["far/early.py", "far/late.py", "table.bin", "native.cpp"]
        .iter()
        .for_each(|file| sandbox.write(file, "\n"));
    let compile = ["-shared", "native.cpp", "-o", "far/libnative.so"];
    assert!(
        Command::new("c++").args(compile).current_dir(sandbox.path("")).status().unwrap().success()
    );
    assert_each_counts(&sandbox, &["far/early.py", "far/late.py", "table.bin", "far/libnative.so"]);
    // Now the modules come from Python's cache.
    sandbox.succeed(&[RUN, &["--overwrite"]].concat());
    sandbox.succeed(&[RUN, &["--overwrite"]].concat());
    assert_each_counts(&sandbox, &["far/late.py"]);
}
