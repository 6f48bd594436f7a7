//! The library behind the `handoff` program. `docs/architecture.md` has the map.

pub mod checks;
pub mod cli;
mod clipboard;
mod columns;
mod environment;
pub mod error;
pub mod gate;
pub mod git;
pub mod hook;
pub mod hosts;
pub mod intake;
pub mod markdown;
mod mcp;
pub mod mirror;
pub mod model;
pub mod ops;
pub mod platform;
pub mod rank;
pub mod render;
pub mod secrets;
pub mod store;
pub mod text;
pub mod time;
pub mod watch;
pub mod yaml;
