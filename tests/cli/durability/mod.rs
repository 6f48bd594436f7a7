//! Nothing is lost and the gate never opens by accident, whatever the disk, other processes or a clone do.
//! With `--nocapture`, the sweeps print how many cases they tried.
#![cfg(unix)]

mod bench;
mod disk;
mod scenarios;

mod clones;
mod crashes;
mod crowd;
mod editors;
mod errors;
mod kills;
mod secrets;
