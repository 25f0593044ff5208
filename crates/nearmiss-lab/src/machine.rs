//! Facts about the computer, and the program on it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use fearless_simd::Level;
use sysinfo::{CpuRefreshKind, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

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

/// The bytes of memory that are free for use, within any limit on the container or the batch job.
pub(crate) fn available_memory() -> u64 {
    let (mut system, own) = (System::new(), Pid::from_u32(std::process::id()));
    system.refresh_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, ProcessRefreshKind::nothing());
    let available = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(4 << 30);
    // Slurm sets its limit on a cgroup above the job's own, and on some clusters only watches the job's use.
    let cgroups = [system.process(own).and_then(Process::cgroup_limits), system.cgroup_limits()];
    let granted = slurm_memory(|name| std::env::var(name).ok()?.parse().ok());
    cgroups.into_iter().flatten().map(|limits| limits.total_memory).chain(granted).fold(available, u64::min)
}

/// The bytes that Slurm has granted, from its variables. Zero stands for all of the node's.
fn slurm_memory(variable: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    let by_processor = || variable("SLURM_MEM_PER_CPU")?.checked_mul(variable("SLURM_CPUS_ON_NODE")?);
    variable("SLURM_MEM_PER_NODE").or_else(by_processor).filter(|&mebibytes| mebibytes > 0)?.checked_mul(1 << 20)
}

/// The running program's file. On Linux this names the running image even after a rebuild has replaced
/// the file, so that all trials of a run use the same code.
pub fn own_program() -> io::Result<PathBuf> {
    let image = Path::new("/proc/self/exe");
    if cfg!(target_os = "linux") && image.exists() { Ok(image.to_owned()) } else { std::env::current_exe() }
}

/// The hash of the running program. Unlike a commit, it covers edits, compiler flags and outside backends.
pub(crate) fn code_hash() -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(own_program()?)?)?.finalize().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slurm_grants_memory_by_the_node_or_by_the_processor() {
        let granted = |set: &[(&str, u64)]| slurm_memory(|name| Some(set.iter().find(|it| it.0 == name)?.1));
        assert_eq!(granted(&[("SLURM_MEM_PER_NODE", 2048)]), Some(2 << 30));
        assert_eq!(granted(&[("SLURM_MEM_PER_CPU", 1024), ("SLURM_CPUS_ON_NODE", 3)]), Some(3 << 30));
        assert_eq!([granted(&[("SLURM_MEM_PER_NODE", 0)]), granted(&[])], [None; 2]);
    }
}
