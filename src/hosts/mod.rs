//! One pure codec for each agent host: payload to event, answer to output, and what to install.
//!
//! A new host is one file that implements [`Host`], and one line in [`all`].

mod claude;
mod codex;
mod copilot;
mod cursor;
mod event;
mod fields;
mod gemini;
mod install;
mod opencode;
mod profile;
mod tools;
mod transcript;
mod wire;

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use event::{Answer, Event, Source, StatusLineInput, Tool, Usage, What};
pub use install::{
    Edit, InstallOptions, PROTECTED, hook_file, install, is_host_path, is_installed, uninstall,
};
pub use profile::{Profile, Traits};

use crate::error::Result;
use fields::Fields;
use profile::Moment;

pub fn all() -> &'static [&'static dyn Host] {
    &[
        &claude::Claude,
        &codex::Codex,
        &gemini::Gemini,
        &copilot::Copilot,
        &opencode::OpenCode,
        &cursor::Cursor,
    ]
}

pub fn named(name: &str) -> Option<&'static dyn Host> {
    all().iter().copied().find(|host| host.name().eq_ignore_ascii_case(name))
}

/// Every variable that shows an agent's shell. A caller with one of them set is not a person.
pub fn markers() -> impl Iterator<Item = &'static str> {
    all().iter().flat_map(|host| host.markers()).copied().chain(["AI_AGENT"])
}

pub trait Host: Sync {
    fn profile(&self) -> &'static Profile;

    /// `None` for an event that we do not know or do not use.
    fn decode(&self, event: &str, payload: &[u8]) -> Result<Option<Event>>;

    /// What the hook prints, with exit code 0. An answer that the event cannot carry is no opinion.
    fn encode(&self, event: &str, answer: &Answer) -> String;

    /// The window's context use, from the event or from the transcript's tail, which may start mid-line.
    fn usage(&self, event: &Event, _tail: &str) -> Option<Usage> {
        event.usage
    }

    /// The file whose tail [`Host::usage`] wants, if any.
    fn transcript(&self, event: &Event, _home: Option<&Path>) -> Option<PathBuf> {
        event.transcript.clone().filter(|_| !event.subagent)
    }

    fn is_pre_tool(&self, event: &str) -> bool {
        self.profile().moment(event) == Some(Moment::BeforeTool)
    }

    fn name(&self) -> &'static str {
        self.profile().name
    }

    fn title(&self) -> &'static str {
        self.profile().title
    }

    fn program(&self) -> &'static str {
        self.profile().program
    }

    /// Arguments that start the interactive program with this first prompt.
    fn launch_args(&self, prompt: &str) -> Vec<String> {
        match self.profile().prompt_flag {
            Some(flag) => vec![format!("{flag}={prompt}")],
            None => vec!["--".into(), prompt.into()],
        }
    }

    fn markers(&self) -> &'static [&'static str] {
        self.profile().markers
    }

    fn session_var(&self) -> Option<&'static str> {
        self.profile().session_var
    }

    fn traits(&self) -> Traits {
        self.profile().traits
    }

    fn trust_step(&self) -> &'static str {
        self.profile().trust_step
    }

    fn gaps(&self) -> &'static [&'static str] {
        self.profile().gaps
    }

    fn signs(&self) -> &'static [&'static str] {
        self.profile().signs
    }
}

#[derive(Clone, Copy)]
pub struct Sender {
    pub host: &'static dyn Host,
    /// The event came through another host's settings.
    pub borrowed: bool,
}

/// Who really sent an event: Copilot and Cursor also run the hooks in Claude Code's settings.
pub fn sender(named: &'static dyn Host, _event: &str, payload: &[u8]) -> Sender {
    let borrower: Option<&'static dyn Host> = if named.name() != claude::Claude.name() {
        None
    } else if cursor::sent(payload) {
        Some(&cursor::Cursor)
    } else if copilot::sent(payload) {
        Some(&copilot::Copilot)
    } else {
        None
    };
    Sender { host: borrower.unwrap_or(named), borrowed: borrower.is_some() }
}

/// What Claude Code, or Copilot with the same fields, sends to a status line command.
pub fn status_line(payload: &[u8]) -> Option<StatusLineInput> {
    let fields = Fields::parse(payload).ok()?;
    let window = fields.object("context_window");
    let is_copilot = window.has("displayed_context_limit");
    let host: &'static dyn Host = if is_copilot { &copilot::Copilot } else { &claude::Claude };
    let counts =
        claude::prompt_tokens(&window.object("current_usage")).zip(window.number("context_window_size"));
    let usage = counts.and_then(|(used, size)| {
        Usage::new(
            used,
            if is_copilot { copilot::compacts_at(size) } else { claude::compacts_at(size, used) },
        )
    });
    Some(StatusLineInput { host, session: fields.text("session_id")?, cwd: fields.path("cwd"), usage })
}
