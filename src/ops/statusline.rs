use serde::Serialize;

use super::transaction::read;
use super::{Context, Outcome};
use crate::error::Result;
use crate::gate::Rule;
use crate::hosts::Usage;
use crate::text::{clip, one_line};
use crate::time;

#[derive(Debug, Serialize)]
pub struct StatusLine {
    pub role: Option<String>,
    pub allowed: bool,
    /// One word: `open`, `prep`, or why it is closed.
    pub gate: &'static str,
    /// `section › task`.
    pub place: String,
    /// How far the window is towards compaction, in percent.
    pub context: Option<u8>,
    pub age: Option<String>,
}

pub(super) fn percent(usage: Usage) -> u8 {
    (usage.used.saturating_mul(100) / usage.compacts_at).min(100) as u8
}

/// Runs as often as a hook, so it asks nothing of git.
pub fn statusline(context: &Context, usage: Option<Usage>) -> Result<Outcome<StatusLine>> {
    read(context, |state| {
        let gate = state.gate();
        let closed = gate.closed().first().map(|denial| denial.rule);
        let pointer = state.pointer(gate.role_name()).unwrap_or_default();
        let task = state.task_in_hand(gate.role_name(), &pointer).unwrap_or_default();
        let parts = [&pointer.active_section, &task.title].into_iter().filter(|part| !part.is_empty());
        let noted = || state.actor.window.as_ref()?.notes(&state.project.folder)?.context;
        Ok(StatusLine {
            allowed: closed.is_none(),
            gate: match closed {
                None if gate.in_prep() => "prep",
                None => "open",
                Some(Rule::Paused) => "paused",
                Some(Rule::Incident) => "incident",
                Some(Rule::Waiting) => "waiting",
                Some(Rule::Superseded) => "superseded",
                Some(Rule::Damaged | Rule::Config) => "damaged",
                Some(_) => "blocked",
            },
            role: gate.role,
            place: parts.map(|part| clip(&one_line(part), 40).into_owned()).collect::<Vec<_>>().join(" › "),
            context: usage.map(percent).or_else(noted),
            age: pointer.updated_at().filter(|_| pointer.is_frozen()).map(|at| time::age(context.now - at)),
        })
    })
}
