//! Freezes that are not in a pointer: those that wait to be filed, and those that were set aside.

use std::path::PathBuf;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::Record;
use crate::gate::Denial;
use crate::ops::Context;
use crate::ops::actor::Actor;
use crate::ops::transaction::commit;
use crate::store::pending::{self, Pending};
use crate::store::{Folder, Project, Writer, history, local};

/// A freeze that went to the archive and left the pointer as it was.
#[derive(Serialize, Deserialize)]
pub struct SetAside {
    pub at: DateTime<Utc>,
    pub path: String,
    pub next: String,
}

impl SetAside {
    pub fn path_for(role: &str) -> String {
        local(&format!("aside/{role}.json"))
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

/// Oldest first, from every worktree.
pub fn waiting<'a>(context: &Context, project: &Project<'a>) -> Vec<(Folder<'a>, String, Record)> {
    in_folders(project, [project.location.every_worktree(), vec![context.cwd.clone()]].concat())
}

/// Looks only where this caller could have left one, which is cheap enough for a hook.
pub fn is_any_waiting(context: &Context, project: &Project) -> bool {
    !in_folders(
        project,
        vec![project.location.root.clone(), project.location.here.clone(), context.cwd.clone()],
    )
    .is_empty()
}

/// One that still cannot be filed goes on waiting, and holds nothing else up.
pub fn file_waiting(context: &Context, project: &Project, writer: &Writer) {
    for (folder, id, record) in waiting(context, project) {
        let Some(pending) = Pending::adopt(&folder, &id) else { continue };
        let was_filed = || {
            history::operations(&project.folder)
                .any(|operation| operation.freeze.as_ref() == Some(&record.id))
        };
        let binding = record.window.as_ref().and_then(|window| window.binding(&project.folder));
        let actor = Actor {
            role: record.role.as_deref().map(crate::model::role::fold),
            superseded: binding.is_some_and(|binding| binding.superseded),
            imposture: record.imposture.then(Denial::disguised),
            ..Actor::default()
        };
        let file = || {
            commit(context, project, Some(writer), &actor, "freeze", |state| {
                super::file::file(state, &record)
            })
        };
        if !pending.exists() || was_filed() || file().is_ok() {
            pending.settle();
        }
    }
}
