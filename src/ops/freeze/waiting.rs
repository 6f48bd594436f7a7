//! Freezes that are not in a pointer: those that wait to be filed, and those that were set aside.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Record;
use crate::gate::Denial;
use crate::model::FileKind;
use crate::model::role::UNASSIGNED;
use crate::ops::Context;
use crate::ops::actor::Actor;
use crate::ops::state::State;
use crate::ops::transaction::commit;
use crate::store::history::Operation;
use crate::store::pending::{self, Pending};
use crate::store::{Folder, Project, Writer, history, local};
use crate::text;
use crate::time::Time;

/// A freeze that went to the archive and left the pointer as it was.
#[derive(Serialize, Deserialize)]
pub struct SetAside {
    pub at: Time,
    pub path: String,
    pub next: String,
}

impl SetAside {
    pub fn path_for(role: &str) -> String {
        local(&format!("aside/{role}.json"))
    }

    /// Has `resume` report it, until the caller's role freezes again.
    pub(super) fn note(&self, state: &State) {
        let role = state.configured_role();
        if !state.context.dry_run {
            let _ = state.project.folder.put_record(
                &Self::path_for(role.as_deref().unwrap_or(UNASSIGNED)),
                self,
                false,
            );
        }
    }
}

fn in_folders<'a>(project: &Project<'a>, mut dirs: Vec<PathBuf>) -> Vec<(Folder<'a>, String, Record)> {
    dirs.sort();
    dirs.dedup();
    let folders = dirs.iter().map(|dir| project.folder.at(dir));
    let mut records: Vec<(_, _, Record)> = folders
        .flat_map(|folder| {
            pending::list(&folder).into_iter().map(move |(id, record)| (folder.clone(), id, record))
        })
        .collect();
    records.sort_by_key(|(_, _, record)| record.at);
    records
}

fn everywhere<'a>(context: &Context, project: &Project<'a>) -> Vec<(Folder<'a>, String, Record)> {
    in_folders(project, [project.location.every_worktree(), vec![context.cwd.clone()]].concat())
}

/// The operation that filed a record, if its writer was stopped before removing it.
fn filing(project: &Project, record: &Record) -> Option<Operation> {
    history::operations(&project.folder).find(|operation| operation.freeze.as_ref() == Some(&record.id))
}

/// The handoffs of a filed freeze that recovery put in the archive, because an editor had saved over them.
fn diverted<'a>(project: &'a Project, filing: &'a Operation) -> impl Iterator<Item = (&'a str, String)> {
    filing.changes.iter().enumerate().filter_map(|(index, change)| {
        let layout = &project.layout;
        (layout.kind(&change.path) == Some(FileKind::Pointer)).then_some(())?;
        let role = change.path.rsplit('/').next()?.strip_suffix(".md")?;
        Some((role, filing.recovered_path(layout, index))).filter(|(_, path)| project.folder.exists(path))
    })
}

/// Oldest first, from every worktree.
pub fn waiting<'a>(context: &Context, project: &Project<'a>) -> Vec<(Folder<'a>, String, Record)> {
    let mut records = everywhere(context, project);
    if !records.is_empty() {
        let in_place =
            history::operations(&project.folder).filter(|filing| diverted(project, filing).next().is_none());
        let filed: HashSet<_> = in_place.filter_map(|filing| filing.freeze).collect();
        records.retain(|(_, _, record)| !filed.contains(&record.id));
    }
    records
}

/// Whether one is left for this caller to file. It looks only where the caller could have left one, which is
/// cheap enough for a hook.
pub fn is_any_waiting(context: &Context, project: &Project) -> bool {
    let dirs = vec![project.location.root.clone(), project.location.here.clone(), context.cwd.clone()];
    in_folders(project, dirs).iter().any(|(folder, id, _)| Pending::adopt(folder, id).is_some())
}

/// One that still cannot be filed goes on waiting, and holds nothing else up.
pub fn file_waiting(context: &Context, project: &Project, writer: &Writer) {
    for (folder, id, record) in everywhere(context, project) {
        let Some(pending) = Pending::adopt(&folder, &id) else { continue };
        if let Some(filing) = filing(project, &record) {
            for (role, path) in diverted(project, &filing) {
                let next =
                    text::clip(record.fields.next.as_deref().unwrap_or(&filing.summary), 400).into_owned();
                let aside = SetAside { at: record.at, path, next };
                let _ = project.folder.put_record(&SetAside::path_for(role), &aside, false);
            }
            pending.settle();
            continue;
        }
        let binding = record.window.as_ref().and_then(|window| window.binding(&project.folder));
        let actor = Actor {
            role: record.role.as_deref().map(crate::model::role::fold),
            superseded: binding.is_some_and(|binding| binding.superseded),
            imposture: record.imposture.then(Denial::disguised),
            ..Actor::default()
        };
        let file = |state: &mut State| super::file::file(state, &record);
        if commit(context, project, Some(writer), &actor, "freeze", file).is_ok() {
            pending.settle();
        }
    }
}
