//! The project's files as an operation sees them, and the changes that it plans.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::folder::{STATE_LIMIT, too_large};
use super::ledger::Ledger;
use super::project::{Project, last_write};
use super::{conflict, document, stamp};
use crate::error::{Error, Result};
use crate::model::FileKind;

/// A planned change. `None` is a file that does not exist.
#[derive(Clone, Debug, Serialize)]
pub struct Edit {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

pub struct Files<'a> {
    pub project: &'a Project<'a>,
    pub(super) ledger: Ledger,
    on_disk: RefCell<BTreeMap<String, Option<String>>>,
    put_back: RefCell<BTreeSet<String>>,
    planned: Vec<(String, Option<String>)>,
}

impl<'a> Files<'a> {
    pub(super) fn new(project: &'a Project<'a>, ledger: Ledger) -> Self {
        Self {
            project,
            ledger,
            on_disk: RefCell::default(),
            put_back: RefCell::default(),
            planned: Vec::new(),
        }
    }

    /// Each file is read once, so that the commit can tell whether it changed under the plan.
    fn on_disk(&self, path: &str) -> Result<Option<String>> {
        if let Some(text) = self.on_disk.borrow().get(path) {
            return Ok(text.clone());
        }
        let text = self.project.folder.read(path)?;
        self.on_disk.borrow_mut().insert(path.into(), text.clone());
        Ok(text)
    }

    /// The text that counts: what is planned, else our last write if git put an older one back, else the file.
    pub fn read(&self, path: &str) -> Result<Option<String>> {
        if let Some((_, text)) = self.planned.iter().find(|(planned, _)| planned == path) {
            return Ok(text.clone());
        }
        let text = self.on_disk(path)?;
        let Some(entry) = self.ledger.entry(path) else { return Ok(text) };
        let put_back = match (self.project.layout.kind(path), &text) {
            (Some(FileKind::Config), Some(_)) => false,
            (_, Some(text)) => entry.is_earlier(text),
            (Some(FileKind::Pointer | FileKind::Corrections), None) => true,
            // A missing status or board closes the gate, unless git took every file away.
            (_, None) => self.project.swept,
        };
        match put_back.then(|| self.last_write(path)).flatten() {
            Some(last) => {
                self.put_back.borrow_mut().insert(path.into());
                Ok(Some(last))
            }
            None => Ok(text),
        }
    }

    /// Reads files now, so that later reads see them as they were at this moment.
    pub fn preload(self, paths: &[String]) -> Self {
        paths.iter().for_each(|path| drop(self.on_disk(path)));
        self
    }

    /// Like `read`, but with whatever is not UTF-8 replaced, so that such a file can still be rebuilt.
    pub fn read_damaged(&self, path: &str) -> Result<Option<String>> {
        self.read(path).or_else(|_| {
            let text = self.project.folder.read_lossy(path)?;
            self.on_disk.borrow_mut().insert(path.into(), text.clone());
            Ok(text)
        })
    }

    /// Whether `text` is our last write with somebody's changes, as opposed to another clone's version.
    pub fn is_hand_edited(&self, path: &str, text: &str) -> bool {
        self.ledger
            .entry(path)
            .is_some_and(|entry| entry.revision == stamp::revision(text) && !entry.is_last(text))
    }

    pub fn last_write(&self, path: &str) -> Option<String> {
        last_write(&self.project.folder, &self.ledger, path)
    }

    /// Our last write, if `text` does not descend from it, as another branch's version does not.
    pub fn newer_write(&self, path: &str, text: &str) -> Option<String> {
        let entry = self.ledger.entry(path)?;
        let clone = Ledger::clone_name(&self.project.folder);
        let seen = stamp::seen_of(text, &clone);
        let is_planned = self.planned_paths().any(|planned| planned == path);
        (seen < entry.revision && !is_planned)
            .then(|| self.last_write(path))?
            .filter(|last| seen < stamp::seen_of(last, &clone))
    }

    /// The files that git put back to an earlier version, or took away.
    pub fn put_back(&self) -> Vec<String> {
        for entry in self.ledger.entries() {
            let _ = self.read(entry.path);
        }
        self.put_back.borrow().iter().cloned().collect()
    }

    pub fn exists(&self, path: &str) -> bool {
        self.planned.iter().any(|(planned, text)| planned == path && text.is_some())
            || self.project.folder.exists(path)
    }

    pub fn planned_paths(&self) -> impl Iterator<Item = &str> {
        self.planned.iter().map(|(path, _)| path.as_str())
    }

    pub fn write(&mut self, path: &str, mut text: String) -> Result<()> {
        let current = self.read(path)?;
        // A diverged version needs a new stamp even to say the same, or our last write would go on counting.
        if current.as_ref() == Some(&text) && self.newer_write(path, &text).is_none() {
            return Ok(());
        }
        if self.project.layout.kind(path).is_some_and(FileKind::is_guarded) {
            // Our last write outlives an aborted merge, and must not bring the conflict back.
            conflict::check(path, &text)?;
            let written = self.ledger.entry(path).map_or(0, |entry| entry.revision);
            let (replaced, offset) = (self.on_disk(path)?.unwrap_or_default(), document::body_start(&text));
            text = stamp::renew(text, &replaced, &Ledger::clone_name(&self.project.folder), written, offset);
        }
        self.plan(path, Some(text))
    }

    /// Plans exactly these bytes, or with `None` the file's removal.
    pub fn plan(&mut self, path: &str, text: Option<String>) -> Result<()> {
        let project = self.project;
        if project.layout.kind(path).is_none_or(|kind| kind == FileKind::Local)
            && !project.config.is_mirror(path)
        {
            return Err(Error::failed(format!("{path} is not one of handoff's files")));
        } else if text.as_ref().is_some_and(|text| text.len() as u64 > STATE_LIMIT) {
            return Err(too_large(path));
        }
        project.folder.check(path)?;
        self.on_disk(path)?;
        match self.planned.iter_mut().find(|(planned, _)| planned == path) {
            Some(planned) => planned.1 = text,
            None => self.planned.push((path.into(), text)),
        }
        Ok(())
    }

    /// What the plan changes, with our last write restored wherever git put a file back.
    pub fn edits(&mut self) -> Result<Vec<Edit>> {
        for path in self.put_back() {
            let text = self.read(&path)?;
            // A file that cannot be restored must not hold up the operation.
            let _ = self.plan(&path, text);
        }
        let mut edits = Vec::new();
        for (path, after) in &self.planned {
            let before = self.on_disk(path)?;
            if before != *after {
                edits.push(Edit { path: path.clone(), before, after: after.clone() });
            }
        }
        Ok(edits)
    }
}
