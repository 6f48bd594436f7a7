//! Records work that no freeze describes yet: a trail of tool calls, and snapshots.

use crate::hosts::Tool;
use crate::model::role::UNASSIGNED;
use crate::ops::state::{State, in_repo};
use crate::store::trail::{self, Did, Snapshot, Step};
use crate::{git, secrets, text};

fn trail_role(state: &State) -> String {
    state.configured_role().unwrap_or(UNASSIGNED.into())
}

pub fn leave_trail(state: &State, tool: &Tool) {
    let clean = |text: &str| text::clip(&secrets::redact(&text::clip(text, 4096)).0, 200).into_owned();
    let did = match tool {
        Tool::Write { paths } => {
            paths.iter().take(20).map(|path| Did::Wrote(clean(&state.project_path(path)))).collect()
        }
        Tool::Rewrite { path, .. } => vec![Did::Wrote(clean(&state.project_path(path)))],
        // Later lines are most often a file's contents.
        Tool::Shell { command, .. } => {
            vec![Did::Ran(clean(command.trim().lines().next().unwrap_or_default()))]
        }
        _ => return,
    };
    let steps: Vec<_> = did.into_iter().map(|did| Step { at: state.context.now, did }).collect();
    let _ = trail::extend(&state.project.folder, &trail_role(state), &steps);
}

pub fn snapshot(state: &State, when: &str) {
    let (folder, role) = (&state.project.folder, trail_role(state));
    let (tree, uncommitted) = in_repo(state.project, |repo| {
        let tree = git::look(repo).wait();
        let uncommitted =
            tree.dirty(repo).take(500).map(|path| secrets::redact(path).0.into_owned()).collect();
        (tree, uncommitted)
    });
    let steps = trail::steps(folder, &role);
    let snapshot = Snapshot {
        at: state.context.now,
        role,
        when: when.into(),
        branch: tree.branch,
        commit: tree.commit,
        uncommitted,
        steps,
    };
    let _ = trail::save_snapshot(folder, &snapshot);
}
