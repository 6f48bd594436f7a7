//! What changed since a freeze.
//!
//! The frozen code is a commit plus uncommitted work. It is compared with the files as they are now, so
//! it makes no difference whether the work has been committed since.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::Serialize;

use super::fingerprint::{self, GONE};
use super::history::{self, Changes, Commit, History};
use super::program::{ask, to_path};
use super::work::{Files, digest, fingerprints};
use super::{Repo, Tree, Work, look, status};

#[derive(Clone, Copy, Debug, Default)]
pub struct Frozen<'a> {
    pub branch: Option<&'a str>,
    pub commit: Option<&'a str>,
    pub digest: &'a str,
    /// `None` in another clone, where the digest has to do.
    pub work: Option<&'a Work>,
    pub reading: &'a [String],
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Drift {
    pub in_git: bool,
    /// The branch now.
    pub branch: Option<String>,
    pub branch_changed: bool,
    pub history: History,
    /// New commits, less those that only record the freeze or its work.
    pub commits: usize,
    /// Of the newest three of those.
    pub subjects: Vec<String>,
    /// Paths whose content differs from what was frozen.
    pub files: Vec<String>,
    pub reading_changed: Vec<String>,
    pub reading_gone: Vec<String>,
    /// The freeze had uncommitted work that is not here as it was. `files` is then measured from its commit.
    pub work_missing: bool,
    /// The frozen commit was at hand, so `files` is complete.
    pub compared: bool,
}

impl Drift {
    pub fn is_empty(&self) -> bool {
        matches!(self.history, History::Same | History::Ahead)
            && !(self.branch_changed || self.work_missing)
            && self.commits == 0
            && [&self.files, &self.reading_changed, &self.reading_gone].iter().all(|paths| paths.is_empty())
    }

    /// `None` when it cannot be known.
    pub fn code_unchanged(&self) -> Option<bool> {
        if self.work_missing || !self.files.is_empty() { Some(false) } else { self.compared.then_some(true) }
    }
}

pub fn drift(repo: &Repo, frozen: &Frozen, now: &Tree) -> Drift {
    let mut drift = Drift { in_git: now.in_git, branch: now.branch.clone(), ..Drift::default() };
    if now.in_git && (frozen.branch.is_some() || frozen.commit.is_some()) {
        drift.branch_changed = frozen.branch != now.branch.as_deref();
        compare_code(repo, frozen, now, &mut drift);
    }
    compare_reading(repo, frozen, &mut drift);
    drift
}

fn compare_code(repo: &Repo, frozen: &Frozen, now: &Tree, drift: &mut Drift) {
    let committed = committed(repo, &now.prefix, frozen.commit, now.commit.as_deref());
    let mut log = Vec::new();
    match (&committed, &now.commit) {
        (None, _) => drift.history = History::Missing,
        (_, Some(head)) if !is_head(frozen.commit, Some(head)) => {
            (drift.history, drift.commits) = history::relate(repo.dir, frozen.commit, head);
            if drift.commits > 0 {
                log = history::log(repo, &now.prefix, frozen.commit, head);
            }
        }
        _ => {}
    }
    drift.compared = committed.is_some();
    let committed = committed.unwrap_or_default();
    let dirty: BTreeSet<&String> = now.dirty(repo).collect();
    let since_commit = differing(repo, &committed, &dirty);

    let work = match frozen.work.filter(|work| work.digest() == frozen.digest) {
        Some(work) => Some(Cow::Borrowed(&work.files)),
        None => recover(repo, frozen.digest, &since_commit, &log).map(Cow::Owned),
    };
    drift.work_missing = work.is_none() && drift.compared;
    let work = work.unwrap_or_default();
    drift.files = changed(repo, &work, since_commit);

    // Git may store other bytes than the file has (line endings, LFS), and a big file has no blob id.
    let is_frozen_version = |path: &String, id: &String| {
        work.get(path).is_some_and(|frozen| {
            frozen == id
                || committed.get(path).is_some_and(|head| head.new == *id)
                    && !dirty.contains(path)
                    && drift.files.binary_search(path).is_err()
        })
    };
    let (own, other): (Vec<_>, Vec<_>) = log.into_iter().partition(|commit| {
        !commit.touches_outside
            && (commit.touches_ours || !commit.changes.is_empty())
            && commit.changes.iter().all(|(path, change)| is_frozen_version(path, &change.new))
    });
    drift.commits = drift.commits.saturating_sub(own.len());
    drift.subjects = other.into_iter().take(3).map(|commit| commit.subject).collect();
}

fn is_head(commit: Option<&str>, head: Option<&str>) -> bool {
    match (commit, head) {
        (Some(commit), Some(head)) => history::is_commit_id(commit) && head.starts_with(commit),
        _ => commit == head,
    }
}

/// What was committed between two commits, or `None` when the first cannot be found.
fn committed(repo: &Repo, prefix: &str, base: Option<&str>, head: Option<&str>) -> Option<Changes> {
    if is_head(base, head) { Some(Changes::new()) } else { history::diff(repo, prefix, base, head?) }
}

/// The paths that differ from the older commit. An edit may have taken a committed change back.
fn differing<'a>(repo: &Repo, committed: &'a Changes, dirty: &BTreeSet<&'a String>) -> BTreeSet<&'a String> {
    let taken_back = |path: &String| {
        dirty.contains(path)
            && committed.get(path).is_some_and(|change| fingerprint::holds(repo.dir, path, &change.old))
    };
    committed.keys().chain(dirty.iter().copied()).filter(|path| !taken_back(path)).collect()
}

/// The paths, sorted, that differ from the older commit with `work` laid over it.
fn changed(repo: &Repo, work: &Files, mut since_commit: BTreeSet<&String>) -> Vec<String> {
    since_commit.retain(|path| !work.contains_key(*path));
    let edited =
        work.iter().filter(|(path, then)| !(repo.ours)(path) && !fingerprint::holds(repo.dir, path, then));
    let mut paths: Vec<String> = edited.map(|(path, _)| path).chain(since_commit).cloned().collect();
    paths.sort();
    paths
}

/// Finds the work that has a digest: in the files as they are, or as some commit since left them.
fn recover(repo: &Repo, wanted: &str, since_commit: &BTreeSet<&String>, log: &[Commit]) -> Option<Files> {
    if wanted.is_empty() {
        return Some(Files::new());
    }
    let matching = |files: Files| (digest(&files) == wanted).then_some(files);
    let on_disk = || matching(fingerprints(repo, since_commit.iter().copied()));
    let mut so_far = Files::new();
    let changing = log.iter().rev().filter(|commit| !commit.changes.is_empty());
    let in_steps = changing.take(20).find_map(|commit| {
        so_far.extend(commit.changes.iter().map(|(path, change)| (path.clone(), change.new.clone())));
        matching(so_far.clone())
    });
    // Other people's commits may have come first, as after a rebase.
    let in_one = |commit: &Commit| {
        matching(commit.changes.iter().map(|(path, change)| (path.clone(), change.new.clone())).collect())
    };
    in_steps.or_else(|| log.iter().find_map(in_one)).or_else(on_disk)
}

fn compare_reading(repo: &Repo, frozen: &Frozen, drift: &mut Drift) {
    for path in frozen.reading.iter().filter(|path| !(repo.ours)(path)) {
        let plain = path.trim_start_matches("./").trim_end_matches('/');
        let below = |file: &String| file.strip_prefix(plain).is_some_and(|rest| rest.starts_with('/'));
        let listed = drift.files.iter().any(|file| file == plain);
        let then = frozen.work.and_then(|work| work.reading.get(path));
        if repo.dir.join(to_path(path)).symlink_metadata().is_err() {
            let existed = listed || drift.files.iter().any(below) || drift.work_missing || !drift.compared;
            if then.map_or(existed, |then| then != GONE) {
                drift.reading_gone.push(path.clone());
            }
        } else if then.map_or(listed, |then| !fingerprint::holds(repo.dir, path, then))
            || drift.files.iter().any(below)
        {
            drift.reading_changed.push(path.clone());
        }
    }
}

/// The project's files changed since a commit, committed or not. With no usable commit, the uncommitted ones.
pub fn files_since(repo: &Repo, commit: Option<&str>) -> Vec<String> {
    let now = look(repo).wait();
    let committed = commit.and_then(|_| committed(repo, &now.prefix, commit, now.commit.as_deref()));
    let paths: BTreeSet<&String> = committed.iter().flat_map(Changes::keys).chain(now.dirty(repo)).collect();
    paths.into_iter().cloned().collect()
}

/// The tracked files that changed between two looks, of which `after` has just been taken.
pub fn tracked_changes(repo: &Repo, before: &Work, after: &Work) -> Vec<String> {
    if (&before.commit, &before.files) == (&after.commit, &after.files) {
        return Vec::new();
    }
    let head = after.commit.as_deref().filter(|head| history::is_commit_id(head));
    let committed =
        committed(repo, &status::prefix(repo.dir), before.commit.as_deref(), head).unwrap_or_default();
    let mut paths = changed(repo, &before.files, differing(repo, &committed, &after.files.keys().collect()));
    let with_head = head.map_or_else(|| "--cached".into(), |head| format!("--with-tree={head}"));
    if let Some(listing) = ask(repo.dir, &["ls-files", "-z", &with_head]) {
        let tracked: BTreeSet<&str> = listing.split('\0').collect();
        paths.retain(|path| tracked.contains(path.as_str()) || committed.contains_key(path));
    }
    paths
}
