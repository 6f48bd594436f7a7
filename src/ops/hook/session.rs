//! Every event but the gate's: keeps the window's notes, its trail and its snapshots.

use chrono::TimeDelta;

use super::{Hook, briefing, context_watch, prompt};
use crate::error::Result;
use crate::git;
use crate::hosts::{Answer, Source, Tool, What};
use crate::model::role::UNASSIGNED;
use crate::ops::freeze::is_any_waiting;
use crate::ops::state::{State, in_repo};
use crate::ops::transaction::write_in;
use crate::store::trail::{self, Did, Snapshot, Step};
use crate::store::windows::{self, Notes};
use crate::{secrets, text};

pub(super) fn follow(hook: &Hook, what: &What) -> Result<Answer> {
    let Hook { context, project, window, .. } = hook;
    let folder = &project.folder;
    if is_any_waiting(context, project) {
        // Taking the lock files them. Hooks run outside the sandbox that kept them waiting.
        let _ = write_in(context, project, "file", |_| Ok(()));
    }
    let state = State::look(context, project);
    if let What::AfterTool(tool) = what {
        leave_trail(&state, tool);
    }
    let before = window.notes(folder);
    let mut notes =
        before.clone().unwrap_or_else(|| Notes { host: hook.host.name().into(), ..Notes::default() });
    let answer = if hook.event.subagent { Answer::Nothing } else { answer(hook, &state, what, &mut notes)? };
    notes.ended = *what == What::End && !hook.event.subagent;
    if before.as_ref() != Some(&notes) || context.now - notes.last_seen > TimeDelta::seconds(30) {
        notes.last_seen = context.now;
        // Unsaved notes only mean that something is said twice.
        let _ = window.save_notes(folder, &notes);
    }
    if before.is_none() {
        windows::prune(folder);
    }
    Ok(answer)
}

fn answer(hook: &Hook, state: &State, what: &What, notes: &mut Notes) -> Result<Answer> {
    let traits = hook.host.traits();
    let mut said = Vec::new();
    match what {
        What::Prompt(text) => match prompt::route(hook, state, text, notes)? {
            Answer::Nothing => said.extend(briefing::news(state, notes)),
            Answer::Context(text) => said.push(text),
            blocked => return Ok(blocked),
        },
        What::Start(source) => {
            if *source != Source::Resume {
                context_watch::reset(notes);
            }
            notes.needs_prompt = true;
            said.extend(traits.context_at_start.then(|| briefing::news(state, notes)).flatten());
        }
        What::AfterCompaction => {
            context_watch::reset(notes);
            notes.needs_prompt = true;
            said.extend(briefing::news(state, notes));
        }
        What::BeforeCompaction { certain: true } => {
            snapshot(state, "before compaction");
            if !traits.event_after_compaction {
                context_watch::reset(notes);
                notes.needs_prompt = true;
            }
        }
        What::End => snapshot(state, "at the end of a session"),
        What::AfterTool(tool) if prints_prompt(tool) => briefing::mark_told(state, notes),
        What::AfterTool(_) | What::BeforeCompaction { .. } | What::Usage | What::BeforeTool(_) => {}
    }
    if matches!(what, What::AfterTool(_) | What::Prompt(_)) {
        if let Some(warning) = context_watch::watch(hook, state, notes) {
            said.push(warning);
            // Some hosts never say for certain that they are about to compact.
            snapshot(state, "as compaction neared");
        }
        said.splice(0..0, said.is_empty().then(|| briefing::news(state, notes)).flatten());
    }
    Ok(if said.is_empty() { Answer::Nothing } else { Answer::Context(said.join("\n")) })
}

/// The window has just read its own state in the command's output.
fn prints_prompt(tool: &Tool) -> bool {
    let verbs = ["freeze", "done", "join", "resume"];
    match tool {
        Tool::Ours { tool, .. } => verbs.contains(&tool.as_str()),
        Tool::Shell { command, .. } => command
            .split("handoff ")
            .skip(1)
            .any(|rest| rest.split_whitespace().take(3).any(|word| verbs.contains(&word))),
        _ => false,
    }
}

fn trail_role(state: &State) -> String {
    state.role().filter(|role| state.config.roles.contains_key(role)).unwrap_or(UNASSIGNED.into())
}

fn leave_trail(state: &State, tool: &Tool) {
    let clean = |text: &str| text::clip(&secrets::redact(&text::clip(text, 4096)).0, 200).into_owned();
    let did = match tool {
        Tool::Write { paths } => {
            paths.iter().take(20).map(|path| Did::Wrote(clean(&state.project_path(path)))).collect()
        }
        // Later lines are most often a file's contents.
        Tool::Shell { command, .. } if !prints_prompt(tool) => {
            vec![Did::Ran(clean(command.trim().lines().next().unwrap_or_default()))]
        }
        _ => return,
    };
    let steps: Vec<_> = did.into_iter().map(|did| Step { at: state.context.now, did }).collect();
    let _ = trail::extend(&state.project.folder, &trail_role(state), &steps);
}

fn snapshot(state: &State, when: &str) {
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
