//! Questions about commits and the index.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::program::{ask, git_on_given_index, to_text};
use super::{Repo, checkout, fingerprint};
use crate::error::{Error, Result};
use crate::text;
use crate::time::{self, Time};

/// Older commits than these are counted without being read.
const LOG_LIMIT: &str = "--max-count=200";
const RAW: [&str; 5] = ["--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none"];

/// Where HEAD is, seen from the frozen commit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum History {
    #[default]
    Same,
    Ahead,
    Behind,
    /// Each has commits that the other lacks: a rebase, an amend or another line of work.
    Rewritten,
    /// The frozen commit, or the way to it, is not in this clone.
    Missing,
}

/// A path's fingerprints on either side of a diff.
pub(super) struct Change {
    pub old: String,
    pub new: String,
}

pub(super) type Changes = BTreeMap<String, Change>;

#[derive(Default)]
pub(super) struct Commit {
    pub subject: String,
    /// Changes to the project's files, other than ours.
    pub changes: Changes,
    pub touches_ours: bool,
    pub touches_outside: bool,
}

/// Commit ids come from files that anyone can edit, so nothing else may reach git.
pub(super) fn is_commit_id(text: &str) -> bool {
    (4..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// How `head` relates to `base`, and how many commits it adds. No base means before the first commit.
pub(super) fn relate(dir: &Path, base: Option<&str>, head: &str) -> (History, usize) {
    let range = base.map_or_else(|| head.into(), |base| format!("{base}...{head}"));
    let counts = ask(dir, &["rev-list", "--left-right", "--count", &range, "--"]).unwrap_or_default();
    let counts: Vec<usize> = counts.split_whitespace().flat_map(str::parse).collect();
    let cut_apart = || {
        checkout(dir).is_some_and(|checkout| checkout.common.join("shallow").exists())
            && ask(dir, &["merge-base", base.unwrap_or(head), head]).is_none()
    };
    match counts[..] {
        [0, 0] => (History::Same, 0),
        [0, added] => (History::Ahead, added),
        [_, 0] => (History::Behind, 0),
        [_, added] if !cut_apart() => (History::Rewritten, added),
        _ => (History::Missing, 0),
    }
}

/// The newest commits after `base`, newest first.
pub(super) fn log(repo: &Repo, prefix: &str, base: Option<&str>, head: &str) -> Vec<Commit> {
    let range = base.map_or_else(|| head.into(), |base| format!("{base}..{head}"));
    let settings = ["-c", "diff.relative=false", "-c", "log.showRoot=true", "log", "--encoding=UTF-8"];
    let format = ["--no-show-signature", "--no-color", "--format=>%s", "--diff-merges=first-parent"];
    let arguments = [&settings[..], &format, &RAW, &["--date-order", LOG_LIMIT, &range, "--"]].concat();
    parse(repo, prefix, &ask(repo.dir, &arguments).unwrap_or_default())
}

/// `None` when a commit is not in this clone.
pub(super) fn diff(repo: &Repo, prefix: &str, base: Option<&str>, head: &str) -> Option<Changes> {
    let base = match base {
        Some(base) if !is_commit_id(base) => return None,
        Some(base) => format!("{base}^{{commit}}"),
        None => ask(repo.dir, &["hash-object", "-t", "tree", "--stdin"])?.trim().into(),
    };
    let output = ask(repo.dir, &[&["diff-tree", "-r"][..], &RAW, &[&base, head, "--", "."]].concat())?;
    Some(parse(repo, prefix, &format!(">\0{output}")).pop()?.changes)
}

/// Reads records of `>subject`, each followed by pairs of `:mode mode id id status` and a path.
fn parse(repo: &Repo, prefix: &str, output: &str) -> Vec<Commit> {
    let mut commits = Vec::new();
    let mut records = output.split('\0');
    while let Some(record) = records.next() {
        let record = record.trim_start_matches('\n');
        if let Some(subject) = record.strip_prefix('>') {
            commits.push(Commit { subject: subject.into(), ..Commit::default() });
        } else if let [_, _, old, new, _] = record.split(' ').collect::<Vec<_>>()[..]
            && let (Some(path), Some(commit)) = (records.next(), commits.last_mut())
        {
            match path.strip_prefix(prefix) {
                None => commit.touches_outside = true,
                Some(path) if (repo.ours)(path) => commit.touches_ours = true,
                Some(path) => {
                    let [old, new] = [old, new].map(fingerprint::of_object);
                    commit.changes.insert(path.into(), Change { old, new });
                }
            }
        }
    }
    commits
}

/// The newest commit of this branch made at or before a time.
pub fn commit_before(dir: &Path, time: Time) -> Option<String> {
    let limit = format!("--min-age={}", time::to_unix(time).max(0));
    commit_id(ask(dir, &["rev-list", "-1", "--first-parent", &limit, "HEAD", "--"])?)
}

/// When a commit, given by its full id, was made.
pub fn commit_time(dir: &Path, commit: &str) -> Option<Time> {
    let seconds = ask(dir, &["log", "-1", "--no-show-signature", "--format=%ct", commit, "--"])?;
    time::from_unix(seconds.trim().parse().ok()?)
}

/// The full id of the commit that a user's revision names.
pub fn resolve(dir: &Path, rev: &str) -> Option<String> {
    let verify = |rev: &str| commit_id(ask(dir, &["rev-parse", "--verify", "--quiet", rev])?);
    // In two steps, because a suffix would become part of a `:/text` search.
    let object = Some(rev).filter(|rev| !rev.starts_with('-')).and_then(verify)?;
    verify(&format!("{object}^{{commit}}"))
}

fn commit_id(output: String) -> Option<String> {
    Some(output.trim().to_owned()).filter(|id| is_commit_id(id))
}

/// The paths below `dir` that the next commit would change. A rename gives both of its names.
pub fn staged(dir: &Path) -> Result<Vec<String>> {
    let failed = |why: String| {
        Error::failed(format!("could not list the staged files: {why}"))
            .hint("Run this inside a git repository, with git installed.")
    };
    if checkout(&std::path::absolute(dir).unwrap_or_default()).is_none() {
        return Err(failed("not a git repository".into()));
    }
    let output = git_on_given_index(dir)
        .args([
            "diff",
            "--cached",
            "--name-only",
            "-z",
            "--no-renames",
            "--relative",
            "--ignore-submodules=none",
        ])
        .output()
        .map_err(|error| failed(format!("git: {error}")))?;
    if !output.status.success() {
        return Err(failed(text::one_line(&to_text(&output.stderr))));
    }
    Ok(to_text(&output.stdout).split_terminator('\0').map(String::from).collect())
}
