use serde::{Deserialize, Serialize};

use super::Mode;
use crate::text;
use crate::time::{self, Time};

/// The front matter of a role's handoff: where its work stands. An empty text is a value not given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pointer {
    pub active_section: String,
    pub mode: Mode,
    /// The role chose prep itself, so it may also end it.
    pub own_prep: bool,
    pub next_action: String,
    pub blockers: Vec<String>,
    pub reading: Vec<String>,
    pub updated: String,
    pub resume_note: String,
    pub phase: String,
    pub task: String,
    /// The role that handed this work over.
    pub from: String,
    pub questions: Vec<String>,
    pub completed: Vec<String>,
    pub decisions: Vec<String>,
    pub files: Vec<String>,
    /// The archive note with the whole text, if this pointer had to be cut.
    pub overflow: String,
    pub freeze: String,
    pub branch: String,
    pub commit: String,
    /// A digest of the uncommitted work at the freeze.
    pub work: String,
    pub checks: Option<Checked>,
    /// A digest of the other fields, set by a close whose checks passed.
    #[serde(skip)]
    pub seal: String,
}

/// How the checks went in `handoff done`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Checked {
    Passed,
    Failed,
    /// None are configured.
    None,
    /// Tracked files changed while they ran.
    Outdated,
}

impl Checked {
    pub const ALL: [Self; 4] = [Self::Passed, Self::Failed, Self::None, Self::Outdated];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::None => "none",
            Self::Outdated => "outdated",
        }
    }
}

impl Pointer {
    /// How the next action of a role that asked the user begins, and how it leads to what the role was doing.
    pub const ASKED: &str = "Wait for the user to answer: ";
    pub const THEN: &str = "\nThen: ";
    /// In the next action of a role that handed its work over.
    pub const HANDED: &str = ", who now has this: ";

    pub fn has_handed_over(&self) -> bool {
        self.next_action.starts_with("Wait for the ") && self.next_action.contains(Self::HANDED)
    }

    /// What the role has to do, apart from waiting for an answer.
    pub fn action_after_request(&self) -> Option<&str> {
        match self.next_action.strip_prefix(Self::ASKED) {
            Some(rest) => rest.split_once(Self::THEN).map(|(_, action)| action),
            None => self.is_frozen().then_some(&self.next_action),
        }
    }

    pub fn is_frozen(&self) -> bool {
        !self.next_action.is_empty()
    }

    pub fn updated_at(&self) -> Option<Time> {
        time::parse(&self.updated)
    }

    /// The seal that these fields should have. A new field would break stored seals, so they are listed.
    pub fn fingerprint(&self) -> String {
        let texts = [&self.active_section, &self.next_action, &self.resume_note, &self.phase, &self.task];
        let origin = [&self.updated, &self.from, &self.freeze, &self.branch, &self.commit, &self.work];
        let lists = [&self.blockers, &self.reading, &self.questions, &self.completed, &self.decisions];
        text::digest(serde_json::json!([texts, origin, lists, self.mode, self.checks]).to_string())
    }

    pub fn is_sealed(&self) -> bool {
        !self.seal.is_empty() && self.seal == self.fingerprint()
    }

    /// Applies a command's change, which unlike a hand edit leaves a good seal good.
    pub fn amend(&mut self, change: impl FnOnce(&mut Self)) {
        let sealed = self.is_sealed();
        change(self);
        if sealed {
            self.seal = self.fingerprint();
        }
    }
}
