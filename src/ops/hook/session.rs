//! Every event but the gate's: keeps the window's notes, and says what it has yet to hear.

use super::work::{leave_trail, snapshot};
use super::{Hook, briefing, context_watch, is_plain_read, prompt};
use crate::error::Result;
use crate::gate::invocation::Invocation;
use crate::hosts::{Answer, Source, Tool, What};
use crate::ops::freeze::is_any_waiting;
use crate::ops::state::State;
use crate::ops::transaction::write_in;
use crate::store::windows::{self, Notes};
use crate::time::Span;

pub(super) fn follow(hook: &Hook, what: &What) -> Result<Answer> {
    let Hook { context, project, window, .. } = hook;
    let folder = &project.folder;
    if is_any_waiting(context, project) {
        // Taking the lock files them. Hooks run outside the sandbox that kept them waiting.
        let _ = write_in(context, project, "file", |_| Ok(()));
    }
    let state = State::look(context, project);
    let printed = matches!(what, What::AfterTool(tool) if prints_prompt(tool));
    if let (What::AfterTool(tool), false) = (what, printed) {
        leave_trail(&state, tool);
    }
    let before = window.notes(folder);
    let mut notes =
        before.clone().unwrap_or_else(|| Notes { host: hook.host.name().into(), ..Notes::default() });
    if *what == What::Start(Source::Clear) && before.is_none() {
        notes.former_role = windows::just_cleared(folder, hook.host.name(), context.now);
    }
    if printed && !hook.event.subagent {
        briefing::mark_told(&state, &mut notes);
    }
    let answer = if hook.event.subagent { Answer::Nothing } else { answer(hook, &state, what, &mut notes)? };
    notes.ended = *what == What::End && !hook.event.subagent;
    if before.as_ref() != Some(&notes) || context.now - notes.last_seen > Span::seconds(30) {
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
    let said = match what {
        What::Prompt(text) => match prompt::route(hook, state, text, notes)? {
            Answer::Nothing => news_and_warning(hook, state, notes),
            Answer::Context(text) => [Some(text), context_watch::watch(hook, state, notes)],
            blocked => return Ok(blocked),
        },
        What::AfterTool(_) => news_and_warning(hook, state, notes),
        What::Start(_) | What::AfterCompaction => {
            if *what != What::Start(Source::Resume) {
                context_watch::reset(notes);
            }
            notes.needs_prompt = true;
            let is_heard = traits.context_at_start || *what == What::AfterCompaction;
            [is_heard.then(|| briefing::news(state, notes)).flatten(), None]
        }
        What::BeforeCompaction { certain: true } => {
            snapshot(state, "before compaction");
            // The warnings stay spent until the count falls: the transcript still shows the old one.
            notes.needs_prompt |= !traits.event_after_compaction;
            [None, None]
        }
        What::End => {
            snapshot(state, "at the end of a session");
            [None, None]
        }
        What::BeforeCompaction { .. } | What::BeforeTool(_) => [None, None],
    };
    let said: Vec<_> = said.into_iter().flatten().collect();
    Ok(if said.is_empty() { Answer::Nothing } else { Answer::Context(said.join("\n")) })
}

fn news_and_warning(hook: &Hook, state: &State, notes: &mut Notes) -> [Option<String>; 2] {
    // First, since it may find that the window needs its prompt again.
    let warning = context_watch::watch(hook, state, notes);
    [briefing::news(state, notes), warning]
}

/// The window has just read its own state in the command's output.
fn prints_prompt(tool: &Tool) -> bool {
    let verbs = ["freeze", "done", "join", "resume"];
    match tool {
        Tool::Ours { tool, .. } => verbs.contains(&tool.as_str()),
        // Parsed only when the words are there, which may be in a search pattern.
        Tool::Shell { command, .. }
            if command.contains("handoff ") && verbs.iter().any(|verb| command.contains(verb)) =>
        {
            let parts = is_plain_read(tool).err().unwrap_or_default();
            parts
                .iter()
                .filter_map(|part| Invocation::of(&part.effect))
                .any(|it| verbs.contains(&it.verb.as_str()))
        }
        _ => false,
    }
}
