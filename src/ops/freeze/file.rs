//! Files a record: plans every file that a freeze changes. A step that fails is reported and skipped,
//! and then the whole text goes to the archive.

use super::pointers::{self, Plan};
use super::{Frozen, Record, SetAside, archive, mirrors};
use crate::error::{Error, Result};
use crate::model::role::{UNASSIGNED, USER};
use crate::model::{Action, Permission, Pointer, Reason, Status};
use crate::ops::freshness::{Freshness, Seen};
use crate::ops::state::State;
use crate::ops::{constraint, incident, lesson, resume};
use crate::{markdown, store, text};

pub fn file(state: &mut State, record: &Record) -> Result<Frozen> {
    state.operation.freeze = Some(record.id.clone());
    let mut frozen = Frozen { freeze: record.id.clone(), ..Frozen::default() };
    let read = state.status();
    let mut status = read.clone().unwrap_or_default();
    let owner = owner(state, record);
    for rule in &record.fields.constraints {
        let added = constraint::add_to(&mut status, rule);
        state.tolerate(added);
    }
    let learnt = lesson::add_all(state, &record.fields.lessons);
    state.tolerate(learnt);
    let archive_path = archive::path(state, record);
    let placed =
        owner.and_then(|(role, earlier)| place(state, record, &role, earlier, &archive_path, &mut status));
    frozen.incident = interrupt(state, record, &mut status);
    let fault = state.restrict(read.map(drop), &status)?;
    state.tolerate(fault.map_or(Ok(()), Err));
    let plan = match placed {
        Ok(plan) => plan,
        Err(error) => return set_aside(state, record, &archive_path, error, frozen),
    };
    let fields = &record.fields;
    let is_notable = fields.topic.is_some()
        || plan.to.is_some()
        || [&fields.completed, &fields.decisions, &fields.lessons].iter().any(|list| !list.is_empty());
    if is_notable || plan.overflowed || state.problem.is_some() {
        let saved = state.save_archive(&archive_path, archive::note(state, record, Some(&plan), None));
        // Without the note, a cut pointer would be all that is left; the record keeps waiting instead.
        frozen.archive =
            if plan.overflowed { Some(saved?) } else { state.tolerate(saved) }.map(|()| archive_path);
    }
    frozen.request = plan.asks_user.then(|| plan.next.clone());
    let owner = plan.to.as_ref().unwrap_or(&plan.role);
    let resume = resume::describe(state, owner, &Freshness::unchanged(&record.work));
    (frozen.verified, frozen.prompt) = (resume.verified, Some(resume.prompt.clone()));
    (frozen.role, frozen.to, frozen.task, frozen.closed) =
        (Some(plan.role), plan.to, plan.task.map(|task| task.id), plan.closed.map(|task| task.id));
    Ok(Frozen { resume: Some(resume), ..frozen })
}

/// The role whose pointer this freeze may replace, with that pointer.
fn owner(state: &State, record: &Record) -> Result<(String, Pointer)> {
    let role = state.own_role()?;
    if state.actor.superseded {
        return Err(Error::refused(format!("this window is superseded: a newer one is the {role}"))
            .hint("Stop here, and tell the user where it is."));
    }
    let pointer = state.replaceable_pointer(&role)?;
    let overtaken =
        record.at < state.context.now && pointer.updated_at().is_some_and(|updated| updated > record.at);
    if overtaken {
        Err(Error::failed("a newer freeze was filed while it waited"))
    } else {
        Ok((role, pointer))
    }
}

/// Plans the pointers, and what follows from them in the tasks, the board, the mirrors and the status.
fn place(
    state: &mut State,
    record: &Record,
    role: &str,
    earlier: Pointer,
    archive_path: &str,
    status: &mut Status,
) -> Result<Plan> {
    state.operation.by = role.into();
    let mut plan = pointers::plan(state, record, role, earlier);
    let (own, received) = plan.fitted(archive_path);
    state.save_pointer(role, &own)?;
    let receiver = plan.to.as_deref().zip(received.as_ref());
    if let Some((to, pointer)) = receiver {
        state.save_pointer(to, pointer)?;
    }
    state.describe(&plan.next);
    state.operation.to = plan.to.clone();
    let (owner, current) = receiver.unwrap_or((role, &own));
    if let Some(advice) = store::pointer::past_band(current) {
        state.warn(format!("the pointer in {} {advice}", state.layout.pointer(owner)));
    }
    let followed = follow_on_board(state, role, plan.to.as_deref());
    state.tolerate(followed);
    let task = plan.task.iter().map(|task| crate::model::Task {
        next_action: current.next_action.clone(),
        blockers: current.blockers.clone(),
        ..task.clone()
    });
    for task in task.chain(plan.closed.clone()) {
        let saved = state.save_task(&task);
        state.tolerate(saved);
    }
    for (role, pointer) in [(role, &own)].into_iter().chain(receiver) {
        mirrors::update(state, record, role, pointer);
        remember_locally(state, record, role);
    }
    add_notes(state, record, role);
    follow_in_status(state, &plan, status);
    if plan.to.is_some() || !plan.stands_by && state.may_take_turn(role, status) {
        status.work = Some(Action { owner: owner.into(), action: current.next_action.clone() });
    }
    Ok(plan)
}

fn follow_in_status(state: &State, plan: &Plan, status: &mut Status) {
    let role = plan.role.as_str();
    let answered = |request: &Action| {
        plan.answered
            .iter()
            .any(|text| *text == request.action || text.starts_with(request.action.trim_end_matches('…')))
    };
    status.requests.retain(|request| !answered(request));
    if let Some(open) = status.requests.iter().find(|request| request.owner == role && !plan.asks_user) {
        state.warn(format!(
            "the user is still being asked {:?}; once they have answered, add `--answered`",
            text::clip(&open.action, 80)
        ));
    }
    let request = Action { owner: role.into(), action: plan.next.clone() };
    status
        .requests
        .extend(Some(request).filter(|request| plan.asks_user && !status.requests.contains(request)));
}

/// The gate follows the handoff, but never lifts `blocked`.
fn follow_on_board(state: &mut State, role: &str, to: Option<&str>) -> Result<()> {
    let board = state.board()?;
    state.note_use_of(role)?;
    let Some(to) = to else { return Ok(()) };
    state.note_use_of(to)?;
    if role != state.config.lead {
        state.set_permission(role, Some(Permission::Waiting))?;
    }
    match board.permission(to) {
        Permission::Waiting => state.set_permission(to, Some(Permission::Allowed))?,
        Permission::Blocked => {
            state.warn(format!("{to} has the work, but stays blocked in {}", state.layout.board()))
        }
        Permission::Allowed => {}
    }
    Ok(())
}

fn add_notes(state: &mut State, record: &Record, role: &str) {
    let path = state.layout.pointer(role);
    for note in &record.notes {
        // Quoted, another file's Markdown stays readable and still cannot reach outside its item.
        let (first, rest) = note.split_once('\n').unwrap_or((note, ""));
        let quoted: String = text::printable(rest.trim())
            .lines()
            .map(|line| format!("\n  > {line}").trim_end().to_owned())
            .collect();
        if quoted.is_empty() || !state.text(&path).is_ok_and(|text| text.contains(&quoted)) {
            let added = state.append_note(role, &(state.dated_item(first) + &quoted));
            state.tolerate(added);
        }
    }
    let text = state.text(&path).unwrap_or_default();
    let lines =
        store::document::split_notes(&path, &text).map_or(0, |(_, notes)| markdown::lines(notes).count());
    if lines > 200 {
        state.warn(format!(
            "the Notes in {path} have {lines} lines; `handoff rotate --role {role}` moves them to the archive"
        ));
    }
}

fn remember_locally(state: &State, record: &Record, role: &str) {
    let folder = &state.project.folder;
    if !state.context.dry_run {
        let seen = Seen {
            freeze: record.id.clone(),
            at: record.at,
            worktree: record.worktree.clone(),
            work: record.work.clone(),
        };
        let _ = folder.put_record(&Seen::path_for(role), &seen, false);
        if folder.exists(&SetAside::path_for(role)) {
            folder.discard(&SetAside::path_for(role));
        }
    }
}

/// Pauses, or opens an incident, if that is the freeze's reason. Gives the incident's id.
fn interrupt(state: &mut State, record: &Record, status: &mut Status) -> Option<String> {
    let fields = &record.fields;
    let summary =
        fields.topic.as_ref().or(fields.note.as_ref()).or(fields.next.as_ref()).cloned().unwrap_or_default();
    let pause = |status: &mut Status| {
        status.pause(Some(format!("incident: {}", text::clip(&text::one_line(&summary), 200))))
    };
    match fields.reason? {
        Reason::Incident => pause(status),
        Reason::Misdirection => {
            let actual = state.role().unwrap_or(UNASSIGNED.into());
            let report = incident::Report {
                intended: fields.intended.clone().unwrap_or_default(),
                actual,
                summary: summary.clone(),
                since: None,
            };
            let unnamed = || {
                Error::usage("work is paused, but an incident needs the role that the prompt was for")
                    .hint("Run `handoff incident open` with `--intended ROLE`.")
            };
            let opened = fields
                .intended
                .as_ref()
                .ok_or_else(unnamed)
                .and_then(|_| incident::record(state, &report, status));
            let opened = state.tolerate(opened);
            opened.is_none().then(|| pause(status));
            return opened.map(|incident| incident.id);
        }
        Reason::Context | Reason::Phase | Reason::Reset => {}
    }
    None
}

fn set_aside(state: &mut State, record: &Record, path: &str, why: Error, frozen: Frozen) -> Result<Frozen> {
    state.save_archive(path, archive::note(state, record, None, Some(&why.message)))?;
    let next = record.fields.next.clone().unwrap_or_default();
    state.describe(format!("set aside {next}").trim());
    let role = state.role().filter(|role| state.config.roles.contains_key(role) && role != USER);
    SetAside { at: record.at, path: path.into(), next: text::clip(&next, 400).into_owned() }.note(state);
    let message =
        format!("the freeze is saved in {}, but replaced no handoff: {}", state.cite(path), why.message);
    state.problem.replace(Error { message, ..why }).inspect(|other| state.warn(other.with_hint()));
    Ok(Frozen { role, archive: Some(path.into()), ..frozen })
}
