//! The facts about a host that are data.

use super::install::Setup;
use super::tools::Tools;

pub struct Profile {
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    pub(super) program: &'static str,
    /// The flag that takes the first prompt, unless that is a plain argument.
    pub(super) prompt_flag: Option<&'static str>,
    /// Variables that the host sets in the agent's shell.
    pub(super) markers: &'static [&'static str],
    /// The variable in the agent's shell that holds the hooks' session id.
    pub(super) session_var: Option<&'static str>,
    pub(super) traits: Traits,
    pub(super) trust_step: &'static str,
    /// What is not enforced on this host.
    pub(super) gaps: &'static [&'static str],
    /// Project paths that show that this host is used.
    pub(super) signs: &'static [&'static str],
    /// The events that we install and answer.
    pub(super) events: Events,
    /// Another host's event names that this one also fires.
    pub(super) borrows: Events,
    pub(super) tools: Tools,
    pub(super) setup: Setup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits {
    /// Context given at the start of a session reliably reaches the model.
    pub context_at_start: bool,
    pub event_after_compaction: bool,
    /// Text typed into a running shell fires no hook.
    pub unhooked_shell_input: bool,
}

pub(super) type Events = &'static [(&'static str, Moment)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Moment {
    Start,
    Prompt,
    BeforeTool,
    AfterTool,
    BeforeCompaction,
    AfterCompaction,
    End,
}

impl Profile {
    pub(super) fn moment(&self, event: &str) -> Option<Moment> {
        self.events.iter().chain(self.borrows).find(|(name, _)| *name == event).map(|(_, moment)| *moment)
    }
}
