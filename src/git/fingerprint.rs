//! Short strings that change when a path's content does.
//!
//! A file's is its git blob id, so it can be compared with a commit's. Where hashing would be slow it is
//! size and time. Symlinks are not followed, and only regular files are opened.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::UNIX_EPOCH;

use super::checkout::checkout_at;
use super::program::{spelling, to_path};
use super::{Repo, work};

pub(super) const GONE: &str = "gone";
const STAT: &str = "stat:";
const BIG_FILE: u64 = 8 << 20;

/// How much more may be hashed.
pub(super) struct Budget {
    files: usize,
    bytes: u64,
}

impl Budget {
    pub fn full() -> Self {
        Self { files: 3000, bytes: 64 << 20 }
    }

    fn spend(&mut self, bytes: u64) -> bool {
        let affordable = self.files > 0 && bytes <= self.bytes.min(BIG_FILE);
        if affordable {
            self.files -= 1;
            self.bytes -= bytes;
        }
        affordable
    }
}

pub(super) fn take(dir: &Path, path: &str, budget: &mut Budget) -> String {
    let path = dir.join(to_path(path));
    let Ok(metadata) = fs::symlink_metadata(&path) else { return GONE.into() };
    let content = if metadata.is_symlink() {
        fs::read_link(&path).ok().map(|target| spelling(&target))
    } else if metadata.is_dir() {
        return folder(&path);
    } else if !metadata.is_file() {
        return "special".into();
    } else if budget.spend(metadata.len()) {
        fs::read(&path).ok()
    } else {
        None
    };
    content.map_or_else(|| size_and_time(&metadata), |content| blob_id(&content))
}

/// Whether the path still has this fingerprint, taken again in the same kind.
pub(super) fn holds(dir: &Path, path: &str, fingerprint: &str) -> bool {
    let mut budget =
        if fingerprint.starts_with(STAT) { Budget { files: 0, bytes: 0 } } else { Budget::full() };
    let now = take(dir, path, &mut budget);
    // A commit that puts a folder in a file's place records only that the file went.
    now == fingerprint || now == FOLDER && fingerprint == GONE
}

/// Git writes an absent object as zeros.
pub(super) fn of_object(id: &str) -> String {
    if id.bytes().all(|digit| digit == b'0') { GONE } else { id }.into()
}

fn blob_id(content: &[u8]) -> String {
    let mut hash = sha1_smol::Sha1::from(format!("blob {}\0", content.len()));
    hash.update(content);
    hash.digest().to_string()
}

fn size_and_time(metadata: &Metadata) -> String {
    let time = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    format!("{STAT}{}:{}", metadata.len(), time.unwrap_or_default().as_nanos())
}

const FOLDER: &str = "folder";

/// The outer status says only that a submodule is dirty, so it takes a look of its own.
fn folder(path: &Path) -> String {
    if checkout_at(path).is_none() {
        return FOLDER.into();
    }
    let inner = work(&Repo { dir: path, ours: &|_| false, skip: &[] }, &[]);
    inner.commit.clone().unwrap_or_default() + &inner.digest()
}
