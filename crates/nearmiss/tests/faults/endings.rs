//! Runs that are ended from outside: by SIGKILL, by Ctrl-C and by a full disk.

use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use nearmiss_results::Results;

use crate::sandbox::Sandbox;
use crate::{Named, RUN, builds, prepared};

pub(crate) const TESTS: &[Named] = named![
    a_run_killed_at_random_moments_loses_nothing_and_ends_as_a_whole_one,
    no_worker_outlives_a_killed_run,
    a_second_run_cannot_write_to_the_folder,
    ctrl_c_leaves_a_report_of_what_was_finished,
    a_full_disk_loses_no_finished_trial,
];

const MANY: &str = "[obb: {leaf_size: [1, 2, 3, 4]}, faulty: {fault: dawdle, knob: {linspace: [1, \
    40, 40]}}, wide]";
/// With one trial at a time, `obb` is finished when the hang begins.
const HANGING: [&str; 2] = ["[obb, faulty: {fault: hang}, wide]", "{workers: 1, repeats: 1}"];

/// Sends a signal to a process, or with a minus sign to a group.
pub(crate) fn signal(name: &str, target: &str) {
    assert!(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -s {name} -- {target}"))
            .status()
            .unwrap()
            .success()
    );
}

/// A run in a process group of its own, as a shell starts it. It is killed when dropped.
struct Running(Child);

impl Running {
    fn start(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.command(&RUN);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Self(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    fn until_it_hangs(sandbox: &Sandbox) -> Self {
        let (before, running) = (builds(sandbox).len(), Self::start(sandbox));
        wait_until(|| builds(sandbox).len() > before);
        running
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(120), "waited in vain");
        sleep(Duration::from_millis(1));
    }
}

/// The id and the time of each finished trial. A trial that is measured again gets another time.
fn finished(sandbox: &Sandbox) -> Vec<(String, Option<f64>)> {
    if !sandbox.path("out/manifest.json").exists() {
        return Vec::new();
    }
    Results::load(&sandbox.path("out"))
        .unwrap()
        .trials
        .into_iter()
        .map(|row| (row.trial, row.mean_us))
        .collect()
}

fn ends_as_a_whole_run(sandbox: &Sandbox) {
    let kept = finished(sandbox);
    sandbox.succeed(&RUN);
    sandbox.succeed(&["run", "e.yaml", "--out", "whole"]);
    assert_eq!(sandbox.answers("out"), sandbox.answers("whole"));
    let all = finished(sandbox);
    assert!(kept.iter().all(|trial| all.contains(trial)));
    assert_eq!(std::fs::read_dir(sandbox.path("out/answers")).unwrap().count(), all.len());
}

fn a_run_killed_at_random_moments_loses_nothing_and_ends_as_a_whole_one() {
    let sandbox = prepared(MANY, "{workers: 2, repeats: 3}");
    let (mut kept, mut partial, mut random) = (Vec::new(), 0, 12345_u64);
    for round in 0..16 {
        let running = Running::start(&sandbox);
        // Every other kill waits for progress, so that a slow machine is not only ever killed while
        // it starts.
        wait_until(|| round % 2 == 0 || kept.len() == 45 || finished(&sandbox).len() > kept.len());
        random = random.wrapping_mul(6364136223846793005).wrapping_add(1);
        sleep(Duration::from_micros((random >> 40) % 60_000));
        drop(running);
        let now = finished(&sandbox);
        assert!(kept.iter().all(|trial| now.contains(trial)), "round {round}");
        partial += usize::from((1..45).contains(&now.len()));
        kept = now;
    }
    assert!(partial > 0);
    sandbox.succeed(&["report", "out"]);
    assert_eq!(sandbox.answers("out").len(), kept.len());
    ends_as_a_whole_run(&sandbox);
}

fn no_worker_outlives_a_killed_run() {
    for stopped in [false, true] {
        let sandbox = prepared(HANGING[0], HANGING[1]);
        let running = Running::until_it_hangs(&sandbox);
        let worker = builds(&sandbox).remove(0);
        // A process that has ended but is not reaped yet has no command line.
        let is_alive =
            || std::fs::read(format!("/proc/{worker}/cmdline")).is_ok_and(|line| !line.is_empty());
        assert!(is_alive());
        if stopped {
            signal("STOP", &worker);
        }
        drop(running);
        wait_until(|| !is_alive());
    }
}

fn a_second_run_cannot_write_to_the_folder() {
    let sandbox = prepared(HANGING[0], HANGING[1]);
    let _running = Running::until_it_hangs(&sandbox);
    assert!(
        sandbox
            .refuse(&[&RUN[..], &["--overwrite"]].concat())
            .contains("another run is writing here")
    );
    assert_eq!(finished(&sandbox).len(), 1);
}

fn ctrl_c_leaves_a_report_of_what_was_finished() {
    for name in ["INT", "TERM"] {
        let sandbox = prepared(HANGING[0], HANGING[1]);
        let mut running = Running::until_it_hangs(&sandbox);
        signal(name, &format!("-{}", running.0.id()));
        assert_eq!(running.0.wait().unwrap().code(), Some(130));
        assert_eq!(sandbox.column("out/summary.csv", "label"), ["obb"]);
        let page = sandbox.read("out/index.html");
        assert!(page.contains("Incomplete run") && page.trim_end().ends_with("</html>"));
    }
}

/// On a small file system where one may be mounted. Elsewhere a limit on the size of files makes
/// writes fail alike.
fn a_full_disk_loses_no_finished_trial() {
    let program = std::env::current_exe().unwrap();
    // The first trial, with the pictures of its scene and its tree, takes about 100 KiB.
    for kibibytes in [44, 100, 220, 300] {
        let sandbox = prepared(MANY, "{workers: 2, repeats: 2}");
        std::fs::create_dir(sandbox.path("small")).unwrap();
        let shell = |wrapper: &[&str], script: &str| {
            let mut command = Command::new("env");
            command
                .args(wrapper)
                .args(["sh", "-c", script])
                .arg(&program)
                .current_dir(sandbox.path(""))
                .output()
                .unwrap()
        };
        let mount = format!("mount -t tmpfs -o size={kibibytes}k none small");
        let output = if shell(&["unshare", "-rm"], &mount).status.success() {
            shell(
                &["unshare", "-rm"],
                &format!(
                    "{mount}; \"$0\" run e.yaml --out small/out; s=$?; cp -r small/out .; exit $s"
                ),
            )
        } else {
            shell(
                &[],
                &format!(
                    "trap '' XFSZ; ulimit -f {}; exec \"$0\" run e.yaml --out out",
                    kibibytes * 2 / 3
                ),
            )
        };
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains("free some space"),
            "{message}"
        );
        assert!((usize::from(kibibytes >= 220)..45).contains(&finished(&sandbox).len()));
        ends_as_a_whole_run(&sandbox);
    }
}
