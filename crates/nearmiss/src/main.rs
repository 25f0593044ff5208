//! The `nearmiss` command, with the built-in backends.

fn main() -> std::process::ExitCode {
    nearmiss::run(nearmiss::registry())
}
