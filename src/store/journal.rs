//! All or nothing: journal, stage, check, rename, sync.
//!
//! Until the first rename a failure withdraws the journal. From then on it stays, and whoever opens the
//! store next finishes it. We assume that a rename is atomic, and that nothing is durable before a sync.

use std::collections::BTreeSet;
use std::iter::successors;

use serde::{Deserialize, Serialize};

use super::files::Edit;
use super::folder::{Folder, local, parent, staged, to_json};
use super::history::{self, Change, Operation};
use super::ledger::{LEDGER, Ledger};
use super::{pointer, stamp, status};
use crate::error::{Error, Result};
use crate::model::{Config, FileKind, Layout};
use crate::text;

pub const JOURNAL: &str = ".handoff/local/journal";
/// Where a lone file is staged. With no journal to say so, one beside its target would never be cleared away.
const LONE: &str = ".handoff/local/staged";

/// Also reads as a bare `Operation`, so one rename turns the journal into history.
#[derive(Serialize, Deserialize)]
struct Journal {
    /// Only a journal that was written in this very folder is replayed.
    identity: u64,
    dir: String,
    #[serde(flatten)]
    operation: Operation,
}

impl Journal {
    fn paths(&self) -> impl Iterator<Item = &str> {
        self.operation.changes.iter().map(|change| change.path.as_str())
    }
}

pub enum Commit {
    Done,
    /// Somebody saved one of the files since it was read; nothing was written.
    Overtaken,
}

pub fn commit(
    folder: &Folder,
    config: &Config,
    ledger: &Ledger,
    mut operation: Operation,
    edits: &[Edit],
) -> Result<Commit> {
    let layout = config.layout();
    operation.changes = edits.iter().map(|edit| Change::of(edit, &layout)).collect();
    // Only their history tells that a freeze was filed or an operation undone, so it must not be lost.
    let needs_journal = operation.freeze.is_some()
        || operation.undoes.is_some()
        || edits.len() > 1
        || edits.iter().any(|edit| Ledger::tracks(&layout, &edit.path));
    let journal = Journal { identity: folder.identity(), dir: config.dir.clone(), operation };
    let (id, record) = (journal.operation.id, to_json(&journal));
    let alone = if needs_journal { None } else { commit_alone(folder, id, &record, edits.first())? };
    let commit = alone.map_or_else(|| commit_journalled(folder, ledger, &journal, &record, edits), Ok)?;
    if id.is_multiple_of(16) || record.len() > 1 << 20 {
        Ledger::load(folder).iter().for_each(|ledger| history::prune(folder, ledger));
    }
    Ok(commit)
}

fn is_as_read(folder: &Folder, edit: &Edit) -> Result<bool> {
    Ok(folder.read_lossy(&edit.path)? == edit.before)
}

/// One rename is atomic by itself. `None` if it cannot be made, as into another file system.
fn commit_alone(folder: &Folder, id: u64, record: &[u8], edit: Option<&Edit>) -> Result<Option<Commit>> {
    if let Some(edit @ Edit { path, after, .. }) = edit {
        folder.prepare(path)?;
        after.iter().try_for_each(|text| folder.stage(path, LONE, text.as_bytes(), true))?;
        if !is_as_read(folder, edit)? {
            return Ok(Some(Commit::Overtaken));
        } else if after.is_none() {
            folder.remove(path)?;
        } else if folder.rename(LONE, path).is_err() {
            return Ok(None);
        }
        folder.sync_dir(parent(path))?;
    }
    // The write stands; failing to note it must not report otherwise.
    let entry = history::path(id);
    let _ = folder.prepare(&entry).and_then(|()| folder.create(&entry, record, false));
    Ok(Some(Commit::Done))
}

fn commit_journalled(
    folder: &Folder,
    ledger: &Ledger,
    journal: &Journal,
    record: &[u8],
    edits: &[Edit],
) -> Result<Commit> {
    let publish = |edit: &Edit| publish(folder, &edit.path, edit.after.is_some());
    let begin = || {
        folder.prepare(&history::path(journal.operation.id))?;
        folder.create(JOURNAL, record, true)?;
        folder.sync_dir(Layout::LOCAL)?;
        edits.iter().try_for_each(|edit| stage(folder, &edit.path, edit.after.as_deref()))?;
        for edit in edits {
            if !is_as_read(folder, edit)? {
                return Ok(Commit::Overtaken);
            }
        }
        edits.iter().take(1).try_for_each(publish).map(|()| Commit::Done)
    };
    match begin() {
        Ok(Commit::Done) => {}
        Ok(Commit::Overtaken) => return withdraw(folder, journal).map(|()| Commit::Overtaken),
        Err(error) => return Err(if withdraw(folder, journal).is_ok() { error } else { unfinished(error) }),
    }
    let rest = edits.iter().skip(1).try_for_each(publish);
    rest.and_then(|()| finish(folder, ledger, journal)).map(|()| Commit::Done).map_err(unfinished)
}

/// Told to try again, a caller would make the change twice.
fn unfinished(error: Error) -> Error {
    error.hint("Check the free space and the permissions. Then `handoff status` finishes this change, and `handoff log` shows it.")
}

/// The journal goes last, since it is all that names the staged files.
fn withdraw(folder: &Folder, journal: &Journal) -> Result<()> {
    let paths = journal.paths().map(staged);
    for path in paths.filter(|path| folder.exists(path)) {
        folder.remove(&path)?;
    }
    sync_parents(folder, journal.paths())?;
    if folder.exists(JOURNAL) {
        folder.remove(JOURNAL)?;
    }
    folder.sync_dir(Layout::LOCAL)
}

fn stage(folder: &Folder, path: &str, text: Option<&str>) -> Result<()> {
    folder.prepare(path)?;
    text.map_or(Ok(()), |text| folder.stage(path, &staged(path), text.as_bytes(), true))
}

fn publish(folder: &Folder, path: &str, exists: bool) -> Result<()> {
    if exists { folder.rename(&staged(path), path) } else { folder.remove(path) }
}

fn sync_parents<'a>(folder: &Folder, paths: impl Iterator<Item = &'a str>) -> Result<()> {
    let dirs: BTreeSet<_> = paths.map(parent).collect();
    dirs.into_iter().filter(|dir| folder.is_dir(dir)).try_for_each(|dir| folder.sync_dir(dir))
}

/// The history entry is made durable under its new name before the journal's name is known to be gone.
fn finish(folder: &Folder, ledger: &Ledger, journal: &Journal) -> Result<()> {
    let Journal { identity, dir, operation } = journal;
    let layout = Layout::new(dir);
    sync_parents(folder, journal.paths())?;
    if operation.changes.iter().any(|change| Ledger::tracks(&layout, &change.path)) {
        folder.put(LEDGER, ledger.after(operation, &layout, *identity).as_bytes(), true)?;
    }
    folder.rename(JOURNAL, &history::path(operation.id))?;
    folder.sync_dir(&local("history"))?;
    folder.sync_dir(Layout::LOCAL)
}

/// `None` for one that is torn, so that nothing was renamed yet, or that came from elsewhere.
fn load(folder: &Folder) -> Result<Option<Journal>> {
    let journal = if folder.is_file(JOURNAL) { folder.record::<Journal>(JOURNAL)? } else { None };
    Ok(journal.filter(|journal| is_ours(folder, journal)))
}

/// The settings may have changed since, so any path that could have been a mirror counts.
fn is_ours(folder: &Folder, journal: &Journal) -> bool {
    let layout = Layout::new(&journal.dir);
    let could_be_ours = |path: &str| {
        Layout::contained(path).as_deref() == Some(path)
            && layout.kind(path).map_or_else(
                || super::config::mirror_path(&layout, path).is_ok(),
                |kind| kind != FileKind::Local,
            )
    };
    journal.identity == folder.identity() && journal.paths().all(could_be_ours)
}

/// Whether the write under way changes nothing that the gate reads, so that any mix of its files gives one verdict.
pub fn leaves_gate_alone(folder: &Folder) -> bool {
    let Ok(Some(Journal { dir, operation, .. })) = load(folder) else { return false };
    let layout = Layout::new(&dir);
    let stops = |text: &Option<String>| {
        status::parse("", text.as_ref()?).ok().map(|status| (status.paused, status.incidents))
    };
    let mode = |text: &Option<String>| match text {
        Some(text) => pointer::parse("", text).ok().map(|pointer| pointer.mode),
        None => Some(Default::default()),
    };
    operation.changes.iter().all(|Change { path, before, after, .. }| match layout.kind(path) {
        Some(FileKind::Status) => stops(before) == stops(after),
        Some(FileKind::Pointer) => mode(before) == mode(after),
        kind => !matches!(kind, Some(FileKind::Board | FileKind::Config)),
    })
}

/// Finishes an interrupted operation. The caller holds the lock.
pub fn recover(folder: &Folder) -> Result<()> {
    if !folder.exists(JOURNAL) {
        return Ok(());
    }
    let Some(journal) = load(folder)? else { return folder.remove(JOURNAL) };
    // Its writer may have been killed before the sync, and we are about to depend on it.
    folder.put_record(JOURNAL, &journal, true)?;
    for (index, change) in journal.operation.changes.iter().enumerate() {
        if let (false, Some(ours)) = (replay(folder, change)?, &change.after) {
            let path = journal.operation.recovered_path(&Layout::new(&journal.dir), index);
            folder.put(&path, ours.as_bytes(), true)?;
        }
    }
    // The same goes for the folders that it made.
    let paths = journal.paths().map(parent);
    let made = paths
        .flat_map(|dir| successors(Some(dir), |dir| Some(parent(dir))).take_while(|dir| !dir.is_empty()));
    sync_parents(folder, made)?;
    folder.prepare(&history::path(journal.operation.id))?;
    finish(folder, &Ledger::load(folder)?, &journal)
}

/// False if somebody saved another version since the crash. Theirs stays.
fn replay(folder: &Folder, change: &Change) -> Result<bool> {
    let path = &change.path;
    if folder.check(parent(path)).is_err() {
        return Ok(false);
    } else if folder.exists(&staged(path)) {
        folder.remove(&staged(path))?;
    }
    if folder.exists(path) && !folder.is_file(path) {
        return Ok(false);
    }
    let current = folder.read_lossy(path)?;
    let digest = current.as_ref().map(text::digest);
    if digest == change.after_digest {
        return Ok(true);
    } else if digest != change.before_digest {
        // With our new stamp in it, theirs is an edit of ours.
        let revision = |text: &Option<String>| text.as_deref().map_or(0, stamp::revision);
        let ours = revision(&change.after);
        return Ok(ours > revision(&change.before) && ours == revision(&current));
    }
    let after = change.applied(&current.unwrap_or_default());
    stage(folder, path, after.as_deref())?;
    publish(folder, path, after.is_some()).map(|()| true)
}
