//! `CORRECTION.md`: a section an incident, newest last. The marker that opens a section holds its facts,
//! so that no template or hand edit of the prose can lose them.

use std::ops::Range;

use super::document::{self, in_endings_of};
use crate::markdown::{self, Line};
use crate::model::Incident;

const OPEN: &str = "<!-- handoff:incident ";
const CLOSE: &str = "<!-- handoff:incident-end -->";

pub struct Section<'a> {
    pub incident: Incident,
    pub prose: &'a str,
    range: Range<usize>,
}

pub fn parse(text: &str) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    let mut from = 0;
    let opening = |line: Line| {
        let facts = line.text.strip_prefix(OPEN)?.strip_suffix("-->")?;
        Some((line.start, line.end, serde_json::from_str(facts).ok()?))
    };
    while let Some((start, end, incident)) = markdown::live_lines(&text[from..]).find_map(opening) {
        let (start, prose) = (from + start, &text[from + end..]);
        // Fences do not count in here, so an unclosed one cannot hide the incidents after it.
        let next = markdown::lines(prose).find(|line| line.text.starts_with(OPEN) || line.text == CLOSE);
        let length = next.as_ref().map_or(prose.len(), |next| next.start);
        from += end + next.filter(|next| next.text == CLOSE).map_or(length, |close| close.end);
        sections.push(Section { incident, prose: prose[..length].trim(), range: start..from });
    }
    sections
}

fn section(incident: &Incident, prose: &str) -> String {
    let facts = serde_json::to_string(incident).expect("an incident has text keys only");
    format!(
        "{OPEN}{} -->\n\n{}\n\n{CLOSE}\n",
        facts.replace('<', "\\u003c").replace('>', "\\u003e"),
        prose.trim()
    )
}

/// Adds an incident, or updates its facts and adds `prose` to what its section says.
pub fn record(text: &str, incident: &Incident, prose: &str) -> String {
    let sections = parse(text);
    let Some(old) = sections.iter().rfind(|section| section.incident.id == incident.id) else {
        let free = sections.last().map_or(0, |last| last.range.end);
        return document::with_block_after(text, free, &section(incident, prose));
    };
    let prose = format!("{}\n\n{prose}", old.prose.replace("\r\n", "\n"));
    [&text[..old.range.start], &in_endings_of(text, &section(incident, &prose)), &text[old.range.end..]]
        .concat()
}
