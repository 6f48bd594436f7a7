//! `log`, `show` and `undo`: views of the recorded operations.

use std::collections::HashSet;

use serde::Serialize;

use super::transaction::{read, write};
use super::{Context, Outcome};
use crate::error::{Error, Result};
use crate::store::Edit;
use crate::store::history::{self, Operation};
use crate::text;
use crate::time::Time;

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub id: u64,
    pub at: Time,
    pub verb: String,
    pub by: String,
    pub to: Option<String>,
    pub summary: String,
    pub files: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub entry: Entry,
    /// For a large file, only the part that changed.
    pub changes: Vec<Edit>,
}

impl From<&Operation> for Entry {
    fn from(operation: &Operation) -> Self {
        let files = operation.changes.iter().map(|change| change.path.clone()).collect();
        let Operation { id, at, verb, by, to, summary, .. } = operation;
        Self {
            id: *id,
            at: *at,
            verb: verb.clone(),
            by: by.clone(),
            to: to.clone(),
            summary: summary.clone(),
            files,
        }
    }
}

/// Newest first.
pub fn log(context: &Context, most: usize) -> Result<Outcome<Vec<Entry>>> {
    read(context, |state| {
        Ok(history::operations(&state.project.folder)
            .take(most)
            .map(|operation| Entry::from(&operation))
            .collect())
    })
}

pub fn show(context: &Context, id: u64) -> Result<Outcome<Shown>> {
    read(context, |state| {
        let missing = || {
            Error::failed(format!("there is no operation {id} in the local history"))
                .hint("See `handoff log`.")
        };
        let operation = history::load(&state.project.folder, id)?.ok_or_else(missing)?;
        let entry = Entry::from(&operation);
        let changes = operation.changes.into_iter().map(|change| Edit {
            path: change.path,
            before: change.before,
            after: change.after,
        });
        Ok(Shown { entry, changes: changes.collect() })
    })
}

/// Takes back the latest operation that still stands. Again, and it takes back the one before.
pub fn undo(context: &Context) -> Result<Outcome<Entry>> {
    write(context, "undo", |state| {
        state.require_person("undo")?;
        let mut undone = HashSet::new();
        let stands = |operation: &Operation| {
            undone.extend(operation.undoes);
            operation.undoes.is_none() && !undone.contains(&operation.id) && !operation.changes.is_empty()
        };
        let latest = history::operations(&state.project.folder)
            .find(stands)
            .filter(|operation| operation.verb != "init");
        let operation =
            latest.ok_or_else(|| Error::failed("there is nothing to undo").hint("See `handoff log`."))?;
        for change in &operation.changes {
            let current = state.files.read(&change.path)?;
            if current.as_ref().map(text::digest) != change.after_digest {
                let message = format!("{} was edited after operation {}", change.path, operation.id);
                return Err(Error::refused(message)
                    .hint(format!("`handoff show {}` has the change, to take back by hand.", operation.id)));
            }
            state.files.plan(&change.path, change.reversed(&current.unwrap_or_default()))?;
        }
        state.describe(&format!("{} {}: {}", operation.id, operation.verb, operation.summary));
        state.operation.undoes = Some(operation.id);
        // Recorded even if it changes nothing, so that the next undo goes further back.
        state.operation.is_event = true;
        Ok(Entry::from(&operation))
    })
}
