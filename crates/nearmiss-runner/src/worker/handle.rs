//! The runner's side: one worker process.

use std::io::{self, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use nearmiss_plugin::{Supervised, Tail, own_command, with_output};
use serde::de::DeserializeOwned;

use super::failure::Failure;
use super::packets::PacketReader;
use super::protocol::{FAULT_MARK, Frame, WORKER_COMMAND};

use nearmiss_results::Status;

/// A running worker. Dropping it ends the process.
pub(super) struct Worker {
    child: Supervised,
    requests: Sender<Vec<Frame>>,
    replies: Receiver<Frame>,
    /// The end of what it printed to standard output, once that has closed.
    printed: Receiver<Tail>,
    timeout: Duration,
    ended: bool,
    memory_limit: u64,
}

impl Worker {
    pub(super) fn start(timeout: Duration, memory_limit: u64) -> Result<Self, Failure> {
        Self::spawn(timeout, memory_limit)
            .map_err(|error| Failure::from_outside(format!("cannot start a worker: {error}")))
    }

    fn spawn(timeout: Duration, memory_limit: u64) -> io::Result<Self> {
        let words = own_command()?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).arg(WORKER_COMMAND).env("RUST_BACKTRACE", "0");
        let (child, mut stdin, stdout) = Supervised::start(command.stderr(Stdio::piped()), false)?;
        let ((requests, inbox), (outbox, replies)) =
            (mpsc::channel::<Vec<Frame>>(), mpsc::channel());
        let (sender, printed) = mpsc::channel();
        // Pipes block, so each gets a thread, and the runner waits on a channel with a deadline
        // instead. Output is read even between requests, since a backend may print at any time.
        thread::Builder::new()
            .spawn(move || inbox.iter().flatten().try_for_each(|frame| frame.write(&mut stdin)))?;
        thread::Builder::new().spawn(move || {
            let mut tail = Tail::default();
            let mut packets = PacketReader::new(BufReader::new(stdout), &mut tail);
            while Frame::read(&mut packets).is_ok_and(|frame| outbox.send(frame).is_ok()) {}
            sender.send(tail)
        })?;
        Ok(Self { child, requests, replies, printed, timeout, ended: false, memory_limit })
    }

    /// Sends a request, and takes the wait for its reply from `time_left`. A failure ends the
    /// worker.
    pub(super) fn ask<T: DeserializeOwned>(
        &mut self,
        request: Vec<Frame>,
        stage: &str,
        time_left: &mut Duration,
    ) -> Result<T, Failure> {
        let reply = match self.requests.send(request) {
            Ok(()) => self.child.wait_for(&self.replies, time_left),
            Err(_) => Err(RecvTimeoutError::Disconnected),
        };
        let reply = match reply {
            Ok(frame) => frame.decode().map_err(|_| self.diagnose_exit(stage)),
            Err(RecvTimeoutError::Disconnected) => Err(self.diagnose_exit(stage)),
            Err(RecvTimeoutError::Timeout) => {
                let (limit, output) =
                    (self.timeout.as_secs_f64(), with_output(&self.last_output()));
                let message = format!(
                    "used up its {limit} s during {stage}; raise measure.timeout_s to give it \
                     longer{output}"
                );
                Err(Failure::new(Status::Timeout, message))
            }
        };
        reply.inspect_err(|_| self.ended = true)
    }

    pub(super) fn has_ended(&self) -> bool {
        self.ended
    }

    /// Ends it. Standard error comes last, since it tells why a worker ended.
    fn last_output(&self) -> String {
        let errors = self.child.last_output();
        format!("{} {errors}", Tail::awaited(&self.printed)).trim().to_owned()
    }

    fn diagnose_exit(&self, stage: &str) -> Failure {
        let (exit, output) = (self.child.exit(), self.last_output());
        let mebibytes = self.memory_limit >> 20;
        if ["memory allocation of", "std::bad_alloc", "MemoryError"]
            .iter()
            .any(|sign| output.contains(sign))
        {
            let message = format!(
                "needed over {mebibytes} MiB during {stage}; raise measure.memory_mb to give it \
                 more"
            );
            return Failure::new(Status::OutOfMemory, message);
        }
        if let Some((output, fault)) = output.rsplit_once(FAULT_MARK) {
            return Failure::crashed(format!(
                "during {stage}, the plug-in{fault}{}",
                with_output(output)
            ));
        }
        let ending = exit.map_or("it stopped answering".into(), |status| status.to_string());
        let hint = if ending.contains("SIGKILL") {
            ", perhaps by the system for want of memory"
        } else {
            ""
        };
        let output = if output.is_empty() { output } else { format!(": {output}") };
        let message = format!("ended during {stage} ({ending}{hint}){output}");
        if !["SIGKILL", "SIGINT", "SIGTERM", "SIGHUP"].iter().any(|signal| ending.contains(signal))
        {
            return Failure::crashed(message);
        }
        // Ctrl-C and Slurm signal the whole run. The runner's own signal, which stops the store,
        // gets time to arrive.
        thread::sleep(Duration::from_millis(200));
        Failure::from_outside(message)
    }
}
