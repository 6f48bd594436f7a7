//! What a freeze makes of the earlier pointer: what carries forward, what is cleared, and who gets the work.

use super::close::RED;
use super::{Record, tasks};
use crate::error::{Error, Result};
use crate::model::role::{self, USER};
use crate::model::{Checked, Mode, Permission, Pointer, Task, TaskStatus};
use crate::ops::pick;
use crate::ops::state::State;
use crate::time;
use crate::{store, text};

const FILES_SHOWN: usize = 8;

pub struct Plan {
    pub role: String,
    pub own: Pointer,
    /// Another role that gets the work, and its pointer.
    pub to: Option<String>,
    pub received: Option<Pointer>,
    pub asks_user: bool,
    /// The role is waiting while another has its task, so the turn is still that one's.
    pub stands_by: bool,
    pub next: String,
    /// The task that the work goes on in.
    pub task: Option<Task>,
    pub closed: Option<Task>,
    /// The texts of the questions and requests that this freeze clears.
    pub answered: Vec<String>,
    pub overflowed: bool,
}

impl Plan {
    /// Both pointers as they will be written: within the size limit, and sealed if the checks passed.
    pub fn fitted(&mut self, archive_path: &str) -> (Pointer, Option<Pointer>) {
        let mut fit = |whole: &Pointer| {
            let mut pointer = whole.clone();
            if !store::pointer::fits(&pointer) {
                pointer.overflow = archive_path.into();
                store::pointer::shrink(&mut pointer);
                self.overflowed = true;
            }
            if pointer.checks == Some(Checked::Passed) {
                pointer.seal = pointer.fingerprint();
            }
            pointer
        };
        (fit(&self.own), self.received.as_ref().map(fit))
    }
}

pub fn plan(state: &mut State, record: &Record, role: &str, earlier: Pointer) -> Plan {
    let fields = &record.fields;
    let mut own = stamped(record, earlier.clone());
    let mut task = tasks::current(state, record, role, &mut own);
    clear(state, &mut own.blockers, &fields.unblock, "blocker");
    let answered = answer(state, role, &mut own.questions, &fields.answered);
    pick::add_new(&mut own.blockers, &fields.blockers);
    pick::add_new(&mut own.questions, &fields.questions);
    let closes = record.closing && close(state, record, &mut own);
    set_mode(
        state,
        fields.mode,
        record.closing && record.checks.is_some() && state.gate().closed().is_empty(),
        role,
        &mut own,
    );
    let asks_user = fields.to.as_deref().is_some_and(|to| role::fold(to) == USER);
    let receiver = fields
        .to
        .as_deref()
        .filter(|_| !asks_user && (closes || !record.closing))
        .map(|to| receiver(state, role, to));
    let receiver = receiver.and_then(|receiver| state.tolerate(receiver)).flatten();

    let is_waiting = state.board().is_ok_and(|board| board.permission(role) == Permission::Waiting);
    let stands_by = is_waiting
        && task.is_none()
        && state.task(&own.task).is_ok_and(|task| task.is_some_and(|task| task.is_open()));
    let closed = task.take_if(|_| closes && receiver.is_none());
    let closed = closed.map(|task| Task {
        status: TaskStatus::Done,
        next_action: String::new(),
        blockers: Vec::new(),
        ..task
    });
    if closed.is_some() && !own.blockers.is_empty() {
        let blockers = text::count(own.blockers.len(), "blocker");
        state.warn(format!("the task is closed, but {blockers} will carry forward; `--unblock N` or `--unblock all` clears what is solved"));
    }
    let to = receiver.as_ref().map(|(to, _)| to.as_str());
    if closes && to.is_none() && fields.next.is_none() {
        task = tasks::next_for(state, role, closed.as_ref());
        task.iter().for_each(|task| pick::add_new(&mut own.blockers, &task.blockers));
    }
    let next = match &fields.next {
        Some(next) => next.clone(),
        None if closes => tasks::after_close(state, role, task.as_ref(), closed.as_ref(), to.is_some()),
        None => tasks::after_refusal(&own),
    };
    if task.is_none() && !stands_by && (!closes || to.is_some()) {
        task = Some(tasks::create(state, record, &next, to));
    }
    let task =
        task.map(|task| Task { owner: Some(to.unwrap_or(role).into()), status: TaskStatus::Doing, ..task });
    if !stands_by {
        own.task = task.as_ref().map(|task| task.id.clone()).unwrap_or_default();
    }
    // An action that was meant for another role must not read as this one's.
    let refused = fields
        .to
        .as_deref()
        .map(role::fold)
        .filter(|meant| to.is_none() && !asks_user && meant != role && fields.next.is_some());
    own.next_action = match refused.map(|meant| text::clip(&meant, 60).into_owned()) {
        Some(meant) if own.checks == Some(Checked::Failed) => format!(
            "Make the failing checks pass, then run `handoff done --role {role} --to {meant}` with this next action: {next}"
        ),
        Some(meant) => format!(
            "The handover to {meant} was refused. Try it again when you may, with this next action: {next}"
        ),
        None => next.clone(),
    };
    if asks_user {
        ask_user(&mut own, earlier, &next);
    }
    let (to, received) = receiver
        .map(|(to, theirs)| (to.clone(), hand_over(state, record, role, &to, &mut own, theirs)))
        .unzip();
    Plan {
        role: role.into(),
        own,
        to,
        received,
        asks_user,
        stands_by,
        next,
        task,
        closed,
        answered,
        overflowed: false,
    }
}

/// The earlier pointer with this freeze's own values. Those that it does not give carry forward.
fn stamped(record: &Record, earlier: Pointer) -> Pointer {
    let fields = record.fields.clone();
    let mut files: Vec<_> = fields.files.iter().take(FILES_SHOWN).cloned().collect();
    files.extend(
        (fields.files.len() > FILES_SHOWN).then(|| format!("and {} more", fields.files.len() - FILES_SHOWN)),
    );
    Pointer {
        phase: fields.phase.unwrap_or(earlier.phase),
        active_section: fields.section.unwrap_or(earlier.active_section),
        resume_note: fields.note.unwrap_or(earlier.resume_note),
        reading: if fields.reading.is_empty() { earlier.reading } else { fields.reading },
        completed: fields.completed,
        decisions: fields.decisions,
        files,
        from: String::new(),
        updated: time::to_second(record.at),
        freeze: record.id.clone(),
        branch: record.work.branch.clone().unwrap_or_default(),
        commit: record.work.commit.clone().unwrap_or_default(),
        work: record.work.digest(),
        checks: record.checks,
        seal: String::new(),
        // What was cut earlier is still only there.
        overflow: if earlier.blockers.is_empty() && earlier.questions.is_empty() {
            String::new()
        } else {
            earlier.overflow
        },
        ..earlier
    }
}

/// Removes the items that are named, numbered as they were before any went, and gives their texts.
fn clear(state: &State, items: &mut Vec<String>, wanted: &[String], noun: &str) -> Vec<String> {
    let mut cleared = Vec::new();
    for wanted in wanted {
        match pick::item(items, wanted) {
            Some(index) => cleared.push(items[index].clone()),
            None if wanted.eq_ignore_ascii_case("all") => cleared.extend(items.iter().cloned()),
            None => state
                .warn(format!("no single {noun} matches {:?}, so none was cleared", text::clip(wanted, 80))),
        }
    }
    items.retain(|item| !cleared.contains(item));
    cleared
}

/// Another role's request to the user can be named too, but only by its text.
fn answer(state: &State, role: &str, questions: &mut Vec<String>, wanted: &[String]) -> Vec<String> {
    let requests = state.status().map(|status| status.requests).unwrap_or_default();
    let others: Vec<_> =
        requests.into_iter().filter(|request| request.owner != role).map(|request| request.action).collect();
    let of_others = |wanted: &String| {
        let is_own = wanted.parse::<usize>().is_ok()
            || wanted.eq_ignore_ascii_case("all")
            || pick::item(questions, wanted).is_some();
        pick::item(&others, wanted).filter(|_| !is_own).map(|index| others[index].clone())
    };
    let theirs: Vec<_> = wanted.iter().filter_map(of_others).collect();
    let own: Vec<_> = wanted.iter().filter(|wanted| of_others(wanted).is_none()).cloned().collect();
    [theirs, clear(state, questions, &own, "question")].concat()
}

/// Whether the close stands.
fn close(state: &mut State, record: &Record, own: &mut Pointer) -> bool {
    if record.checks.is_some() {
        own.blockers.retain(|blocker| !blocker.starts_with(RED));
        own.blockers.extend(record.red.iter().cloned());
    }
    let verdict = state.refuse(&state.gate().closed()).and_then(|()| match record.checks {
        None => Err(Error::refused("the checks did not run").hint("Run `handoff done` again.")),
        Some(Checked::Failed) => {
            Err(Error::refused(record.red.join("; ")).hint("Fix it, then run `handoff done` again."))
        }
        Some(_) => Ok(()),
    });
    let verdict = verdict.map_err(|error| Error {
        message: format!("the freeze is saved, but the work is not closed: {}", error.message),
        ..error
    });
    state.tolerate(verdict).is_some()
}

/// Anyone may enter prep. Only `done` leaves it, and only a prep that the role chose itself.
/// A red check does not keep it there, since prep allows no fix.
fn set_mode(state: &mut State, wanted: Option<Mode>, may_leave: bool, role: &str, own: &mut Pointer) {
    match (own.mode, wanted) {
        (Mode::Build, Some(Mode::Prep)) => (own.mode, own.own_prep) = (Mode::Prep, true),
        (Mode::Prep, Some(Mode::Build)) if may_leave && (own.own_prep || state.actor.person) => {
            (own.mode, own.own_prep) = (Mode::Build, false)
        }
        (Mode::Prep, Some(Mode::Build)) if may_leave => {
            let why = format!(
                "{} stays in prep: the role did not choose it, so only a person or the {} ends it",
                state.layout.pointer(role),
                state.config.lead
            );
            state.tolerate::<()>(Err(Error::refused(why).hint("Tell the user that the plan is ready.")));
        }
        _ => {}
    }
}

/// `None` for a handover to oneself, which is a plain freeze.
fn receiver(state: &State, role: &str, to: &str) -> Result<Option<(String, Pointer)>> {
    let receive = || {
        let to = state.config.role_named(to)?;
        if to == role {
            return Ok(None);
        }
        state.refuse(&state.gate().closed())?;
        let theirs = state.replaceable_pointer(&to)?;
        Ok(Some((to, theirs)))
    };
    receive().map_err(|error: Error| Error {
        message: format!("the freeze is saved, but nothing was handed over: {}", error.message),
        ..error
    })
}

/// What the role was doing waits behind its question.
fn ask_user(own: &mut Pointer, earlier: Pointer, request: &str) {
    pick::add_new(&mut own.questions, &[request.into()]);
    let then = earlier.action_after_request().map(|action| format!("{}{action}", Pointer::THEN));
    own.next_action = format!("{}{request}{}", Pointer::ASKED, then.unwrap_or_default());
    for (list, earlier) in [(&mut own.completed, earlier.completed), (&mut own.decisions, earlier.decisions)]
    {
        if list.is_empty() {
            *list = earlier;
        }
    }
}

/// Moves the work from `own` into the receiver's pointer, which it gives.
fn hand_over(
    state: &State,
    record: &Record,
    role: &str,
    to: &str,
    own: &mut Pointer,
    theirs: Pointer,
) -> Pointer {
    let Pointer { mode, own_prep, mut questions, mut blockers, .. } = theirs;
    // The blockers of the receiver's earlier task stay in that task's file.
    let earlier =
        state.task(&theirs.task).ok().flatten().filter(|task| task.id != own.task).unwrap_or_default();
    blockers.retain(|blocker| !earlier.blockers.contains(blocker));
    pick::add_new(&mut blockers, &std::mem::take(&mut own.blockers));
    pick::add_new(&mut questions, &record.fields.questions);
    let mut received = Pointer { from: role.into(), mode, own_prep, questions, blockers, ..own.clone() };
    // The receiver's own values carry forward where the sender has none.
    let texts = [
        (&mut received.phase, theirs.phase),
        (&mut received.active_section, theirs.active_section),
        (&mut received.resume_note, theirs.resume_note),
    ];
    texts.into_iter().filter(|(text, _)| text.is_empty()).for_each(|(text, theirs)| *text = theirs);
    if received.reading.is_empty() {
        received.reading = theirs.reading;
    }
    own.next_action = format!("Wait for the {to}{}{}", Pointer::HANDED, own.next_action);
    received
}
