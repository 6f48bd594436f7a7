//! Finds the project from any folder in it. Worktrees of one repository share one set of files.

use std::path::{Path, PathBuf};

use super::ledger::LEDGER;
use crate::error::{Error, Result};
use crate::git;
use crate::model::Layout;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// Where the shared files are.
    pub root: PathBuf,
    /// The same folder in the caller's own worktree, where scopes, checks and drift apply.
    pub here: PathBuf,
}

/// The ledger marks a root too, since a checkout can take `handoff.toml` away.
fn is_root(dir: &Path) -> bool {
    dir.join(Layout::CONFIG).is_file() || dir.join(LEDGER).is_file()
}

impl Location {
    /// `start` is absolute, with links resolved.
    pub fn find(start: &Path) -> Option<Self> {
        let shared = git::checkout(start)
            .filter(|checkout| checkout.linked)
            .and_then(|checkout| Self::shared(start, &checkout));
        shared.or_else(|| start.ancestors().find(|dir| is_root(dir)).map(Self::at))
    }

    pub fn require(start: &Path) -> Result<Self> {
        Self::find(start).ok_or_else(|| {
            Error::failed(format!("no {} here or in any folder above", Layout::CONFIG))
                .hint("Run `handoff init` at the top of your project.")
        })
    }

    pub fn at(root: &Path) -> Self {
        Self { root: root.into(), here: root.into() }
    }

    fn shared(start: &Path, checkout: &git::Checkout) -> Option<Self> {
        let inside = start.strip_prefix(&checkout.top).ok()?;
        let search = |top: &Path, marks: &dyn Fn(&Path) -> bool| {
            let below = inside.ancestors().find(|below| marks(&top.join(below)))?;
            let join = |top: &Path| top.join(below).components().collect();
            Some(Self { root: join(top), here: join(&checkout.top) })
        };
        let main = checkout.main_worktree();
        let written_to = |dir: &Path| dir.join(LEDGER).is_file();
        // Only the shared root ever has a ledger, so it settles which worktree that is.
        main.as_ref().and_then(|main| search(main, &written_to)).or_else(|| {
            let others = checkout.worktrees();
            let found = others.iter().find_map(|top| search(top, &written_to));
            found.or_else(|| main.iter().chain(&others).find_map(|top| search(top, &is_root)))
        })
    }

    /// A shared file as the caller should name it.
    pub fn cite(&self, path: &str) -> String {
        if self.root == self.here { path.into() } else { self.root.join(path).display().to_string() }
    }

    /// The project's folder in every worktree, the root first.
    pub fn every_worktree(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.root.clone()];
        if let Some(checkout) = git::checkout(&self.root)
            && let Ok(below) = self.root.strip_prefix(&checkout.top)
        {
            let tops = checkout.main_worktree().into_iter().chain(checkout.worktrees());
            folders.extend(tops.map(|top| top.join(below)).filter(|folder| *folder != self.root));
        }
        folders
    }
}
