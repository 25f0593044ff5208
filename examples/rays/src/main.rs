//! A whole problem in a crate of its own: does a mesh block a line of sight?
//!
//! `cargo run --release -p rays -- run examples/rays/rays.yaml` gives its report.

mod backend;
mod problem;
mod query;

fn main() -> std::process::ExitCode {
    let mut registry = nearmiss::registry();
    registry.add_problem::<problem::Rays>().add::<backend::Boxes>();
    nearmiss::run(registry)
}
