//! Programs as backends. These are shell scripts, which speak the protocol by themselves.

use crate::sandbox::Sandbox;

/// Says that nothing ever meets, unless its first argument names a fault.
const SCRIPT: &str = r#"#!/bin/sh
touch started
echo "warming up" >&2
[ "$1" = mute ] && exec sleep 60
[ "$1" = chatty ] && echo "Welcome!"
while read -r word one two rest; do
  case $word in
    hello) [ "$1" = boastful ] && echo "protocol 2" || echo "protocol 1"
      printf 'version 7.1\nquery intersect %s\ninteger k 2 1 9 A count\nend\n' "${2:-approximate}" ;;
    scene) samples=$two ;;
    array) dd bs="$two" count=1 iflag=fullblock of=/dev/null 2>/dev/null ;;
    build) [ "$1" = refuse ] && echo "unsupported too round" || echo "built 2000000" ;;
    memory) echo "memory 64" ;;
    time) echo "time $((samples * 3000))" ;;
    times) seq "$samples" | sed 's/.*/time 3000/'; echo end ;;
    floor) echo "floor 0" ;;
    counts) seq "$samples" | sed 's/.*/count 9000000000000000000 0 0 0/'; echo end ;;
    answers)
      case $1 in
        crash) echo "about to fall" >&2; kill -s SEGV $$ ;;
        hang) sleep 60 & echo $! > sleeper; echo "thinking hard" >&2; wait ;;
        rubbish) echo "answer maybe" ;;
        short) printf 'answer 0\nend\n' ;;
        *) seq "$samples" | sed 's/.*/answer 0/'; echo end ;;
      esac ;;
  esac
done
"#;

const SCENE: &str = "
scenes: {a: {shape: box, triangles: 12}, poses: {gaps: [0.1, -0.1], count: 2}}
measure: {repeats: 2, timeout_s: 3}
";

fn sandbox(rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("study/never.sh", SCRIPT);
    sandbox.write("study/e.yaml", &format!("{SCENE}{rest}"));
    sandbox
}

const RUN: &[&str] = &["run", "study/e.yaml", "--out", "out"];

#[test]
fn a_plugin_is_swept_scored_and_timed_by_its_own_clock() {
    let sandbox = sandbox("plugins: {never: sh never.sh}\nbackends: {never: {k: [1, 2]}}");
    sandbox.succeed(RUN);
    let column = |name| sandbox.column("out/summary.csv", name);
    assert_eq!(column("label"), ["never k=1", "never k=2"]);
    let measured = ["mean_us", "build_ms", "memory_bytes", "false_negatives", "volume_tests"]
        .map(|it| column(it).remove(0));
    assert_eq!(measured, ["3.0", "2.0", "64", "2", ""]);
    assert!(sandbox.read("out/manifest.json").contains(r#""version": "7.1""#));
    assert!(
        sandbox.refuse(&[RUN, &["--set", "backends.never.k=10"]].concat()).contains("from 1 to 9")
    );

    sandbox.succeed(RUN);
    sandbox.write("study/never.sh", &SCRIPT.replace("memory 64", "memory 65"));
    assert!(sandbox.refuse(RUN).contains("the plug-in `never` has changed"));
}

#[test]
fn a_faulty_plugin_becomes_a_row_with_its_last_output() {
    let faults = [
        ("crash", "crashed", "SIGSEGV", "about to fall"),
        ("hang", "timeout", "used up its 3 s", "thinking hard"),
        ("rubbish", "crashed", "answered \"maybe\"", "warming up"),
        ("short", "crashed", "gave 1 answers for 4 samples", "warming up"),
        ("chatty", "crashed", "printed \"Welcome!\"", "warming up"),
        ("mute", "timeout", "did not describe itself", "warming up"),
        ("boastful", "crashed", "their sum needs over 64 bits", "warming up"),
        ("refuse", "unsupported", "too round", ""),
    ];
    let plugins: Vec<String> =
        faults.iter().map(|(name, ..)| format!("{name}: sh never.sh {name}")).collect();
    let names = faults.map(|(name, ..)| name).join(", ");
    let sandbox = sandbox(&format!(
        "plugins: {{{}, lost: ./lost}}\nbackends: [{names}, lost, obb]",
        plugins.join(", ")
    ));
    assert_eq!(sandbox.nearmiss(RUN).status, 1);
    let [statuses, messages] =
        ["status", "message"].map(|name| sandbox.column("out/summary.csv", name));
    for (index, (_, status, fault, output)) in faults.into_iter().enumerate() {
        let message = &messages[index];
        assert!(
            statuses[index] == status && message.contains(fault) && message.contains(output),
            "{}: {message}",
            statuses[index]
        );
    }
    assert!(
        messages[8].contains("there is no program `./lost`") && statuses[9] == "ok",
        "{messages:?}"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_that_a_plugin_starts_outlives_a_killed_run() {
    use std::time::{Duration, Instant};

    let sandbox = sandbox("plugins: {hang: sh never.sh hang}\nbackends: hang");
    let mut run =
        sandbox.command(&[RUN, &["--set", "measure.timeout_s=60"]].concat()).spawn().unwrap();
    let soon = |holds: &dyn Fn() -> bool| {
        let start = Instant::now();
        while !holds() {
            assert!(start.elapsed() < Duration::from_secs(20));
            std::thread::sleep(Duration::from_millis(10));
        }
    };
    soon(&|| {
        std::fs::read_to_string(sandbox.path("study/sleeper")).is_ok_and(|pid| pid.ends_with('\n'))
    });
    let sleeper = format!("/proc/{}/cmdline", sandbox.read("study/sleeper").trim());
    let is_alive = || std::fs::read(&sleeper).is_ok_and(|line| !line.is_empty());
    assert!(is_alive());
    run.kill().and_then(|()| run.wait()).unwrap();
    soon(&|| !is_alive());
}

#[test]
fn a_dry_run_lists_a_command_and_starts_it_only_if_told_to() {
    let sandbox = sandbox("plugins: {never: [sh, never.sh, a b]}\nbackends: {never: {k: 10}}");
    let listing = sandbox.succeed(&[RUN, &["--dry-run"]].concat());
    assert!(
        listing.contains("runs the command `sh never.sh 'a b'` in study")
            && listing.contains("not checked"),
        "{listing}"
    );
    assert!(!sandbox.path("study/started").exists());
    assert!(
        sandbox.refuse(&[RUN, &["--dry-run", "--start-plugins"]].concat()).contains("from 1 to 9")
    );
}

#[test]
#[cfg(unix)]
fn a_plugin_on_the_path_needs_only_its_name() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = sandbox("backends: never");
    assert!(sandbox.refuse(RUN).contains("nearmiss-backend-never"));
    sandbox.write("bin/nearmiss-backend-never", SCRIPT);
    std::fs::set_permissions(
        sandbox.path("bin/nearmiss-backend-never"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    assert!(sandbox.command(RUN).env("PATH", &path).output().unwrap().status.success());
    assert_eq!(sandbox.column("out/summary.csv", "status"), ["ok"]);
    let listed = sandbox.command(&["list"]).env("PATH", &path).output().unwrap().stdout;
    assert!(String::from_utf8(listed).unwrap().contains("never 7.1 [other]"));
}

#[test]
fn a_peer_that_is_not_installed_says_how_to_install_it() {
    let sandbox = sandbox("backends: {fcl: {volume: [obb, rss]}}");
    assert!(sandbox.command(RUN).env("PATH", "").output().unwrap().status.success());
    assert_eq!(sandbox.column("out/summary.csv", "status"), ["unsupported"; 2]);
    assert!(sandbox.column("out/summary.csv", "message")[0].contains("libfcl-dev"));
}

#[test]
fn check_fails_a_plugin_that_answers_nothing_or_breaks_its_promise() {
    let sandbox = sandbox("");
    let check =
        |command| sandbox.nearmiss(&["check", "never", "--command", command, "--set", "k=2"]);
    let (shy, wrong) =
        (check("sh study/never.sh refuse"), check("sh study/never.sh right conservative"));
    assert!(shy.status == 1 && shy.out.contains("NOTHING IS ANSWERED"), "{}", shy.out);
    assert!(wrong.status == 1 && wrong.out.contains("gives 0 instead of 1"), "{}", wrong.out);
}
