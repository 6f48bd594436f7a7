//! The state of the code at one moment.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fingerprint::{self, Budget};
use super::{Repo, look};
use crate::text;

/// Path to fingerprint.
pub(super) type Files = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    pub in_git: bool,
    pub branch: Option<String>,
    pub commit: Option<String>,
    /// Fingerprints of the dirty and untracked paths.
    pub files: BTreeMap<String, String>,
    /// Fingerprints of the reading list.
    pub reading: BTreeMap<String, String>,
}

impl Work {
    /// Stands for the uncommitted work where there is no room to list it. Empty when there is none.
    pub fn digest(&self) -> String {
        digest(&self.files)
    }
}

pub fn work(repo: &Repo, reading: &[String]) -> Work {
    let looking = look(repo);
    let reading = fingerprints(repo, reading.iter().filter(|path| !(repo.ours)(path)));
    let tree = looking.wait();
    let files = fingerprints(repo, tree.dirty(repo));
    Work { in_git: tree.in_git, branch: tree.branch, commit: tree.commit, files, reading }
}

pub(super) fn fingerprints<'a>(repo: &Repo, paths: impl Iterator<Item = &'a String>) -> Files {
    let mut budget = Budget::full();
    paths.map(|path| (path.clone(), fingerprint::take(repo.dir, path, &mut budget))).collect()
}

pub(super) fn digest(files: &Files) -> String {
    if files.is_empty() {
        return String::new();
    }
    text::digest(files.iter().flat_map(|(path, print)| [path, "\0", print, "\0"]).collect::<String>())
}
