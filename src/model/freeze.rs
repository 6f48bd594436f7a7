use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a caller says in a freeze, whether by flags, a file or MCP. `None` and empty mean "not given".
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FreezeFields {
    /// The single next action
    pub next: Option<String>,
    /// Hand over to this role, or ask "user"
    pub to: Option<String>,
    pub phase: Option<String>,
    pub section: Option<String>,
    /// Task id
    pub task: Option<String>,
    pub note: Option<String>,
    /// Names an archive note
    pub topic: Option<String>,
    pub completed: Vec<String>,
    pub blockers: Vec<String>,
    /// Safety rules for every role
    pub constraints: Vec<String>,
    pub questions: Vec<String>,
    pub decisions: Vec<String>,
    pub lessons: Vec<String>,
    /// Paths to read first
    pub reading: Vec<String>,
    /// Files updated, beyond those that git shows
    pub files: Vec<String>,
    /// Blockers to clear, by text or number
    pub unblock: Vec<String>,
    /// Questions to clear, by text or number
    pub answered: Vec<String>,
    pub mode: Option<Mode>,
    pub reason: Option<Reason>,
    /// The role that a misdirected prompt was for
    pub intended: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Prep,
    #[default]
    Build,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Context,
    Phase,
    Reset,
    Incident,
    Misdirection,
}
