//! `repair`: rebuilds damaged or conflicted files. The text that it replaces goes to the archive,
//! and where two readings disagree the stricter wins, so anyone may run it.

use serde::Serialize;

use super::state::State;
use super::transaction::write;
use super::{Context, Outcome, init, pick};
use crate::error::{Error, Result};
use crate::markdown;
use crate::model::role::UNASSIGNED;
use crate::model::{Action, Layout, Mode, Permission, Pointer, Status, keyword};
use crate::store::document::{self, Document};
use crate::store::{self, conflict, corrections};

#[derive(Debug, Default, Serialize)]
pub struct Repaired {
    pub repaired: Vec<Repair>,
    /// Whether work is paused afterwards.
    pub paused: bool,
    /// The roles that the board blocks afterwards, if it was rebuilt.
    pub blocked: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Repair {
    pub path: String,
    pub fault: String,
    /// Where its earlier text is.
    pub archive: Option<String>,
}

pub fn repair(context: &Context) -> Result<Outcome<Repaired>> {
    write(context, "repair", |state| {
        let mut done = Repaired::default();
        let (layout, config) = (state.layout, state.config);
        let mut mend = |state: &mut State,
                        path: String,
                        fault: Option<Error>,
                        rebuild: &dyn Fn(&mut State, &str) -> Result<()>| {
            let Some(fault) = fault else { return };
            let mended = state.files.read_damaged(&path).and_then(|text| {
                let text = text.unwrap_or_default();
                rebuild(state, &text)?;
                let name = path.rsplit('/').next().unwrap_or(&path);
                (!text.trim().is_empty())
                    .then(|| state.keep_verbatim(&format!("Before repair of {name}"), &path, &text))
                    .transpose()
            });
            done.repaired.extend(state.tolerate(mended).map(|archive| Repair {
                path,
                fault: fault.message,
                archive,
            }));
        };
        let unmerged =
            |state: &State, path: &str| conflict::check(path, &state.files.read(path).ok()??).err();
        mend(state, Layout::CONFIG.into(), state.project.config_fault.clone(), &settings);
        for path in [layout.lessons(), layout.corrections()] {
            mend(state, path.clone(), unmerged(state, &path), &|state, text| {
                state.files.write(&path, conflict::sides(text).both)
            });
        }
        for role in config.roles.keys() {
            mend(state, layout.pointer(role), state.replaceable_pointer(role).err(), &|state, text| {
                handoff(state, role, text)
            });
        }
        for (path, fault) in state.tasks(None).faults {
            mend(state, path.clone(), Some(fault.clone()), &|state, text| {
                task(state, &path, text).map_err(|_| fault.clone().hint("Mend that line."))
            });
        }
        let was_solo = state.was_solo();
        let board_fault = state.board().err();
        mend(state, layout.board(), board_fault.clone(), &board);
        let status_fault = state
            .status()
            .and_then(|_| document::region(&layout.status(), &state.text(&layout.status())?).map(drop))
            .err();
        mend(state, layout.status(), status_fault, &status);
        if !state.files.exists(&layout.recovery()) {
            mend(state, layout.recovery(), Some(Error::failed("the file is missing")), &|state, _| {
                init::write_recovery(state)
            });
        }
        state.describe(
            &done.repaired.iter().map(|repair| repair.path.as_str()).collect::<Vec<_>>().join(", "),
        );
        done.paused = state.status().is_ok_and(|status| status.paused);
        if let (Some(_), Ok(board)) = (board_fault, state.board()) {
            let rows = config.roles.keys().map(String::as_str).chain(was_solo.then_some(UNASSIGNED));
            done.blocked =
                rows.filter(|role| board.permission(role) == Permission::Blocked).map(String::from).collect();
        }
        Ok(done)
    })
}

/// Only a conflict in which each side added roles can be merged without a person.
fn settings(state: &mut State, text: &str) -> Result<()> {
    let by_hand = || {
        state
            .project
            .config_fault
            .clone()
            .unwrap_or(Error::failed(Layout::CONFIG))
            .hint("This needs a person: mend that line.")
    };
    let sides = conflict::sides(text);
    let (Ok(ours), Ok(mut theirs)) = (store::config::parse(&sides.ours), store::config::parse(&sides.theirs))
    else {
        return Err(by_hand());
    };
    let mut merged = sides.ours;
    for (name, role) in theirs.roles.iter().filter(|(name, _)| !ours.roles.contains_key(*name)) {
        merged = store::config::with_role(&merged, name, Some(role))?;
    }
    for (name, role) in ours.roles {
        theirs.roles.entry(name).or_insert(role);
    }
    if serde_json::json!(store::config::parse(&merged)?) != serde_json::json!(theirs) {
        return Err(by_hand());
    }
    state.files.write(Layout::CONFIG, merged)
}

/// A document with the front matter of `good`, if any, and the free text of the damaged one.
fn rebuilt(good: Option<&str>, damaged: &str) -> String {
    let front = good.map_or(Document::EMPTY, |text| &text[..document::body_start(text)]);
    let sides = conflict::sides(damaged);
    let mut free = document::free_text(&sides.ours);
    let known: std::collections::HashSet<_> = free.lines().map(String::from).collect();
    for line in document::free_text(&sides.theirs).lines().filter(|line| !known.contains(*line)) {
        free.extend([line, "\n"]);
    }
    [front, &document::in_endings_of(front, free.trim_start())].concat()
}

/// Each side of the file that can be read; failing that, our last write.
fn readings<T>(
    state: &State,
    path: &str,
    text: &str,
    parse: fn(&str, &str) -> Result<T>,
) -> (Vec<(T, String)>, bool) {
    let sides = conflict::sides(text);
    let read = |text: String| {
        let front = &text[..document::body_start(&text)];
        Some((parse(path, front).ok()?, text))
    };
    let mut found: Vec<_> = [sides.ours, sides.theirs].into_iter().filter_map(read).collect();
    let is_whole = found.len() == 2;
    if found.is_empty() {
        found.extend(state.files.last_write(path).and_then(read));
    }
    (found, is_whole)
}

fn status(state: &mut State, text: &str) -> Result<()> {
    let (found, is_whole) = readings(state, &state.layout.status(), text, store::status::parse);
    let mut status = found.first().map(|(status, _)| status.clone()).unwrap_or_default();
    for (other, _) in &found {
        status.tighten(other);
    }
    let records = state.files.read(&state.layout.corrections()).ok().flatten().unwrap_or_default();
    let sections = corrections::parse(&records);
    let is_resolved = |id: &String| {
        sections.iter().any(|section| section.incident.id == *id && section.incident.resolution.is_some())
    };
    let incidents =
        sections.iter().map(|section| section.incident.id.clone()).filter(|id| !is_resolved(id)).collect();
    status.tighten(&Status { incidents, ..Status::default() });
    if !is_whole && status.pause_reason.is_none() {
        status.pause(Some("the status was damaged, and has been rebuilt".into()));
    }
    let mut pointers: Vec<_> =
        state.config.roles.keys().filter_map(|role| Some((role, state.pointer(role).ok()?))).collect();
    // A handover writes two pointers at once, and the work is with the receiver.
    pointers.sort_by_key(|(role, pointer)| {
        (
            pointer.updated_at(),
            !pointer.from.is_empty(),
            status.work.as_ref().is_some_and(|work| work.owner == **role),
        )
    });
    if let Some((role, pointer)) = pointers.into_iter().rfind(|(_, pointer)| pointer.is_frozen()) {
        status.work = Some(Action { owner: role.clone(), action: pointer.next_action });
    }
    state.save_status_over(&rebuilt(found.first().map(|(_, text)| text.as_str()), text), &status)
}

fn handoff(state: &mut State, role: &str, text: &str) -> Result<()> {
    let (mut found, _) = readings(state, &state.layout.pointer(role), text, store::pointer::parse);
    found.sort_by_key(|(pointer, _)| pointer.updated_at());
    let (mut pointer, good) = found.last().cloned().unzip();
    let pointer = pointer.get_or_insert_with(Pointer::default);
    for (other, _) in &found {
        pick::add_new(&mut pointer.blockers, &other.blockers);
        pick::add_new(&mut pointer.questions, &other.questions);
    }
    // Any `mode:` line that does not plainly say build might have meant prep.
    let modes = markdown::live_lines(text)
        .filter_map(|line| line.text.split_once(':'))
        .filter(|(key, _)| keyword(key) == "mode");
    if modes.map(|(_, value)| keyword(value)).any(|word| word != "build")
        || found.iter().any(|(other, _)| other.mode == Mode::Prep)
    {
        let preps = || found.iter().filter(|(other, _)| other.mode == Mode::Prep);
        (pointer.mode, pointer.own_prep) =
            (Mode::Prep, preps().count() > 0 && preps().all(|(other, _)| other.own_prep));
    }
    store::pointer::shrink(pointer);
    state.save_pointer_over(role, &rebuilt(good.as_deref(), text), pointer)
}

/// Of two sides, the one that is still open wins, so that no work is taken for done.
fn task(state: &mut State, path: &str, text: &str) -> Result<()> {
    let parse =
        |path: &str, text: &str| store::task::parse(path, "", text)?.ok_or_else(|| Error::failed(path));
    let (found, _) = readings(state, path, text, parse);
    let (_, good) = found.iter().min_by_key(|(task, _)| task.status).ok_or_else(|| Error::failed(path))?;
    state.files.write(path, rebuilt(Some(good), text))
}

fn board(state: &mut State, text: &str) -> Result<()> {
    let path = state.layout.board();
    let sides = conflict::sides(text);
    let config = store::config::parse(&state.text(Layout::CONFIG)?).unwrap_or_else(|_| state.config.clone());
    let last = state.files.last_write(&path).unwrap_or_default();
    let sound =
        [&sides.ours, &sides.theirs].into_iter().find(|side| store::board::parse(&path, side).is_ok());
    // A row that is gone may have been blocked by hand. One that survives in a broken table is never looser than we left it.
    let permission = |role: &str| {
        let typed = store::board::salvage(&sides.both, role).unwrap_or(Permission::Blocked);
        typed.max(
            store::board::salvage(&last, role).filter(|_| sound.is_none()).unwrap_or(Permission::Allowed),
        )
    };
    let rows: Vec<_> = config
        .roles
        .keys()
        .map(String::as_str)
        .chain([UNASSIGNED])
        .map(|role| (role, permission(role)))
        .collect();
    let text = match sound {
        Some(side) => rows.iter().try_fold(side.clone(), |text, (role, permission)| {
            store::board::set(&path, &text, role, Some(*permission))
        })?,
        None => format!("{}\n{}", init::board_introduction(state), store::board::new_table(&rows)),
    };
    state.files.write(&path, text)
}
