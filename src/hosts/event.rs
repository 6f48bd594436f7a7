//! What hosts tell us and what we answer, in no host's own words.

use std::path::PathBuf;

use super::Host;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub session: String,
    /// The session that started this one, on hosts that give a subagent its own id.
    pub parent: Option<String>,
    pub subagent: bool,
    pub cwd: Option<PathBuf>,
    pub transcript: Option<PathBuf>,
    pub window_size: Option<u64>,
    pub usage: Option<Usage>,
    pub what: What,
}

impl Event {
    pub fn new(session: String, what: What) -> Self {
        Self {
            session,
            parent: None,
            subagent: false,
            cwd: None,
            transcript: None,
            window_size: None,
            usage: None,
            what,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum What {
    BeforeTool(Tool),
    AfterTool(Tool),
    Prompt(String),
    Start(Source),
    /// Not `certain` where the host fires it whether or not it goes on to compact.
    BeforeCompaction {
        certain: bool,
    },
    AfterCompaction,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Fresh,
    Clear,
    Resume,
    Compact,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Also the host's planning, question, to-do, skill and subagent tools.
    Read,
    /// No paths means that we could not tell.
    Write {
        paths: Vec<String>,
    },
    /// A write to what may be a task file, where it matters which part changes. No `old` replaces all of it.
    Rewrite {
        path: String,
        old: Option<String>,
        new: String,
    },
    Shell {
        command: String,
        dir: Option<String>,
    },
    /// A tool of our own MCP server, with its `role` argument.
    Ours {
        tool: String,
        role: Option<String>,
    },
    Other {
        name: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    pub used: u64,
    /// The count at which this host compacts, erring low. Never zero.
    pub compacts_at: u64,
}

impl Usage {
    pub(super) fn new(used: u64, compacts_at: u64) -> Option<Self> {
        (used > 0 && compacts_at > 0).then_some(Self { used, compacts_at })
    }
}

/// There is no "allow": on some hosts it would skip their own permission prompt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Nothing,
    Deny(String),
    BlockPrompt(String),
    Context(String),
    /// For the person, where the host can show one.
    Notice(String),
}

pub struct StatusLineInput {
    pub host: &'static dyn Host,
    pub session: String,
    pub cwd: Option<PathBuf>,
    pub usage: Option<Usage>,
}
