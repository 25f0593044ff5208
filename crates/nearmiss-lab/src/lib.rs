//! From an experiment file to stored results: plan, run, score, store.

pub mod results;
