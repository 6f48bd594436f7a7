use serde::{Deserialize, Serialize};

use super::role::USER;
use crate::text;

/// The front matter of `USER_STATUS.md`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub paused: bool,
    /// Set when somebody paused, as opposed to an incident.
    pub pause_reason: Option<String>,
    pub incidents: Vec<String>,
    /// Unanswered requests to the user; `owner` is the role that asked.
    pub requests: Vec<Action>,
    /// The latest freeze's next action.
    pub work: Option<Action>,
    pub constraints: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Action {
    pub owner: String,
    pub action: String,
}

impl Status {
    /// The total size of the safety constraints, which every prompt carries whole.
    pub const CONSTRAINT_BYTES: usize = 4096;

    pub fn constraint_bytes(&self) -> usize {
        let in_prompt = |rule: &String| text::printable(rule).replace('\n', "\n  ").len() + "- \n".len();
        self.constraints.iter().map(in_prompt).sum()
    }

    pub fn pause(&mut self, reason: Option<String>) {
        self.paused = true;
        self.pause_reason = reason.or(self.pause_reason.take()).or(Some(String::new()));
    }

    pub fn open_incident(&mut self, id: String) {
        if self.paused && self.incidents.is_empty() {
            // A pause typed by hand has to outlast the incident too.
            self.pause(None);
        }
        self.paused = true;
        self.incidents.push(id);
    }

    pub fn close_incident(&mut self, id: &str) {
        let was_open = self.incidents.iter().any(|open| open == id);
        self.incidents.retain(|open| open != id);
        if was_open && self.incidents.is_empty() && self.pause_reason.is_none() {
            self.paused = false;
        }
    }

    /// What comes before the latest freeze's action: an incident, a pause or a request to the user.
    pub fn interruption(&self, lead: &str) -> Option<Action> {
        let (owner, action) = if let Some(id) = self.incidents.first() {
            (
                lead,
                format!(
                    "Work is paused. Review incident {id} with `handoff incident show {id}`, then resolve it."
                ),
            )
        } else if self.paused {
            let reason = self.pause_reason.as_deref().filter(|reason| !reason.is_empty());
            let reason = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
            (
                USER,
                format!(
                    "Work is paused{reason}. When it may go on, run `handoff unpause` in your own terminal."
                ),
            )
        } else {
            (USER, self.requests.first()?.action.clone())
        };
        Some(Action { owner: owner.into(), action })
    }

    /// The single next action.
    pub fn next(&self, lead: &str) -> Option<Action> {
        self.interruption(lead).or_else(|| self.work.clone())
    }

    /// Takes on every restriction and request of `other`.
    pub fn tighten(&mut self, other: &Self) {
        if other.paused && (other.pause_reason.is_some() || other.incidents.is_empty()) {
            self.pause(other.pause_reason.clone());
        }
        for id in &other.incidents {
            if !self.incidents.contains(id) {
                self.open_incident(id.clone());
            }
        }
        let missing: Vec<_> =
            other.constraints.iter().filter(|rule| !self.constraints.contains(rule)).cloned().collect();
        self.constraints.extend(missing);
        let unasked: Vec<_> =
            other.requests.iter().filter(|request| !self.requests.contains(request)).cloned().collect();
        self.requests.extend(unasked);
    }
}
