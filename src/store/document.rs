//! A Markdown file in three parts: front matter, generated text between markers, and everything else.
//! Each edit splices one part, so all other bytes and the line endings stay.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::conflict;
use crate::error::{Error, Result};
use crate::markdown::{self, essence, front_matter};
use crate::{text, yaml};

pub const FRONT_MATTER_LIMIT: usize = 32 << 10;
/// What our own keys may take, leaving room for other people's.
pub const OWN_KEYS_LIMIT: usize = 24 << 10;
pub const REPAIR: &str = "Mend that line, or run `handoff repair`.";
const UNKEYED: &str = "the front matter is not one `key: value` to a line";
const BEGIN: &str = "<!-- handoff:begin";
const END: &str = "<!-- handoff:end";
const NOTES: &str = "## Notes";

/// A key with its rendered value, or `None` to remove it.
pub type Entry = (&'static str, Option<String>);

pub struct Document<'a> {
    name: &'a str,
    text: &'a str,
    yaml: Range<usize>,
    first_line: usize,
}

pub fn body_start(text: &str) -> usize {
    front_matter(text).map_or(text.len() - text::without_bom(text).len(), |(_, _, body)| body)
}

pub fn body(text: &str) -> &str {
    &text[body_start(text)..]
}

/// `addition`, which has plain line endings, with those of `file`.
pub fn in_endings_of(file: &str, addition: &str) -> String {
    addition.replace('\n', text::line_ending(file))
}

pub fn optional(value: &str) -> Option<String> {
    (!value.is_empty()).then(|| yaml::scalar(value))
}

/// On one line if that is short, else an item a line.
pub fn list(items: &[String]) -> String {
    let flow = yaml::flow_list(items);
    if flow.len() <= 90 || items.len() == 1 {
        return flow;
    }
    items.iter().map(|item| format!("\n  - {}", yaml::scalar(item))).collect()
}

pub fn size(entries: &[Entry]) -> usize {
    entries.iter().filter_map(|(key, value)| Some(key.len() + value.as_ref()?.len() + ": \n".len())).sum()
}

impl<'a> Document<'a> {
    pub const EMPTY: &'static str = "---\n---\n";

    pub fn parse(name: &'a str, text: &'a str) -> Result<Self> {
        conflict::check(name, text)?;
        let (yaml, first_line, _) = front_matter(text)
            .ok_or_else(|| Error::at(name, 1, "no front matter between two `---` lines").hint(REPAIR))?;
        if yaml.len() > FRONT_MATTER_LIMIT {
            return Err(Error::at(name, first_line, "the front matter is over the limit of 32 KB")
                .hint("Move long text below it, or run `handoff repair`."));
        }
        // Valid YAML, but a key cannot be set in it without breaking it.
        let is_unkeyed = |line: &markdown::Line| {
            let opens = |part: &str| ["{", "?", "---", "..."].iter().any(|mark| part.starts_with(mark));
            line.text.split(yaml::LINE_BREAKS).any(opens)
        };
        if let Some(line) = markdown::lines(&text[yaml.clone()]).find(is_unkeyed) {
            return Err(Error::at(name, first_line + line.number - 1, UNKEYED).hint(REPAIR));
        }
        Ok(Self { name, text, yaml, first_line })
    }

    /// The YAML with plain line endings, and with those keys that are `known` in lower case.
    fn normal_yaml(&self, known: &[&str]) -> String {
        let mut normal = String::with_capacity(self.yaml.len());
        for line in self.text[self.yaml.clone()].lines() {
            let (key, rest) = line.split_at(line.find(':').unwrap_or(0));
            let key = known.iter().find(|known| known.eq_ignore_ascii_case(key.trim_end())).unwrap_or(&key);
            normal.extend([key, rest, "\n"]);
        }
        normal
    }

    /// A value such as `fix #12` is read as it was typed, not cut at the `#`.
    pub fn fields<T: DeserializeOwned>(&self, known: &[&str]) -> Result<T> {
        let yaml = yaml::quote_prose(self.name, &self.normal_yaml(known), self.first_line, |key| {
            known.contains(&key)
        })?;
        yaml::parse(self.name, &yaml, self.first_line)
    }

    /// A fault in one key's value.
    pub fn fault(&self, key: &str, problem: impl std::fmt::Display) -> Error {
        let yaml = self.normal_yaml(&[key]);
        let index =
            yaml.lines().position(|line| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':')));
        Error::at(self.name, self.first_line + index.unwrap_or(0), problem).hint(REPAIR)
    }

    /// The file with the entries that differ from `old` rewritten. The others keep their spelling and comments.
    pub fn with_entries(&self, old: &[Entry], new: Vec<Entry>) -> Result<String> {
        let changed: Vec<_> = new.into_iter().filter(|entry| !old.contains(entry)).collect();
        if changed.is_empty() {
            return Ok(self.text.into());
        }
        let keys: Vec<_> = changed.iter().map(|entry| entry.0).collect();
        let yaml = yaml::set_keys(&self.normal_yaml(&keys), &changed);
        if !holds(&yaml, &changed) {
            return Err(Error::at(self.name, self.first_line, UNKEYED).hint(REPAIR));
        }
        let yaml = text::with_endings(&yaml, &self.text[self.yaml.clone()], text::line_ending(self.text));
        if yaml.len() > FRONT_MATTER_LIMIT {
            return Err(Error::at(
                self.name,
                self.first_line,
                "the front matter would pass the limit of 32 KB",
            )
            .hint("Move your own long keys below it."));
        }
        let end = if self.text.ends_with('\n') || !body(self.text).is_empty() {
            ""
        } else {
            text::line_ending(self.text)
        };
        Ok([&self.text[..self.yaml.start], &yaml, &self.text[self.yaml.end..], end].concat())
    }
}

/// Whether edited YAML still reads, with the entries at its top level. An anchor or a tag can undo that.
fn holds(yaml: &str, entries: &[Entry]) -> bool {
    let read = yaml::quote_prose("", yaml, 1, |_| false).and_then(|prose| yaml::parse("", &prose, 1));
    read.is_ok_and(|keys: HashMap<String, IgnoredAny>| {
        entries.iter().all(|(key, value)| keys.contains_key(*key) == value.is_some())
    })
}

pub struct Region<'a> {
    /// With the markers.
    pub outer: Range<usize>,
    pub inner: &'a str,
    begin: &'a str,
}

pub fn is_marker(line: &str) -> bool {
    line.starts_with("<!-- handoff:")
}

pub fn region<'a>(name: &str, text: &'a str) -> Result<Option<Region<'a>>> {
    let broken =
        |line: usize, problem: &str| Error::refused(format!("{name}:{line}: {problem}")).hint(REPAIR);
    let markers = |from: usize| {
        markdown::live_lines(&text[from..])
            .filter(|line| line.text.starts_with(BEGIN) || line.text.starts_with(END))
    };
    let start = body_start(text);
    let Some(begin) = markers(start).next() else { return Ok(None) };
    let (outer_start, inner_start) = (start + begin.start, start + begin.end);
    if !begin.text.starts_with(BEGIN) {
        return Err(broken(text::line_at(text, outer_start), "an end marker with no begin marker"));
    }
    // Fences do not count in here, so an unclosed one cannot hide the end.
    let end = markdown::lines(&text[inner_start..])
        .find(|line| is_marker(line.text))
        .filter(|line| line.text.starts_with(END));
    let end =
        end.ok_or_else(|| broken(text::line_at(text, outer_start), "a begin marker with no end marker"))?;
    let outer_end = inner_start + end.end;
    if let Some(extra) = markers(outer_end).next() {
        return Err(broken(text::line_at(text, outer_end + extra.start), "a second generated block"));
    }
    Ok(Some(Region {
        outer: outer_start..outer_end,
        inner: &text[inner_start..inner_start + end.start],
        begin: begin.text,
    }))
}

impl Region<'_> {
    pub fn is_edited(&self) -> bool {
        !self.begin.contains(&text::digest(essence(self.inner)))
    }
}

/// Replaces the generated text. Lines that somebody typed into it move to Notes; the flag says if any did.
pub fn with_region(
    name: &str,
    text: &str,
    rendered: &str,
    last_write: impl FnOnce() -> Option<String>,
) -> Result<(String, bool)> {
    let sum = text::digest(essence(rendered));
    let block = in_endings_of(text, &format!("{BEGIN} {sum} -->\n\n{}\n\n{END} -->\n", rendered.trim()));
    let Some(old) = region(name, text)? else {
        let stamp = markdown::lines(body(text))
            .find(|line| !line.text.is_empty())
            .filter(|line| is_marker(line.text) && line.text.ends_with("-->"));
        let (head, rest) = text.split_at(body_start(text) + stamp.map_or(0, |line| line.end));
        let is_ended = head.ends_with('\n') || text::without_bom(head).is_empty();
        let unended = if is_ended { "" } else { text::line_ending(text) };
        let gap = if rest.is_empty() { "" } else { text::line_ending(text) };
        return Ok(([head, unended, &block, gap, rest].concat(), false));
    };
    let replaced = [&text[..old.outer.start], &block, &text[old.outer.end..]].concat();
    if !old.is_edited() {
        return Ok((replaced, false));
    }
    let last = last_write().unwrap_or_default();
    let written = region(name, &last).ok().flatten().map_or("", |region| region.inner);
    let known: HashSet<_> =
        written.lines().chain(rendered.lines()).map(essence).chain([String::new()]).collect();
    let typed: Vec<_> = old.inner.lines().filter(|line| !known.contains(&essence(line))).collect();
    if typed.is_empty() {
        return Ok((replaced, false));
    }
    let quoted: String = typed.iter().map(|line| format!("\n> {line}")).collect();
    Ok((with_note(&replaced, &format!("Moved here from the generated text:\n{quoted}")), true))
}

/// Appends a Markdown block under `## Notes`.
pub fn with_note(text: &str, note: &str) -> String {
    let free = region("", text).ok().flatten().map_or(body_start(text), |region| region.outer.end);
    let has_heading = markdown::live_lines(&text[free..]).any(|line| line.text.eq_ignore_ascii_case(NOTES));
    let heading = if has_heading { String::new() } else { format!("{NOTES}\n\n") };
    with_block_after(text, free, &format!("{heading}{note}"))
}

/// Appends Markdown after a blank line, or straight after the list that it continues.
pub fn with_block(text: &str, block: &str) -> String {
    with_block_after(text, body_start(text), block)
}

/// A fence or comment left open since the offset `free` is closed first, or it would swallow the block.
pub fn with_block_after(text: &str, free: usize, block: &str) -> String {
    let closer = markdown::missing_closer(&text[free..]);
    let last = closer.or(text.lines().next_back()).unwrap_or("");
    let joins = last.trim().is_empty()
        || block.starts_with("- ") && (last.starts_with("- ") || last.starts_with("  "));
    let unended = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    let closer = closer.map(|closer| format!("{closer}\n")).unwrap_or_default();
    let addition = format!("{unended}{closer}{}{}\n", if joins { "" } else { "\n" }, block.trim_end());
    [text, &in_endings_of(text, &addition)].concat()
}

/// What people wrote in a damaged file: all but pointer blocks, generated text and our markers.
pub fn free_text(text: &str) -> String {
    let lines: Vec<_> = markdown::lines(body(text)).map(|line| line.text).collect();
    let mut free = String::new();
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        let rest = &lines[index + 1..];
        let is_pointer = |end: &usize| rest[..*end].iter().any(|line| line.starts_with("next_action:"));
        let skipped = match *line {
            "---" => rest.iter().position(|line| *line == "---").filter(is_pointer).map(|end| end + 1),
            _ if line.starts_with(BEGIN) => {
                Some(rest.iter().position(|line| is_marker(line) || *line == NOTES).unwrap_or(rest.len()))
            }
            _ => is_marker(line).then_some(0),
        };
        if skipped.is_none() {
            free.extend([line, "\n"]);
        }
        index += 1 + skipped.unwrap_or(0);
    }
    free
}

/// The file up to the end of its generated text, and the free text after that without its heading.
pub fn split_notes<'a>(name: &str, text: &'a str) -> Result<(&'a str, &'a str)> {
    let (head, notes) =
        text.split_at(region(name, text)?.map_or(body_start(text), |region| region.outer.end));
    let heading = markdown::lines(notes)
        .find(|line| !line.text.is_empty())
        .filter(|line| line.text.eq_ignore_ascii_case(NOTES));
    Ok((head, notes[heading.map_or(0, |line| line.end)..].trim_matches(['\r', '\n'])))
}
