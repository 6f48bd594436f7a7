//! A freeze is saved here, on its own, before anything else is tried. Filing it removes the record;
//! one that is left behind is filed by the next command or hook that can write the shared files.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::folder::{Folder, local};
use super::lock::Lock;
use crate::error::Result;

const DIR: &str = ".handoff/local/pending";

/// A record that this process is filing. The lock tells others to leave it alone.
pub struct Pending<'a> {
    folder: Folder<'a>,
    id: String,
    _lock: Lock,
}

#[derive(Serialize, Deserialize)]
struct Saved<T> {
    /// One that came with a clone or a copy can be read, but is never filed.
    identity: u64,
    #[serde(flatten)]
    record: T,
}

fn path(id: &str, extension: &str) -> String {
    local(&format!("pending/{id}.{extension}"))
}

pub fn location(folder: &Folder, id: &str) -> String {
    folder.path.join(path(id, "json")).display().to_string()
}

impl<'a> Pending<'a> {
    pub fn save(folder: &Folder<'a>, id: &str, record: &impl Serialize) -> Result<Self> {
        let lock = folder.open_lock(&path(id, "lock"))?;
        // Nobody else knows the id yet. Where locks do not work, nobody can adopt the record either.
        let _ = lock.try_lock();
        let pending = Self { folder: folder.clone(), id: id.into(), _lock: lock };
        match pending.update(record) {
            // If only the last sync failed the record is there, and letting go of it would have it filed twice.
            Err(error) if !folder.exists(&path(id, "json")) => {
                folder.discard(&path(id, "lock"));
                Err(error)
            }
            _ => Ok(pending),
        }
    }

    /// A record that was saved in this very folder, and that its writer has left behind.
    pub fn adopt(folder: &Folder<'a>, id: &str) -> Option<Self> {
        let saved: Saved<()> = folder.record(&path(id, "json")).ok()??;
        (saved.identity == folder.identity()).then_some(())?;
        let lock = folder.open_lock(&path(id, "lock")).ok()?;
        lock.try_lock().ok()?;
        let pending = Self { folder: folder.clone(), id: id.into(), _lock: lock };
        if folder.exists(&path(id, "json")) {
            return Some(pending);
        }
        pending.settle();
        None
    }

    pub fn update(&self, record: &impl Serialize) -> Result<()> {
        self.folder.put_record(
            &path(&self.id, "json"),
            &Saved { identity: self.folder.identity(), record },
            true,
        )
    }

    pub fn path(&self) -> String {
        location(&self.folder, &self.id)
    }

    pub fn is_in(&self, dir: &std::path::Path) -> bool {
        self.folder.path == dir
    }

    pub fn settle(self) {
        self.folder.discard(&path(&self.id, "json"));
        self.folder.discard(&path(&self.id, "lock"));
    }
}

/// The records in one worktree, each with its id.
pub fn list<T: DeserializeOwned>(folder: &Folder) -> Vec<(String, T)> {
    let read = |name: &String| {
        let id = name.strip_suffix(".json")?;
        Some((id.to_owned(), folder.record(&path(id, "json")).ok()??))
    };
    folder.list(DIR).iter().filter_map(read).collect()
}
