//! Whether a freeze can still be trusted: what changed since, and whether checks vouch for the code as it is now.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::state::{State, in_repo};
use crate::git::{self, Drift, Frozen, History, Tree, Work};
use crate::model::{Checked, Layout, Pointer};
use crate::store::local;
use crate::text::{clip, count, some_of};
use crate::time::Time;

/// What a freeze saw, kept locally. Drift is exact with it, and coarser without.
#[derive(Serialize, Deserialize)]
pub struct Seen {
    pub freeze: String,
    pub at: Time,
    pub worktree: String,
    pub work: Work,
}

impl Seen {
    pub fn path_for(role: &str) -> String {
        local(&format!("work/{role}.json"))
    }

    pub fn at_freeze(state: &State, role: &str, pointer: &Pointer) -> Option<Self> {
        state
            .project
            .folder
            .record::<Self>(&Self::path_for(role))
            .ok()?
            .filter(|seen| seen.freeze == pointer.freeze)
    }
}

#[derive(Default)]
pub struct Freshness {
    pub drift: Drift,
    /// With no freeze to compare with, the uncommitted files.
    pub uncommitted: Vec<String>,
    /// The worktree of the freeze, if that is not the caller's.
    elsewhere: Option<String>,
}

impl Freshness {
    /// At the moment of the freeze.
    pub fn unchanged(work: &Work) -> Self {
        let drift = Drift {
            in_git: work.in_git,
            compared: work.in_git,
            branch: work.branch.clone(),
            ..Drift::default()
        };
        Self { drift, ..Self::default() }
    }

    pub fn of(state: &State, role: &str, tree: &Tree) -> Self {
        let pointer = state.pointer(role).unwrap_or_default();
        let given = |text: &'_ str| !text.is_empty();
        let seen = Seen::at_freeze(state, role, &pointer);
        let is_elsewhere = |worktree: &String| {
            state.project.location.here != Path::new(worktree) && Path::new(worktree).is_dir()
        };
        let elsewhere = seen.as_ref().map(|seen| seen.worktree.clone()).filter(is_elsewhere);
        let frozen = Frozen {
            branch: Some(pointer.branch.as_str()).filter(|text| given(text)),
            commit: Some(pointer.commit.as_str()).filter(|text| given(text)),
            digest: &pointer.work,
            work: seen.as_ref().map(|seen| &seen.work),
            reading: &pointer.reading,
        };
        in_repo(state.project, |repo| match pointer.is_frozen() {
            true => Self { drift: git::drift(repo, &frozen, tree), uncommitted: Vec::new(), elsewhere },
            false => Self {
                uncommitted: tree.dirty(repo).map(|path| path.to_string()).collect(),
                ..Self::default()
            },
        })
    }

    /// `Err` has the reason why not.
    pub fn verified(&self, pointer: &Pointer) -> Result<(), String> {
        Err(match (pointer.checks, self.drift.code_unchanged()) {
            (None, _) => "this was a plain freeze, so no checks ran".into(),
            (Some(Checked::None), _) => format!("no checks are configured in {}", Layout::CONFIG),
            (Some(Checked::Failed), _) => "a check failed".into(),
            (Some(Checked::Outdated), _) => "files changed while the checks ran".into(),
            _ if !pointer.is_sealed() => "the pointer was edited by hand".into(),
            (_, Some(false)) => "the code has changed since the checks passed".into(),
            (_, None) => "the checks passed, but git cannot tell whether the code has changed since".into(),
            (_, Some(true)) => return Ok(()),
        })
    }

    /// A line for each kind of change.
    pub fn changes(&self, pointer: &Pointer) -> Vec<String> {
        let drift = &self.drift;
        let commit = pointer.commit.get(..7).unwrap_or(&pointer.commit);
        let branch =
            |name: &str| if name.is_empty() { "a detached HEAD".into() } else { clip(name, 80).into_owned() };
        let listed = |label: &str, paths: &[String]| {
            (!paths.is_empty()).then(|| format!("{label}: {}", some_of(paths, 5)))
        };
        let subjects: Vec<_> =
            drift.subjects.iter().map(|subject| format!("\"{}\"", clip(subject, 60))).collect();
        let history = match drift.history {
            History::Same | History::Ahead => None,
            History::Behind => Some(format!("HEAD is behind the frozen commit {commit}")),
            History::Rewritten => Some(format!(
                "the frozen commit {commit} is not in this branch's history (rebased, amended or elsewhere)"
            )),
            History::Missing => {
                Some(format!("the frozen commit {commit} is not in this clone, so changes cannot be listed"))
            }
        };
        let lines = [
            self.elsewhere
                .as_ref()
                .map(|worktree| format!("it was made in another worktree, {worktree}; the work is there")),
            (!drift.in_git).then(|| "there is no git here to tell what changed".into()),
            drift.branch_changed.then(|| {
                format!(
                    "now on {}, frozen on {}",
                    branch(drift.branch.as_deref().unwrap_or_default()),
                    branch(&pointer.branch)
                )
            }),
            history,
            (drift.commits > 0).then(|| {
                format!("{} since, newest first: {}", count(drift.commits, "commit"), subjects.join(", "))
            }),
            drift.work_missing.then(|| "the freeze's uncommitted work is not here as it was".into()),
            listed(&format!("{} changed", count(drift.files.len(), "file")), &drift.files),
            listed("changed on the reading list", &drift.reading_changed),
            listed("gone from the reading list", &drift.reading_gone),
        ];
        lines.into_iter().flatten().collect()
    }
}
