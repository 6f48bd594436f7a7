//! Runs a project's checks, and proposes some for a new one.

mod propose;
mod run;
mod tail;

pub use propose::{Proposal, propose};
pub use run::{Outcome, run};
