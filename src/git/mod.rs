//! What we ask of git. Only `checkout` is cheap enough for a hook: the rest runs the `git` program.

mod checkout;
mod drift;
mod fingerprint;
mod history;
mod program;
mod status;
#[cfg(test)]
mod tests;
mod work;

use std::path::Path;

pub use checkout::{Checkout, checkout};
pub use drift::{Drift, Frozen, drift, files_since, tracked_changes};
pub use history::{History, commit_before, commit_time, resolve, staged};
pub use status::{Looking, Tree, look};
pub use work::{Work, work};

#[derive(Clone, Copy)]
pub struct Repo<'a> {
    /// The project's folder in the caller's own worktree. All paths are relative to it.
    pub dir: &'a Path,
    /// Picks out our state files, which are never drift.
    pub ours: &'a (dyn Fn(&str) -> bool + Sync),
    /// Globs that match only files of ours, so git need not look at them.
    pub skip: &'a [String],
}
