//! `CORRECTION.md`: a section an incident, newest last. The marker that opens a section holds its facts,
//! so that no template or hand edit of the prose can lose them.

use std::ops::Range;

use super::document::{self, in_endings_of};
use crate::markdown;
use crate::model::Incident;

const OPEN: &str = "<!-- handoff:incident ";
const CLOSE: &str = "<!-- handoff:incident-end -->";

pub struct Section<'a> {
    pub incident: Incident,
    pub prose: &'a str,
    range: Range<usize>,
}

pub fn parse(text: &str) -> Vec<Section<'_>> {
    let mut markers =
        markdown::lines(text).filter(|line| line.text.starts_with(OPEN) || line.text == CLOSE).peekable();
    let mut sections = Vec::new();
    while let Some(open) = markers.next() {
        let facts = open.text.strip_prefix(OPEN).and_then(|rest| rest.strip_suffix("-->"));
        let Some(incident) = facts.and_then(|facts| serde_json::from_str(facts).ok()) else { continue };
        let prose_end = markers.peek().map_or(text.len(), |next| next.start);
        let end = markers.next_if(|next| next.text == CLOSE).map_or(prose_end, |close| close.end);
        sections.push(Section { incident, prose: text[open.end..prose_end].trim(), range: open.start..end });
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
    let Some(old) = parse(text).into_iter().rfind(|section| section.incident.id == incident.id) else {
        return document::with_block(text, &section(incident, prose));
    };
    let prose = format!("{}\n\n{prose}", old.prose.replace("\r\n", "\n"));
    [&text[..old.range.start], &in_endings_of(text, &section(incident, &prose)), &text[old.range.end..]]
        .concat()
}
