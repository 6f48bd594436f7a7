use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A command that must succeed before `handoff done` closes the work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    pub name: String,
    /// A shell command, run at the top of the caller's worktree.
    pub run: String,
    /// Seconds before the command and all that it started are ended.
    #[serde(default = "Check::default_timeout")]
    pub timeout: u64,
}

impl Check {
    pub fn default_timeout() -> u64 {
        600
    }
}
