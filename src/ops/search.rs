//! `search`: lessons, archive notes with their decisions, handoffs and tasks, ranked together.

use serde::Serialize;

use super::transaction::read;
use super::{Context, Outcome};
use crate::error::{Error, Result};
use crate::markdown;
use crate::model::FileKind;
use crate::rank::{self, Query};
use crate::store::{document, lessons};

#[derive(Debug, Serialize)]
pub struct Found {
    /// `lesson`, `decision`, `archive`, `task` or `handoff`.
    pub kind: &'static str,
    pub path: String,
    pub line: usize,
    pub text: String,
    pub score: f32,
}

/// The part of a file that is ranked as one document.
struct Passage<'a> {
    kind: &'static str,
    path: &'a str,
    line: usize,
    text: &'a str,
}

pub fn search(context: &Context, words: &str, most: usize) -> Result<Outcome<Vec<Found>>> {
    let query = Query::new(words);
    if query.is_empty() {
        return Err(
            Error::usage("there is no word to search for").hint("Try `handoff search retry timeout`.")
        );
    }
    read(context, |state| {
        let (layout, folder) = (state.layout, &state.project.folder);
        let listed = [layout.archive(), layout.tasks(), layout.handoffs()].into_iter().flat_map(|dir| {
            let mut names = folder.list(&dir);
            names.sort_unstable();
            names.into_iter().map(move |name| format!("{dir}/{name}"))
        });
        let file = |path: String| Some((layout.kind(&path)?, folder.read(&path).ok()??, path));
        let files: Vec<_> = listed.chain([layout.lessons()]).filter_map(file).collect();
        let passages: Vec<_> =
            files.iter().flat_map(|(kind, text, path)| passages(*kind, path, text)).collect();
        let texts: Vec<_> = passages.iter().map(|passage| passage.text).collect();
        let found = |hit: &rank::Hit| {
            let passage = &passages[hit.index];
            let (offset, line) = best_line(&query, passage);
            let is_decision = passage.text.lines().take(offset).filter(|line| line.starts_with("## ")).last()
                == Some("## Decisions");
            let kind = if is_decision { "decision" } else { passage.kind };
            let text = rank::excerpt(&query, &markdown::unescape(line.trim_start_matches("- ")), 200);
            Found {
                kind,
                path: state.cite(passage.path),
                line: passage.line + offset,
                text,
                score: hit.score,
            }
        };
        Ok(rank::rank(&query, &texts).iter().take(most).map(found).collect())
    })
}

fn passages<'a>(kind: FileKind, path: &'a str, text: &'a str) -> Vec<Passage<'a>> {
    let whole = |kind| vec![Passage { kind, path, line: 1, text }];
    let body = document::body_start(text);
    match kind {
        FileKind::Lessons => lessons::parse(text)
            .iter()
            .map(|lesson| Passage { kind: "lesson", path, line: lesson.line, text: lesson.text })
            .collect(),
        FileKind::Archive => whole("archive"),
        FileKind::Task if crate::store::task::is_task(text) => whole("task"),
        FileKind::Pointer | FileKind::Corrections => vec![Passage {
            kind: "handoff",
            path,
            line: crate::text::line_at(text, body),
            text: &text[body..],
        }],
        _ => Vec::new(),
    }
}

/// The line that matches best, and how far into the passage it is.
fn best_line<'a>(query: &Query, passage: &Passage<'a>) -> (usize, &'a str) {
    if passage.kind == "lesson" {
        return (0, passage.text);
    }
    let lines: Vec<_> = passage.text.lines().collect();
    let index = rank::rank(query, &lines).first().map_or(0, |hit| hit.index);
    (index, lines.get(index).copied().unwrap_or_default())
}
