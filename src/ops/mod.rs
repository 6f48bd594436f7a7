//! One file a verb: load the state, ask the gate, plan the changes, commit once.
//! Nothing here prints, reads the environment or asks the clock.

mod actor;
pub mod address;
pub mod answer;
pub mod board;
pub mod constraint;
mod context;
pub mod doctor;
pub mod freeze;
mod freshness;
pub mod gate;
pub mod history;
pub mod hook;
pub mod import;
pub mod incident;
pub mod init;
pub mod install;
pub mod lesson;
pub mod mode;
pub mod note;
pub mod outline;
pub mod pause;
mod pick;
mod place;
pub mod repair;
pub mod resume;
pub mod role;
mod save;
pub mod search;
mod state;
pub mod status;
pub mod statusline;
pub mod task;
pub mod template;
mod transaction;
mod unfrozen;
pub mod window;

pub use context::{Caller, Context};
pub use transaction::Outcome;
