//! `resume`: gathers what a new window needs to know. It changes nothing.

use serde::Serialize;

use super::freshness::{Freshness, Seen};
use super::state::{State, in_repo};
use super::{Context, Outcome, lesson, pick, unfrozen};
use crate::error::Result;
use crate::gate::{Denial, Gate};
use crate::git::{self, Drift};
use crate::model::{Address, Pointer, Task, TaskStatus};
use crate::render::{self, prompt::Prompt};
use crate::store::document;
use crate::text::{clip, one_line, some_of};
use crate::time;

#[derive(Clone, Debug, Serialize)]
pub struct Resume {
    pub role: String,
    pub allowed: bool,
    pub next_action: Option<String>,
    pub prompt: String,
    pub reasons: Vec<String>,
    pub blockers: Vec<String>,
    pub constraints: Vec<String>,
    pub verified: bool,
    /// `Verified…`, or `Not verified:` and the reason.
    pub verification: String,
    pub drift: Drift,
    pub pointer: Pointer,
    #[serde(skip)]
    pub denials: Vec<Denial>,
}

pub fn resume(context: &Context, role: Option<&str>) -> Result<Outcome<Resume>> {
    let project = context.project()?;
    let looking = in_repo(&project, git::look);
    let state = State::look(context, &project);
    let own = role.or(context.caller.role.as_deref()).or(state.actor.role.as_deref());
    let role = own.map_or_else(|| Ok(next_owner(&state)), |role| state.config.role_named(role))?;
    // Git runs while the files are read and the template is compiled.
    let draft = Draft::new(&state, &role);
    render::RESUME.compiled();
    let resume = draft.finish(&state, &Freshness::of(&state, &role, &looking.wait()));
    Ok(Outcome { warnings: state.take_warnings(), ..Outcome::of(resume) })
}

/// The role that the work waits for, even while a pause or a request waits for the user.
pub(super) fn next_owner(state: &State) -> String {
    let config = state.config;
    let status = state.status().unwrap_or_default();
    let owners = [status.next(&config.lead), status.requests.first().cloned(), status.work];
    let owner = owners
        .into_iter()
        .flatten()
        .map(|action| action.owner)
        .find(|owner| config.roles.contains_key(owner));
    owner.or_else(|| state.role()).unwrap_or_else(|| config.lead.clone())
}

pub(super) fn current(state: &State, role: &str) -> Resume {
    let looking = in_repo(state.project, git::look);
    Draft::new(state, role).finish(state, &Freshness::of(state, role, &looking.wait()))
}

pub(super) fn describe(state: &State, role: &str, freshness: &Freshness) -> Resume {
    Draft::new(state, role).finish(state, freshness)
}

/// A prompt with all but what git has to say.
struct Draft {
    prompt: Prompt,
    pointer: Pointer,
    denials: Vec<Denial>,
}

impl Draft {
    fn new(state: &State, role: &str) -> Self {
        let layout = state.layout;
        let superseded = state.actor.superseded && state.actor.role.as_deref() == Some(role);
        let gate = Gate { superseded, ..state.gate_of(role) };
        let denials = gate.closed();
        let (pointer, damage) = match state.pointer(role) {
            Ok(pointer) => (pointer, None),
            Err(fault) => (last_good(state, role).unwrap_or_default(), Some(fault.with_hint())),
        };
        let constraints = constraints(state);
        let mut remedies: Vec<_> = denials.iter().map(|denial| denial.agent.clone()).collect();
        remedies.dedup();
        let since = pointer.updated_at();
        let handoff_file = state.cite(&layout.pointer(role));
        let prompt = Prompt {
            role: role.into(),
            charter: gate.settings().map(|settings| one_line(&settings.charter)).unwrap_or_default(),
            freeze: pointer.freeze.clone(),
            solo: gate.is_solo(),
            allowed: denials.is_empty(),
            scope: scope(&gate),
            reasons: denials.iter().map(|denial| denial.why.clone()).collect(),
            remedies,
            constraints,
            status_file: state.cite(&layout.status()),
            board_file: state.cite(&layout.board()),
            next_action: next_action(state, &pointer),
            from: pointer.from.clone(),
            place: place(state, &pointer),
            note: pointer.resume_note.clone(),
            blockers: pointer.blockers.clone(),
            questions: pointer.questions.clone(),
            completed: pointer.completed.clone(),
            decisions: pointer.decisions.clone(),
            other_tasks: other_tasks(state, role, &pointer),
            alerts: damage
                .into_iter()
                .chain(unfrozen::newer_records(state, role, since))
                .chain(overflow(state, &pointer))
                .chain(typed_action(state, role).map(|action| {
                    format!(
                        "the user has since typed another next action into {}, which comes first: {action}",
                        layout.status()
                    )
                }))
                .collect(),
            age: since
                .filter(|_| pointer.is_frozen())
                .map(|since| time::age(state.context.now - since))
                .unwrap_or_default(),
            unfrozen: unfrozen::since_freeze(
                state,
                role,
                Seen::at_freeze(state, role, &pointer).map(|seen| seen.at).or(since),
            ),
            reading: reading(state, role, &pointer),
            lessons: lesson::relevant(state, &pointer),
            rest: if pointer.overflow.is_empty() {
                handoff_file.clone()
            } else {
                state.cite(&clip(&pointer.overflow, 200))
            },
            handoff_file,
            ..Prompt::default()
        };
        Self { prompt, pointer, denials }
    }

    fn finish(self, state: &State, freshness: &Freshness) -> Resume {
        let Self { mut prompt, pointer, denials } = self;
        let verified = freshness.verified(&pointer);
        if pointer.is_frozen() {
            prompt.changes = freshness.changes(&pointer);
            prompt.verification = match &verified {
                Ok(()) => "Verified: the checks passed on this very code.".into(),
                Err(reason) => format!("Not verified: {reason}."),
            };
        }
        if !freshness.uncommitted.is_empty() {
            prompt.unfrozen.push(format!("uncommitted now: {}", some_of(&freshness.uncommitted, 8)));
        }
        let freeze = Some(pointer.freeze.clone()).filter(|id| !id.is_empty());
        let address = Address {
            to: prompt.role.clone(),
            project: Some(state.config.project.clone()),
            freeze: freeze.or(Some(NO_FREEZE.into())),
        };
        prompt.freeze = address.freeze.clone().unwrap_or_default();
        Resume {
            prompt: prompt.fit(&address, &|values| state.render(render::RESUME, values)),
            role: prompt.role,
            allowed: prompt.allowed,
            next_action: pointer.is_frozen().then_some(prompt.next_action),
            reasons: prompt.reasons,
            blockers: prompt.blockers,
            constraints: prompt.constraints,
            verified: verified.is_ok(),
            verification: prompt.verification,
            drift: freshness.drift.clone(),
            pointer,
            denials,
        }
    }
}

/// In the address of a role that has not frozen.
pub(super) const NO_FREEZE: &str = "none";

fn last_good(state: &State, role: &str) -> Option<Pointer> {
    crate::store::pointer::parse("", &state.files.last_write(&state.layout.pointer(role))?).ok()
}

/// While the status is damaged, those that we last wrote still hold.
pub(super) fn constraints(state: &State) -> Vec<String> {
    let last = || crate::store::status::parse("", &state.files.last_write(&state.layout.status())?).ok();
    let mut status = state.status().ok().or_else(last).unwrap_or_default();
    crate::store::held::load(&state.project.folder).iter().for_each(|held| status.tighten(held));
    status.constraints
}

fn scope(gate: &Gate) -> String {
    let settings = gate.settings().cloned().unwrap_or_default();
    let scope = match settings.write.as_slice() {
        _ if settings.writes_everything() => String::new(),
        [] => "You may read, and run the checks, but write no project files.".into(),
        globs => format!("You may write only {}.", some_of(globs, 6)),
    };
    match (gate.in_prep(), scope.is_empty()) {
        (true, _) => {
            format!("{scope} Mode: prep, so plan, and change only {}.", some_of(&gate.config.planning, 6))
                .trim()
                .into()
        }
        (false, true) => "You may change the project's files.".into(),
        (false, false) => scope,
    }
}

/// A role waits for the one that it handed over to only until that task is closed.
pub(super) fn next_action(state: &State, pointer: &Pointer) -> String {
    match pointer.has_handed_over().then(|| state.task(&pointer.task).ok()?).flatten() {
        Some(task) if !task.is_open() => format!(
            "The task that you handed over, {}, is closed. `handoff task list` shows what is left.",
            task.id
        ),
        _ => pointer.next_action.clone(),
    }
}

/// A next action that somebody typed into the status for this role, in place of the one that we wrote.
pub(super) fn typed_action(state: &State, role: &str) -> Option<String> {
    let path = state.layout.status();
    let text = state.text(&path).ok().filter(|text| state.files.is_hand_edited(&path, text))?;
    let work = |text: &str| crate::store::status::parse(&path, text).ok()?.work;
    let typed = work(&text).filter(|typed| typed.owner == role)?;
    (work(&state.files.last_write(&path)?).as_ref() != Some(&typed)).then_some(typed.action)
}

fn place(state: &State, pointer: &Pointer) -> String {
    let task = state.task(&pointer.task).ok().flatten().map(|task| {
        let repeats = [&pointer.next_action, &pointer.phase]
            .iter()
            .any(|text| one_line(text).contains(task.title.trim_end_matches('…')));
        let closed = if task.is_open() { "" } else { ", since closed" };
        if repeats {
            format!("Task: {}{closed}", task.id)
        } else {
            format!("Task: {} ({}){closed}", task.id, clip(&task.title, 120))
        }
    });
    let labelled = |label: &str, text: &str| (!text.is_empty()).then(|| format!("{label}: {text}"));
    [task, labelled("Phase", &pointer.phase), labelled("Section", &pointer.active_section)]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" | ")
}

fn other_tasks(state: &State, role: &str, pointer: &Pointer) -> Vec<String> {
    const SHOWN: usize = 3;
    let mut tasks = state.tasks(Some(role)).tasks;
    tasks.retain(|task| task.is_open() && task.id != pointer.task);
    tasks.sort_unstable_by(|a, b| super::task::order(a).cmp(&super::task::order(b)));
    let line = |task: &Task| {
        let next = Some(&task.next_action).filter(|next| !next.is_empty() && **next != task.title);
        let next = next.map(|next| format!(". Next: {}", clip(&one_line(next), 160))).unwrap_or_default();
        let blocked =
            task.blockers.first().map(|blocker| format!(" (blocked: {})", clip(&one_line(blocker), 80)));
        let blocked =
            blocked.or((task.status == TaskStatus::Blocked).then(|| " (blocked)".into())).unwrap_or_default();
        format!("{}: {}{next}{blocked}", task.id, clip(&one_line(&task.title), 80))
    };
    let more = (tasks.len() > SHOWN)
        .then(|| format!("{} more: `handoff task list --owner {role}`", tasks.len() - SHOWN));
    tasks.iter().take(SHOWN).map(line).chain(more).collect()
}

fn overflow(state: &State, pointer: &Pointer) -> Option<String> {
    (!pointer.overflow.is_empty()).then(|| {
        format!("the freeze was too long for the handoff; all of it is in {}", state.cite(&pointer.overflow))
    })
}

fn reading(state: &State, role: &str, pointer: &Pointer) -> Vec<String> {
    let layout = state.layout;
    let ours = [layout.status(), layout.board(), layout.pointer(role), layout.lessons()];
    let is_described =
        |path: &String| state.text(path).is_ok_and(|text| !document::body(&text).trim().is_empty());
    let task = state.task_in_hand(role, pointer).map(|task| layout.task(&task.id)).filter(is_described);
    let mut paths: Vec<_> = ours
        .iter()
        .chain(&task)
        .filter(|path| state.files.exists(path))
        .map(|path| state.cite(path))
        .collect();
    let theirs: Vec<_> = state
        .config
        .always_read
        .iter()
        .chain(&pointer.reading)
        .filter(|path| state.is_readable(path))
        .cloned()
        .collect();
    pick::add_new(&mut paths, &theirs);
    paths
}
