//! Other tools' state files, kept in step with a freeze: the seven-field pointer and the checkpoint.
//! Each field is one line, because scripts read these files with `grep` and `sed`.

pub(crate) mod checkpoint;
pub(crate) mod lines;
pub(crate) mod pointer;
#[cfg(test)]
mod tests;

pub use checkpoint::checkpoint;
pub use pointer::pointer;

use crate::model::Mode;
use crate::time::Day;

/// What to write. An empty value was not given, and the file keeps its own. The exceptions are
/// `blockers`, `questions` and `files`: empty says that there are none now.
#[derive(Clone, Copy, Debug, Default)]
pub struct Values<'a> {
    pub section: &'a str,
    pub phase: &'a str,
    /// The task's title.
    pub task: &'a str,
    pub mode: Mode,
    pub next_action: &'a str,
    pub blockers: &'a [String],
    pub questions: &'a [String],
    pub reading: &'a [String],
    pub files: &'a [String],
    pub note: &'a str,
    pub branch: &'a str,
    pub date: Day,
}
