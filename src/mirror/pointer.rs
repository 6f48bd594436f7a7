//! The pointer: seven YAML fields between `---` lines, at the top of a progress file.

use super::Values;
use super::lines::{Kind, Line, front_matter, key_of, lines};
use crate::error::{Error, Result};
use crate::model::Mode;
use crate::text::{line_ending, with_endings, without_bom};
use crate::yaml;

const KEYS: [&str; 7] =
    ["active_section", "mode", "next_action", "blockers", "reading", "updated", "resume_note"];

/// `existing` with its pointer block rewritten, or with one added at the top.
pub fn pointer(name: &str, existing: Option<&str>, values: &Values) -> Result<String> {
    let text = existing.unwrap_or_default();
    let (lines, ending) = (lines(text), line_ending(text));
    let Some((open, close)) = find(name, &lines)?.or(front_matter(&lines)) else {
        let (bom, body) = text.split_at(text.len() - without_bom(text).len());
        let gap = if body.is_empty() { "" } else { ending };
        let block = format!("---\n{}---\n", updated("", values)).replace('\n', ending);
        return Ok([bom, &block, gap, body].concat());
    };
    let (start, end) = (lines[open].bytes.end, lines[close].bytes.start);
    let old = text[start..end].replace("\r\n", "\n");
    yaml::tree_of_prose(name, &old, lines[open].number + 1)?;
    Ok([&text[..start], &with_endings(&updated(&old, values), &text[start..end], ending), &text[end..]]
        .concat())
}

fn updated(old: &str, values: &Values) -> String {
    let blockers: Vec<_> = values.blockers.iter().map(|blocker| yaml::quoted(blocker)).collect();
    let rendered = [
        yaml::scalar(values.section),
        if values.mode == Mode::Prep { "prep" } else { "build" }.into(),
        yaml::scalar(values.next_action),
        format!("[{}]", blockers.join(", ")),
        yaml::flow_list(values.reading),
        values.date.to_string(),
        yaml::quoted(values.note),
    ];
    let present = yaml::keys(old);
    let stays = |key: &str, value: &str| {
        key != "blockers" && matches!(value, "\"\"" | "[]") && present.iter().any(|old| old.name == key)
    };
    let entries = KEYS.into_iter().zip(rendered).filter(|(key, value)| !stays(key, value));
    yaml::set_keys(old, &entries.map(|(key, value)| (key, Some(value))).collect::<Vec<_>>())
}

/// The indexes of the `---` lines around the file's only pointer block.
pub fn find(name: &str, lines: &[Line]) -> Result<Option<(usize, usize)>> {
    let is_rule = |&index: &usize| lines[index].kind == Kind::Text && lines[index].text.starts_with("---");
    let rules: Vec<_> = (0..lines.len()).filter(is_rule).chain([lines.len()]).collect();
    let mut found = None::<(usize, usize)>;
    for pair in rules.windows(2) {
        let (open, close) = (pair[0], pair[1]);
        let inside = &lines[open + 1..close];
        if lines[open].text.trim_end() != "---" || !is_pointer(inside) {
            continue;
        }
        let is_prose = |line: &Line| {
            line.text.starts_with("# ") && found.is_some()
                || line.text.starts_with(|c: char| c.is_alphabetic()) && !line.text.contains(':')
        };
        let is_unclosed = close == lines.len() || inside.iter().any(is_prose);
        // The line that closes the pointer does not make a block of the text below it.
        if is_unclosed && found.is_some_and(|(_, closed)| closed == open) {
            continue;
        }
        if let Some((first, _)) = found {
            let problem = format!("a second pointer block; the first is at line {}", lines[first].number);
            return Err(
                Error::at(name, lines[open].number, problem).hint("Delete the one that is out of date.")
            );
        }
        if is_unclosed {
            return Err(Error::at(name, lines[open].number, "the pointer block is never closed")
                .hint("Add a line of `---` after its last field."));
        }
        found = Some((open, close));
    }
    Ok(found)
}

fn is_pointer(block: &[Line]) -> bool {
    let keys = block.iter().filter(|line| line.kind == Kind::Text).filter_map(|line| key_of(line.text));
    let keys: Vec<_> = keys.collect();
    let has = |key: &str| keys.contains(&key);
    has("active_section")
        || (has("next_action") && has("mode"))
        || KEYS.into_iter().filter(|key| has(key)).count() >= 4
}
