//! Counts how often the report tells a backend from itself, and from a copy with 10% more work.
//!
//! `cargo run --release --example calibration -- RUNS`

use std::error::Error;
use std::hint::black_box;
use std::process::{Command, ExitCode};

use nearmiss::geometry::{Pose, Triangle, triangles_intersect};
use nearmiss::*;

/// Tests every pair of triangles, and then so many percent of them once more.
#[derive(Clone)]
struct Twin {
    more: usize,
}

impl Backend for Twin {
    const ABOUT: About = About::new("twin", Family::Other, "all pairs, with a planted slowdown");

    fn new(params: &mut Params) -> Self {
        params.integer("copy", 0, 0..=1, "Only tells two trials apart");
        Self { more: params.integer("more", 0, 0..=100, "The extra work, in percent") as usize }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Exact
    }
}

impl PairBackend for Twin {
    type Model = [Vec<Triangle>; 2];
    type Scratch = ();

    fn build(&self, meshes: Meshes) -> Result<Self::Model, Unsupported> {
        Ok([meshes.a.triangles().collect(), meshes.b.triangles().collect()])
    }

    fn memory_bytes(&self, [a, b]: &Self::Model) -> usize {
        size_of_val(&a[..]) + size_of_val(&b[..])
    }
}

impl Intersect for Twin {
    fn intersect(
        &self,
        [a, b]: &Self::Model,
        pose: &Pose,
        (): &mut (),
        _: &mut impl Probe,
    ) -> bool {
        let hits = b.iter().cycle().take(b.len() * (100 + self.more) / 100).map(|own| {
            let posed = black_box(pose.apply_triangle(own));
            a.iter().filter(|other| triangles_intersect(other, &posed)).count()
        });
        hits.sum::<usize>() > 0
    }
}

/// The share of some runs, at the default effort, whose verdict is no tie.
fn share_told_apart(rival: &str, runs: u32) -> Result<f64, Box<dyn Error>> {
    let (folder, mut told) = (tempfile::tempdir()?, 0);
    let scene = "{a: {shape: torus, triangles: 200}, poses: {gaps: [0.1], count: 4}}";
    for _ in 0..runs {
        let settings = [
            format!("scenes={scene}"),
            format!("backends=[twin, twin: {rival}]"),
            "measure={}".into(),
        ];
        let output = Command::new(std::env::current_exe()?)
            .args(["run", "--overwrite", "--out"])
            .arg(folder.path())
            .args(settings.map(|setting| format!("--set={setting}")))
            .output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        let words =
            Vec::from_iter(std::str::from_utf8(&output.stdout)?.split_whitespace()).join(" ");
        told += u32::from(
            !words.contains("tie with") && !words.contains("without error: twin more=10"),
        );
    }
    Ok(100.0 * f64::from(told) / f64::from(runs))
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let Some(runs) = std::env::args().nth(1).and_then(|runs| runs.parse().ok()) else {
        let mut registry = Registry::default();
        registry.add::<Twin>();
        return Ok(nearmiss::run(registry));
    };
    println!(
        "A backend differs from itself in {:.1}% of {runs} runs.",
        share_told_apart("{copy: 1}", runs)?
    );
    println!(
        "A slowdown of 10% is found in {:.1}% of {runs} runs.",
        share_told_apart("{more: 10}", runs)?
    );
    Ok(ExitCode::SUCCESS)
}
