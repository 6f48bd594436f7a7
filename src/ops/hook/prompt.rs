//! A prompt's address line binds a window that has no role, and stops the prompt in any other's.

use super::{Hook, briefing};
use crate::error::Result;
use crate::hosts::Answer;
use crate::model::Address;
use crate::ops::resume;
use crate::ops::state::State;
use crate::ops::transaction::write_in;
use crate::ops::window::{self, Claim};
use crate::store::windows::Notes;
use crate::text;

/// `Nothing` for a prompt with no address.
pub fn route(hook: &Hook, state: &State, prompt: &str, notes: &mut Notes) -> Result<Answer> {
    let Hook { context, project, window, .. } = hook;
    let Some(address) = Address::of_prompt(prompt) else { return Ok(Answer::Nothing) };
    if let Some((why, step)) = misdirected(state, &address) {
        let _ = write_in(context, project, "blocked", |state| {
            state.describe(&state.redact(&why));
            state.operation.is_event = true;
            Ok(())
        });
        return Ok(Answer::BlockPrompt(
            text::printable(&format!(
                "handoff blocked {why}. The agent did not see it, and nothing changed. {step}"
            ))
            .into_owned(),
        ));
    }
    let role = &address.to;
    let mut lines = Vec::new();
    if !state.actor.bound || state.actor.superseded {
        let taken = window::take(context, project, window, role, Claim::Given)?;
        lines.extend(taken.value.iter().map(|displaced| {
            format!("handoff: this window took over as {role} from {displaced}, which may now only read.")
        }));
        lines.extend(taken.warnings.iter().map(|warning| format!("handoff: {warning}.")));
    }
    let state = State::look(context, project);
    let current = state.pointer(role).unwrap_or_default().freeze;
    if address.freeze.is_some_and(|pasted| window::is_stale(&pasted, &current)) {
        lines.push(
            "handoff: the pasted prompt is from an older freeze. Ignore it, and follow this current one:"
                .into(),
        );
        lines.push(resume::current(&state, role).prompt);
    } else {
        lines.insert(0, briefing::brief(&state, Some(role)).trim_end().into());
    }
    briefing::mark_told(&state, notes);
    Ok(Answer::Context(lines.join("\n")))
}

/// What is wrong, and what the person should do.
fn misdirected(state: &State, address: &Address) -> Option<(String, String)> {
    let (to, config) = (&address.to, state.config);
    if let Some(project) = address.project.as_ref().filter(|project| **project != config.project) {
        let why =
            format!("a prompt for the {to} of another project ({project}); this one is {}", config.project);
        return Some((why, format!("Paste it into that project's {to} window.")));
    }
    if let Err(unknown) = config.role_named(to) {
        return Some((
            format!("a prompt for {to}, which is not a role here"),
            unknown.hint.unwrap_or_default(),
        ));
    }
    let own = state.actor.role.as_ref().filter(|own| *own != to)?;
    let step = format!(
        "Paste it into the {to} window, or a new one. To reuse this window, first run `handoff release {own}` in your terminal."
    );
    Some((format!("a prompt for the {to} in the {own} window"), step))
}
