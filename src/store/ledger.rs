//! Remembers the versions of the state files that we wrote, so that git cannot undo us by accident.
//!
//! Every write stamps a new revision into the file, so no hand edit recreates an earlier version.
//! A file that equals an earlier version was therefore put back by git, and our last write counts.

use super::folder::Folder;
use super::history::Operation;
use super::stamp::revision;
use crate::error::Result;
use crate::model::{FileKind, Layout};
use crate::text;

pub const LEDGER: &str = ".handoff/local/ledger";
const VERSIONS_KEPT: usize = 200;

/// The folder's identity, then a line a file: path, operation, revision and digests, newest first.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Ledger(String);

pub struct Entry<'a> {
    pub path: &'a str,
    pub operation: u64,
    pub revision: u64,
    versions: &'a str,
}

/// Line endings are left out, since git converts them.
fn version(text: Option<&str>) -> String {
    text.map_or("-".into(), |text| text::digest(text.replace("\r\n", "\n")))
}

impl Entry<'_> {
    pub fn is_last(&self, text: &str) -> bool {
        self.versions.starts_with(&version(Some(text)))
    }

    /// Whether `text` is a version from before our last write.
    pub fn is_earlier(&self, text: &str) -> bool {
        let version = version(Some(text));
        !self.versions.starts_with(&version) && self.versions.contains(&version)
    }
}

impl Ledger {
    pub fn load(folder: &Folder) -> Result<Self> {
        let text = folder.read_bytes(LEDGER)?.and_then(|bytes| String::from_utf8(bytes).ok());
        let ours = |text: &String| text.lines().next() == Some(&folder.identity().to_string());
        Ok(Self(text.filter(ours).unwrap_or_default()))
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.0.lines().skip(1).filter_map(|line| {
            let mut cells = line.splitn(4, '\t');
            let (path, operation, revision) =
                (cells.next()?, cells.next()?.parse().ok()?, cells.next()?.parse().ok()?);
            Some(Entry { path, operation, revision, versions: cells.next()? })
        })
    }

    pub fn entry(&self, path: &str) -> Option<Entry<'_>> {
        self.entries().find(|entry| entry.path == path)
    }

    /// What this clone calls itself in a stamp.
    pub fn clone_name(folder: &Folder) -> String {
        text::digest(folder.identity().to_string())[..5].into()
    }

    pub fn tracks(layout: &Layout, path: &str) -> bool {
        layout.kind(path).is_some_and(|kind| kind.is_guarded() || kind == FileKind::Config)
    }

    /// The ledger after an operation. Recording one twice gives the same text.
    pub fn after(&self, operation: &Operation, layout: &Layout, identity: u64) -> String {
        let changes: Vec<_> =
            operation.changes.iter().filter(|change| Self::tracks(layout, &change.path)).collect();
        let mut text = format!("{identity}\n");
        for entry in self.entries().filter(|entry| changes.iter().all(|change| change.path != entry.path)) {
            text += &format!("{}\t{}\t{}\t{}\n", entry.path, entry.operation, entry.revision, entry.versions);
        }
        for change in changes {
            let old = self.entry(&change.path);
            let newest = [version(change.after.as_deref()), version(change.before.as_deref())];
            let older = old
                .iter()
                .flat_map(|old| old.versions.split(' '))
                .filter(|old| newest.iter().all(|new| new != old));
            let versions: Vec<_> =
                newest.iter().map(String::as_str).chain(older).take(VERSIONS_KEPT).collect();
            let revision = revision(change.after.as_deref().unwrap_or(""))
                .max(old.as_ref().map_or(0, |old| old.revision));
            text += &format!("{}\t{}\t{revision}\t{}\n", change.path, operation.id, versions.join(" "));
        }
        text
    }
}
