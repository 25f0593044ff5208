//! A backend that goes wrong as it is told to. Each build adds the worker's process id to
//! `builds.log`.

use std::io::Write;
use std::process::Command;

use nearmiss::geometry::Pose;
use nearmiss::*;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    Hang,
    Panic,
    LatePanic,
    Abort,
    Hoard,
    Refuse,
    Chatter,
    Flood,
    Orphan,
    Lie,
    Dawdle,
    Killed,
    None,
}

const FAULTS: [(&str, Fault); 13] = [
    ("hang", Fault::Hang),
    ("panic", Fault::Panic),
    ("late-panic", Fault::LatePanic),
    ("abort", Fault::Abort),
    ("hoard", Fault::Hoard),
    ("refuse", Fault::Refuse),
    ("chatter", Fault::Chatter),
    ("flood", Fault::Flood),
    ("orphan", Fault::Orphan),
    ("lie", Fault::Lie),
    ("dawdle", Fault::Dawdle),
    ("killed", Fault::Killed),
    ("none", Fault::None),
];

#[derive(Clone)]
pub(crate) struct Faulty {
    fault: Fault,
    in_query: Fault,
}

impl Backend for Faulty {
    const ABOUT: About =
        About::new("faulty", Family::Randomized, "always says that the meshes meet");

    fn new(params: &mut Params) -> Self {
        let fault = params.choice("fault", Fault::Lie, &FAULTS, "what goes wrong");
        params.at_query_time(|params| {
            params.integer("knob", 0, 0..=1000, "nothing");
            Self {
                fault,
                in_query: params.choice(
                    "in_query",
                    Fault::None,
                    &FAULTS,
                    "what else, without a new build",
                ),
            }
        })
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        if self.fault == Fault::Lie { Guarantee::Exact } else { Guarantee::Conservative }
    }
}

/// With this argument, the program stays until its sandbox is removed.
pub(crate) const LINGER: &str = "linger";

/// Starts threads that print for as long as the worker lives: parts of lines, and bytes that are no
/// text.
fn flood() {
    for noise in [&b"nearmiss"[..], b"\xFF\0near\n\xFF"] {
        std::thread::spawn(move || {
            let mut stdout = std::io::stdout();
            while stdout.write_all(&noise.repeat(1000)).and_then(|()| stdout.flush()).is_ok() {
                std::thread::sleep(std::time::Duration::from_micros(100));
            }
        });
    }
}

impl PairBackend for Faulty {
    type Model = ();
    type Scratch = u32;

    fn build(&self, _: Meshes) -> Result<(), Unsupported> {
        let mut log =
            std::fs::File::options().create(true).append(true).open("builds.log").unwrap();
        log.write_all(format!("{}\n", std::process::id()).as_bytes()).unwrap();
        match self.fault {
            Fault::Panic => panic!("the tree fell over"),
            Fault::Hoard => drop(std::hint::black_box(vec![1_u8; 1 << 30])),
            Fault::Flood => flood(),
            Fault::Orphan => {
                #[allow(clippy::zombie_processes, reason = "it is meant to outlive the worker")]
                Command::new(std::env::current_exe().unwrap()).arg(LINGER).spawn().unwrap();
                panic!("the tree fell over")
            }
            Fault::Refuse => return Err(Unsupported::because("needs a convex mesh")),
            _ => {}
        }
        Ok(())
    }

    fn memory_bytes(&self, (): &()) -> usize {
        0
    }
}

impl Intersect for Faulty {
    fn intersect(&self, (): &(), _: &Pose, calls: &mut u32, _: &mut impl Probe) -> bool {
        for fault in [self.fault, self.in_query] {
            match fault {
                Fault::Hang => std::thread::sleep(std::time::Duration::from_secs(3600)),
                Fault::Dawdle => std::thread::sleep(std::time::Duration::from_micros(200)),
                Fault::Abort => std::process::abort(),
                Fault::LatePanic => {
                    *calls += 1;
                    assert!(*calls <= 25, "worn out");
                }
                Fault::Chatter => println!("still here"),
                Fault::Flood => print!("no line end"),
                Fault::Killed => crate::endings::signal("KILL", &std::process::id().to_string()),
                _ => {}
            }
        }
        true
    }
}
