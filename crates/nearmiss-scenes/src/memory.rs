//! The memory that this process has for its scenes, and the refusal of what needs more.

use std::sync::OnceLock;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::SceneError;

/// Less than this is not worth asking the system about.
const SMALL: f64 = 64e6;

/// The bytes that are free on the machine, within the container's limit and those of `ulimit`.
pub fn usable_memory() -> u64 {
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
    let [resident, mapped] = *AT_FIRST.get_or_init(|| process.map_or([0; 2], |it| [it.memory(), it.virtual_memory()]));
    let container = system.cgroup_limits().map(|limits| limits.total_memory);
    let limits = [container].into_iter().chain(resource_limits()).zip([resident, resident, mapped]);
    let free = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(u64::MAX);
    limits.filter_map(|(limit, used)| Some(limit?.saturating_sub(used))).fold(free, u64::min)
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

/// Refuses `count` things, each of which takes so many bytes in the course of a run, if they would not fit.
pub fn check_memory(count: usize, things: &str, bytes_each: usize) -> Result<(), SceneError> {
    let needed = count as f64 * bytes_each as f64;
    let usable = if needed < SMALL { f64::INFINITY } else { usable_memory() as f64 };
    if needed <= usable {
        return Ok(());
    }
    Err(SceneError::new(format!(
        "{count} {things} need about {:.1} GB of memory, and this run can have {:.1} GB; use at most {} {things}, \
         or give it more memory",
        needed / 1e9,
        usable / 1e9,
        (usable / bytes_each as f64).floor()
    )))
}
