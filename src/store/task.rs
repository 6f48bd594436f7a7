//! A task file: front matter, then a description that belongs to whoever wrote it.

use serde::Deserialize;

use super::document::{self, Document, Entry, list, optional};
use crate::error::Result;
use crate::model::{Task, TaskStatus, keyword, role};
use crate::{markdown, text, yaml};

const KEYS: &[&str] = &["title", "status", "owner", "after", "next_action", "blockers", "created"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    title: Option<String>,
    status: Option<String>,
    owner: Option<String>,
    #[serde(deserialize_with = "yaml::texts")]
    after: Vec<String>,
    #[serde(deserialize_with = "yaml::text")]
    next_action: String,
    #[serde(deserialize_with = "yaml::texts")]
    blockers: Vec<String>,
    #[serde(deserialize_with = "yaml::text")]
    created: String,
}

/// A file whose front matter, if it has any, has no `status` is somebody else's.
pub fn is_task(text: &str) -> bool {
    let is_status = |line: &str| {
        line.split(':').next().is_some_and(|key| key.trim().trim_matches('"').eq_ignore_ascii_case("status"))
    };
    text[..document::body_start(text)].lines().any(is_status)
}

pub fn parse(name: &str, id: &str, text: &str) -> Result<Option<Task>> {
    if !is_task(text) {
        return Ok(None);
    }
    let document = Document::parse(name, text)?;
    let stored: Stored = document.fields(KEYS)?;
    let Some(word) = stored.status.as_deref().map(keyword) else { return Ok(None) };
    let unknown = || {
        document
            .fault("status", format!("status is {:?}", text::clip(&word, 60)))
            .hint("Use todo, doing, blocked or done.")
    };
    let heading = || {
        markdown::live_lines(document::body(text))
            .find_map(|line| line.text.strip_prefix("# ").map(String::from))
    };
    Ok(Some(Task {
        id: id.into(),
        title: stored.title.or_else(heading).unwrap_or_else(|| id.into()),
        status: TaskStatus::from_keyword(&word).ok_or_else(unknown)?,
        owner: stored
            .owner
            .as_deref()
            .map(role::fold)
            .filter(|owner| !owner.is_empty() && owner != role::UNASSIGNED),
        after: stored.after,
        next_action: stored.next_action,
        blockers: stored.blockers,
        created: stored.created,
    }))
}

fn entries(task: &Task) -> Vec<Entry> {
    let items = |items: &[String]| (!items.is_empty()).then(|| list(items));
    vec![
        ("title", Some(yaml::scalar(&task.title))),
        ("status", Some(task.status.as_str().into())),
        ("owner", task.owner.as_deref().and_then(optional)),
        ("after", items(&task.after)),
        ("next_action", optional(&task.next_action)),
        ("blockers", items(&task.blockers)),
        ("created", optional(&task.created)),
    ]
}

/// With room for a title beside all that a pointer can hold.
pub fn fits(task: &Task) -> bool {
    document::size(&entries(task)) <= document::OWN_KEYS_LIMIT + (2 << 10)
}

/// Cuts the task until it fits. The caller keeps the whole text in the archive.
pub fn shrink(task: &mut Task) {
    task.blockers.truncate(10);
    for text in task.blockers.iter_mut().chain([&mut task.title]) {
        *text = text::clip(text, 200).into_owned();
    }
    task.next_action = text::clip(&task.next_action, 1000).into_owned();
}

pub fn update(name: &str, text: Option<&str>, task: &Task) -> Result<String> {
    let text = text.unwrap_or(Document::EMPTY);
    let old = parse(name, &task.id, text)?.as_ref().map(entries).unwrap_or_default();
    Document::parse(name, text)?.with_entries(&old, entries(task))
}

pub fn with_description(text: &str, description: &str) -> String {
    document::with_block(&text[..document::body_start(text)], description)
}
