//! What we know of each agent window. All of it is local, unsynced and disposable.
//!
//! A window's binding and its own notes are two files, so that a takeover from another window and
//! the window's own hooks never overwrite each other.

use serde::{Deserialize, Serialize};

use super::folder::{Folder, local};
use crate::error::Result;
use crate::text;
use crate::time::{Span, Time};

/// After this long without a sign of life, `join` may take a window's role.
pub const IDLE: Span = Span::minutes(10);
const WINDOWS_KEPT: usize = 200;

/// A host's session id, in a form that is safe as a file name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WindowId(String);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Binding {
    pub role: String,
    pub host: String,
    pub since: Time,
    pub superseded: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    pub host: String,
    pub last_seen: Time,
    pub ended: bool,
    /// The role that this terminal had before `/clear`, and the only one that it may ask for.
    pub former_role: Option<String>,
    /// A digest of the action, verdict and constraints that the window last heard.
    pub told: Option<String>,
    /// It has lost its context, or never had any, and has not been told since.
    pub needs_prompt: bool,
    /// How many context thresholds it has been warned of since it last compacted.
    pub warned: u8,
    /// How far it is towards compaction, in percent.
    pub context: Option<u8>,
}

pub struct Holder {
    pub id: WindowId,
    pub binding: Binding,
    pub notes: Notes,
}

impl Holder {
    pub fn last_seen(&self) -> Time {
        self.notes.last_seen.max(self.binding.since)
    }

    pub fn is_live(&self, now: Time) -> bool {
        !self.notes.ended && now - self.last_seen() < IDLE
    }
}

impl WindowId {
    pub fn of(session: &str) -> Self {
        Self(text::digest(session))
    }

    pub fn short(&self) -> &str {
        self.0.get(..6).unwrap_or(&self.0)
    }

    fn path(&self, kind: &str) -> String {
        local(&format!("windows/{}.{kind}", self.0))
    }

    pub fn binding(&self, folder: &Folder) -> Option<Binding> {
        folder.record(&self.path("role")).ok()?
    }

    pub fn bind(&self, folder: &Folder, binding: &Binding) -> Result<()> {
        folder.put_record(&self.path("role"), binding, false)
    }

    pub fn unbind(&self, folder: &Folder) -> Result<()> {
        folder.remove(&self.path("role"))
    }

    /// `None` until a hook has fired for this window.
    pub fn notes(&self, folder: &Folder) -> Option<Notes> {
        folder.record(&self.path("notes")).ok()?
    }

    pub fn save_notes(&self, folder: &Folder, notes: &Notes) -> Result<()> {
        folder.put_record(&self.path("notes"), notes, false)
    }
}

fn ids(folder: &Folder, kind: &str) -> Vec<WindowId> {
    let names = folder.list(&local("windows"));
    names
        .iter()
        .filter_map(|name| Some(WindowId(name.strip_suffix(kind)?.strip_suffix('.')?.into())))
        .collect()
}

/// Every window that has a role and is not superseded, most recently seen first.
pub fn holders(folder: &Folder) -> Vec<Holder> {
    let holder = |id: WindowId| {
        let binding = id.binding(folder).filter(|binding| !binding.superseded)?;
        Some(Holder { notes: id.notes(folder).unwrap_or_default(), id, binding })
    };
    let mut holders: Vec<_> = ids(folder, "role").into_iter().filter_map(holder).collect();
    holders.sort_by_key(|holder| std::cmp::Reverse(holder.last_seen()));
    holders
}

/// Superseded or not.
pub fn bound_to(folder: &Folder, role: &str) -> Vec<WindowId> {
    ids(folder, "role")
        .into_iter()
        .filter(|id| id.binding(folder).is_some_and(|binding| binding.role == role))
        .collect()
}

/// Every window that a hook has fired for, most recently seen first.
pub fn seen(folder: &Folder) -> Vec<(WindowId, Notes)> {
    let mut seen: Vec<_> = ids(folder, "notes")
        .into_iter()
        .filter_map(|id| Some((id.notes(folder)?, id)))
        .map(|(notes, id)| (id, notes))
        .collect();
    seen.sort_by_key(|(_, notes)| std::cmp::Reverse(notes.last_seen));
    seen
}

/// The role of the window that a host has just cleared. No event links the two, but one ends as the other starts.
pub fn just_cleared(folder: &Folder, host: &str, now: Time) -> Option<String> {
    let just_ended = |(_, notes): &(WindowId, Notes)| {
        notes.ended && notes.host == host && now - notes.last_seen < Span::seconds(10)
    };
    let (id, notes) = seen(folder).into_iter().find(just_ended)?;
    id.binding(folder).map(|binding| binding.role).or(notes.former_role)
}

/// Forgets the windows that have been silent longest, but none that holds a role.
pub fn prune(folder: &Folder) {
    if ids(folder, "notes").len() > WINDOWS_KEPT {
        for (id, _) in seen(folder).iter().skip(WINDOWS_KEPT / 2) {
            if id.binding(folder).is_none_or(|binding| binding.superseded) {
                folder.discard(&id.path("notes"));
                folder.discard(&id.path("role"));
            }
        }
    }
}
