//! Finds worktrees by reading git's own files, as `gitrepository-layout(5)` describes them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::platform;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkout {
    /// The top of this worktree.
    pub top: PathBuf,
    /// The git directory that all worktrees share.
    pub common: PathBuf,
    /// Made by `git worktree add`. A submodule is not.
    pub linked: bool,
}

/// The worktree that holds `start`, an absolute path.
pub fn checkout(start: &Path) -> Option<Checkout> {
    start.ancestors().find_map(checkout_at)
}

pub(super) fn checkout_at(top: &Path) -> Option<Checkout> {
    let dot_git = top.join(".git");
    if fs::metadata(&dot_git).ok()?.is_dir() {
        return dot_git.join("HEAD").exists().then(|| Checkout {
            top: top.into(),
            common: dot_git,
            linked: false,
        });
    }
    let own = follow(top, ".git", "gitdir: ")?;
    let shared = follow(&own, "commondir", "");
    Some(Checkout { top: top.into(), linked: shared.is_some(), common: shared.unwrap_or(own) })
}

impl Checkout {
    /// `None` in a bare repository, and where git keeps no record of the main worktree.
    pub fn main_worktree(&self) -> Option<PathBuf> {
        let config =
            ["config", "config.worktree"].map(|name| read(&self.common.join(name)).unwrap_or_default());
        let config = config.join(&b'\n');
        let config = String::from_utf8_lossy(&config);
        let is_true =
            |value: &str| ["true", "yes", "on", "1"].iter().any(|word| value.eq_ignore_ascii_case(word));
        if core_setting(&config, "bare").is_some_and(is_true) {
            None
        } else if !self.linked {
            Some(self.top.clone())
        } else if let Some(worktree) = core_setting(&config, "worktree") {
            platform::real_path(&self.common.join(worktree)).ok()
        } else {
            self.common.parent().filter(|_| self.common.ends_with(".git")).map(Path::to_path_buf)
        }
    }

    /// Every worktree that still exists, the main one included, sorted.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let records = fs::read_dir(self.common.join("worktrees")).into_iter().flatten().flatten();
        let linked =
            records.filter_map(|record| Some(follow(&record.path(), "gitdir", "")?.parent()?.into()));
        let mut all: Vec<PathBuf> = linked.chain(self.main_worktree()).collect();
        all.sort();
        all.dedup();
        all
    }
}

fn read(file: &Path) -> Option<Vec<u8>> {
    file.is_file().then(|| fs::read(file).ok())?
}

/// The existing path that a one-line file names, which may be relative to the file's folder.
fn follow(dir: &Path, file: &str, label: &str) -> Option<PathBuf> {
    let line = read(&dir.join(file))?;
    let path = line.strip_prefix(label.as_bytes())?.trim_ascii_end();
    platform::real_path(&dir.join(platform::path_from_bytes(path.into()))).ok()
}

fn core_setting<'a>(config: &'a str, key: &str) -> Option<&'a str> {
    let (mut in_core, mut found) = (false, None);
    for line in config.lines() {
        let line = line.split(['#', ';']).next().unwrap_or(line).trim();
        let (name, value) = line.split_once('=').unwrap_or((line, "true"));
        if line.starts_with('[') {
            in_core = line.eq_ignore_ascii_case("[core]");
        } else if in_core && name.trim().eq_ignore_ascii_case(key) {
            found = Some(value.trim().trim_matches('"'));
        }
    }
    found
}
