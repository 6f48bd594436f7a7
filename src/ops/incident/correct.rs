//! Takes back a misdirected role's operations, and nobody else's.
//!
//! Each file is reversed by what it means, since others may have written to it since. Nothing is loosened:
//! pauses, constraints, `prep` and stricter board cells all stay. What is replaced goes to the archive.

use std::collections::BTreeMap;

use super::extent;
use crate::error::Result;
use crate::model::{FileKind, Incident, Mode, Status};
use crate::ops::state::State;
use crate::store::history::{self, Change, Operation};
use crate::store::{self, document};
use crate::{markdown, text};

/// Gives a line for each thing that it did, or had to leave.
pub fn reverse(
    state: &mut State,
    incident: &Incident,
    since: Option<u64>,
    status: &mut Status,
) -> Result<Vec<String>> {
    let mut replaced = BTreeMap::new();
    let record = state.text(&state.layout.corrections()).unwrap_or_default();
    // A number means something else in another clone's history, so the words must match too.
    let is_listed = |operation: &Operation| {
        incident.operations.contains(&operation.id)
            && record.contains(&markdown::escape(&extent::line(operation)))
    };
    let mut operations =
        extent::of_role(history::operations(&state.project.folder).collect(), &incident.actual);
    operations.retain(|operation| {
        operation.at <= incident.opened
            && since.map_or_else(|| is_listed(operation), |since| operation.id > since)
    });
    let gone = incident
        .operations
        .iter()
        .filter(|id| since.is_none() && operations.iter().all(|operation| operation.id != **id));
    let mut effects: Vec<_> =
        gone.map(|id| format!("Operation {id} is undone already, or not in this clone's history")).collect();
    for operation in operations.iter().rev() {
        let id = operation.id;
        for change in &operation.changes {
            let current = state.files.read(&change.path)?;
            let reversed = match state.layout.kind(&change.path) {
                Some(FileKind::Status) => in_status(change, status),
                Some(FileKind::Board) => in_board(state, change)?,
                Some(FileKind::Pointer) => in_handoff(state, change)?,
                Some(FileKind::Task | FileKind::Lessons | FileKind::Template) | None => {
                    in_plain_file(state, change)?
                }
                Some(FileKind::Config) => false,
                _ => true,
            };
            if !reversed {
                effects.push(format!(
                    "Left {} as it is, since more than operation {id} has changed it",
                    change.path
                ));
            } else if state.files.read(&change.path)? != current {
                replaced.entry(change.path.clone()).or_insert(match state.layout.kind(&change.path) {
                    Some(FileKind::Lessons) => change.after.clone(),
                    _ => current,
                });
            }
        }
        effects.push(format!("Took back operation {id} ({})", operation.verb));
    }
    if !state.context.dry_run {
        // The role's next prompt must not offer the stray work as something to carry on with.
        store::trail::clear(&state.project.folder, &incident.actual);
    }
    if !replaced.is_empty() {
        let texts: String = replaced
            .iter()
            .map(|(path, text)| format!("==> {path}\n{}\n", text.as_deref().unwrap_or_default()))
            .collect();
        let source = text::some_of(&replaced.into_keys().collect::<Vec<_>>(), 5);
        let path = state.keep_verbatim(&format!("Corrected incident {}", incident.id), &source, &texts)?;
        effects.push(format!("The text that was replaced is in {path}"));
    }
    Ok(effects)
}

fn sides<T>(change: &Change, parse: impl Fn(&str, &str) -> Result<T>) -> (Option<T>, Option<T>) {
    let side = |text: &Option<String>| parse(&change.path, text.as_ref()?).ok();
    (side(&change.before), side(&change.after))
}

fn in_status(change: &Change, status: &mut Status) -> bool {
    let (Some(before), Some(after)) = sides(change, store::status::parse) else { return false };
    if status.work == after.work {
        status.work = before.work.clone();
    }
    status.requests.retain(|request| before.requests.contains(request) || !after.requests.contains(request));
    let answered: Vec<_> = before
        .requests
        .iter()
        .filter(|request| !after.requests.contains(request) && !status.requests.contains(request))
        .cloned()
        .collect();
    status.requests.extend(answered);
    let dropped: Vec<_> =
        before.constraints.into_iter().filter(|rule| !after.constraints.contains(rule)).collect();
    crate::ops::pick::add_new(&mut status.constraints, &dropped);
    true
}

fn in_board(state: &mut State, change: &Change) -> Result<bool> {
    let (Some(before), Some(after)) = sides(change, store::board::parse) else { return Ok(false) };
    let current = state.board()?;
    for role in after.rows.iter().map(|row| &row.role) {
        let (was, became) = (before.permission(role), after.permission(role));
        if was > became && current.permission(role) == became {
            state.set_permission(role, Some(was))?;
        }
    }
    Ok(true)
}

fn in_handoff(state: &mut State, change: &Change) -> Result<bool> {
    let path = &change.path;
    let Some(role) = state.config.roles.keys().find(|role| state.layout.pointer(role) == *path) else {
        return Ok(false);
    };
    let ((before, Some(after)), Ok(current)) =
        (sides(change, store::pointer::parse), state.replaceable_pointer(role))
    else {
        return Ok(false);
    };
    let mut before = before.unwrap_or_default();
    if before != after {
        if current.freeze != after.freeze {
            return Ok(false);
        }
        let stays_in_prep = current.mode == Mode::Prep;
        before.amend(|before| {
            if stays_in_prep {
                (before.mode, before.own_prep) = (current.mode, current.own_prep);
            }
        });
        state.save_pointer(role, &before)?;
    }
    let notes = |text: &'_ Option<String>| {
        document::split_notes(path, text.as_deref().unwrap_or_default())
            .map_or(String::new(), |split| split.1.into())
    };
    if let Some(added) = notes(&change.after)
        .strip_prefix(&notes(&change.before))
        .map(str::trim)
        .filter(|added| !added.is_empty())
    {
        let text = state.text(path)?;
        if let Some(rest) = without(&text, added) {
            state.files.write(path, rest)?;
        }
    }
    Ok(true)
}

/// `text` without its last copy of some whole lines.
fn without(text: &str, lines: &str) -> Option<String> {
    let (head, tail) = text.rsplit_once(lines)?;
    Some([head, tail.strip_prefix(text::line_ending(text)).unwrap_or(tail)].concat())
}

fn in_plain_file(state: &mut State, change: &Change) -> Result<bool> {
    let current = state.files.read(&change.path)?;
    let is_lessons = state.layout.kind(&change.path) == Some(FileKind::Lessons);
    let reversed = if current.as_ref().map(text::digest) == change.after_digest {
        change.reversed(&current.unwrap_or_default())
    } else if let (true, Some(current), Some(added)) = (is_lessons, &current, &change.after) {
        let added = added.find("- ").map_or("", |start| added[start..].trim());
        let Some(rest) = without(current, added).filter(|_| !added.is_empty()) else { return Ok(false) };
        Some(rest)
    } else {
        return Ok(false);
    };
    Ok(state.files.plan(&change.path, reversed).is_ok())
}
