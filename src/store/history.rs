//! Every write is an operation. The same record is the journal while it runs, and history afterwards.

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

use super::files::Edit;
use super::folder::{Folder, local};
use super::ledger::Ledger;
use crate::error::Result;
use crate::model::Layout;
use crate::time::{self, Time};
use crate::{secrets, text};

const OPERATIONS_KEPT: usize = 200;
const BYTES_KEPT: u64 = 32 << 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Operation {
    pub id: u64,
    pub at: Time,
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

impl Operation {
    /// Where recovery puts our version of a change's file, if an editor saved another after the crash.
    pub fn recovered_path(&self, layout: &Layout, change: usize) -> String {
        format!("{}/{}-recovered-{}-{change}.md", layout.archive(), time::day_digits(self.at), self.id)
    }
}

/// One file's part in an operation. `None` is a file that does not exist.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub path: String,
    pub before_digest: Option<String>,
    pub after_digest: Option<String>,
    /// Bytes at the start and the end that did not change, and are left out of `before` and `after`.
    pub same: (usize, usize),
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    gaps: Vec<Gap>,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Unchanged lines between two changes in somebody else's file, which are left out too.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Gap {
    length: usize,
    before: Offsets,
    after: Offsets,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Offsets {
    in_file: usize,
    in_change: usize,
}

impl Change {
    /// Unless the ledger needs the whole file, only the lines that differ are kept: the rest may be large,
    /// or somebody's secret.
    pub fn of(edit: &Edit, layout: &Layout) -> Self {
        let whole = Ledger::tracks(layout, &edit.path);
        let same = match (&edit.before, &edit.after) {
            (Some(before), Some(after)) if !whole => common_ends(before, after),
            _ => (0, 0),
        };
        let [before, after] = [&edit.before, &edit.after]
            .map(|text| text.as_ref().map(|text| &text[same.0..text.len() - same.1]));
        let (before, after, gaps) = match (before, after) {
            (Some(before), Some(after)) if layout.kind(&edit.path).is_none() => {
                let (before, after, gaps) = changed_lines(before, after, same.0);
                (Some(before), Some(after), gaps)
            }
            _ => {
                let cleaned =
                    |text: &str| if whole { text.into() } else { secrets::redact(text).0.into_owned() };
                (before.map(cleaned), after.map(String::from), Vec::new())
            }
        };
        Self {
            path: edit.path.clone(),
            before_digest: edit.before.as_ref().map(text::digest),
            after_digest: edit.after.as_ref().map(text::digest),
            same,
            gaps,
            before,
            after,
        }
    }

    /// The file after this change, given the file before it.
    pub fn applied(&self, current: &str) -> Option<String> {
        self.splice(current, self.after.as_deref()?, |gap| (gap.before.in_file, gap.after.in_change))
    }

    /// The file before this change, given the file after it.
    pub fn reversed(&self, current: &str) -> Option<String> {
        self.splice(current, self.before.as_deref()?, |gap| (gap.after.in_file, gap.before.in_change))
    }

    /// `offsets` says where a gap's lines are in `current`, and where they belong in `middle`.
    fn splice(&self, current: &str, middle: &str, offsets: fn(&Gap) -> (usize, usize)) -> Option<String> {
        let (mut text, mut copied) = (current.get(..self.same.0)?.to_owned(), 0);
        for gap in &self.gaps {
            let (from, to) = offsets(gap);
            text.extend([middle.get(copied..to)?, current.get(from..)?.get(..gap.length)?]);
            copied = to;
        }
        Some(text + middle.get(copied..)? + current.get(current.len().checked_sub(self.same.1)?..)?)
    }
}

/// The lines that only `before` has, redacted; those that only `after` has; and where the others were.
fn changed_lines(before: &str, after: &str, start: usize) -> (String, String, Vec<Gap>) {
    let [old, new] = [before, after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let (mut before, mut after, mut gaps) = (String::new(), String::new(), Vec::new());
    let (mut old_at, mut new_at) = (start, start);
    for step in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (old, new) = (old[step.old_range()].concat(), new[step.new_range()].concat());
        if step.tag() == DiffTag::Equal {
            gaps.push(Gap {
                length: old.len(),
                before: Offsets { in_file: old_at, in_change: before.len() },
                after: Offsets { in_file: new_at, in_change: after.len() },
            });
        } else {
            before += &secrets::redact(&old).0;
            after += &new;
        }
        (old_at, new_at) = (old_at + old.len(), new_at + new.len());
    }
    (before, after, gaps)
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
