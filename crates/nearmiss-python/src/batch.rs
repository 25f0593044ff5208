//! Long work, without the GIL and with an ear for Ctrl-C.

use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use nearmiss_collide::Error;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::error::{raise, room};

/// Signals are looked at so often.
const TURN: Duration = Duration::from_millis(100);
/// A thread takes up to so many items at once, while they take it less than [`QUICK`].
const MOST_AT_ONCE: usize = 64;
const QUICK: Duration = Duration::from_micros(500);

/// The answers that are still to be found, from an index on, and the first error so far.
struct Queue<'a, T> {
    next: usize,
    open: &'a mut [T],
    fault: Option<(usize, Error)>,
}

/// The answer for each item of an array of this shape. A single one keeps the GIL, since giving it
/// up can take longer than the query.
#[inline]
pub(crate) fn each<T: Send + Default>(
    py: Python,
    (shape, threads): (&[usize], isize),
    answer: impl Fn(usize) -> Result<T, Error> + Sync,
) -> PyResult<Vec<T>> {
    let threads = match threads {
        -1 => thread::available_parallelism().map_or(1, usize::from),
        1..=1024 => threads as usize,
        _ => {
            return Err(PyValueError::new_err(
                "threads: give 1 to 1024, or -1 for one on each core",
            ));
        }
    };
    if shape.is_empty() {
        let only = answer(0);
        // A pending Ctrl-C would otherwise strike within the conversion of the answer.
        py.check_signals()?;
        return Ok(vec![only.map_err(raise)?]);
    }
    let count = shape.iter().product();
    let mut answers = room(count)?;
    answers.resize_with(count, T::default);
    let queue = Mutex::new(Queue { next: 0, open: &mut answers, fault: None });
    loop {
        py.detach(|| {
            let deadline = Instant::now() + TURN;
            thread::scope(|scope| {
                for _ in 1..threads.min(count) {
                    // The others do the work of a thread that cannot be started.
                    _ = thread::Builder::new()
                        .spawn_scoped(scope, || serve(&queue, deadline, &answer));
                }
                serve(&queue, deadline, &answer);
            });
        });
        py.check_signals()?;
        let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
        match queue.fault.take() {
            Some((index, Error::Input(fault))) => {
                return Err(raise(Error::Input(format!("at index {index}: {fault}"))));
            }
            Some((index, error @ Error::Undecided(_))) => {
                return Err(PyRuntimeError::new_err(format!("at index {index}: {error}")));
            }
            Some((_, error)) => return Err(raise(error)),
            None if queue.open.is_empty() => break,
            None => {}
        }
    }
    Ok(answers)
}

fn serve<T>(
    queue: &Mutex<Queue<T>>,
    deadline: Instant,
    answer: &impl Fn(usize) -> Result<T, Error>,
) {
    let (lock, mut at_once) = (|| queue.lock().unwrap_or_else(PoisonError::into_inner), 1);
    let mut now = Instant::now();
    while now < deadline {
        let (first, own) = {
            let queue = &mut *lock();
            let count = if queue.fault.is_some() { 0 } else { at_once.min(queue.open.len()) };
            queue.next += count;
            (queue.next - count, queue.open.split_off_mut(..count).unwrap_or_default())
        };
        if own.is_empty() {
            return;
        }
        for (index, slot) in (first..).zip(own) {
            match answer(index) {
                Ok(found) => *slot = found,
                Err(error) => {
                    let fault = &mut lock().fault;
                    *fault =
                        fault.take().filter(|earlier| earlier.0 < index).or(Some((index, error)));
                    return;
                }
            }
        }
        let started = std::mem::replace(&mut now, Instant::now());
        at_once =
            if now - started < QUICK { MOST_AT_ONCE.min(2 * at_once) } else { at_once.div_ceil(2) };
    }
}

/// Builds on another thread, which is left to finish alone after Ctrl-C.
pub(crate) fn build<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    thread::Builder::new().stack_size(8 << 20).spawn(move || _ = sender.send(work()))?;
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(TURN)) {
            Ok(built) => return built.map_err(raise),
            Err(mpsc::RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the build has crashed"));
            }
        }
    }
}
