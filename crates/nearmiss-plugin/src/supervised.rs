//! A child process that may hang or die, and must not outlive its use. Workers and plug-ins are
//! both such.

use std::io::{self, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// How much of a program's last output is kept for a message.
const TAIL_BYTES: usize = 600;
/// How long a program that has closed its output is given to exit.
const GRACE: Duration = Duration::from_secs(2);

/// A running program. Dropping it ends the program.
pub struct Supervised(Mutex<Running>);

struct Running {
    child: Child,
    /// A shell in the program's process group, which kills the group when its input ends. That
    /// happens however this process dies, so not even a hung program outlives it.
    guardian: Option<Child>,
    has_own_group: bool,
    last_output: Receiver<Tail>,
}

impl Supervised {
    /// Starts it, and gives its input and its output. If its standard error is piped, the end of
    /// that is kept.
    ///
    /// With `own_group`, all that it starts ends with it. Without, it gets the terminal's signals.
    pub fn start(
        command: &mut Command,
        own_group: bool,
    ) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        let guardian = own_group.then(|| guard(command)).flatten();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (pipes, errors) = (child.stdin.take().zip(child.stdout.take()), child.stderr.take());
        let (sender, last_output) = mpsc::channel();
        let running = Running { child, guardian, has_own_group: own_group, last_output };
        let supervised = Self(Mutex::new(running));
        if let Some(mut errors) = errors {
            thread::Builder::new().spawn(move || {
                let mut tail = Tail::default();
                let _ = io::copy(&mut errors, &mut tail);
                sender.send(tail)
            })?;
        }
        let (input, output) = pipes.ok_or_else(|| io::Error::other("no pipes"))?;
        Ok((supervised, input, output))
    }

    fn running(&self) -> MutexGuard<'_, Running> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Its process group, if it has its own.
    pub(crate) fn group(&self) -> Option<u32> {
        self.running().guardian.as_ref().map(Child::id)
    }

    /// Waits for the thread that reads its output, and takes the wait from `time_left`. Once that
    /// is used up, it is ended.
    pub fn wait_for<T>(
        &self,
        replies: &Receiver<T>,
        time_left: &mut Duration,
    ) -> Result<T, RecvTimeoutError> {
        let mut has_exited = false;
        loop {
            // A second at a time, so that a run which is suspended for an hour is charged no more
            // than that second.
            let (start, slice) = (Instant::now(), Duration::from_secs(1).min(*time_left));
            let reply = replies.recv_timeout(slice);
            *time_left -= start.elapsed().min(slice);
            if !matches!(reply, Err(RecvTimeoutError::Timeout)) {
                return reply;
            }
            // All that it wrote has had a slice in which to arrive, so its output is held open only
            // by a program that it started.
            if has_exited {
                return Err(RecvTimeoutError::Disconnected);
            }
            if time_left.is_zero() {
                self.end();
                return reply;
            }
            // In a group, any member may be the one that answers.
            let Running { child, has_own_group, .. } = &mut *self.running();
            has_exited = !*has_own_group && child.try_wait().is_ok_and(|status| status.is_some());
        }
    }

    /// For a program that has closed its output, and so is most likely about to exit. `None` if it
    /// lingers.
    pub fn exit(&self) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.running().child.try_wait() {
                Ok(None) if start.elapsed() < GRACE => {}
                status => return status.ok()?,
            }
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// Kills it, unless it has exited.
    pub fn end(&self) {
        let Running { child, guardian, .. } = &mut *self.running();
        // These fail only for a process that has ended already. Waiting closes the guardian's
        // input.
        let _ = child.kill();
        let _ = guardian.as_mut().map(Child::wait);
        let _ = child.wait();
    }

    /// Ends it, and gives the end of its standard error on one line.
    pub fn last_output(&self) -> String {
        self.end();
        Tail::awaited(&self.running().last_output)
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        self.end();
    }
}

/// A program's last output, as the end of a message.
pub fn with_output(output: &str) -> String {
    if output.is_empty() { String::new() } else { format!("; its last output: {}", output.trim()) }
}

#[cfg(unix)]
fn guard(command: &mut Command) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
    let guardian =
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    command.process_group(i32::try_from(guardian.id()).ok()?);
    Some(guardian)
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> Option<Child> {
    None
}

/// Keeps the end of what is written to it.
#[derive(Default)]
pub struct Tail(Vec<u8>);

impl Tail {
    /// The one that a thread sends when an ended program's stream closes, on one line. Empty if the
    /// stream stays open.
    pub fn awaited(from: &Receiver<Self>) -> String {
        let Self(kept) = from.recv_timeout(GRACE).unwrap_or_default();
        let text = String::from_utf8_lossy(&kept).replace(char::is_control, " ");
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl Write for Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.extend(bytes);
        self.0.drain(..self.0.len().saturating_sub(TAIL_BYTES));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
