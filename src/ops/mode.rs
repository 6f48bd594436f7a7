use serde::Serialize;

use super::state::State;
use super::transaction::write;
use super::{Context, Outcome};
use crate::error::Result;
use crate::gate::Denial;
use crate::model::{Mode, Pointer};

#[derive(Debug, Serialize)]
pub struct ModeSet {
    pub role: String,
    pub mode: Mode,
    pub planning: Vec<String>,
}

fn amend(state: &mut State, role: String, change: impl FnOnce(&mut Pointer)) -> Result<ModeSet> {
    let mut pointer = state.replaceable_pointer(&role)?;
    pointer.amend(change);
    state.describe(&format!("{role} is in {}", pointer.mode.as_str()));
    state.save_pointer(&role, &pointer)?;
    Ok(ModeSet { role, mode: pointer.mode, planning: state.config.planning.clone() })
}

/// A role's own choice, which it may also end.
pub fn prep(context: &Context, section: Option<&str>) -> Result<Outcome<ModeSet>> {
    write(context, "prep", |state| {
        let role = state.own_role()?;
        state.refuse(state.actor.superseded.then(|| Denial::superseded(&role)).as_slice())?;
        let section = section.map(|section| state.redact(section));
        amend(state, role, |pointer| {
            // Choosing it again does not make an imposed prep the role's own.
            pointer.own_prep |= pointer.mode == Mode::Build;
            pointer.mode = Mode::Prep;
            pointer.active_section = section.unwrap_or(std::mem::take(&mut pointer.active_section));
        })
    })
}

/// Imposed by a person or the lead.
pub fn set(context: &Context, role: &str, mode: Mode) -> Result<Outcome<ModeSet>> {
    write(context, "mode", |state| {
        state.authorise(|gate| gate.not_leading("set a role's mode"))?;
        let role = state.config.role_named(role)?;
        let is_own = !state.actor.person && role == state.config.lead;
        let pointer = state.pointer(&role)?;
        if is_own && pointer.mode == Mode::Prep && !pointer.own_prep {
            return Err(state.refusal(Denial::person_only("change a prep that was imposed on the lead")));
        }
        amend(state, role, |pointer| (pointer.mode, pointer.own_prep) = (mode, is_own && mode == Mode::Prep))
    })
}
