//! Giving a window a role, and taking it away.

use serde::Serialize;

use super::resume::{self, NO_FREEZE, Resume};
use super::state::State;
use super::transaction::{write, write_in};
use super::{Context, Outcome};
use crate::error::Result;
use crate::gate::Denial;
use crate::model::{Permission, role};
use crate::store::Project;
use crate::store::windows::{self, Binding, WindowId};
use crate::time;

/// How a window comes by its role.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    /// A person pasted its prompt or launched it, which displaces any other window.
    Given,
    /// The agent asks, and gets only a role that nobody is using.
    Asked,
    /// It froze as the default role of a solo project, which displaces nobody.
    Solo,
}

/// Binds the window, and gives a description of each one that it displaced.
pub(super) fn take(
    context: &Context,
    project: &Project,
    window: &WindowId,
    role: &str,
    claim: Claim,
) -> Result<Outcome<Vec<String>>> {
    let folder = &project.folder;
    write_in(context, project, "join", |state| {
        let mut others = windows::holders(folder);
        others.retain(|holder| holder.binding.role == role && holder.id != *window && claim != Claim::Solo);
        if claim == Claim::Asked {
            refuse_asking(state, role)?;
            if let Some(live) = others.iter().find(|holder| holder.is_live(context.now)) {
                let why = format!(
                    "a {} window has it, last active {}",
                    live.binding.host,
                    time::age(context.now - live.last_seen())
                );
                return Err(state.refusal(Denial::not_joinable(role, &why)));
            }
        }
        let noted = state.note_use_of(role);
        state.tolerate(noted);
        let host = context.caller.host.unwrap_or("agent");
        if !context.dry_run {
            others.iter().try_for_each(|holder| {
                holder.id.bind(folder, &Binding { superseded: true, ..holder.binding.clone() })
            })?;
            window.bind(
                folder,
                &Binding { role: role.into(), host: host.into(), since: context.now, superseded: false },
            )?;
        }
        state.operation.by = role.into();
        state.operation.is_event = claim != Claim::Solo;
        state.describe(&format!(
            "a {host} window took the role{}",
            if others.is_empty() { "" } else { " over" }
        ));
        let open = others.iter().filter(|holder| !holder.notes.ended);
        Ok(open
            .map(|holder| {
                format!(
                    "{} window {}, last active {}",
                    holder.binding.host,
                    holder.id.short(),
                    time::age(context.now - holder.last_seen())
                )
            })
            .collect())
    })
}

fn refuse_asking(state: &State, role: &str) -> Result<()> {
    let config = state.config;
    // While the project is solo this window is the default role, and must not step out from under its block.
    let is_held = |board: crate::model::Board| {
        board.is_solo() && board.permission(&config.default_role) != Permission::Allowed
    };
    let former =
        state.actor.window.as_ref().and_then(|window| window.notes(&state.project.folder)?.former_role);
    let why = if role == config.lead {
        "it is the lead's, which only a pasted prompt or HANDOFF_ROLE at launch gives"
    } else if former.is_some_and(|former| former != role) && !state.actor.bound {
        "it had another role before it was cleared"
    } else if role != config.default_role && state.board().is_ok_and(is_held) {
        "it acts as the default role, whose gate is closed"
    } else {
        return Ok(());
    };
    Err(state.refusal(Denial::not_joinable(role, why)))
}

#[derive(Debug, Serialize)]
pub struct Joined {
    pub role: String,
    /// Whether hooks are known to fire in this window. If not, the gate is advisory.
    pub enforced: bool,
    pub displaced: Vec<String>,
    /// The paste was from an older freeze.
    pub stale: bool,
    pub allowed: bool,
    pub reasons: Vec<String>,
    /// The current prompt, unless the window has just been given it.
    pub prompt: Option<String>,
}

/// `freeze` is the id in the pasted prompt, if there was one.
pub fn join(context: &Context, role: &str, freeze: Option<&str>) -> Result<Outcome<Joined>> {
    let project = context.project()?;
    let role = project.config.role_named(role)?;
    let state = State::look(context, &project);
    let actor = &state.actor;
    let enforced = actor.window.as_ref().is_some_and(|window| window.notes(&project.folder).is_some());
    let own = actor
        .role
        .as_ref()
        .filter(|_| !actor.person && (actor.bound || context.caller.launch_role.is_some()));
    state.refuse(own.filter(|own| **own != role).map(|own| Denial::other_role(own, &role)).as_slice())?;
    // With no hook to see the paste, its id is the only sign that there was one.
    let is_given = actor.person || own.is_some() && !actor.bound || freeze.is_some() && !enforced;
    let claim = if is_given { Claim::Given } else { Claim::Asked };
    let outcome = match &actor.window {
        _ if actor.bound && !actor.superseded => Outcome::of(Vec::new()),
        Some(window) => take(context, &project, window, &role, claim)?,
        None => write_in(context, &project, "join", |state| {
            if claim == Claim::Asked {
                refuse_asking(state, &role)?;
            }
            state.describe(&format!("{role} joined"));
            state.note_use_of(&role).map(|()| Vec::new())
        })?,
    };
    let Resume { allowed, reasons, prompt, pointer, .. } =
        resume::current(&State::look(context, &project), &role);
    let stale = freeze.is_some_and(|freeze| is_stale(freeze, &pointer.freeze));
    let prompt = (stale || freeze.is_none()).then_some(prompt);
    Ok(outcome.map(|displaced| Joined { role, enforced, displaced, stale, allowed, reasons, prompt }))
}

pub(super) fn is_stale(pasted: &str, current: &str) -> bool {
    role::fold(pasted) != if current.is_empty() { NO_FREEZE } else { current }
}

#[derive(Debug, Serialize)]
pub struct Released {
    pub role: String,
    pub windows: usize,
}

/// Every window that has or had the role loses it, and may be given another.
pub fn release(context: &Context, name: &str) -> Result<Outcome<Released>> {
    write(context, "release", |state| {
        state.require_person("release a role")?;
        let folder = &state.project.folder;
        let bound = windows::bound_to(folder, &role::fold(name));
        // A role that was removed can still have windows.
        let role = if bound.is_empty() { state.config.role_named(name)? } else { role::fold(name) };
        bound.iter().filter(|_| !context.dry_run).try_for_each(|window| window.unbind(folder))?;
        state.describe(&role);
        state.operation.is_event = !bound.is_empty();
        Ok(Released { role, windows: bound.len() })
    })
}
