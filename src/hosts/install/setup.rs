//! What a host needs in a project, as data.

use serde_json::{Value, json};

use crate::hosts::profile::Moment;
use crate::hosts::{Answer, Host};

const MISSING: &str = "handoff is not on PATH, so its gate is off here. \
    Install a release binary, or run cargo install --path . in the handoff source.";
const MISSING_IN_BRIEF: &str = "handoff is not installed";

pub(in crate::hosts) struct Setup {
    pub hook_file: &'static str,
    pub hooks: Hooks,
    /// The hook file also takes a `statusLine`.
    pub status_line: bool,
    pub skills: &'static str,
    /// The instruction block goes in the first of these that exists, or else the last.
    pub instructions: &'static [&'static str],
    pub mcp: Mcp,
}

pub(in crate::hosts) enum Hooks {
    /// `{"hooks": {EVENT: [{"hooks": [HANDLER]}]}}`
    Grouped(fn(&Call) -> Value),
    /// `{"version": 1, "hooks": {EVENT: [HANDLER]}}`
    Flat(fn(&Call) -> Value),
    Plugin(&'static str),
}

pub(in crate::hosts) enum Mcp {
    /// Under `key` in the first of these files that exists, or else the last.
    Json {
        files: &'static [&'static str],
        key: &'static str,
        server: fn() -> Value,
    },
    Toml(&'static str),
}

impl Mcp {
    pub fn files(&self) -> &[&'static str] {
        match self {
            Self::Json { files, .. } => files,
            Self::Toml(file) => std::slice::from_ref(file),
        }
    }
}

pub(in crate::hosts) fn stdio_server() -> Value {
    json!({"command": "handoff", "args": ["mcp"]})
}

/// One hook's command. Without the program it gives no opinion, since some hosts deny every tool
/// when a hook fails. Changing its text makes Codex users review the hook again.
pub(in crate::hosts) struct Call {
    run: String,
    /// The answer when the program is missing. It holds no single quote.
    fallback: String,
    pub seconds: u64,
}

impl Call {
    pub(super) fn new(host: &dyn Host, event: &str, moment: Moment) -> Self {
        let quiet = host.encode(event, &Answer::Nothing);
        // Said once a session: to the person if the host can, or else through the model.
        let hints = [Answer::Notice(MISSING.into()), Answer::Context(format!("Tell the user: {MISSING}"))];
        let mut hints = hints.iter().filter(|_| moment == Moment::Start).map(|hint| host.encode(event, hint));
        Self {
            run: format!("handoff hook {} {event}", host.name()),
            fallback: hints.find(|hint| *hint != quiet).unwrap_or(quiet),
            // Codex warns of an end hook that asks for longer.
            seconds: if moment == Moment::End { 3 } else { 10 },
        }
    }

    /// Only builtins run before the `exec`, so the shell starts no second process.
    pub fn posix(&self) -> String {
        let Self { run, fallback, .. } = self;
        format!("command -v handoff >/dev/null && exec {run}; echo '{fallback}'; echo {MISSING_IN_BRIEF} >&2")
    }

    pub fn powershell(&self) -> String {
        let Self { run, fallback, .. } = self;
        format!("if (Get-Command handoff -ErrorAction Ignore) {{ {run} }} else {{ '{fallback}' }}")
    }
}

pub(super) fn status_line() -> Value {
    let command =
        format!("command -v handoff >/dev/null && exec handoff statusline; echo {MISSING_IN_BRIEF}");
    json!({"type": "command", "command": command})
}
