//! Every write is an operation. The same record is the journal while it runs, and history afterwards.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::files::Edit;
use super::folder::{Folder, local};
use super::ledger::Ledger;
use crate::error::Result;
use crate::{secrets, text};

const OPERATIONS_KEPT: usize = 200;
const BYTES_KEPT: u64 = 32 << 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Operation {
    pub id: u64,
    pub at: DateTime<Utc>,
    pub verb: String,
    /// A role, or `user`.
    pub by: String,
    pub summary: String,
    /// The role that received work, or whose incident this resolved.
    pub to: Option<String>,
    pub freeze: Option<String>,
    pub undoes: Option<u64>,
    /// Worth logging even if no file changes.
    #[serde(skip)]
    pub is_event: bool,
    pub changes: Vec<Change>,
}

/// One file's part in an operation. `None` is a file that does not exist.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub path: String,
    pub before_digest: Option<String>,
    pub after_digest: Option<String>,
    /// Bytes at the start and the end that did not change, and are left out of `before` and `after`.
    pub same: (usize, usize),
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Change {
    /// Unless `whole`, only the lines that differ are kept: the rest may be large, or somebody's secret.
    pub fn of(edit: &Edit, whole: bool) -> Self {
        let same = match (&edit.before, &edit.after) {
            (Some(before), Some(after)) if !whole => common_ends(before, after),
            _ => (0, 0),
        };
        let middle =
            |text: &Option<String>| text.as_ref().map(|text| text[same.0..text.len() - same.1].to_owned());
        let cleaned = |text: String| if whole { text } else { secrets::redact(&text).0.into_owned() };
        Self {
            path: edit.path.clone(),
            before_digest: edit.before.as_ref().map(text::digest),
            after_digest: edit.after.as_ref().map(text::digest),
            same,
            before: middle(&edit.before).map(cleaned),
            after: middle(&edit.after),
        }
    }

    /// The file after this change, given the file before it.
    pub fn applied(&self, current: &str) -> Option<String> {
        self.splice(current, self.after.as_deref()?)
    }

    /// The file before this change, given the file after it.
    pub fn reversed(&self, current: &str) -> Option<String> {
        self.splice(current, self.before.as_deref()?)
    }

    fn splice(&self, current: &str, middle: &str) -> Option<String> {
        let tail = current.get(current.len().checked_sub(self.same.1)?..)?;
        Some([current.get(..self.same.0)?, middle, tail].concat())
    }
}

/// The lengths of the whole lines that two texts start and end with.
fn common_ends(a: &str, b: &str) -> (usize, usize) {
    let length = |pair: (&str, &str)| (pair.0 == pair.1).then_some(pair.0.len());
    let head: usize = a.split_inclusive('\n').zip(b.split_inclusive('\n')).map_while(length).sum();
    let tail = a[head..]
        .split_inclusive('\n')
        .rev()
        .zip(b[head..].split_inclusive('\n').rev())
        .map_while(length)
        .sum();
    (head, tail)
}

pub fn path(id: u64) -> String {
    local(&format!("history/{id}.json"))
}

/// Newest first.
pub fn ids(folder: &Folder) -> Vec<u64> {
    let names = folder.list(&local("history"));
    let mut ids: Vec<u64> = names
        .iter()
        .filter_map(|name| name.strip_suffix(".json")?.parse::<u32>().ok())
        .map(u64::from)
        .collect();
    ids.sort_unstable_by(|a, b| b.cmp(a));
    ids
}

pub fn load(folder: &Folder, id: u64) -> Result<Option<Operation>> {
    folder.record(&path(id))
}

/// Newest first, each read only when it is reached.
pub fn operations<'a>(folder: &'a Folder) -> impl Iterator<Item = Operation> + 'a {
    ids(folder).into_iter().filter_map(|id| load(folder, id).ok().flatten())
}

/// Drops the oldest operations, but none that holds a file's last write.
pub fn prune(folder: &Folder, ledger: &Ledger) {
    let mut bytes = 0;
    for (rank, id) in ids(folder).into_iter().enumerate() {
        let too_old = rank >= OPERATIONS_KEPT || bytes > BYTES_KEPT;
        bytes += folder.path.join(path(id)).metadata().map_or(0, |file| file.len());
        if too_old && ledger.entries().all(|entry| entry.operation != id) {
            folder.discard(&path(id));
        }
    }
}
