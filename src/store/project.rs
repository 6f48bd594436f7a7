//! An opened project: consistent reads without a lock, and writes under one.

use std::fs::TryLockError;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::disk::Disk;
use super::files::{Edit, Files};
use super::folder::{Folder, local};
use super::history::{self, Operation};
use super::journal::{self, Commit, JOURNAL};
use super::ledger::Ledger;
use super::lock::Lock;
use super::{Location, config};
use crate::error::{Cause, Error, Result};
use crate::model::{Config, Layout};

pub struct Project<'a> {
    pub location: Location,
    pub folder: Folder<'a>,
    pub config: Config,
    pub layout: Layout,
    /// Why `handoff.toml` cannot be read. `config` is then the last one that we wrote, and the gate is closed.
    pub config_fault: Option<Error>,
    /// Git took `handoff.toml` away, as a checkout of a branch from before `init` does.
    pub swept: bool,
    /// What reading `handoff.toml` gave. `None` before `init`.
    source: Option<Result<Option<String>>>,
}

/// A look that a finished write spoilt is repeated this often even when patience has run out.
const LOOKS: usize = 4;

/// Holds the lock.
pub struct Writer<'a> {
    project: &'a Project<'a>,
    _lock: Lock,
}

pub(super) fn last_write(folder: &Folder, ledger: &Ledger, path: &str) -> Option<String> {
    let operation = history::load(folder, ledger.entry(path)?.operation).ok()??;
    operation.changes.into_iter().find(|change| change.path == path)?.after
}

fn busy() -> Error {
    Error::failed(format!("another handoff command is still writing ({})", local("lock")))
        .hint("Try again in a moment.")
}

fn lock(folder: &Folder, patience: Duration) -> Result<Lock> {
    let file = folder.open_lock(&local("lock"))?;
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if start.elapsed() < patience => {
                sleep(Duration::from_millis(1) + start.elapsed().min(Duration::from_secs(1)) / 100)
            }
            Err(TryLockError::WouldBlock) => return Err(busy()),
            Err(TryLockError::Error(error)) => {
                return Err(Error::failed(format!("cannot lock {}: {error}", local("lock")))
                    .caused_by(Cause::NeedsPerson));
            }
        }
    }
}

impl<'a> Project<'a> {
    pub fn open(location: Location, disk: &'a dyn Disk) -> Result<Self> {
        let folder = Folder::new(&location.root, disk);
        let text = folder.read(Layout::CONFIG);
        let source = Some(text.clone());
        let swept = matches!(text, Ok(None));
        let missing = || {
            Error::failed(format!("{} is missing", Layout::CONFIG))
                .hint("Restore it with git, or run `handoff init`.")
        };
        let (config, config_fault) = match text.and_then(|text| config::parse(&text.ok_or_else(missing)?)) {
            Ok(config) => (config, None),
            Err(fault) if fault.cause == Some(Cause::NewerFormat) => return Err(fault),
            Err(fault) => {
                let last = last_write(&folder, &Ledger::load(&folder)?, Layout::CONFIG);
                let Some(config) = last.and_then(|text| config::parse(&text).ok()) else { return Err(fault) };
                (config, Some(fault).filter(|_| !swept))
            }
        };
        Ok(Self { config_fault, swept, source, ..Self::with_config(location, disk, config) })
    }

    /// A project whose `handoff.toml` is yet to be written.
    pub fn with_config(location: Location, disk: &'a dyn Disk, config: Config) -> Self {
        let folder = Folder::new(&location.root, disk);
        Self {
            location,
            folder,
            layout: config.layout(),
            config,
            config_fault: None,
            swept: false,
            source: None,
        }
    }

    /// The project with its new settings, if `handoff.toml` has changed since it was opened.
    pub fn reopened(&self) -> Result<Option<Self>> {
        let has_changed = self.source.as_ref().is_some_and(|old| *old != self.folder.read(Layout::CONFIG));
        has_changed.then(|| Self::open(self.location.clone(), self.folder.disk())).transpose()
    }

    /// Finishes an interrupted write if it can, since that may change the settings.
    pub fn recovered(self) -> Result<Self> {
        let was_interrupted = self.folder.exists(JOURNAL) && self.lock(Duration::ZERO).is_ok();
        Ok(if was_interrupted { self.reopened()?.unwrap_or(self) } else { self })
    }

    /// Finishes an `init` that was interrupted before `handoff.toml` appeared.
    pub fn recover_unopened(folder: &Folder) -> Result<()> {
        if folder.exists(JOURNAL) {
            let _lock = lock(folder, Duration::from_secs(10))?;
            journal::recover(folder)?;
        }
        Ok(())
    }

    /// Runs `look` on the files as they stand between two operations.
    ///
    /// A look that overlapped a write finds either its journal or a changed ledger, and is repeated.
    /// Writers can follow each other for longer than a hook may wait, so after a short while a look also
    /// stands beside a running write that cannot change the gate's verdict.
    pub fn read<T>(&'a self, patience: Duration, mut look: impl FnMut(Files<'a>) -> T) -> Result<T> {
        let (start, mut spoilt) = (Instant::now(), 0);
        loop {
            let ledger = Ledger::load(&self.folder)?;
            let seen = look(Files::new(self, ledger.clone()));
            let attempt = self.folder.exists(JOURNAL).then(|| self.lock(Duration::ZERO).map(drop));
            let stands = attempt.as_ref().is_none_or(|attempt| {
                *attempt == Err(busy())
                    && start.elapsed() >= patience / 16
                    && journal::leaves_gate_alone(&self.folder)
            });
            if stands && Ledger::load(&self.folder)? == ledger {
                return Ok(seen);
            }
            let obstacle = attempt.and_then(Result::err);
            let is_over = stands || obstacle.is_none() || !self.folder.exists(JOURNAL);
            spoilt += usize::from(is_over && start.elapsed() >= patience);
            if spoilt > LOOKS || !is_over && start.elapsed() >= patience {
                return Err(obstacle.unwrap_or_else(busy));
            } else if !is_over {
                sleep(Duration::from_micros(500));
            }
        }
    }

    /// The files as they are now, even in the middle of an operation.
    pub fn glance(&'a self) -> Files<'a> {
        Files::new(self, Ledger::load(&self.folder).unwrap_or_default())
    }

    pub fn lock(&'a self, patience: Duration) -> Result<Writer<'a>> {
        let lock = lock(&self.folder, patience)?;
        journal::recover(&self.folder)?;
        Ok(Writer { project: self, _lock: lock })
    }
}

impl<'a> Writer<'a> {
    /// The same lock, for the project as it was reopened.
    pub fn on(self, project: &'a Project<'a>) -> Self {
        Self { project, ..self }
    }

    /// An earlier operation under this lock may have failed part-way, so it is finished first.
    pub fn files(&self) -> Result<Files<'a>> {
        journal::recover(&self.project.folder)?;
        Ok(Files::new(self.project, Ledger::load(&self.project.folder)?))
    }

    /// The operation's number, or `None` if an editor saved one of the files and the plan must be made again.
    pub fn commit(&self, files: &Files, edits: &[Edit], mut operation: Operation) -> Result<Option<u64>> {
        let Project { folder, config, .. } = self.project;
        let known =
            history::ids(folder).into_iter().chain(files.ledger.entries().map(|entry| entry.operation));
        let id = known.max().unwrap_or(0).saturating_add(1);
        operation.id = id;
        Ok(match journal::commit(folder, config, &files.ledger, operation, edits)? {
            Commit::Done => Some(id),
            Commit::Overtaken => None,
        })
    }
}
