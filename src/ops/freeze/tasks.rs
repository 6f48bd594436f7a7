//! Which task a freeze is about, and what comes next when it names no action.

use super::Record;
use crate::model::role;
use crate::model::{Checked, Permission, Pointer, Task};
use crate::ops::state::State;
use crate::ops::{pick, task};
use crate::text;

/// The task that the role is on. Blockers belong to a task, so turning to another one swaps them.
pub fn current(state: &mut State, record: &Record, role: &str, own: &mut Pointer) -> Option<Task> {
    if let Err(fault) = state.task(&own.task) {
        state.warn(fault.with_hint());
    }
    let earlier = state.task_in_hand(role, own);
    let Some(wanted) = &record.fields.task else { return earlier };
    let receiver = record.fields.to.as_deref().map(role::fold);
    let named = task::find(state, wanted).and_then(|task| match &task.owner {
        Some(owner) if owner != role && role != state.config.lead && Some(owner) != receiver.as_ref() => {
            Err(task::taken(&task, owner))
        }
        _ => Ok(task),
    });
    let Some(named) = state.tolerate(named) else { return earlier };
    if named.id != own.task {
        own.blockers.retain(|blocker| earlier.as_ref().is_none_or(|task| !task.blockers.contains(blocker)));
        pick::add_new(&mut own.blockers, &named.blockers);
    }
    Some(named)
}

fn title(text: &str) -> String {
    text::clip(&text::one_line(text), 100).into_owned()
}

/// A task for a freeze that has none.
pub fn create(state: &State, record: &Record, next: &str, receiver: Option<&str>) -> Task {
    let given =
        [&record.fields.topic, &record.fields.phase].into_iter().flatten().find(|title| !title.is_empty());
    let task = task::new(state, &title(given.map_or(next, String::as_str)));
    if let Some(ready) =
        receiver.and_then(|receiver| task::ready_for(state, None, |task| task.is_owned_by(receiver)))
    {
        let (new, id, about) = (&task.id, ready.id, title(&ready.title));
        state.warn(format!("this is a new task, {new}. To hand over one that exists, such as {id} ({about}), add `--task {id}`"));
    }
    task
}

/// What a role does after a close: a task that it has started, a ready one of its own, or one that is nobody's.
pub fn next_for(state: &State, role: &str, closed: Option<&Task>) -> Option<Task> {
    // A role that cannot do general work should not pick it up.
    let takes_any = state.config.roles.get(role).is_some_and(role::Role::writes_everything);
    task::ready_for(state, closed, |task| task.is_owned_by(role) || takes_any && task.owner.is_none())
}

/// The next action of a close that names none. `task` is the one that the work goes on in.
pub fn after_close(
    state: &State,
    role: &str,
    task: Option<&Task>,
    closed: Option<&Task>,
    hands_over: bool,
) -> String {
    let board = state.board().unwrap_or_default();
    let waits_for_its_turn = |task: &Task| {
        board.permission(task.owner.as_ref().unwrap_or(&state.config.default_role)) == Permission::Waiting
    };
    match task {
        Some(task) if hands_over => format!("Take over task {}: {}", task.id, task.title),
        Some(task) if task.next_action.is_empty() => format!("Start task {}: {}", task.id, task.title),
        Some(task) => task.next_action.clone(),
        None if hands_over => "Take over the finished work".into(),
        None => match task::ready_for(state, closed, waits_for_its_turn) {
            Some(Task { id, title: about, owner, .. }) => {
                let owner = owner.unwrap_or(state.config.default_role.clone());
                format!(
                    "Pass the turn to the {owner}, whose task {id} ({}) is ready: `handoff freeze --role {role} --to {owner} --task {id} --next TEXT`",
                    title(&about)
                )
            }
            None => "No task is ready. Ask the user what to do next.".into(),
        },
    }
}

/// The next action of a refused close that names none.
pub fn after_refusal(own: &Pointer) -> String {
    match own.checks {
        Some(Checked::Failed) => "Make the failing checks pass, then run `handoff done` again.".into(),
        _ if own.is_frozen() => own.next_action.clone(),
        _ => "Run `handoff done` again once the gate is open.".into(),
    }
}
