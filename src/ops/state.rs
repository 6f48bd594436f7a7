//! The project as one operation sees it: typed reads, and the gate over them.

use std::cell::RefCell;
use std::collections::HashSet;

use serde_json::Value;

use super::Context;
use super::actor::Actor;
use crate::error::{Cause, Error, Result};
use crate::gate::{Denial, Gate};
use crate::model::{Board, Config, FileKind, Layout, Mode, Permission, Pointer, Status, Task, role};
use crate::render::Template;
use crate::store::history::Operation;
use crate::store::task_index::{self, Tasks};
use crate::store::{self, Files, Project};
use crate::time;
use crate::{git, secrets, text};

pub struct State<'a> {
    pub context: &'a Context<'a>,
    pub project: &'a Project<'a>,
    pub config: &'a Config,
    pub layout: &'a Layout,
    pub files: Files<'a>,
    pub actor: Actor,
    /// What the log will say.
    pub operation: Operation,
    /// Something that was asked for and not done, although the rest was.
    pub problem: Option<Error>,
    warnings: RefCell<Vec<String>>,
    /// A write that is neither finished nor withdrawn.
    unsettled: Option<Error>,
}

impl<'a> State<'a> {
    pub fn new(context: &'a Context, files: Files<'a>, actor: Actor) -> Self {
        let project = files.project;
        let (config, layout) = (&project.config, &project.layout);
        let (operation, warnings) = Default::default();
        Self {
            context,
            project,
            config,
            layout,
            files,
            actor,
            operation,
            problem: None,
            warnings,
            unsettled: None,
        }
    }

    /// For reading: the status, the board and the caller's handoff as they stood at one moment.
    pub fn look(context: &'a Context, project: &'a Project) -> Self {
        let actor = Actor::of(context, project);
        let layout = &project.layout;
        let own = actor.role.as_ref().filter(|role| project.config.roles.contains_key(*role));
        let paths =
            [layout.status(), layout.board(), layout.pointer(own.unwrap_or(&project.config.default_role))];
        match project
            .read(context.patience.min(std::time::Duration::from_secs(2)), |files| files.preload(&paths))
        {
            Ok(files) => Self::new(context, files, actor),
            Err(error) => {
                let fault = Error { message: format!("a write is unfinished: {}", error.message), ..error }
                    .caused_by(Cause::NeedsPerson);
                Self { unsettled: Some(fault), ..Self::new(context, project.glance(), actor) }
            }
        }
    }

    pub fn warn(&self, warning: impl Into<String>) {
        let (warning, mut warnings) = (warning.into(), self.warnings.borrow_mut());
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }

    /// Lets the operation go on without a step that failed, and reports the failure at its end.
    pub fn tolerate<T>(&mut self, step: Result<T>) -> Option<T> {
        match (step, &self.problem) {
            (Ok(value), _) => return Some(value),
            (Err(error), None) => self.problem = Some(error),
            (Err(error), Some(first)) if error != *first => self.warn(error.with_hint()),
            _ => {}
        }
        None
    }

    pub fn redact(&self, text: &str) -> String {
        let (clean, kinds) = secrets::redact(text);
        kinds.iter().for_each(|kind| self.warn(redaction_warning(kind)));
        clean.trim().replace("\r\n", "\n")
    }

    /// Redacted text that must say something.
    pub fn required(&self, what: &str, text: &str) -> Result<String> {
        Some(self.redact(text))
            .filter(|text| !text.is_empty())
            .ok_or_else(|| Error::usage(format!("the {what} is empty")).hint("Give it as text in quotes."))
    }

    pub fn text(&self, path: &str) -> Result<String> {
        self.files
            .read(path)?
            .ok_or_else(|| Error::at(path, 1, "the file is missing").hint("Run `handoff repair`."))
    }

    pub fn status(&self) -> Result<Status> {
        let path = self.layout.status();
        let text = self.text(&path)?;
        let mut status = store::status::parse(&path, &text)?;
        if let Some(Ok(newer)) =
            self.files.newer_write(&path, &text).map(|last| store::status::parse(&path, &last))
        {
            status.tighten(&newer);
        }
        store::held::load(&self.project.folder).iter().for_each(|held| status.tighten(held));
        Ok(status)
    }

    /// Saves a status that only adds restrictions. If the file cannot take them, they count from the local folder.
    /// Gives the file's fault in that case.
    pub fn restrict(&mut self, read: Result<()>, status: &Status) -> Result<Option<Error>> {
        let fault = read.and_then(|()| self.save_status(status)).err();
        if fault.is_some() && !self.context.dry_run {
            store::held::add(&self.project.folder, status)?;
        }
        Ok(fault)
    }

    /// The board's text. Where git brought one that never saw our last write, each cell is the stricter of the two.
    pub fn board_text(&self) -> Result<String> {
        let path = self.layout.board();
        let text = self.text(&path)?;
        let Some(Ok(ours)) =
            self.files.newer_write(&path, &text).map(|last| store::board::parse(&path, &last))
        else {
            return Ok(text);
        };
        let theirs = store::board::parse(&path, &text)?;
        let mut stricter = ours
            .rows
            .iter()
            .map(|row| &row.role)
            .filter(|role| ours.permission(role) > theirs.permission(role));
        stricter
            .try_fold(text, |text, role| store::board::set(&path, &text, role, Some(ours.permission(role))))
    }

    pub fn board(&self) -> Result<Board> {
        store::board::parse(&self.layout.board(), &self.board_text()?)
    }

    /// A role that has never frozen has an empty pointer.
    pub fn pointer(&self, role: &str) -> Result<Pointer> {
        if !self.config.roles.contains_key(role) {
            return Ok(Pointer::default());
        }
        let path = self.layout.pointer(role);
        let Some(text) = self.files.read(&path)? else { return Ok(Pointer::default()) };
        let theirs = store::pointer::parse(&path, &text)?;
        let Some(Ok(ours)) =
            self.files.newer_write(&path, &text).map(|last| store::pointer::parse(&path, &last))
        else {
            return Ok(theirs);
        };
        // Git brought a version that never saw our last write: the later freeze counts, and either one's prep.
        let (mut later, earlier) =
            if theirs.updated_at() > ours.updated_at() { (theirs, ours) } else { (ours, theirs) };
        if earlier.mode == Mode::Prep && later.mode == Mode::Build {
            later.amend(|later| (later.mode, later.own_prep) = (earlier.mode, earlier.own_prep));
        }
        Ok(later)
    }

    pub fn task(&self, id: &str) -> Result<Option<Task>> {
        let path = self.layout.task(id);
        if id.is_empty()
            || self.layout.kind(&path) != Some(FileKind::Task)
            || Layout::contained(&path).as_ref() != Some(&path)
        {
            return Ok(None);
        }
        self.files.read(&path)?.map_or(Ok(None), |text| store::task::parse(&path, id, &text))
    }

    /// The pointer's task, unless it has since been closed or handed over.
    pub fn task_in_hand(&self, role: &str, pointer: &Pointer) -> Option<Task> {
        self.task(&pointer.task)
            .ok()?
            .filter(|task| task.is_open() && task.owner.as_ref().is_none_or(|owner| owner == role))
    }

    /// Every task, or one role's, with this operation's own changes.
    pub fn tasks(&self, owner: Option<&str>) -> Tasks {
        let mut found = task_index::load(self.project, self.context.now, owner);
        let prefix = format!("{}/", self.layout.tasks());
        let planned: HashSet<_> = self
            .files
            .planned_paths()
            .filter_map(|path| path.strip_prefix(&prefix)?.strip_suffix(".md"))
            .collect();
        if !planned.is_empty() {
            found.tasks.retain(|task| !planned.contains(task.id.as_str()));
            let changed = planned.iter().filter_map(|id| self.task(id).ok()?);
            found.tasks.extend(changed.filter(|task| owner.is_none_or(|owner| task.is_owned_by(owner))));
        }
        found
    }

    /// The role that the caller acts as: its own, or while the project is solo the default one.
    pub fn role(&self) -> Option<String> {
        self.role_under(&self.board())
    }

    /// Like `role`, but never a name that the settings lack, so it is safe in a file's name.
    pub fn configured_role(&self) -> Option<String> {
        self.role().filter(|role| self.config.roles.contains_key(role))
    }

    pub fn is_solo(&self) -> bool {
        self.board().is_ok_and(|board| board.is_solo())
    }

    /// By the board that we last wrote, for when the file cannot be read.
    pub fn was_solo(&self) -> bool {
        let last = self.files.last_write(&self.layout.board());
        last.is_none_or(|text| store::board::parse("", &text).is_ok_and(|board| board.is_solo()))
    }

    fn role_under(&self, board: &Result<Board>) -> Option<String> {
        let solo = || board.as_ref().map_or_else(|_| self.was_solo(), Board::is_solo);
        self.actor.role.clone().or_else(|| solo().then(|| self.config.default_role.clone()))
    }

    /// The caller's role, for a command that changes that role's own files.
    pub fn own_role(&self) -> Result<String> {
        self.refuse(self.actor.imposture.as_slice())?;
        let role = self.role().ok_or_else(|| self.refusal(Denial::no_role(self.layout)))?;
        self.config.role_named(&role)
    }

    /// Who the log says did it.
    pub fn author(&self) -> String {
        let nobody = if self.actor.person { role::USER } else { role::UNASSIGNED };
        let role = if self.actor.person { self.actor.role.clone() } else { self.role() };
        role.filter(|role| self.config.roles.contains_key(role)).unwrap_or(nobody.into())
    }

    /// Whether the role may make its action the project's next one. One that waits does not take it from one at work.
    pub fn may_take_turn(&self, role: &str, status: &Status) -> bool {
        let board = self.board().unwrap_or_default();
        let is_at_work =
            |owner: &String| *owner != self.config.lead && board.permission(owner) == Permission::Allowed;
        board.permission(role) != Permission::Waiting
            || !status.work.as_ref().is_some_and(|work| is_at_work(&work.owner))
    }

    pub fn gate(&self) -> Gate<'a> {
        let board = self.board();
        let role = self.role_under(&board);
        Gate { superseded: self.actor.superseded, ..self.gate_under(role, board) }
    }

    /// The gate of a role's current window.
    pub fn gate_of(&self, role: &str) -> Gate<'a> {
        self.gate_under(Some(role.into()), self.board())
    }

    fn gate_under(&self, role: Option<String>, board: Result<Board>) -> Gate<'a> {
        Gate {
            config: self.config,
            layout: self.layout,
            config_fault: self.project.config_fault.as_ref(),
            status: self.unsettled.clone().map_or_else(|| self.status(), Err),
            board,
            mode: self.pointer(role.as_deref().unwrap_or_default()).map(|pointer| pointer.mode),
            role,
            superseded: false,
        }
    }

    /// A script's author is a person, and gets a person's next step.
    pub fn refuse(&self, denials: &[Denial]) -> Result<()> {
        if denials.is_empty() {
            Ok(())
        } else {
            Err(Denial::refusal(denials, !self.context.caller.is_agent()))
        }
    }

    pub fn refusal(&self, denial: Denial) -> Error {
        Denial::refusal(&[denial], !self.context.caller.is_agent())
    }

    /// Passes a person, or an honest agent to which `objections` has none.
    pub fn authorise(&self, objections: impl FnOnce(&Gate<'a>) -> Vec<Denial>) -> Result<()> {
        self.refuse(self.actor.imposture.as_slice())?;
        if self.actor.person { Ok(()) } else { self.refuse(&objections(&self.gate())) }
    }

    pub fn require_person(&self, what: &str) -> Result<()> {
        if self.actor.person { Ok(()) } else { Err(self.refusal(Denial::person_only(what))) }
    }

    /// Renders the user's override, or if that is broken the built-in template, so that nothing is lost.
    pub fn render(&self, template: Template, values: &Value) -> String {
        let overridden = || {
            let Some(source) = self.files.read(&template.override_path())? else { return Ok(None) };
            template.render_source(&source, values).map(Some)
        };
        let report =
            |error: Error| self.warn(format!("{} The built-in template was used.", error.with_hint()));
        overridden().map_err(report).ok().flatten().unwrap_or_else(|| template.render(values))
    }

    pub fn cite(&self, path: &str) -> String {
        self.project.location.cite(path)
    }

    pub fn time(&self) -> String {
        time::readable(self.context.now)
    }

    pub fn describe(&mut self, summary: &str) {
        self.operation.summary = text::clip(&text::one_line(summary), 200).into_owned();
    }
}

pub fn redaction_warning(kind: &str) -> String {
    format!("redacted a secret ({kind}) before saving")
}

/// Runs `ask` on the caller's own worktree, where our files are never changes.
pub fn in_repo<T>(project: &Project, ask: impl FnOnce(&git::Repo) -> T) -> T {
    let Project { layout, config, location, .. } = project;
    let ours = |path: &str| layout.kind(path).is_some() || config.is_mirror(path);
    let skip = [
        format!("{}/*.md", layout.tasks()),
        format!("{}/[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]*.md", layout.archive()),
    ];
    ask(&git::Repo { dir: &location.here, ours: &ours, skip: &skip })
}
