//! Tasks, their dependencies and the ready queue.

use std::collections::HashSet;

use serde::Serialize;

use super::state::State;
use super::transaction::{read, write};
use super::{Context, Outcome, pick};
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::model::{Task, TaskStatus, role};
use crate::store::{self, document};
use crate::time;
use crate::{markdown, text};

#[derive(Debug, Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub task: Task,
    /// The tasks in `after` that are not done.
    pub waits_for: Vec<String>,
    pub description: String,
    pub path: String,
}

#[derive(Debug, Serialize)]
pub struct Listed {
    #[serde(flatten)]
    pub task: Task,
    /// Not started, and waiting for nothing.
    pub ready: bool,
}

#[derive(Default)]
pub struct Filter {
    pub ready: bool,
    /// Also those that are done.
    pub all: bool,
    pub owner: Option<String>,
    pub status: Option<TaskStatus>,
}

/// `None` leaves a value as it is.
#[derive(Default)]
pub struct Changes {
    pub title: Option<String>,
    pub status: Option<TaskStatus>,
    /// `none` or an empty text takes the owner away.
    pub owner: Option<String>,
    pub next: Option<String>,
    pub description: Option<String>,
    pub after: Vec<String>,
    pub not_after: Vec<String>,
}

/// Work in progress first, then the oldest.
pub(super) fn order(task: &Task) -> (TaskStatus, &str, &str) {
    (task.status, &task.created, &task.id)
}

pub(super) fn new(state: &State, title: &str) -> Task {
    let mut ids = std::iter::repeat_with(|| state.context.new_id());
    let id = ids.find(|id| !state.files.exists(&state.layout.task(id))).unwrap_or_default();
    Task { id, title: title.into(), created: time::to_millisecond(state.context.now), ..Task::default() }
}

/// By its id, or a start of it that no other has.
pub(super) fn find(state: &State, prefix: &str) -> Result<Task> {
    if let Some(task) = state.task(prefix)? {
        return Ok(task);
    }
    let names = state.project.folder.list(&state.layout.tasks());
    let ids = names
        .iter()
        .filter_map(|name| name.strip_suffix(".md"))
        .filter(|id| id.to_lowercase().starts_with(&prefix.trim().to_lowercase()));
    let id = pick::id("task", ids.filter(|id| state.task(id) != Ok(None)).map(String::from), prefix)?;
    Ok(state.task(&id)?.unwrap_or_default())
}

pub(super) fn taken(task: &Task, owner: &str) -> Error {
    Error::refused(format!("task {} belongs to {owner}", task.id))
        .hint("See `handoff task list --ready` for another.")
}

/// A dependency that is missing or unreadable is not done.
fn is_ready(task: &Task, done: &HashSet<String>) -> bool {
    task.status == TaskStatus::Todo && task.after.iter().all(|id| done.contains(id))
}

fn done_ids(tasks: &[Task]) -> HashSet<String> {
    let needed: HashSet<_> = tasks.iter().flat_map(|task| &task.after).collect();
    tasks
        .iter()
        .filter(|task| !task.is_open() && needed.contains(&task.id))
        .map(|task| task.id.clone())
        .collect()
}

/// The first task that is wanted and can be worked on: started ones first, and those that are nobody's last.
pub(super) fn ready_for(
    state: &State,
    closed: Option<&Task>,
    wanted: impl Fn(&Task) -> bool,
) -> Option<Task> {
    let mut tasks = state.tasks(None).tasks;
    tasks.retain(|task| closed.is_none_or(|closed| closed.id != task.id));
    let mut done = done_ids(&tasks);
    done.extend(closed.map(|task| task.id.clone()));
    tasks.retain(|task| {
        wanted(task) && (task.status == TaskStatus::Doing && task.owner.is_some() || is_ready(task, &done))
    });
    tasks.into_iter().min_by(|a, b| (a.owner.is_none(), order(a)).cmp(&(b.owner.is_none(), order(b))))
}

fn shown(state: &State, task: Task) -> Result<Shown> {
    let path = state.layout.task(&task.id);
    let waits_for = task
        .after
        .iter()
        .filter(|id| !state.task(id).is_ok_and(|task| task.is_some_and(|task| !task.is_open())));
    let description = markdown::unescape(&document::body(&state.text(&path)?).trim().replace('\n', "\n  "));
    Ok(Shown { waits_for: waits_for.cloned().collect(), task, description, path: state.cite(&path) })
}

pub fn show(context: &Context, id: &str) -> Result<Outcome<Shown>> {
    read(context, |state| shown(state, find(state, id)?))
}

pub fn list(context: &Context, filter: &Filter) -> Result<Outcome<Vec<Listed>>> {
    read(context, |state| {
        let store::task_index::Tasks { mut tasks, faults } = state.tasks(None);
        faults.values().take(10).for_each(|fault| state.warn(fault.with_hint()));
        let (done, owner) = (done_ids(&tasks), filter.owner.as_deref().map(role::fold));
        tasks.retain(|task| {
            filter.status.map_or(filter.all || task.is_open(), |status| task.status == status)
                && owner.as_ref().is_none_or(|owner| task.is_owned_by(owner))
                && (!filter.ready || is_ready(task, &done))
        });
        tasks.sort_unstable_by(|a, b| order(a).cmp(&order(b)));
        Ok(tasks.into_iter().map(|task| Listed { ready: is_ready(&task, &done), task }).collect())
    })
}

pub fn add(context: &Context, changes: &Changes) -> Result<Outcome<Shown>> {
    write(context, "task add", |state| {
        state.authorise(Gate::closed)?;
        state.required("title", changes.title.as_deref().unwrap_or_default())?;
        change(state, new(state, ""), changes)
    })
}

pub fn set(context: &Context, id: &str, changes: &Changes) -> Result<Outcome<Shown>> {
    write(
        context,
        if changes.status == Some(TaskStatus::Done) { "task close" } else { "task set" },
        |state| {
            state.authorise(Gate::closed)?;
            change(state, find(state, id)?, changes)
        },
    )
}

pub fn close(context: &Context, id: &str) -> Result<Outcome<Shown>> {
    set(context, id, &Changes { status: Some(TaskStatus::Done), ..Changes::default() })
}

/// Of several callers exactly one wins, even if they have the same role.
pub fn claim(context: &Context, id: &str) -> Result<Outcome<Shown>> {
    write(context, "task claim", |state| {
        state.authorise(Gate::closed)?;
        let (role, task) = (state.own_role()?, find(state, id)?);
        let Shown { task, waits_for, .. } = shown(state, task)?;
        let refused = |why: String| {
            Err(Error::refused(format!("task {} {why}", task.id))
                .hint("See `handoff task list --ready` for another."))
        };
        match (&task.owner, task.status) {
            (Some(owner), TaskStatus::Doing) => return refused(format!("is already claimed by {owner}")),
            (_, TaskStatus::Done | TaskStatus::Blocked) => {
                return refused(format!("is {}", task.status.as_str()));
            }
            (Some(owner), _) if *owner != role => return Err(taken(&task, owner)),
            _ if !waits_for.is_empty() => {
                return refused(format!("waits for {}", text::some_of(&waits_for, 5)));
            }
            _ => {}
        }
        let mut pointer = state
            .replaceable_pointer(&role)
            .ok()
            .filter(|pointer| state.task_in_hand(&role, pointer).is_none());
        if let Some(pointer) = &mut pointer {
            // With no task in hand, the role's next freeze is about this one.
            pointer.amend(|pointer| pointer.task = task.id.clone());
            state.save_pointer(&role, pointer)?;
        }
        change(
            state,
            task,
            &Changes { owner: Some(role), status: Some(TaskStatus::Doing), ..Changes::default() },
        )
    })
}

fn change(state: &mut State, mut task: Task, changes: &Changes) -> Result<Shown> {
    if let Some(title) = &changes.title {
        task.title = state.required("title", title)?;
    }
    if let Some(owner) = &changes.owner {
        let nobody = ["", "none", role::UNASSIGNED].contains(&role::fold(owner).as_str());
        task.owner = if nobody { None } else { Some(state.config.role_named(owner)?) };
    }
    task.status = changes.status.unwrap_or(task.status);
    task.next_action = changes.next.as_deref().map_or(task.next_action, |next| state.redact(next));
    for prefix in &changes.not_after {
        let id = pick::id("task", task.after.iter().cloned(), prefix)?;
        task.after.retain(|other| *other != id);
    }
    for prefix in &changes.after {
        let id = find(state, prefix)?.id;
        refuse_cycle(state, &task.id, &id)?;
        pick::add_new(&mut task.after, &[id]);
    }
    state.describe(&format!("{}: {}", task.id, task.title));
    state.save_task(&task)?;
    if let Some(description) = &changes.description {
        let path = state.layout.task(&task.id);
        let description = markdown::escape(&state.redact(description)).replace("\n  ", "\n");
        state.files.write(&path, store::task::with_description(&state.text(&path)?, &description))?;
    }
    shown(state, task)
}

fn refuse_cycle(state: &State, id: &str, after: &str) -> Result<()> {
    // Nothing can wait for a task that is only now being added.
    let mut stack =
        if state.files.exists(&state.layout.task(id)) { vec![after.to_owned()] } else { Vec::new() };
    let mut seen = HashSet::new();
    while let Some(next) = stack.pop() {
        if next == id {
            let message = format!("task {id} cannot come after {after}: that would make a cycle");
            return Err(Error::refused(message).hint(format!("See `handoff task show {after}`.")));
        } else if seen.insert(next.clone()) {
            stack.extend(state.task(&next).ok().flatten().unwrap_or_default().after);
        }
    }
    Ok(())
}
