//! `freeze` and `done`. The text is saved as a record of its own first; filing it is a second step,
//! which whoever can write the shared files finishes.

mod archive;
mod close;
mod file;
mod mirrors;
mod pointers;
mod tasks;
mod unread;
mod waiting;

use std::thread;

use serde::{Deserialize, Serialize};

pub use close::{Progress, done};
pub use unread::read_only_copy;
pub(super) use waiting::{SetAside, file_waiting, is_any_waiting, waiting};

use super::actor::Actor;
use super::resume::Resume;
use super::state::{State, in_repo, redaction_warning};
use super::transaction::write_in;
use super::{Context, Outcome};
use crate::error::{Error, Result};
use crate::git::{self, Work};
use crate::intake::Intake;
use crate::model::{Checked, FreezeFields};
use crate::store::pending::Pending;
use crate::store::windows::WindowId;
use crate::store::{Folder, Location, Project};
use crate::time::Time;
use crate::{checks, render, secrets};

/// A freeze as it was said, already redacted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub id: String,
    pub at: Time,
    pub role: Option<String>,
    pub window: Option<WindowId>,
    /// The caller claimed a role that is not its own.
    pub imposture: bool,
    pub fields: FreezeFields,
    pub notes: Vec<String>,
    pub work: Work,
    pub worktree: String,
    /// From `done`.
    pub closing: bool,
    /// `None` until the checks have run.
    pub checks: Option<Checked>,
    /// A blocker for each red check.
    pub red: Vec<String>,
    /// The file that it was imported from, which must stay as it is.
    pub source: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Frozen {
    pub freeze: String,
    pub role: Option<String>,
    /// Who the work was handed to.
    pub to: Option<String>,
    pub task: Option<String>,
    /// What it asks the user.
    pub request: Option<String>,
    /// The task that `done` closed.
    pub closed: Option<String>,
    pub archive: Option<String>,
    pub incident: Option<String>,
    /// Where the record waits, if the shared files could not be written.
    pub waiting: Option<String>,
    pub checks: Vec<checks::Outcome>,
    pub verified: bool,
    /// For whoever has the work now.
    pub prompt: Option<String>,
    #[serde(skip)]
    pub resume: Option<Resume>,
}

pub fn freeze(context: &Context, said: Intake) -> Result<Outcome<Frozen>> {
    freeze_with(context, said, None, |_| Ok(()))
}

fn no_next_action() -> Error {
    Error::usage("a freeze needs its next action").hint("Add `--next 'one concrete action'`.")
}

/// `also` joins the freeze's transaction.
pub(super) fn freeze_with(
    context: &Context,
    said: Intake,
    source: Option<String>,
    also: impl Fn(&mut State) -> Result<()>,
) -> Result<Outcome<Frozen>> {
    let mut draft = Draft::new(context, said)?;
    if draft.record.fields.next.is_none() {
        return Err(no_next_action());
    }
    draft.record.source = source;
    let Some(project) = draft.project.take() else { return draft.keep_unopened() };
    // Git looks at the worktree while the record is synced and the templates are compiled.
    let earlier = draft.earlier(&project);
    let (pending, seen) = thread::scope(|scope| {
        let seen = scope.spawn(|| earlier.observe(&project));
        let pending = draft.save();
        [render::HANDOFF, render::STATUS, render::RESUME].iter().for_each(|template| _ = template.compiled());
        (pending, seen.join())
    });
    draft.take_in(seen.unwrap_or_default());
    match pending {
        Ok(pending) => draft.file(&project, pending, also),
        // A record that cannot be saved on its own may still be filed.
        Err(unsaved) => draft.file(&project, None, also).map_err(|_| unsaved),
    }
}

/// A freeze on its way to being filed.
struct Draft<'a> {
    context: &'a Context<'a>,
    location: Location,
    project: Option<Project<'a>>,
    unopened: Option<Error>,
    record: Record,
    warnings: Vec<String>,
}

/// What git needs to know of the freeze before this one.
struct Earlier {
    commit: String,
    reading: Vec<String>,
}

impl Earlier {
    /// The worktree now, and the files updated since the earlier freeze.
    fn observe(&self, project: &Project) -> (Work, Vec<String>) {
        in_repo(project, |repo| {
            let work = git::work(repo, &self.reading);
            let committed_since = !self.commit.is_empty() && work.commit.as_ref() != Some(&self.commit);
            let files = if committed_since {
                git::files_since(repo, Some(&self.commit))
            } else {
                work.files.keys().cloned().collect()
            };
            (work, files)
        })
    }
}

impl<'a> Draft<'a> {
    fn new(context: &'a Context, said: Intake) -> Result<Self> {
        let Intake { mut fields, mut notes, mut warnings } = said;
        fields.tidy();
        let FreezeFields {
            completed,
            blockers,
            constraints,
            questions,
            decisions,
            lessons,
            reading,
            files,
            ..
        } = &mut fields;
        for list in
            [completed, blockers, constraints, questions, decisions, lessons, reading, files, &mut notes]
        {
            secrets::rejoin_keys(list);
        }
        for text in fields.texts_mut().chain(&mut notes) {
            let (clean, kinds) = secrets::redact(text);
            let new: Vec<_> = kinds.into_iter().map(redaction_warning).collect();
            super::pick::add_new(&mut warnings, &new);
            *text = clean.into_owned();
        }
        let location = Location::require(&context.cwd)?;
        let (project, unopened) = Project::open(location.clone(), context.disk)
            .map_or_else(|error| (None, Some(error)), |project| (Some(project), None));
        let claimed = || Actor {
            role: context.caller.role.clone().or(context.caller.launch_role.clone()),
            ..Actor::default()
        };
        let actor = project.as_ref().map_or_else(claimed, |project| Actor::of(context, project));
        let (id, at, imposture) = (context.new_id(), context.now, actor.imposture.is_some());
        let record = Record {
            id,
            at,
            role: actor.role,
            window: actor.window,
            imposture,
            fields,
            notes,
            ..Record::default()
        };
        Ok(Self { context, location, project, unopened, record, warnings })
    }

    fn earlier(&mut self, project: &Project) -> Earlier {
        let actor = Actor { role: self.record.role.clone(), ..Actor::default() };
        let state = State::new(self.context, project.glance(), actor);
        let pointer = state.role().and_then(|role| state.pointer(&role).ok()).unwrap_or_default();
        self.record.worktree = project.location.here.display().to_string();
        let reading = &mut self.record.fields.reading;
        reading.iter_mut().for_each(|path| *path = state.project_path(path));
        let missing: Vec<_> = reading.iter().filter(|path| !state.is_readable(path)).cloned().collect();
        self.warnings.extend((!missing.is_empty()).then(|| {
            format!("not there, so no prompt lists it until it is: {}", crate::text::some_of(&missing, 5))
        }));
        Earlier {
            commit: pointer.commit,
            reading: if reading.is_empty() { pointer.reading } else { reading.clone() },
        }
    }

    fn take_in(&mut self, (work, files): (Work, Vec<String>)) {
        self.record.work = work;
        let files: Vec<_> = files.iter().map(|path| secrets::redact(path).0.into_owned()).collect();
        super::pick::add_new(&mut self.record.fields.files, &files);
    }

    /// In the shared folder, or where a sandbox still lets the caller write.
    fn save(&self) -> Result<Option<Pending<'a>>> {
        if self.context.dry_run {
            return Ok(None);
        }
        let save = |dir| Pending::save(&Folder::new(dir, self.context.disk), &self.record.id, &self.record);
        let saved = save(&self.location.root).or_else(|error| {
            let mut others = [&self.location.here, &self.context.cwd]
                .into_iter()
                .filter(|dir| **dir != self.location.root);
            others.find_map(|dir| save(dir).ok()).ok_or(error)
        });
        saved.map(Some).map_err(|error| Error {
            message: format!("the freeze was NOT saved: {}", error.message),
            ..error
        })
    }

    fn keep_unopened(mut self) -> Result<Outcome<Frozen>> {
        let error = self.unopened.take().unwrap_or_else(|| Error::failed("the project cannot be opened"));
        let pending = self.save()?;
        self.left_waiting(pending, error)
    }

    fn file(
        mut self,
        project: &Project,
        pending: Option<Pending>,
        also: impl Fn(&mut State) -> Result<()>,
    ) -> Result<Outcome<Frozen>> {
        let filed =
            write_in(self.context, project, if self.record.closing { "done" } else { "freeze" }, |state| {
                let frozen = file::file(state, &self.record)?;
                let step = also(state);
                state.tolerate(step);
                Ok(frozen)
            });
        match filed {
            Ok(mut outcome) => {
                pending.into_iter().for_each(Pending::settle);
                self.warnings.append(&mut outcome.warnings);
                Ok(Outcome { warnings: self.warnings, ..outcome })
            }
            Err(error) => self.left_waiting(pending, error),
        }
    }

    fn left_waiting(mut self, pending: Option<Pending>, error: Error) -> Result<Outcome<Frozen>> {
        let Some(pending) = pending else { return Err(error) };
        // The first save stands if this one, which adds what git saw, fails.
        let _ = pending.update(&self.record);
        let in_sandbox = !pending.is_in(&self.location.root);
        let problem = if in_sandbox {
            self.warnings.push("the shared files cannot be written from here; the next hook or command that can will file this freeze".into());
            None
        } else {
            Some(Error {
                message: format!("the freeze is saved, but not filed yet: {}", error.message),
                ..error
            })
        };
        let frozen = Frozen {
            freeze: self.record.id,
            role: self.record.role,
            waiting: Some(pending.path()),
            ..Frozen::default()
        };
        Ok(Outcome { warnings: self.warnings, problem, ..Outcome::of(frozen) })
    }
}
