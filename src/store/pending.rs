//! A freeze is saved here, on its own, before anything else is tried. Filing it removes the record;
//! one that is left behind is filed by the next command or hook that can write the shared files.

use std::fs::File;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::folder::{Folder, local};
use crate::error::Result;

const DIR: &str = ".handoff/local/pending";

/// A record that this process is filing. The lock tells others to leave it alone.
pub struct Pending<'a> {
    folder: Folder<'a>,
    id: String,
    _lock: File,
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
        // Without the lock another process may file the record first, which is harmless.
        let _ = lock.try_lock();
        let pending = Self { folder: folder.clone(), id: id.into(), _lock: lock };
        pending.update(record).inspect_err(|_| folder.discard(&path(id, "lock")))?;
        Ok(pending)
    }

    /// A record that its writer has left behind.
    pub fn adopt(folder: &Folder<'a>, id: &str) -> Option<Self> {
        let lock = folder.open_lock(&path(id, "lock")).ok()?;
        lock.try_lock().ok()?;
        Some(Self { folder: folder.clone(), id: id.into(), _lock: lock })
    }

    pub fn update(&self, record: &impl Serialize) -> Result<()> {
        self.folder.put_record(&path(&self.id, "json"), record, true)
    }

    pub fn path(&self) -> String {
        location(&self.folder, &self.id)
    }

    pub fn is_in(&self, dir: &std::path::Path) -> bool {
        self.folder.path == dir
    }

    pub fn exists(&self) -> bool {
        self.folder.exists(&path(&self.id, "json"))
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
