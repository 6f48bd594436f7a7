//! `status`: what the person should do next, and where each role stands.

use serde::Serialize;

use super::freshness::Freshness;
use super::state::{State, in_repo};
use super::{Context, Outcome, install, resume};
use crate::error::Result;
use crate::gate::Denial;
use crate::git::{self, Tree};
use crate::model::{Action, Layout, Mode, Permission, role};
use crate::store::windows::{self, Holder};
use crate::store::{self, Location, corrections};
use crate::time::{self, Time};

#[derive(Clone, Debug, Serialize)]
pub struct Overview {
    /// `active`, `paused`, or `damaged` if the file cannot be read.
    pub status: &'static str,
    pub team: bool,
    pub next_owner: Option<String>,
    pub next_action: Option<String>,
    /// The role whose window the work waits in.
    pub next_window: String,
    /// The latest freeze's action, while something else comes first.
    pub after_that: Option<Action>,
    /// Unanswered requests to the user, by the role that asked.
    pub requests: Vec<Action>,
    pub roles: Vec<RoleOverview>,
    pub incidents: Vec<OpenIncident>,
    pub constraints: Vec<String>,
    pub hosts: Vec<install::HostState>,
    /// Damage, and other things that a person should know.
    pub alerts: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RoleOverview {
    pub name: String,
    pub allowed: bool,
    pub reasons: Vec<String>,
    pub board: Permission,
    pub mode: Mode,
    pub task: Option<TaskTitle>,
    pub next_action: Option<String>,
    pub blockers: Vec<String>,
    pub questions: Vec<String>,
    pub frozen_at: Option<Time>,
    pub age: Option<String>,
    pub verified: bool,
    /// Why it is not verified.
    pub unverified: Option<String>,
    /// What changed since its freeze.
    pub changes: Vec<String>,
    pub window: Option<WindowOverview>,
}

#[derive(Clone, Debug, Serialize)]
pub struct TaskTitle {
    pub id: String,
    pub title: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct WindowOverview {
    pub host: String,
    pub live: bool,
    pub ended: bool,
    pub last_seen: Time,
    /// How far it is towards compaction, in percent.
    pub context: Option<u8>,
}

#[derive(Clone, Debug, Serialize)]
pub struct OpenIncident {
    pub id: String,
    pub summary: String,
}

pub fn status(context: &Context) -> Result<Outcome<Overview>> {
    let project = context.project()?;
    let looking = in_repo(&project, git::look);
    let state = State::look(context, &project);
    let gate = state.gate_of(&state.config.lead);
    let mut status = gate.status.clone().unwrap_or_default();
    if let Some(work) =
        status.work.as_mut().filter(|work| resume::typed_action(&state, &work.owner).is_none())
    {
        // The handoff may have been edited since the status quoted it.
        let path = state.layout.pointer(&work.owner);
        let edited = state.pointer(&work.owner).ok().filter(|pointer| {
            pointer.is_frozen()
                && state.text(&path).is_ok_and(|text| state.files.is_hand_edited(&path, &text))
        });
        edited.into_iter().for_each(|pointer| work.action = pointer.next_action);
    }
    let next = match gate.status.as_ref().err().or(gate.board.as_ref().err()).or(gate.config_fault) {
        Some(fault) => Some(Action { owner: role::USER.into(), action: fault.with_hint() }),
        None => status.next(&state.config.lead),
    };
    let records = state
        .files
        .read(&state.layout.corrections())
        .ok()
        .flatten()
        .filter(|_| !status.incidents.is_empty())
        .unwrap_or_default();
    let sections = corrections::parse(&records);
    let incident = |id: &String| {
        let summary = sections
            .iter()
            .find(|section| section.incident.id == *id)
            .map(|section| section.incident.summary.clone());
        OpenIncident { id: id.clone(), summary: summary.unwrap_or_default() }
    };
    let (holders, hosts, alerts) =
        (windows::holders(&project.folder), install::states(&state), alerts(&state));
    let tree = looking.wait();
    let overview = Overview {
        status: match &gate.status {
            Ok(status) if status.paused || !status.incidents.is_empty() => "paused",
            Ok(_) => "active",
            Err(_) => "damaged",
        },
        team: gate.board.is_ok() && !gate.is_solo(),
        after_that: status.work.clone().filter(|work| next.as_ref() != Some(work)),
        next_owner: next.as_ref().map(|next| next.owner.clone()),
        next_action: next.map(|next| next.action),
        next_window: resume::next_owner(&state),
        roles: state.config.roles.keys().map(|role| role_overview(&state, role, &tree, &holders)).collect(),
        incidents: status.incidents.iter().map(incident).collect(),
        requests: status.requests,
        constraints: resume::constraints(&state),
        hosts,
        alerts,
    };
    Ok(Outcome::of(overview))
}

fn role_overview(state: &State, role: &str, tree: &Tree, holders: &[Holder]) -> RoleOverview {
    let now = state.context.now;
    let gate = state.gate_of(role);
    let denials = gate.closed();
    let pointer = state.pointer(role).unwrap_or_default();
    let freshness = pointer.is_frozen().then(|| Freshness::of(state, role, tree));
    let verified = freshness.as_ref().map(|freshness| freshness.verified(&pointer));
    let frozen_at = pointer.updated_at().filter(|_| pointer.is_frozen());
    let window = |holder: &Holder| WindowOverview {
        host: holder.binding.host.clone(),
        live: holder.is_live(now),
        ended: holder.notes.ended,
        last_seen: holder.last_seen(),
        context: holder.notes.context,
    };
    RoleOverview {
        name: role.into(),
        allowed: denials.is_empty(),
        reasons: denials.into_iter().map(|denial: Denial| denial.why).collect(),
        board: gate.board.as_ref().map_or(Permission::Blocked, |board| board.permission(role)),
        mode: if gate.in_prep() { Mode::Prep } else { Mode::Build },
        task: state.task_in_hand(role, &pointer).map(|task| TaskTitle { id: task.id, title: task.title }),
        age: frozen_at.map(|at| time::age(now - at)),
        frozen_at,
        verified: verified == Some(Ok(())),
        unverified: verified.and_then(Result::err),
        changes: freshness.map(|freshness| freshness.changes(&pointer)).unwrap_or_default(),
        window: holders.iter().find(|holder| holder.binding.role == role).map(window),
        next_action: pointer.is_frozen().then(|| resume::next_action(state, &pointer)),
        questions: pointer.questions,
        blockers: pointer.blockers,
    }
}

pub(super) fn alerts(state: &State) -> Vec<String> {
    let mut alerts = Vec::new();
    let put_back = state.files.put_back();
    if state.project.swept {
        alerts.push(format!("{} is gone, as after a checkout or stash; our last write counts. To stop using handoff here, delete .handoff/ too.", Layout::CONFIG));
    } else if !put_back.is_empty() {
        alerts.push(format!(
            "git put back an earlier {}; our last write counts, and the next write restores it.",
            put_back.join(", ")
        ));
    }
    let path = state.layout.status();
    let on_disk = state.text(&path).and_then(|text| store::status::parse(&path, &text));
    if on_disk.is_ok_and(|on_disk| state.status().is_ok_and(|status| status != on_disk)) {
        alerts.push(format!("{path} lacks a pause or constraint of our last write, which still counts."));
    }
    let board = state.layout.board();
    if state.board_text().is_ok_and(|text| Ok(text) != state.text(&board)) {
        alerts.push(format!("{board} never saw our last write, whose stricter cells still count."));
    }
    let Location { root, here } = &state.project.location;
    let copy = (root != here).then(|| state.project.folder.at(here).read(&path).ok()?).flatten();
    if copy.is_some_and(|copy| store::status::parse(&path, &copy).is_ok_and(|copy| copy.paused))
        && state.status().is_ok_and(|status| !status.paused)
    {
        alerts.push(format!(
            "this worktree's {path} says paused, but only {} counts. `handoff pause` works from anywhere.",
            state.cite(&path)
        ));
    }
    for role in state.config.roles.keys() {
        let pointer = state
            .replaceable_pointer(role)
            .inspect_err(|fault| alerts.push(fault.with_hint()))
            .unwrap_or_default();
        if pointer.is_frozen()
            || *role == state.config.default_role
            || state.project.folder.exists(&super::freeze::SetAside::path_for(role))
        {
            super::pick::add_new(
                &mut alerts,
                &super::unfrozen::newer_records(state, role, pointer.updated_at()),
            );
        }
    }
    alerts
}
