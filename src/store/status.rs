//! The front matter of `USER_STATUS.md`.

use serde::Deserialize;

use super::document::{self, Document, Entry, OWN_KEYS_LIMIT};
use crate::error::Result;
use crate::model::{Action, Status, keyword, role};
use crate::{text, yaml};

const KEYS: &[&str] = &[
    "status",
    "incidents",
    "next_owner",
    "next_action",
    "constraints",
    "pause_reason",
    "requests",
    "after_that",
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    status: Option<String>,
    #[serde(deserialize_with = "yaml::texts")]
    incidents: Vec<String>,
    next_owner: Option<String>,
    next_action: Option<String>,
    #[serde(deserialize_with = "yaml::texts")]
    constraints: Vec<String>,
    pause_reason: Option<String>,
    #[serde(deserialize_with = "yaml::texts")]
    requests: Vec<String>,
    /// The latest freeze's action, while an interruption has its place.
    after_that: Option<String>,
}

/// `role: text`.
fn action(text: &str) -> Option<Action> {
    let (owner, action) = text.split_once(": ").unwrap_or((role::USER, text));
    (!action.is_empty()).then(|| Action { owner: role::fold(owner), action: action.into() })
}

pub fn parse(name: &str, text: &str) -> Result<Status> {
    let document = Document::parse(name, text)?;
    let stored: Stored = document.fields(KEYS)?;
    let word = stored.status.as_deref().map(keyword);
    let paused = match word.as_deref() {
        Some("active") => false,
        Some("paused") => true,
        Some(word) => {
            return Err(document
                .fault("status", format!("status is {:?}, not active or paused", text::clip(word, 60))));
        }
        None => return Err(document.fault("status", "no `status: active` or `status: paused`")),
    };
    let work = match stored.after_that {
        Some(text) => action(&text),
        None => stored.next_action.and_then(|next| {
            action(&format!("{}: {next}", stored.next_owner.as_deref().unwrap_or(role::USER)))
        }),
    };
    Ok(Status {
        paused,
        pause_reason: stored.pause_reason.filter(|_| paused),
        incidents: stored.incidents,
        requests: stored.requests.iter().filter_map(|text| action(text)).collect(),
        work,
        constraints: stored.constraints,
    })
}

/// Long texts are cut to `most` bytes: the handoffs and the archive have them whole.
fn entries(status: &Status, lead: &str, most: usize) -> Vec<Entry> {
    let next = status.next(lead);
    let cut = |text: &str| yaml::scalar(&text::clip(text, most));
    let line = |action: &Action| format!("{}: {}", action.owner, text::clip(&action.action, most));
    let requests: Vec<_> = status.requests.iter().take(most).map(line).collect();
    let pause_reason =
        status.pause_reason.as_deref().filter(|reason| !reason.is_empty() || !status.incidents.is_empty());
    vec![
        ("status", Some(if status.paused { "paused" } else { "active" }.into())),
        ("incidents", Some(yaml::flow_list(&status.incidents))),
        ("next_owner", Some(yaml::scalar(next.as_ref().map_or("", |next| &next.owner)))),
        ("next_action", Some(cut(next.as_ref().map_or("", |next| &next.action)))),
        ("constraints", Some(document::list(&status.constraints))),
        ("pause_reason", pause_reason.map(cut)),
        ("requests", (!requests.is_empty()).then(|| document::list(&requests))),
        (
            "after_that",
            status
                .interruption(lead)
                .map(|_| yaml::scalar(&status.work.as_ref().map(line).unwrap_or_default())),
        ),
    ]
}

/// `text` with this front matter.
pub fn update(name: &str, text: &str, status: &Status, lead: &str) -> Result<String> {
    let fitting = [usize::MAX, 4096, 1024, 256]
        .into_iter()
        .map(|most| entries(status, lead, most))
        .find(|entries| document::size(entries) <= OWN_KEYS_LIMIT);
    // The other keys follow from these, and may be stale after a hand edit.
    let mut kept = parse(name, text).map(|old| entries(&old, lead, usize::MAX)).unwrap_or_default();
    kept.retain(|(key, value)| ["status", "constraints"].contains(key) && value.is_some());
    Document::parse(name, text)?.with_entries(&kept, fitting.unwrap_or_else(|| entries(status, lead, 64)))
}
