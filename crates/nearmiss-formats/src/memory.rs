//! The memory that this process has for its scenes, and the refusal of what needs more.

use std::sync::OnceLock;

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::SceneError;

/// Less than this is not worth asking the system about.
const SMALL: f64 = 64e6;

/// The bytes that are free on the machine, within the limits of the container, of the batch job and
/// of `ulimit`.
pub fn usable_memory() -> u64 {
    free_within(resource_limits())
}

/// The same without those of `ulimit`, which every process that this one starts has for itself.
pub fn shared_memory() -> u64 {
    free_within([None; 2])
}

fn free_within(own_limits: [Option<u64>; 2]) -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let own = Vec::from_iter(sysinfo::get_current_pid());
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&own),
        false,
        ProcessRefreshKind::nothing().with_memory(),
    );
    let process = own.first().and_then(|&own| system.process(own));
    // What an earlier scene has freed often stays with the allocator, for the next one to use.
    static AT_FIRST: OnceLock<[u64; 2]> = OnceLock::new();
    let [resident, mapped] =
        *AT_FIRST.get_or_init(|| process.map_or([0; 2], |it| [it.memory(), it.virtual_memory()]));
    // Slurm sets its limit on a cgroup above the job's own, and on some clusters only watches the
    // job's use.
    let cgroups = [process.and_then(Process::cgroup_limits), system.cgroup_limits()];
    let granted = slurm_memory(|name| std::env::var(name).ok()?.parse().ok());
    let shared =
        cgroups.into_iter().flatten().map(|limits| limits.total_memory).chain(granted).min();
    let limits = [shared].into_iter().chain(own_limits).zip([resident, resident, mapped]);
    let free = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(4 << 30);
    limits.filter_map(|(limit, used)| Some(limit?.saturating_sub(used))).fold(free, u64::min)
}

/// The bytes that Slurm has granted, from its variables. Zero stands for all of the node's.
fn slurm_memory(variable: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    let by_processor =
        || variable("SLURM_MEM_PER_CPU")?.checked_mul(variable("SLURM_CPUS_ON_NODE")?);
    variable("SLURM_MEM_PER_NODE")
        .or_else(by_processor)
        .filter(|&mebibytes| mebibytes > 0)?
        .checked_mul(1 << 20)
}

/// Those on data and on the address space.
#[cfg(unix)]
fn resource_limits() -> [Option<u64>; 2] {
    use rustix::process::{Resource, getrlimit};
    [Resource::Data, Resource::As].map(|resource| getrlimit(resource).current)
}

#[cfg(not(unix))]
fn resource_limits() -> [Option<u64>; 2] {
    [None; 2]
}

/// Refuses `count` things, each of which takes so many bytes in the course of a run, if they would
/// not fit.
pub fn check_memory(count: usize, things: &str, bytes_each: usize) -> Result<(), SceneError> {
    let needed = count as f64 * bytes_each as f64;
    let usable = if needed < SMALL { f64::INFINITY } else { usable_memory() as f64 };
    if needed <= usable {
        return Ok(());
    }
    Err(SceneError::new(format!(
        "{count} {things} need about {:.1} GB of memory, and this run can have {:.1} GB; use at \
         most {} {things}, or give it more memory",
        needed / 1e9,
        usable / 1e9,
        (usable / bytes_each as f64).floor()
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slurm_grants_memory_by_the_node_or_by_the_processor() {
        let granted =
            |set: &[(&str, u64)]| slurm_memory(|name| Some(set.iter().find(|it| it.0 == name)?.1));
        assert_eq!(granted(&[("SLURM_MEM_PER_NODE", 2048)]), Some(2 << 30));
        assert_eq!(
            granted(&[("SLURM_MEM_PER_CPU", 1024), ("SLURM_CPUS_ON_NODE", 3)]),
            Some(3 << 30)
        );
        assert_eq!([granted(&[("SLURM_MEM_PER_NODE", 0)]), granted(&[])], [None; 2]);
    }
}
