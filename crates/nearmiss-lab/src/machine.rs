//! Facts about the computer.

use fearless_simd::Level;
use sysinfo::{CpuRefreshKind, System};

use crate::results::Machine;

pub(crate) fn describe() -> Machine {
    let mut system = System::new();
    system.refresh_cpu_list(CpuRefreshKind::nothing());
    let processor = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    let level = format!("{:?}", Level::new()).to_lowercase();
    Machine {
        processor: processor.unwrap_or("unknown").to_owned(),
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        simd: level.split('(').next().unwrap_or_default().replace('_', "."),
        system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
    }
}

/// The bytes of memory that are free for use, within any limit on the container.
pub(crate) fn available_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let available = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(4 << 30);
    available.min(system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory))
}
