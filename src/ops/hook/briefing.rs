//! Tells a window where it stands: when it has lost its context, or when that was changed elsewhere.

use serde_json::json;

use crate::ops::resume;
use crate::ops::state::State;
use crate::store::windows::Notes;
use crate::time;
use crate::{render, text};

/// Changes when the window's action, verdict or constraints do.
fn standing(state: &State) -> String {
    let gate = state.gate();
    let rules: Vec<_> = gate.closed().iter().map(|denial| denial.rule).collect();
    let action = state
        .actor
        .role
        .as_ref()
        .and_then(|role| state.pointer(role).ok())
        .map(|pointer| pointer.next_action);
    let constraints = gate.status.as_ref().map(|status| &status.constraints).ok();
    text::digest(json!([rules, gate.in_prep(), constraints, action]).to_string())
}

pub fn mark_told(state: &State, notes: &mut Notes) {
    (notes.told, notes.needs_prompt) = (Some(standing(state)), false);
}

pub fn news(state: &State, notes: &mut Notes) -> Option<String> {
    let (told, lost) = (notes.told.take(), notes.needs_prompt);
    mark_told(state, notes);
    let changed = told.is_some() && told != notes.told;
    if !lost && !changed {
        return None;
    }
    let Some(role) = state.actor.role.as_ref().filter(|role| state.config.roles.contains_key(*role)) else {
        return Some(brief(state, None));
    };
    let lead_in =
        if lost { "" } else { "handoff: this role's state was changed elsewhere. Its current prompt:\n" };
    Some(format!("{lead_in}{}", resume::current(state, role).prompt))
}

/// The verdict and the constraints, with no order to act. `bound` is a role that the window has just taken.
pub fn brief(state: &State, bound: Option<&str>) -> String {
    let gate = state.gate();
    let age = |role: &String| {
        let at = state.pointer(role).ok().filter(|pointer| pointer.is_frozen())?.updated_at()?;
        Some(format!("{role} ({})", time::age(state.context.now - at)))
    };
    let values = json!({
        "bound": bound,
        "charter": gate.settings().map(|role| text::clip(&role.charter, 300)),
        "frozen": state.config.roles.keys().filter_map(age).take(8).collect::<Vec<_>>(),
        "role": resume::next_owner(state),
        "reasons": gate.closed().into_iter().map(|denial| denial.why).collect::<Vec<_>>(),
        "constraints": resume::constraints(state),
    });
    text::clip(&state.render(render::BRIEF, &values), render::prompt::LIMIT).into_owned()
}
