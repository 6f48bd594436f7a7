//! The two ways to run an operation: look, or lock, plan and commit.

use serde::Serialize;
use serde_json::json;

use super::Context;
use super::actor::Actor;
use super::state::State;
use crate::error::{Error, Result};
use crate::store::history::Operation;
use crate::store::{Edit, Project, Writer, held};

/// How often to plan again when an editor keeps saving a file that the plan changes.
const ATTEMPTS: usize = 20;

#[derive(Debug)]
pub struct Outcome<T> {
    pub value: T,
    /// Its number in the log, if anything was written.
    pub operation: Option<u64>,
    /// What was written, or in a dry run would be.
    pub edits: Vec<Edit>,
    pub warnings: Vec<String>,
    /// Something that was asked for and not done, although the rest was. It decides the exit code.
    pub problem: Option<Error>,
}

impl<T> Outcome<T> {
    pub fn of(value: T) -> Self {
        Self { value, operation: None, edits: Vec::new(), warnings: Vec::new(), problem: None }
    }

    /// The value as JSON. An object also says what was written, and what went wrong.
    pub fn report(&self, dry_run: bool) -> serde_json::Value
    where
        T: Serialize,
    {
        let mut report = json!(self.value);
        if let Some(fields) = report.as_object_mut() {
            let written: Vec<_> = self.edits.iter().map(|edit| &edit.path).collect();
            let extras = [
                (
                    if dry_run { "would_write" } else { "written" },
                    (!written.is_empty()).then(|| json!(written)),
                ),
                ("operation", self.operation.map(|id| json!(id))),
                ("warnings", (!self.warnings.is_empty()).then(|| json!(self.warnings))),
                ("error", self.problem.as_ref().map(|problem| json!(problem))),
            ];
            fields.extend(extras.into_iter().filter_map(|(key, value)| Some((key.into(), value?))));
        }
        report
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        let Self { value, operation, edits, warnings, problem } = self;
        Outcome { value: change(value), operation, edits, warnings, problem }
    }
}

pub fn read<T>(context: &Context, look: impl FnOnce(&State) -> Result<T>) -> Result<Outcome<T>> {
    let project = context.project()?;
    let state = State::look(context, &project);
    let value = look(&state)?;
    Ok(Outcome { warnings: state.take_warnings(), ..Outcome::of(value) })
}

/// `plan` may run more than once.
pub fn write<T>(
    context: &Context,
    verb: &str,
    plan: impl FnMut(&mut State) -> Result<T>,
) -> Result<Outcome<T>> {
    write_in(context, &context.project_as_found()?, verb, plan)
}

pub fn write_in<T>(
    context: &Context,
    project: &Project,
    verb: &str,
    plan: impl FnMut(&mut State) -> Result<T>,
) -> Result<Outcome<T>> {
    let mut actor = Actor::of(context, project);
    if context.dry_run {
        return commit(context, project, None, &actor, verb, plan);
    }
    let writer = project.lock(context.patience)?;
    // The writes that this one waited for, or finished, may have changed the roles or who holds them.
    let reopened = project.reopened()?;
    let project = reopened.as_ref().unwrap_or(project);
    let writer = writer.on(project);
    if let Some(binding) =
        actor.window.as_ref().filter(|_| actor.bound).and_then(|window| window.binding(&project.folder))
    {
        actor.superseded = binding.superseded;
    }
    take_in_held(context, project, &writer)?;
    super::freeze::file_waiting(context, project, &writer);
    commit(context, project, Some(&writer), &actor, verb, plan)
}

/// Moves what was raised while the status was damaged into it, as an operation of its own.
fn take_in_held(context: &Context, project: &Project, writer: &Writer) -> Result<()> {
    let save = |state: &mut State| {
        state.describe("what was raised while the status was damaged");
        state.save_status(&state.status()?)
    };
    let is_taken_in = held::load(&project.folder).is_some()
        && commit(context, project, Some(writer), &Actor::default(), "repair", save).is_ok();
    if is_taken_in { held::clear(&project.folder) } else { Ok(()) }
}

/// With no writer, a dry run.
pub fn commit<T>(
    context: &Context,
    project: &Project,
    writer: Option<&Writer>,
    actor: &Actor,
    verb: &str,
    mut plan: impl FnMut(&mut State) -> Result<T>,
) -> Result<Outcome<T>> {
    for _ in 0..ATTEMPTS {
        let files = writer.map_or_else(|| Ok(project.glance()), Writer::files)?;
        let mut state = State::new(context, files, actor.clone());
        state.operation =
            Operation { at: context.now, verb: verb.into(), by: state.author(), ..Operation::default() };
        let value = plan(&mut state)?;
        for path in state.files.put_back() {
            state.warn(format!("git had put back an earlier {path}; our last write is restored"));
        }
        let edits = state.files.edits()?;
        let mut operation = None;
        if let Some(writer) = writer.filter(|_| !edits.is_empty() || state.operation.is_event) {
            operation = writer.commit(&state.files, &edits, state.operation.clone())?;
            if operation.is_none() {
                continue;
            }
        }
        return Ok(Outcome {
            value,
            operation,
            edits,
            warnings: state.take_warnings(),
            problem: state.problem,
        });
    }
    Err(Error::failed("another program keeps changing the state files")
        .hint("Close it or wait, then try again."))
}
