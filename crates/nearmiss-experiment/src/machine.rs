//! Facts about the computer, and the program on it.

use std::fs::File;
use std::io;

use fearless_simd::Level;
use sysinfo::{CpuRefreshKind, System};

use nearmiss_results::Machine;

pub(crate) fn describe() -> Machine {
    let mut system = System::new();
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    let processor =
        system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    let level = format!("{:?}", Level::new()).to_lowercase();
    Machine {
        processor: processor.unwrap_or("unknown").to_owned(),
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        simd: level.split('(').next().unwrap_or_default().replace('_', "."),
        system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
    }
}

/// The hash of the running program. Unlike a commit, it covers edits, compiler flags and outside
/// backends.
pub fn code_hash() -> io::Result<String> {
    Ok(blake3::Hasher::new()
        .update_reader(File::open(nearmiss_plugin::own_code()?)?)?
        .finalize()
        .to_string())
}
