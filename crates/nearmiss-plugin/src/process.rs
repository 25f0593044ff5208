//! A running plug-in, and the lines that pass to it and back.

use std::io::{self, BufRead, BufReader, BufWriter, Cursor, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use crate::supervised::Supervised;
use crate::{PROTOCOL, Program, loaded};

/// How much of a wrong line is quoted.
const QUOTED: usize = 200;

/// Dropping it ends the program, and all that it has started.
pub(crate) struct Process {
    /// `None` for a transcript.
    child: Option<Arc<Supervised>>,
    requests: BufWriter<Box<dyn Write + Send>>,
    replies: BufReader<Box<dyn Read + Send>>,
    /// The most bytes that a line may have.
    pub(crate) longest_line: u64,
    /// The version of the protocol that it speaks.
    pub(crate) version: u32,
}

impl Process {
    /// Gives it with a handle by which another thread can end it.
    pub(crate) fn start(
        program: &Program,
        errors: Stdio,
        loaded: Option<&Path>,
    ) -> Result<(Self, Arc<Supervised>), String> {
        let unable = |reason: String| format!("cannot be started: {reason}");
        if !program.working_folder().is_ok_and(|folder| folder.is_dir()) {
            return Err(unable(format!("there is no folder {}", program.folder.display())));
        }
        let mut command = Command::new(program.executable().map_err(unable)?);
        command.current_dir(program.working_folder().map_err(|error| unable(error.to_string()))?);
        command.args(&program.command[1..]).stderr(errors);
        command.envs(loaded.map(|list| (loaded::LIST, list)));
        let (child, requests, replies) =
            Supervised::start(&mut command, true).map_err(|error| unable(error.to_string()))?;
        let child = Arc::new(child);
        Ok((Self::over(Some(child.clone()), Box::new(requests), Box::new(replies)), child))
    }

    /// One that prints these bytes, whatever it is asked.
    pub(crate) fn of_transcript(transcript: &[u8]) -> Self {
        Self::over(None, Box::new(io::sink()), Box::new(Cursor::new(transcript.to_vec())))
    }

    fn over(
        child: Option<Arc<Supervised>>,
        requests: Box<dyn Write + Send>,
        replies: Box<dyn Read + Send>,
    ) -> Self {
        let (requests, replies) = (BufWriter::new(requests), BufReader::new(replies));
        Self { child, requests, replies, longest_line: 1 << 16, version: 1 }
    }

    /// Adds the libraries of the program, and of all that it has started, to a list of loaded
    /// files.
    pub(crate) fn list_libraries(&self, list: Option<&Path>) {
        if let Some((group, list)) = self.child.as_ref().and_then(|it| it.group()).zip(list) {
            loaded::list_mapped(group, list);
        }
    }

    /// Agrees on the version, and gives the lines of the description.
    pub(crate) fn greet(&mut self) -> Result<Vec<String>, String> {
        self.send(&format!("hello {PROTOCOL}"));
        match self.reply("protocol")?.parse() {
            Ok(version @ 1..=PROTOCOL) => self.version = version,
            _ => {
                return Err(format!(
                    "speaks no version of the protocol up to {PROTOCOL}; upgrade nearmiss"
                ));
            }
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

    /// A program that has stopped listening is found out by its next reply, which tells more than a
    /// broken pipe.
    pub(crate) fn send(&mut self, line: &str) {
        let _ = writeln!(self.requests, "{line}");
    }

    /// Its standard input.
    pub(crate) fn requests(&mut self) -> &mut impl Write {
        &mut self.requests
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

    fn ending(&self) -> String {
        self.child
            .as_ref()
            .and_then(|child| child.exit())
            .map_or("closed its standard output".into(), |status| format!("ended ({status})"))
    }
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
    let shown: String =
        text.chars().take(QUOTED).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("\"{shown}{}\"", if text.chars().nth(QUOTED).is_some() { "…" } else { "" })
}
