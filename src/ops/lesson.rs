use std::collections::HashSet;

use serde::Serialize;
use serde_json::json;

use super::state::State;
use super::transaction::write;
use super::{Context, Outcome};
use crate::error::Result;
use crate::model::Pointer;
use crate::rank::{self, Query};
use crate::store::lessons;
use crate::time;
use crate::{markdown, render, text};

#[derive(Debug, Serialize)]
pub struct Learnt {
    pub lesson: String,
    /// False if it was there already.
    pub added: bool,
    pub path: String,
}

/// Gives how many were new.
pub(super) fn add_all(state: &mut State, new: &[String]) -> Result<usize> {
    if new.is_empty() {
        return Ok(0);
    }
    let path = state.layout.lessons();
    let old = state.files.read(&path)?.unwrap_or_else(|| state.render(render::LESSONS, &json!({})));
    // A formatter may have changed the spacing, the escapes or the marks of emphasis.
    let key = |lesson: &str| {
        lesson
            .trim_end_matches(['.', '!', '。'])
            .to_lowercase()
            .replace(|c: char| c.is_whitespace() || "*_\\".contains(c), "")
    };
    let mut known: HashSet<_> = lessons::parse(&old).iter().map(|lesson| key(lesson.text)).collect();
    let fresh: Vec<_> = new
        .iter()
        .map(|lesson| markdown::escape(lesson))
        .filter(|lesson| known.insert(key(lesson)))
        .collect();
    if !fresh.is_empty() {
        state
            .files
            .write(&path, lessons::append(&old, &fresh, time::day(state.context.now), &state.operation.by))?;
        state.merge_as_union(&state.layout.knowledge(), "LESSONS_LEARNED.md")?;
    }
    Ok(fresh.len())
}

/// Needs no open gate, and no role.
pub fn add(context: &Context, lesson: &str) -> Result<Outcome<Learnt>> {
    write(context, "lesson", |state| {
        let lesson = state.required("lesson", lesson)?;
        state.describe(&lesson);
        let added = add_all(state, std::slice::from_ref(&lesson))? > 0;
        Ok(Learnt { lesson, added, path: state.cite(&state.layout.lessons()) })
    })
}

/// Up to three lessons that bear on the next action and its files.
pub(super) fn relevant(state: &State, pointer: &Pointer) -> Vec<String> {
    let Some(text) = pointer.is_frozen().then(|| state.files.read(&state.layout.lessons()).ok()?).flatten()
    else {
        return Vec::new();
    };
    let texts: Vec<_> = lessons::parse(&text).iter().map(|lesson| lesson.text).collect();
    let files =
        pointer.reading.iter().take(20).chain(pointer.files.iter().filter(|file| !file.starts_with("and ")));
    let query = files
        .fold(text::clip(&pointer.next_action, 2000).into_owned(), |query, file| format!("{query} {file}"));
    let line =
        |index: usize| text::clip(&text::one_line(&markdown::unescape(texts[index])), 240).into_owned();
    rank::relevant(&Query::new(&query), &texts, 3).into_iter().map(line).collect()
}
