//! A plug-in behind the interface of every backend.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use nearmiss_core::problem::{AnswerList, Arrays, QueryEntry};
use nearmiss_core::{
    About, Built, Counters, Foreign, Guarantee, Params, Query, Registry, Scene, Timing,
    Unsupported, Value,
};

use crate::description::{Declared, Form};
use crate::process::{Process, after, first_word, quoted};
use crate::{Description, Plugin, Program};

/// What a plug-in's pass panics with, as any backend panics that cannot go on. It tells what the
/// program did wrong.
#[derive(Debug)]
pub struct Fault(pub String);

/// The registry's names last as long as the process. A plug-in has few, and is registered once.
pub(crate) fn lasting(text: &str) -> &'static str {
    text.to_owned().leak()
}

/// The `idle` processes have been greeted, and are used before any is started.
pub(crate) fn register(
    plugin: &Plugin,
    about: About,
    given: &[String],
    idle: Vec<Process>,
    registry: &mut Registry,
) {
    let claim = |question: QueryEntry| (question.query(), question.kind());
    let (Ok(description), Some(program)) = (&plugin.description, &plugin.program) else {
        let given: Vec<&str> = given.iter().map(|name| lasting(name)).collect();
        return registry.add_foreign(
            about,
            registry.questions().map(claim).collect(),
            move |params| {
                given.iter().for_each(|name| params.unchecked(name));
                Unavailable
            },
        );
    };
    let text = |own: &str, usual| if own.is_empty() { usual } else { lasting(own) };
    let about = About::new(
        about.name,
        description.family.unwrap_or(about.family),
        text(&description.summary, about.summary),
    )
    .citing(text(&description.citation, about.citation))
    .departing(match &description.departures[..] {
        [] => about.departures,
        own => own.iter().map(|it| lasting(it)).collect::<Vec<_>>().leak(),
    })
    .of_version(lasting(&description.version));
    let host = Arc::new(Host {
        program: program.clone(),
        description: description.clone(),
        loaded: plugin.loaded.clone(),
        questions: description.questions(registry),
        idle: Mutex::new(idle),
    });
    let readers: Vec<_> =
        description.params.iter().map(|declared| reader(declared, registry)).collect();
    registry.add_foreign(
        about,
        host.questions.iter().copied().map(claim).collect(),
        move |params| Remote {
            host: host.clone(),
            settings: readers.iter().map(|read| read(params)).collect(),
        },
    );
}

/// Declares a parameter, and gives the request that sets it.
fn reader(
    declared: &Declared,
    registry: &Registry,
) -> impl Fn(&mut Params) -> String + Send + Sync + use<> {
    let (name, help, form) =
        (lasting(&declared.name), lasting(&declared.help), declared.form.clone());
    let queries: &[Query] =
        if declared.queries.is_empty() { registry.queries() } else { declared.queries.clone() }
            .leak();
    move |params| {
        let value = params.only_for(queries, |params| match form {
            Form::Flag(default) => params.flag(name, default, help).to_string(),
            Form::Integer([default, least, most]) => {
                params.integer(name, default, least..=most, help).to_string()
            }
            Form::Number([default, least, most]) => {
                Value::Number(params.number(name, default, least..=most, help)).to_string()
            }
            Form::Choice(default, ref words) => {
                let choices: Vec<(&str, usize)> =
                    words.iter().map(String::as_str).zip(0..).collect();
                words[params.choice(name, default, &choices, help)].clone()
            }
        });
        format!("set {name} {value}")
    }
}

struct Unavailable;

impl Foreign for Unavailable {
    fn guarantee(&self, _: Query) -> Guarantee {
        Guarantee::Approximate
    }

    fn build(&self, _: Query, _: &Scene, _: u64, _: usize) -> Result<Box<dyn Built>, Unsupported> {
        Err(Unsupported::because("the plug-in has not described itself"))
    }
}

struct Host {
    program: Program,
    description: Description,
    loaded: Option<PathBuf>,
    questions: Vec<QueryEntry>,
    /// Processes whose structure is no longer wanted. Starting an interpreter can take longer than
    /// many builds.
    idle: Mutex<Vec<Process>>,
}

impl Host {
    fn process(&self) -> Result<Process, String> {
        if let Some(process) = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop() {
            return Ok(process);
        }
        let (mut process, _) =
            Process::start(&self.program, Stdio::inherit(), self.loaded.as_deref())?;
        process.greet()?;
        process.list_libraries(self.loaded.as_deref());
        process.longest_line = 1 << 31;
        Ok(process)
    }
}

/// A plug-in with a value for each parameter.
struct Remote {
    host: Arc<Host>,
    settings: Vec<String>,
}

impl Foreign for Remote {
    fn guarantee(&self, query: Query) -> Guarantee {
        let declared = self.host.description.queries.iter().find(|&&(known, _)| known == query);
        declared.map_or(Guarantee::Approximate, |&(_, guarantee)| guarantee)
    }

    fn build(
        &self,
        query: Query,
        scene: &Scene,
        seed: u64,
        threads: usize,
    ) -> Result<Box<dyn Built>, Unsupported> {
        let known = self
            .host
            .questions
            .iter()
            .find(|question| question.query() == query && question.kind() == scene.kind());
        let question = *known.ok_or_else(|| {
            Unsupported::because(format!("it does not answer {query} on a {} scene", scene.kind()))
        })?;
        let mut structure = Structure {
            process: RefCell::new(Some(self.host.process().unwrap_or_else(|fault| raise(fault)))),
            host: self.host.clone(),
            question,
            samples: question.samples(scene),
            has_frames: scene.has_frames(),
            is_used: false,
            build_time: Duration::ZERO,
            memory_bytes: OnceCell::new(),
        };
        structure.build_time = structure.talk(|process| {
            process.send(&format!("scene {query} {} {seed} {threads}", structure.samples));
            self.settings.iter().for_each(|setting| process.send(setting));
            match question.open(scene).arrays(&mut Arrays(process.requests())) {
                Ok(()) => build(process),
                Err(reason) => Ok(Err(reason)),
            }
        })?;
        Ok(Box::new(structure))
    }
}

fn raise(fault: String) -> ! {
    std::panic::panic_any(Fault(fault))
}

fn refused_late<T>(reason: Unsupported) -> T {
    raise(format!("refused a scene that it had answered: {reason}"))
}

fn build(process: &mut Process) -> Result<Result<Duration, Unsupported>, String> {
    process.send("build");
    let line = process.line()?;
    match first_word(&line) {
        ("unsupported", reason) => {
            Ok(Err(Unsupported::because(reason.replace(char::is_control, " "))))
        }
        _ => nanoseconds(after(&line, "built")?).map(Ok),
    }
}

fn whole(word: &str, unit: &str) -> Result<u64, String> {
    word.parse().map_err(|_| format!("gave {} for a whole number of {unit}", quoted(word)))
}

fn nanoseconds(word: &str) -> Result<Duration, String> {
    whole(word, "nanoseconds").map(Duration::from_nanos)
}

/// What a process has built.
struct Structure {
    /// `None` after a fault.
    process: RefCell<Option<Process>>,
    host: Arc<Host>,
    question: QueryEntry,
    samples: usize,
    has_frames: bool,
    /// Whether a pass has been made since the build.
    is_used: bool,
    build_time: Duration,
    memory_bytes: OnceCell<usize>,
}

impl Structure {
    /// A fault ends the program first, so that all its output comes before the message.
    fn talk<T>(&self, exchange: impl FnOnce(&mut Process) -> Result<T, String>) -> T {
        let mut process = self.process.take().unwrap_or_else(|| raise("has failed before".into()));
        let outcome = exchange(&mut process).inspect(|_| _ = self.process.replace(Some(process)));
        outcome.unwrap_or_else(|fault| raise(fault))
    }

    /// Makes a pass that gives a line for each sample. One over frames starts from a build of its
    /// own.
    fn each<T>(
        &mut self,
        [request, word]: [&str; 2],
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Vec<T>, Unsupported> {
        if std::mem::replace(&mut self.is_used, true) && self.has_frames {
            self.talk(build)?;
        }
        self.talk(|process| {
            process.send(request);
            let mut results = Vec::with_capacity(self.samples);
            loop {
                let (line, count, samples) = (process.line()?, results.len(), self.samples);
                match first_word(&line) {
                    ("unsupported", reason) => return Ok(Err(Unsupported::because(reason))),
                    ("end", _) if count == samples => return Ok(Ok(results)),
                    ("end", _) => {
                        return Err(format!("gave {count} {request} for {samples} samples"));
                    }
                    _ if count == samples => {
                        return Err(format!(
                            "printed {} after all {samples} {request}",
                            quoted(&line)
                        ));
                    }
                    _ => results.push(parse(after(&line, word)?)?),
                }
            }
        })
    }
}

impl Drop for Structure {
    fn drop(&mut self) {
        self.host.idle.lock().unwrap_or_else(PoisonError::into_inner).extend(self.process.take());
    }
}

impl Built for Structure {
    fn build_time(&self) -> Duration {
        self.build_time
    }

    fn memory_bytes(&self) -> usize {
        *self.memory_bytes.get_or_init(|| {
            self.talk(|process| {
                process.send("memory");
                Ok(whole(&process.reply("memory")?, "bytes")? as usize)
            })
        })
    }

    fn answers(&mut self) -> Result<AnswerList, Unsupported> {
        let question = self.question;
        let wrong = |line: &str| {
            format!(
                "answered {}, but an answer to {} is {}",
                quoted(line),
                question.query(),
                question.form()
            )
        };
        // Each is checked as it comes, since a program that has gone astray may never end its list.
        let checked = |line: &str| {
            question.parse(&[line.to_owned()]).map(|_| line.to_owned()).map_err(|_| wrong(line))
        };
        let lines = self.each(["answers", "answer"], checked)?;
        Ok(self.talk(|process| {
            process.list_libraries(self.host.loaded.as_deref());
            question.parse(&lines).map_err(|index| wrong(&lines[index]))
        }))
    }

    fn time(&mut self) -> Duration {
        if self.has_frames {
            return self.sample_times().iter().map(Timing::total).sum();
        }
        self.talk(|process| {
            process.send("time");
            nanoseconds(&process.reply("time")?)
        })
    }

    fn sample_times(&mut self) -> Vec<Timing> {
        let timing = |line: &str| {
            let (query, update) = first_word(line);
            Ok(Timing {
                query: nanoseconds(query)?,
                update: nanoseconds(if update.is_empty() { "0" } else { update })?,
            })
        };
        self.each(["times", "time"], timing).unwrap_or_else(refused_late)
    }

    fn counters(&mut self) -> Vec<Counters> {
        if self.talk(|process| Ok(process.version < 2)) {
            return vec![Counters::default(); self.samples];
        }
        // The runner adds them up, over the samples and over the four kinds.
        let total = Cell::new(0_u64);
        let counters = |line: &str| {
            let (mut it, mut rest) = (Counters::default(), line);
            for count in [
                &mut it.volume_tests,
                &mut it.triangle_tests,
                &mut it.support_calls,
                &mut it.iterations,
            ] {
                let word;
                (word, rest) = first_word(rest);
                *count = whole(word, "tests")?;
                let too_many =
                    || format!("gave the count {count}, with which their sum needs over 64 bits");
                total.set(total.get().checked_add(*count).ok_or_else(too_many)?);
            }
            Ok(it)
        };
        self.each(["counts", "count"], counters).unwrap_or_else(refused_late)
    }

    fn floor(&self) -> Option<Duration> {
        let floor = self.talk(|process| {
            if process.version < 2 {
                return Ok(Duration::ZERO);
            }
            process.send("floor");
            nanoseconds(&process.reply("floor")?)
        });
        Some(floor).filter(|it| !it.is_zero())
    }
}
