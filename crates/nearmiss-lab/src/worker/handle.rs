//! The lab's side: one worker process, under its time limit.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::{Assignment, BuildReport, Frame, Pass, WORKER_COMMAND};
use crate::results::Status;

/// How much of a worker's last output is kept for the message.
const LAST_WORDS: usize = 600;

/// Why a trial has no measurements.
#[derive(Debug, Clone)]
pub(crate) struct Failure {
    pub(crate) status: Status,
    pub(crate) message: String,
}

/// A running worker. Dropping it ends the process.
pub(crate) struct Worker {
    child: Child,
    requests: Sender<Vec<Frame>>,
    replies: Receiver<Frame>,
    last_words: Receiver<String>,
    timeout: Duration,
    /// The time spent on this worker's requests. Waiting for its turn does not count.
    used: Duration,
    memory_limit: u64,
}

impl Worker {
    /// Starts a worker and has it build.
    pub(crate) fn start(
        assignment: &Assignment,
        scene: &Frame,
        timeout: Duration,
    ) -> Result<(Self, BuildReport), Failure> {
        let mut worker = Self::spawn(timeout, assignment.memory_limit)
            .map_err(|error| Failure { status: Status::Crashed, message: format!("cannot start a worker: {error}") })?;
        let report: Result<BuildReport, String> =
            worker.ask(vec![Frame::encode(assignment), scene.clone()], "the build")?;
        report.map(|report| (worker, report)).map_err(|message| Failure { status: Status::Unsupported, message })
    }

    /// Has the worker make one pass.
    pub(crate) fn pass<T: DeserializeOwned>(&mut self, pass: Pass) -> Result<T, Failure> {
        self.ask(vec![Frame::encode(&pass)], "a pass")
    }

    fn spawn(timeout: Duration, memory_limit: u64) -> io::Result<Self> {
        let mut command = Command::new(own_program()?);
        command.arg(WORKER_COMMAND).env("RUST_BACKTRACE", "0");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((requests, inbox), (outbox, replies)) = (mpsc::channel::<Vec<Frame>>(), mpsc::channel());
        let (testament, last_words) = mpsc::channel();
        let worker = Self { child, requests, replies, last_words, timeout, used: Duration::ZERO, memory_limit };
        let ((mut stdin, mut stdout), stderr) = pipes.ok_or_else(|| io::Error::other("no pipes"))?;

        // Pipes block, so they get threads, and the lab waits on a channel with a deadline instead.
        thread::Builder::new().spawn(move || -> io::Result<()> {
            for frames in inbox {
                frames.iter().try_for_each(|frame| frame.write(&mut stdin))?;
                outbox.send(Frame::read(&mut stdout)?).map_err(io::Error::other)?;
            }
            Ok(())
        })?;
        thread::Builder::new().spawn(move || testament.send(tail(stderr)))?;
        Ok(worker)
    }

    fn ask<T: DeserializeOwned>(&mut self, frames: Vec<Frame>, stage: &str) -> Result<T, Failure> {
        let start = Instant::now();
        let reply = match self.requests.send(frames) {
            Ok(()) => self.replies.recv_timeout(self.timeout.saturating_sub(self.used)),
            Err(_) => Err(RecvTimeoutError::Disconnected),
        };
        self.used += start.elapsed();
        match reply {
            Ok(frame) => frame.decode().map_err(|_| self.post_mortem(stage)),
            Err(RecvTimeoutError::Disconnected) => Err(self.post_mortem(stage)),
            Err(RecvTimeoutError::Timeout) => {
                let limit = self.timeout.as_secs_f64();
                let message =
                    format!("used up its {limit} s during {stage}; raise measure.timeout_s to give it longer");
                Err(Failure { status: Status::Timeout, message })
            }
        }
    }

    fn post_mortem(&mut self, stage: &str) -> Failure {
        // Standard error closes when the process ends. One that lingers is ended here.
        let output = self.last_words.recv_timeout(Duration::from_secs(2));
        let killed_here = output.is_err() && self.child.kill().is_ok();
        let exit = self.child.wait();
        let output = output.unwrap_or_default();
        let mebibytes = self.memory_limit >> 20;
        if output.contains("memory allocation of") {
            let message =
                format!("needed over {mebibytes} MiB during {stage}; raise measure.memory_mb to give it more");
            return Failure { status: Status::OutOfMemory, message };
        }
        let ending = exit.as_ref().map_or_else(io::Error::to_string, ExitStatus::to_string);
        let hint =
            if !killed_here && ending.contains("SIGKILL") { ", perhaps by the system for want of memory" } else { "" };
        let output = if output.is_empty() { output } else { format!(": {output}") };
        Failure { status: Status::Crashed, message: format!("ended during {stage} ({ending}{hint}){output}") }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Both fail only if the process has ended and been reaped already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// On Linux this names the running image even after a rebuild has replaced its file, so that all
/// trials of a run use the same code.
fn own_program() -> io::Result<std::path::PathBuf> {
    let image = std::path::Path::new("/proc/self/exe");
    if cfg!(target_os = "linux") && image.exists() { Ok(image.to_owned()) } else { std::env::current_exe() }
}

/// Drains a stream, and gives its end on one line.
fn tail(mut stream: impl Read) -> String {
    let (mut kept, mut buffer) = (Vec::new(), [0; 4096]);
    while let Ok(count @ 1..) = stream.read(&mut buffer) {
        kept.extend(&buffer[..count]);
        kept.drain(..kept.len().saturating_sub(LAST_WORDS));
    }
    String::from_utf8_lossy(&kept).split_whitespace().collect::<Vec<_>>().join(" ")
}
