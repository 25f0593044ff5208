//! A running plug-in, and the lines that pass to it and back.

use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::{PROTOCOL, Program, loaded};

/// How much of a program's last output is kept for a message.
const LAST_WORDS: usize = 600;
/// How much of a wrong line is quoted.
const QUOTED: usize = 200;

/// Dropping it ends the program, and all that it has started.
pub(crate) struct Process {
    child: Child,
    /// A shell in the plug-in's process group, which kills the group when its input ends. That happens however
    /// this process dies, so not even a hung plug-in outlives it.
    guardian: Option<Child>,
    requests: BufWriter<ChildStdin>,
    replies: BufReader<ChildStdout>,
    /// The most bytes that a line may have.
    pub(crate) longest_line: u64,
}

impl Process {
    pub(crate) fn start(program: &Program, errors: Stdio, loaded: Option<&Path>) -> Result<Self, String> {
        let unable = |reason: String| format!("cannot be started: {reason}");
        if !program.working_folder().is_ok_and(|folder| folder.is_dir()) {
            return Err(unable(format!("there is no folder {}", program.folder.display())));
        }
        let mut command = Command::new(program.executable().map_err(unable)?);
        command.current_dir(program.working_folder().map_err(|error| unable(error.to_string()))?);
        command.args(&program.command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors);
        command.envs(loaded.map(|list| (loaded::LIST, list)));
        let guardian = guard(&mut command);
        let mut child = command.spawn().map_err(|error| unable(error.to_string()))?;
        let (requests, replies) = child.stdin.take().zip(child.stdout.take()).ok_or("has no pipes")?;
        let (requests, replies) = (BufWriter::new(requests), BufReader::new(replies));
        Ok(Self { child, guardian, requests, replies, longest_line: 1 << 16 })
    }

    /// Adds the libraries of the program, and of all that it has started, to a list of loaded files.
    pub(crate) fn list_libraries(&self, list: Option<&Path>) {
        if let Some((guardian, list)) = self.guardian.as_ref().zip(list) {
            loaded::list_mapped(guardian.id(), list);
        }
    }

    /// Its standard error, if that is piped.
    pub(crate) fn take_errors(&mut self) -> Option<ChildStderr> {
        self.child.stderr.take()
    }

    /// The program is killed when this is dropped.
    pub(crate) fn take_lifeline(&mut self) -> Option<ChildStdin> {
        self.guardian.as_mut()?.stdin.take()
    }

    /// Agrees on the version, and gives the lines of the description.
    pub(crate) fn greet(&mut self) -> Result<Vec<String>, String> {
        self.send(&format!("hello {PROTOCOL}"));
        match self.reply("protocol")?.parse() {
            Ok(1..=PROTOCOL) => {}
            _ => return Err(format!("speaks no version of the protocol up to {PROTOCOL}; upgrade nearmiss")),
        }
        let mut lines = Vec::new();
        while lines.len() < 1000 {
            match self.line()? {
                line if line == "end" => return Ok(lines),
                line => lines.push(line),
            }
        }
        Err("describes itself in over 1,000 lines; close the description with `end`".into())
    }

    pub(crate) fn send(&mut self, line: &str) {
        self.write(line.as_bytes());
        self.write(b"\n");
    }

    /// A program that has stopped listening is found out by its next reply, which tells more than a broken pipe.
    pub(crate) fn write(&mut self, bytes: &[u8]) {
        let _ = self.requests.write_all(bytes);
    }

    /// The next line, without its ending.
    pub(crate) fn line(&mut self) -> Result<String, String> {
        let _ = self.requests.flush();
        let mut bytes = Vec::new();
        let read = (&mut self.replies).take(self.longest_line).read_until(b'\n', &mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        match read {
            Ok(_) if text.ends_with('\n') => Ok(text.trim_end().to_owned()),
            Ok(count) if count as u64 == self.longest_line => {
                Err(format!("printed a line without end: {}", quoted(&text)))
            }
            _ if text.is_empty() => Err(self.ending()),
            _ => Err(format!("{} after printing {}", self.ending(), quoted(&text))),
        }
    }

    /// The rest of the next line, which must begin with this word.
    pub(crate) fn reply(&mut self, word: &str) -> Result<String, String> {
        let line = self.line()?;
        after(&line, word).map(str::to_owned)
    }

    /// For a program that has closed its output, and so is most likely about to exit.
    fn ending(&mut self) -> String {
        for _ in 0..500 {
            if let Ok(Some(status)) = self.child.try_wait() {
                return format!("ended ({status})");
            }
            thread::sleep(Duration::from_millis(2));
        }
        "closed its standard output".into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only for a process that has ended already. Waiting closes the guardian's input.
        let _ = self.child.kill();
        let _ = self.guardian.as_mut().map(Child::wait);
        let _ = self.child.wait();
    }
}

#[cfg(unix)]
fn guard(command: &mut Command) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
    let guardian = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    command.process_group(i32::try_from(guardian.id()).ok()?);
    Some(guardian)
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> Option<Child> {
    None
}

/// A line's first word, and the rest.
pub(crate) fn first_word(line: &str) -> (&str, &str) {
    line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The rest of a line that must begin with this word.
pub(crate) fn after<'a>(line: &'a str, word: &str) -> Result<&'a str, String> {
    match first_word(line) {
        (first, rest) if first == word => Ok(rest),
        _ => Err(format!("printed {} in the place of `{word}`", quoted(line))),
    }
}

pub(crate) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(QUOTED).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("\"{shown}{}\"", if text.chars().nth(QUOTED).is_some() { "…" } else { "" })
}

/// Drains a stream, and gives its end on one line.
pub fn tail(mut stream: impl Read) -> String {
    let (mut kept, mut buffer) = (Vec::new(), [0; 4096]);
    while let Ok(count @ 1..) = stream.read(&mut buffer) {
        kept.extend(&buffer[..count]);
        kept.drain(..kept.len().saturating_sub(LAST_WORDS));
    }
    let text = String::from_utf8_lossy(&kept).replace(char::is_control, " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
