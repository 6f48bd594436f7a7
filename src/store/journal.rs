//! All or nothing: journal, stage, check, rename, sync.
//!
//! Until the first rename a failure withdraws the journal. From then on it stays, and whoever opens the
//! store next finishes it. We assume that a rename is atomic, and that nothing is durable before a sync.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::files::Edit;
use super::folder::{Folder, local, parent, to_json};
use super::history::{self, Change, Operation};
use super::ledger::{LEDGER, Ledger};
use crate::error::Result;
use crate::model::{Config, Layout};
use crate::text;

pub const JOURNAL: &str = ".handoff/local/journal";

/// Also reads as a bare `Operation`, so one rename turns the journal into history.
#[derive(Serialize, Deserialize)]
struct Journal {
    /// Only a journal that was written in this very folder is replayed.
    identity: u64,
    dir: String,
    #[serde(flatten)]
    operation: Operation,
}

pub enum Commit {
    Done,
    /// Somebody saved one of the files since it was read; nothing was written.
    Overtaken,
}

fn staged(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    format!("{}.{name}.handoff-tmp", &path[..path.len() - name.len()])
}

pub fn commit(
    folder: &Folder,
    config: &Config,
    ledger: &Ledger,
    mut operation: Operation,
    edits: &[Edit],
) -> Result<Commit> {
    let layout = config.layout();
    operation.changes =
        edits.iter().map(|edit| Change::of(edit, Ledger::tracks(&layout, &edit.path))).collect();
    let tracked = edits.iter().any(|edit| Ledger::tracks(&layout, &edit.path));
    // One rename is atomic by itself.
    let journalled = tracked || edits.len() > 1;
    let journal = Journal { identity: folder.identity(), dir: config.dir.clone(), operation };
    let record = to_json(&journal);
    let withdraw = || {
        edits.iter().for_each(|edit| folder.discard(&staged(&edit.path)));
        if journalled { folder.remove(JOURNAL).and_then(|()| folder.sync_dir(Layout::LOCAL)) } else { Ok(()) }
    };
    let prepare = || {
        if journalled {
            folder.prepare(&history::path(journal.operation.id))?;
            folder.stage(JOURNAL, JOURNAL, &record, true)?;
            folder.sync_dir(Layout::LOCAL)?;
        }
        for edit in edits {
            stage(folder, &edit.path, edit.after.as_deref())?;
        }
        edits.iter().try_fold(true, |same, edit| Ok(same && folder.read_lossy(&edit.path)? == edit.before))
    };
    match prepare() {
        Ok(true) => {}
        Ok(false) => return withdraw().map(|()| Commit::Overtaken),
        Err(error) => return Err(withdraw().err().unwrap_or(error)),
    }
    for edit in edits {
        publish(folder, &edit.path, edit.after.is_some())?;
    }
    sync_parents(folder, &journal.operation)?;
    if journalled {
        finish(folder, &layout, ledger, &journal, tracked)?;
    } else {
        // The write stands; failing to note it must not report otherwise.
        let _ = folder.put(&history::path(journal.operation.id), &record, false);
    }
    if journal.operation.id.is_multiple_of(16) || record.len() > 1 << 20 {
        Ledger::load(folder).iter().for_each(|ledger| history::prune(folder, ledger));
    }
    Ok(Commit::Done)
}

fn stage(folder: &Folder, path: &str, text: Option<&str>) -> Result<()> {
    folder.prepare(path)?;
    text.map_or(Ok(()), |text| folder.stage(path, &staged(path), text.as_bytes(), true))
}

fn publish(folder: &Folder, path: &str, exists: bool) -> Result<()> {
    if exists { folder.rename(&staged(path), path) } else { folder.remove(path) }
}

fn sync_parents(folder: &Folder, operation: &Operation) -> Result<()> {
    let dirs: BTreeSet<_> = operation.changes.iter().map(|change| parent(&change.path)).collect();
    dirs.into_iter().filter(|dir| folder.exists(dir)).try_for_each(|dir| folder.sync_dir(dir))
}

/// The history entry is made durable under its new name before the journal's name is known to be gone.
fn finish(folder: &Folder, layout: &Layout, ledger: &Ledger, journal: &Journal, tracked: bool) -> Result<()> {
    if tracked {
        folder.put(LEDGER, ledger.after(&journal.operation, layout, journal.identity).as_bytes(), true)?;
    }
    folder.rename(JOURNAL, &history::path(journal.operation.id))?;
    folder.sync_dir(&local("history"))?;
    folder.sync_dir(Layout::LOCAL)
}

/// Finishes an interrupted operation. The caller holds the lock.
pub fn recover(folder: &Folder, config: Option<&Config>) -> Result<()> {
    if !folder.exists(JOURNAL) {
        return Ok(());
    }
    let journal = if folder.check(JOURNAL).is_ok() { folder.record::<Journal>(JOURNAL)? } else { None };
    let Some(journal) = journal.filter(|journal| is_ours(folder, config, journal)) else {
        // Torn, so nothing was renamed yet; or it came from elsewhere.
        return folder.remove(JOURNAL);
    };
    let layout = Layout::new(&journal.dir);
    for (index, change) in journal.operation.changes.iter().enumerate() {
        let current = folder.read_lossy(&change.path)?;
        let digest = current.as_ref().map(text::digest);
        if digest == change.after_digest {
            folder.remove(&staged(&change.path))?;
        } else if digest == change.before_digest {
            let after = change.applied(&current.unwrap_or_default());
            stage(folder, &change.path, after.as_deref())?;
            publish(folder, &change.path, after.is_some())?;
        } else {
            // An editor saved since the crash. Its version stays, and ours goes beside the other records.
            let Operation { at, id, .. } = &journal.operation;
            let kept = format!("{}/{}-recovered-{id}-{index}.md", layout.archive(), at.format("%Y%m%d"));
            if let Some(after) = &change.after {
                folder.put(&kept, after.as_bytes(), true)?;
            }
            folder.remove(&staged(&change.path))?;
        }
    }
    sync_parents(folder, &journal.operation)?;
    folder.prepare(&history::path(journal.operation.id))?;
    finish(folder, &layout, &Ledger::load(folder)?, &journal, true)
}

fn is_ours(folder: &Folder, config: Option<&Config>, journal: &Journal) -> bool {
    let layout = Layout::new(&journal.dir);
    let own_path =
        |path: &str| layout.kind(path).is_some() || config.is_some_and(|config| config.is_mirror(path));
    journal.identity == folder.identity()
        && journal
            .operation
            .changes
            .iter()
            .all(|change| own_path(&change.path) && folder.check(&change.path).is_ok())
}
