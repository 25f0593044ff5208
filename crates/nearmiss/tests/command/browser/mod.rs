//! The reports of real runs, used in a real browser.

mod chromium;
mod failures;
mod films;
mod reading;
