//! The one `git status` call behind every freeze and resume.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use super::checkout::{checkout, checkout_at};
use super::program::{git, spelling, to_path, to_text};
use super::{Repo, fingerprint};
use crate::platform;

/// A status call that is still running.
pub struct Looking {
    child: Option<Child>,
    dir: PathBuf,
}

/// What git says of a worktree now.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub in_git: bool,
    /// `None` on a detached HEAD.
    pub branch: Option<String>,
    /// `None` on an unborn branch.
    pub commit: Option<String>,
    /// The project's folder within the repository: empty, or ending in `/`.
    pub(super) prefix: String,
    /// Listed paths. Where only the index may differ from HEAD, with the fingerprint that they have in HEAD.
    listed: BTreeMap<String, Option<String>>,
}

/// Starts the call and returns at once, so the caller can load its files meanwhile.
pub fn look(repo: &Repo) -> Looking {
    let child = git(repo.dir)
        .args(["status", "--porcelain=v2", "--branch", "-z", "--no-ahead-behind", "--no-renames"])
        .args(["--untracked-files=all", "--ignore-submodules=none", "--", "."])
        .args(repo.skip.iter().map(|glob| format!(":(exclude,glob){glob}")))
        .stdout(Stdio::piped())
        .spawn();
    Looking { child: child.ok(), dir: repo.dir.into() }
}

impl Looking {
    pub fn wait(mut self) -> Tree {
        let prefix = prefix(&self.dir);
        self.output().map_or_else(Tree::default, |output| parse(&to_text(&output), prefix, &self.dir))
    }

    fn output(&mut self) -> Option<Vec<u8>> {
        let child = self.child.as_mut()?;
        let mut output = Vec::new();
        child.stdout.take()?.read_to_end(&mut output).ok()?;
        child.wait().ok()?.success().then_some(output)
    }
}

impl Drop for Looking {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

impl Tree {
    /// The paths that differ from HEAD or are untracked, other than ours.
    pub fn dirty<'a>(&'a self, repo: &'a Repo) -> impl Iterator<Item = &'a String> {
        let differs = |path: &str, head: &Option<String>| {
            head.as_ref().is_none_or(|head| !fingerprint::holds(repo.dir, path, head))
        };
        self.listed
            .iter()
            .filter(move |(path, head)| !(repo.ours)(path) && differs(path, head))
            .map(|(path, _)| path)
    }
}

/// With `-z`, git gives paths from the top of the repository.
pub(super) fn prefix(dir: &Path) -> String {
    let below_top = || {
        let dir = platform::real_path(dir).ok()?;
        Some(to_text(&spelling(dir.strip_prefix(checkout(&dir)?.top).ok()?)))
    };
    below_top().filter(|path| !path.is_empty()).map_or_else(String::new, |path| path + "/")
}

fn parse(output: &str, prefix: String, dir: &Path) -> Tree {
    let mut tree = Tree { in_git: true, prefix, ..Tree::default() };
    for record in output.split('\0') {
        let (kind, rest) = record.split_once(' ').unwrap_or_default();
        let fields = |count| rest.splitn(count, ' ').collect::<Vec<_>>();
        let (path, head) = match kind {
            "#" => {
                match rest.split_once(' ') {
                    Some(("branch.oid", id)) if id != "(initial)" => tree.commit = Some(id.into()),
                    Some(("branch.head", name)) if name != "(detached)" => tree.branch = Some(name.into()),
                    _ => {}
                }
                continue;
            }
            "1" => {
                let [states, _, head_mode, _, mode, head, _, path] = fields(8)[..] else { continue };
                let may_be_undone = !states.contains('.') && head_mode == mode;
                (path, may_be_undone.then(|| fingerprint::of_object(head)))
            }
            "u" => (fields(10).pop().unwrap_or_default(), None),
            "?" => (rest, None),
            _ => continue,
        };
        let Some(path) = path.strip_prefix(&tree.prefix) else { continue };
        // A worktree kept inside this one holds another window's work.
        if !(path.ends_with('/') && checkout_at(&dir.join(to_path(path))).is_some_and(|inner| inner.linked)) {
            tree.listed.insert(path.trim_end_matches('/').into(), head);
        }
    }
    tree
}
