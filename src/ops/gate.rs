//! `gate`: the verdict for the caller, and the one place where a tool call is put to the gate.

use std::path::Path;

use serde::Serialize;

use super::state::State;
use super::transaction::read;
use super::{Context, Outcome};
use crate::error::{Cause, Result};
use crate::gate::invocation::Invocation;
use crate::gate::shell::{self, Part, Target};
use crate::gate::{Denial, Gate, Place, Rule, Shell};
use crate::git;
use crate::model::{FileKind, Layout};
use crate::store::document;

pub enum Question {
    /// May it change anything at all?
    Any,
    Paths(Vec<String>),
    Command(String),
    Staged,
}

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub role: Option<String>,
    pub allowed: bool,
    pub reasons: Vec<String>,
    /// For this caller, one for each reason.
    pub next_steps: Vec<String>,
    pub rules: Vec<Rule>,
}

pub fn gate(context: &Context, question: &Question) -> Result<Outcome<Verdict>> {
    read(context, |state| {
        state.actor.role.as_deref().map(|role| state.config.role_named(role)).transpose()?;
        let gate = state.gate();
        let mut denials = match question {
            Question::Any => gate.closed(),
            Question::Paths(paths) => judge_paths(state, &gate, &context.cwd, paths),
            Question::Command(command) => {
                let parts = classify(state, command);
                let own = parts
                    .iter()
                    .filter_map(|part| Invocation::of(&part.effect))
                    .filter(|_| !state.actor.person);
                let own = own.flat_map(|invocation| invocation.objections(&gate, gate.role.as_deref()));
                Denial::distinct(
                    judge_parts(state, &gate, &context.cwd, &parts, false).into_iter().chain(own).collect(),
                )
            }
            Question::Staged => judge_staged(state, &gate)?,
        };
        denials.splice(0..0, state.actor.imposture.clone());
        Ok(Verdict {
            role: gate.role.clone(),
            allowed: denials.is_empty(),
            reasons: denials.iter().map(|denial| denial.why.clone()).collect(),
            next_steps: denials.iter().map(|denial| denial.step(state.actor.person).into()).collect(),
            rules: denials.iter().map(|denial| denial.rule).collect(),
        })
    })
}

pub(super) fn classify(state: &State, command: &str) -> Vec<Part> {
    shell::classify(command, &shell::Options { read_commands: &state.config.gate.read_commands })
}

pub(super) fn judge_paths(state: &State, gate: &Gate, base: &Path, paths: &[String]) -> Vec<Denial> {
    gate.write(&paths.iter().map(|path| state.place(base, path, false, false)).collect::<Vec<_>>())
}

/// A task's description is anybody's to edit; its front matter is not.
pub(super) fn judge_rewrite(
    state: &State,
    gate: &Gate,
    base: &Path,
    path: &str,
    old: Option<&str>,
    new: &str,
) -> Vec<Denial> {
    let mut place = state.place(base, path, false, false);
    // The file that the tool will open, which in a linked worktree is not the shared one.
    if let Some(Ok(before)) = place.task_front_matter.then(|| std::fs::read_to_string(base.join(path))) {
        let front = &before[..document::body_start(&before)];
        // A host may match loosely, so text that is not in the file as it stands could be anywhere.
        let is_below = |old: &str| before.find(old).is_some_and(|at| at >= front.len());
        place.task_front_matter = !old.map_or(new.starts_with(front), is_below);
    }
    gate.write(&[place])
}

pub(super) fn judge_parts(
    state: &State,
    gate: &Gate,
    base: &Path,
    parts: &[Part],
    unhooked_input: bool,
) -> Vec<Denial> {
    let place = |target: &Target| state.place(base, &target.path, target.glob, target.tree);
    let conflicted = || {
        let faults = [
            gate.status.as_ref().err(),
            gate.board.as_ref().err(),
            gate.mode.as_ref().err(),
            gate.config_fault,
        ];
        faults.into_iter().flatten().any(|fault| fault.cause == Some(Cause::Conflict))
    };
    gate.command(parts, &Shell { place: &place, conflicted: &conflicted, unhooked_input })
}

/// Committing our own files is always fine, and a role that has handed over may still commit its work.
fn judge_staged(state: &State, gate: &Gate) -> Result<Vec<Denial>> {
    let is_work = |path: &String| {
        state.layout.kind(path).is_none_or(|kind| kind == FileKind::Template) && !state.config.is_mirror(path)
    };
    let staged = git::staged(&state.project.location.here)?
        .into_iter()
        .filter(|path| is_work(path) && path != Layout::CONFIG);
    let places: Vec<_> = staged.map(|path| Place { path: Some(path), ..Place::default() }).collect();
    let mut denials = if places.is_empty() { Vec::new() } else { gate.write(&places) };
    // Git gives its hooks no terminal, so a person's commit shows only by having no agent's marker.
    let is_agent = state.context.caller.is_agent();
    denials.retain(|denial| {
        !matches!(denial.rule, Rule::Waiting | Rule::ControlPlane)
            && (is_agent || denial.rule != Rule::NoRole)
    });
    Ok(denials)
}
