//! The files on disk: finding them, reading them, and the one path by which they are written.

pub mod board;
pub mod call;
pub mod config;
pub mod conflict;
pub mod corrections;
pub mod disk;
pub mod document;
mod files;
mod folder;
pub mod held;
pub mod history;
mod journal;
mod ledger;
pub mod lessons;
mod location;
mod lock;
pub mod pending;
pub mod pointer;
mod project;
mod stamp;
pub mod status;
pub mod task;
pub mod task_index;
pub mod trail;
pub mod windows;

pub use files::{Edit, Files};
pub use folder::{Folder, local};
pub use location::Location;
pub use project::{Project, Writer};
