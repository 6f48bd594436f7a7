//! `LESSONS_LEARNED.md`: a list item a lesson. A paragraph that somebody typed counts as one too.

use super::document;
use crate::markdown;
use crate::time::Day;

pub struct Lesson<'a> {
    pub line: usize,
    /// Markdown, without the bullet and our signature.
    pub text: &'a str,
}

pub fn parse(text: &str) -> Vec<Lesson<'_>> {
    let mut spans: Vec<(usize, usize, usize)> = Vec::new();
    let (mut open, mut gap) = (false, false);
    let body = document::body_start(text);
    for line in markdown::live_lines(text).filter(|line| line.end > body) {
        let end = line.start + text[line.start..line.end].trim_end().len();
        let item = markdown::item(line.text);
        match spans.last_mut() {
            _ if line.text.is_empty() => {}
            _ if item == Some("") => open = false,
            _ if line.text.starts_with(['#', '<', '=', '>']) || line.text == "---" => open = false,
            Some(span) if open && item.is_none() && (!gap || line.text.starts_with([' ', '\t'])) => {
                span.2 = end
            }
            _ => {
                spans.push((line.number, end - item.unwrap_or(line.text).len(), end));
                open = true;
            }
        }
        gap = line.text.is_empty();
    }
    spans.into_iter().map(|(line, start, end)| Lesson { line, text: unsigned(&text[start..end]) }).collect()
}

fn unsigned(item: &str) -> &str {
    let is_signature =
        |rest: &str| rest.ends_with(')') && rest.get(..10).is_some_and(|date| date.parse::<Day>().is_ok());
    item.rsplit_once('(').filter(|(_, rest)| is_signature(rest)).map_or(item, |(text, _)| text.trim_end())
}

/// Each lesson is Markdown.
pub fn append(text: &str, lessons: &[String], date: Day, by: &str) -> String {
    document::with_block(
        text,
        &lessons.iter().map(|lesson| format!("- {lesson} ({date}, {by})\n")).collect::<String>(),
    )
}
