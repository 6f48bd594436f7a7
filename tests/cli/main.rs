//! Runs the built program in scratch projects, with a cleared environment. A file a feature.

mod support;

mod hooks;
mod model;

mod durability;
mod robustness;

mod closing;
mod drift;
mod freeze;
mod gate;
mod history;
mod import;
mod incidents;
mod init;
mod memory;
mod readme;
mod repair;
mod resume;
mod sharing;
mod tasks;
mod teamwork;
mod templates;

mod demo;
mod generated;
mod mcp;
mod watch;
