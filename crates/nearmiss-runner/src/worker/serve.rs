//! The worker's side.

use std::collections::HashMap;
use std::sync::mpsc;
use std::time::Duration;
use std::{io, process, thread};

use nearmiss_core::{Built, Configured, Entry, Registry, Scene, Settings};
use nearmiss_plugin::Fault;

use super::packets::PacketWriter;
use super::protocol::{
    Assignment, BuildReport, FAULT_MARK, Frame, Opening, Pass, Refusal, Request, WorkerSetup,
};
use super::{heap, oracle, untimed};
use nearmiss_results::statistics::median_time;

/// A build is repeated only while all of them together have taken less than this.
pub(crate) const BUILD_BUDGET: Duration = Duration::from_millis(200);

/// After a pass this long, what was in the caches before it makes no difference.
pub(crate) const LONG_PASS: Duration = Duration::from_millis(50);

/// Shorter passes than this are repeated, and their median is taken.
const SHORT_PASS: Duration = Duration::from_millis(5);

/// Builds one structure, and makes passes over it until the runner hangs up. The process then
/// exits.
pub fn serve(registry: &Registry) -> io::Result<()> {
    std::panic::set_hook(Box::new(|panic| match panic.payload().downcast_ref() {
        Some(Fault(fault)) => eprintln!("\n{FAULT_MARK} {fault}"),
        None => eprintln!("{}", panic.to_string().replace('\n', " ")),
    }));
    die_with_the_lab()?;
    let mut replies = PacketWriter::on_stdout()?;
    // Listening on another thread lets even a hung worker notice that the runner has gone.
    let (sender, requests) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        while Frame::read(&mut io::stdin().lock()).is_ok_and(|frame| sender.send(frame).is_ok()) {}
        process::exit(0)
    })?;
    let next = || requests.recv().map_err(io::Error::other);

    let assignment = match next()?.decode()? {
        Opening::Trial(assignment) => assignment,
        Opening::Untimed(setup) => {
            return untimed::serve(&set_up(&setup, registry)?, registry, next, &mut replies);
        }
        Opening::Oracle { query, memory, most_bytes } => {
            return limit_memory(memory)
                .and_then(|()| oracle::serve((registry, query), most_bytes, next, &mut replies));
        }
    };
    let scene = next()?;
    let entry = set_up(&assignment.setup, registry)?;
    let scene: Scene = { scene }.decode()?;

    // A build decodes the scene, and keeps that copy, which a plug-in is handed.
    let question =
        registry.question(scene.kind(), assignment.query).filter(|_| assignment.counts_heap);
    let own_copy = question.and_then(|it| heap::growth(|| it.open(&scene)).1);
    let build = |backend: &Configured| build(backend, &assignment, &scene, own_copy);
    let configure = |settings: &Settings| {
        let backend =
            entry.configure(settings).map_err(|error| Refusal::OfTheTrial(error.to_string()))?;
        backend
            .device()
            .map(|_| backend)
            .map_err(|reason| Refusal::OfTheMachine(reason.to_string()))
    };
    let (first, report) = match configure(&assignment.settings).and_then(|backend| build(&backend))
    {
        Ok(built) => built,
        Err(reason) => return Frame::encode(&Err::<BuildReport, _>(reason)).write(&mut replies),
    };
    let mut slots = HashMap::from([(assignment.index, first)]);
    let mut reply = Frame::encode(&Ok::<_, Refusal>(&report));
    loop {
        reply.write(&mut replies)?;
        reply = match next()?.decode()? {
            Request::Share(index, settings) => {
                let placed = configure(&settings).and_then(|backend| {
                    let shared = slots.values().find_map(|built| backend.reuse(&**built));
                    shared.map_or_else(|| build(&backend), |built| Ok((built, report.clone())))
                });
                Frame::encode(&placed.map(|(built, report)| {
                    slots.insert(index, built);
                    report
                }))
            }
            Request::Pass(index, pass) => make(
                pass,
                &mut **slots
                    .get_mut(&index)
                    .ok_or_else(|| io::Error::other("no trial in this slot"))?,
            ),
        };
    }
}

/// Starts the threads, sets the limit, and finds the backend.
fn set_up(setup: &WorkerSetup, registry: &Registry) -> io::Result<Entry> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(setup.threads).use_current_thread();
    pool.build_global().map_err(io::Error::other)?;
    // The threads' stacks count against the limit, but a failed allocation is what the runner
    // recognises.
    limit_memory(setup.memory_limit)?;
    let mut registry = registry.clone();
    setup.plugin.iter().for_each(|plugin| plugin.register(&mut registry, &[]));
    registry
        .get(&setup.backend)
        .cloned()
        .ok_or_else(|| io::Error::other("the worker's registry lacks this backend"))
}

fn make(pass: Pass, built: &mut dyn Built) -> Frame {
    match pass {
        Pass::Answers => {
            let answers = built.answers().map_err(|reason| reason.to_string());
            Frame::encode(&answers.map(|answers| (answers, built.memory_bytes() as u64)))
        }
        Pass::Time => {
            // A worker that has just woken finds the caches cold, and perhaps another core. That
            // would add up to half to a short pass.
            let first = built.time();
            let mut times = vec![if first < LONG_PASS { built.time() } else { first }];
            while times.len() < 5 && times.iter().sum::<Duration>() < SHORT_PASS {
                times.push(built.time());
            }
            Frame::encode(&median_time(times.into_iter()))
        }
        Pass::SampleTimes => Frame::encode(&built.sample_times()),
        Pass::Counters => Frame::encode(&built.counters()),
        Pass::Slice(cut, points) => Frame::encode(&built.slice(cut, &points)),
        Pass::Picture(sample) => Frame::encode(&built.picture(sample)),
        Pass::Levels => {
            let mut above = 0;
            let levels = (0..=9).map(|depth| built.level(depth));
            let levels = levels.take_while(|level| {
                level.len() <= 512 && level.len() > std::mem::replace(&mut above, level.len())
            });
            Frame::encode(&levels.collect::<Vec<_>>())
        }
    }
}

/// The structure with the median time of its builds, or why the backend refuses. With the bytes of
/// its `own_copy` of the scene, its heap is counted.
fn build(
    backend: &Configured,
    assignment: &Assignment,
    scene: &Scene,
    own_copy: Option<u64>,
) -> Result<(Box<dyn Built>, BuildReport), Refusal> {
    let mut times = Vec::new();
    loop {
        let make = || backend.build(assignment.query, scene, assignment.seed);
        let (built, grown) = if own_copy.is_some() { heap::growth(make) } else { (make(), None) };
        let built = built.map_err(|reason| Refusal::OfTheTrial(reason.to_string()))?;
        times.push(built.build_time());
        if times.len() >= assignment.builds || times.iter().sum::<Duration>() >= BUILD_BUDGET {
            let (time, memory_bytes) =
                (median_time(times.into_iter()), built.memory_bytes() as u64);
            let report = BuildReport {
                time,
                memory_bytes,
                heap_bytes: grown
                    .zip(own_copy)
                    .map(|(all, copy)| all.saturating_sub(copy))
                    .filter(|_| memory_bytes < 1 << 30),
                device: backend.device().ok().flatten(),
                floor: built.floor(),
            };
            return Ok((built, report));
        }
    }
}

/// Covers a worker that cannot notice the closed pipe, because it is stopped or its exit hangs.
#[cfg(target_os = "linux")]
fn die_with_the_lab() -> io::Result<()> {
    Ok(rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?)
}

#[cfg(not(target_os = "linux"))]
fn die_with_the_lab() -> io::Result<()> {
    Ok(())
}

/// Limits the writable memory, rather than the address space, which allocators reserve freely.
#[cfg(target_os = "linux")]
fn limit_memory(bytes: u64) -> io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let Rlimit { current, maximum } = getrlimit(Resource::Data);
    setrlimit(
        Resource::Data,
        Rlimit { current: Some(bytes.min(current.unwrap_or(u64::MAX))), maximum },
    )?;
    // A worker that runs out aborts, and must not leave gigabytes of core behind.
    Ok(setrlimit(Resource::Core, Rlimit { current: Some(0), ..getrlimit(Resource::Core) })?)
}

#[cfg(not(target_os = "linux"))]
fn limit_memory(_: u64) -> io::Result<()> {
    Ok(())
}
