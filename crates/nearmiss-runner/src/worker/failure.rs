//! Why a trial has no measurements.

use nearmiss_plugin::Obstacle;
use nearmiss_results::Status;

#[derive(Debug, Clone)]
pub(crate) struct Failure {
    pub(crate) status: Status,
    pub(crate) message: String,
    /// Whether the cause lies with the machine or its user, so that another try may go better.
    pub(crate) from_outside: bool,
}

impl Failure {
    pub(super) fn new(status: Status, message: String) -> Self {
        Self { status, message, from_outside: false }
    }

    pub(crate) fn unsupported(reason: String) -> Self {
        Self::new(Status::Unsupported, reason)
    }

    pub(crate) fn crashed(message: String) -> Self {
        Self::new(Status::Crashed, message)
    }

    pub(crate) fn of_plugin(name: &str, obstacle: &Obstacle) -> Self {
        let (status, message) = match obstacle {
            Obstacle::NotInstalled(cure) => {
                (Status::Unsupported, format!("{name} is not installed; {cure}"))
            }
            Obstacle::NotStarted => (Status::Unsupported, "the plug-in was not started".into()),
            Obstacle::Broken(fault) => (Status::Crashed, format!("the plug-in {fault}")),
            Obstacle::Hung(fault) => (Status::Timeout, format!("the plug-in {fault}")),
        };
        Self { status, message, from_outside: true }
    }

    pub(super) fn from_outside(message: String) -> Self {
        Self { from_outside: true, ..Self::crashed(message) }
    }
}
