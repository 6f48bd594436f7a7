//! Single-file steps below one folder. No write follows a link or leaves the folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::disk::Disk;
use super::lock::Lock;
use crate::error::{Cause, Error, Result};
use crate::model::Layout;
use crate::{platform, text};

/// The largest state file that we read or write.
pub const STATE_LIMIT: u64 = 16 << 20;
/// Local records hold several state files at once.
const RECORD_LIMIT: u64 = 256 << 20;

#[derive(Clone)]
pub struct Folder<'a> {
    pub path: PathBuf,
    disk: &'a dyn Disk,
}

pub fn local(name: &str) -> String {
    format!("{}/{name}", Layout::LOCAL)
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// The name under which a file waits for its rename. It is always the same, so a second try clears the first's.
pub fn staged(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    format!("{}.{name}.handoff-tmp", &path[..path.len() - name.len()])
}

/// Unlocked writers may race, so each needs a name of its own.
fn unique(path: &str) -> String {
    format!("{path}.{:x}.tmp", fastrand::u64(..))
}

fn cannot(verb: &str, path: &str, error: &io::Error) -> Error {
    let hint = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "Free some disk space, then try again.",
        ErrorKind::InvalidInput => "Put a plain file in its place.",
        _ => "Check the permissions of the file and its folder, then try again.",
    };
    Error::failed(format!("cannot {verb} {path}: {error}")).hint(hint).caused_by(Cause::NeedsPerson)
}

impl<'a> Folder<'a> {
    pub fn new(path: &Path, disk: &'a dyn Disk) -> Self {
        Self { path: path.into(), disk }
    }

    /// Another folder on the same disk.
    pub fn at(&self, path: &Path) -> Self {
        Self::new(path, self.disk)
    }

    pub(super) fn disk(&self) -> &'a dyn Disk {
        self.disk
    }

    pub fn exists(&self, path: &str) -> bool {
        fs::symlink_metadata(self.path.join(path)).is_ok()
    }

    /// A link to one is not.
    pub fn is_file(&self, path: &str) -> bool {
        fs::symlink_metadata(self.path.join(path)).is_ok_and(|found| found.is_file())
    }

    /// A link to one is not.
    pub fn is_dir(&self, path: &str) -> bool {
        fs::symlink_metadata(self.path.join(path)).is_ok_and(|found| found.is_dir())
    }

    fn bytes(&self, path: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        match self.disk.read(&self.path.join(path), limit) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            Err(error) if error.kind() == ErrorKind::FileTooLarge => Err(too_large(path)),
            Err(error) => Err(cannot("read", path, &error)),
        }
    }

    pub fn read_bytes(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.bytes(path, STATE_LIMIT)
    }

    pub fn read(&self, path: &str) -> Result<Option<String>> {
        let text = self.read_bytes(path)?.map(|bytes| text::decode(path, bytes)).transpose()?;
        // Read as one line, such a file would pass for one with nothing in it.
        if text.as_deref().map(str::trim_end).is_some_and(|text| !text.contains('\n') && text.contains('\r'))
        {
            return Err(
                Error::at(path, 1, "its lines end in CR alone").hint("Save it with LF or CRLF line endings.")
            );
        }
        Ok(text)
    }

    pub fn read_lossy(&self, path: &str) -> Result<Option<String>> {
        Ok(self.read_bytes(path)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// A local record. One that a crash left torn reads as absent.
    pub fn record<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>> {
        Ok(self.bytes(path, RECORD_LIMIT)?.and_then(|bytes| serde_json::from_slice(&bytes).ok()))
    }

    /// The names in a folder, in no order; none if it cannot be listed.
    pub fn list(&self, dir: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path.join(dir)).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    /// Tells this `.handoff/local` from one that came with a clone or a copy.
    /// Inode numbers are reused and can be guessed, so the moment of its birth counts too, where that is kept.
    pub fn identity(&self) -> u64 {
        fs::symlink_metadata(self.path.join(Layout::LOCAL)).map_or(0, |metadata| {
            let born = metadata.created().ok().and_then(|born| born.duration_since(UNIX_EPOCH).ok());
            platform::file_id(&metadata).rotate_left(32) ^ born.map_or(0, |born| born.as_nanos() as u64)
        })
    }

    /// Refuses a path that is not plainly below this folder.
    pub fn check(&self, path: &str) -> Result<()> {
        if Layout::contained(path).as_deref() != Some(path) {
            return Err(Error::failed(format!("{path:?} is not a path inside the project")));
        }
        let steps = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        match steps.into_iter().find(|step| !step.is_empty() && self.path.join(step).is_symlink()) {
            Some(link) => Err(Error::failed(format!("cannot write {path}: {link} is a symbolic link"))
                .hint("Replace the link with a plain file or folder.")
                .caused_by(Cause::NeedsPerson)),
            None => Ok(()),
        }
    }

    /// Checks a path, and makes the folders above it.
    pub fn prepare(&self, path: &str) -> Result<()> {
        self.check(path)?;
        for (end, _) in path.match_indices('/') {
            let dir = &path[..end];
            if !self.exists(dir) {
                match self.disk.create_dir(&self.path.join(dir), dir == Layout::LOCAL) {
                    Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                        return Err(cannot("create", dir, &error));
                    }
                    _ => self.sync_dir(parent(dir))?,
                }
            }
            if dir == Layout::LOCAL {
                self.hide_local()?;
            }
        }
        Ok(())
    }

    fn hide_local(&self) -> Result<()> {
        let path = local(".gitignore");
        if fs::symlink_metadata(self.path.join(&path)).is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Ok(());
        }
        self.swap(&path, &unique(&path), b"*\n", true)
    }

    /// Writes `bytes` beside `path` under the name `temporary`, with the mode that `path` has.
    pub fn stage(&self, path: &str, temporary: &str, bytes: &[u8], sync: bool) -> Result<()> {
        let mode = fs::symlink_metadata(self.path.join(path))
            .ok()
            .filter(|old| old.is_file())
            .map(|old| old.permissions());
        if self.exists(temporary) {
            self.remove(temporary)?;
        }
        self.disk.create(&self.path.join(temporary), bytes, mode, sync).map_err(|error| {
            self.discard(temporary);
            cannot("write", path, &error)
        })
    }

    /// Makes a file under its own name, where readers can tell a torn one.
    pub fn create(&self, path: &str, bytes: &[u8], sync: bool) -> Result<()> {
        self.disk
            .create(&self.path.join(path), bytes, None, sync)
            .map_err(|error| cannot("write", path, &error))
    }

    fn swap(&self, path: &str, temporary: &str, bytes: &[u8], sync: bool) -> Result<()> {
        self.stage(path, temporary, bytes, sync)?;
        self.rename(temporary, path).inspect_err(|_| self.discard(temporary))
    }

    /// Replaces one file atomically, and durably if `sync`. Only unsynced files may have several writers at once.
    pub fn put(&self, path: &str, bytes: &[u8], sync: bool) -> Result<()> {
        self.prepare(path)?;
        self.swap(path, &if sync { staged(path) } else { unique(path) }, bytes, sync)?;
        if sync { self.sync_dir(parent(path)) } else { Ok(()) }
    }

    pub fn put_record(&self, path: &str, record: &impl Serialize, sync: bool) -> Result<()> {
        self.put(path, &to_json(record), sync)
    }

    pub fn append(&self, path: &str, bytes: &[u8]) -> Result<u64> {
        self.prepare(path)?;
        self.disk.append(&self.path.join(path), bytes).map_err(|error| cannot("write", path, &error))
    }

    pub fn rename(&self, from: &str, to: &str) -> Result<()> {
        self.disk
            .rename(&self.path.join(from), &self.path.join(to))
            .map_err(|error| cannot("write", to, &error))
    }

    pub fn remove(&self, path: &str) -> Result<()> {
        self.check(parent(path))?;
        match self.disk.remove(&self.path.join(path)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(cannot("remove", path, &error)),
            _ => Ok(()),
        }
    }

    pub fn remove_with_empty_folders(&self, path: &str) -> Result<()> {
        self.remove(path)?;
        let mut folders = path.rmatch_indices('/').map(|(end, _)| self.path.join(&path[..end]));
        folders.all(|folder| fs::remove_dir(folder).is_ok());
        Ok(())
    }

    /// Removes a file that would do no harm by staying.
    pub fn discard(&self, path: &str) {
        let _ = self.remove(path);
    }

    pub fn sync_dir(&self, dir: &str) -> Result<()> {
        self.disk.sync_dir(&self.path.join(dir)).map_err(|error| cannot("sync", dir, &error))
    }

    pub fn open_lock(&self, path: &str) -> Result<Lock> {
        self.prepare(path)?;
        File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(self.path.join(path))
            .map(Lock)
            .map_err(|error| cannot("write", path, &error))
    }
}

pub fn to_json(record: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(record).expect("records have text keys only")
}

pub fn too_large(path: &str) -> Error {
    Error::failed(format!("{path} is over the limit of {} MB", STATE_LIMIT >> 20))
        .hint("Move old text out of it.")
}
