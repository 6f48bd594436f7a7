//! The checkpoint: a STATUS and a CHECKPOINT region of `Label: value` lines, between comment markers.

use std::ops::Range;

use super::Values;
use super::lines::{Kind, Line, front_matter, lines};
use crate::error::{Error, Result};
use crate::markdown::item;
use crate::text::{line_ending, one_line, without_bom};

const STATUS: &str = "STATUS";
const CHECKPOINT: &str = "CHECKPOINT";
const NEW_FILE: &str = "# Active Session State\n\n---\n\n## Notes\n";
const LABELS: [&str; 11] = [
    "Epic",
    "Feature",
    "Task",
    "Updated",
    "Branch",
    "Current task",
    "Next step",
    "Blocked on",
    "Files in progress",
    "Run result",
    "Open questions",
];

/// The indexes of a region's two marker lines.
pub type Region = (usize, usize);

/// One labelled value in a region.
pub struct Row<'a> {
    /// As spelt in the format, or empty for a label of someone else's.
    pub label: &'static str,
    pub value: &'a str,
    /// The indexes of its line and of those that continue it.
    pub lines: Range<usize>,
}

/// `existing` with its two regions brought up to date, or with them added under its title.
pub fn checkpoint(name: &str, existing: Option<&str>, values: &Values) -> Result<String> {
    let text = with_both_regions(name, existing.filter(|text| !text.is_empty()).unwrap_or(NEW_FILE))?;
    let text = unfolded(name, &text)?;
    let (lines, ending) = (lines(&text), line_ending(&text));
    let given = |value: &str| Some(escape(value)).filter(|value| !value.is_empty());
    let or = |none: &str, list: String| Some(if list.is_empty() { none.into() } else { list });
    let files: Vec<_> = values.files.iter().map(|path| listed_path(path)).collect();
    let status = [("Epic", None), ("Feature", given(values.section)), ("Task", given(values.task))];
    let fields = [
        ("Updated", Some(values.date.to_string())),
        ("Branch", given(values.branch).map(|branch| format!("`{branch}`"))),
        ("Current task", given(values.phase)),
        ("Next step", given(values.next_action)),
        ("Blocked on", or("nothing", escape(&values.blockers.join("; ")))),
        ("Files in progress", or("none", escape(&files.join(", ")))),
        ("Open questions", or("none", escape(&values.questions.join("; ")))),
    ];
    let mut edits = Vec::new();
    let wanted = [(&status[..], ""), (&fields[..], "**")];
    for (region, (wanted, bold)) in regions(name, &lines)?.into_iter().flatten().zip(wanted) {
        let rows = rows(name, &lines, region)?;
        for (label, value) in wanted {
            let new = format!("{bold}{label}:{bold} {}", value.as_deref().unwrap_or_default());
            let new = [new.trim_end(), ending].concat();
            if let Some(row) = rows.iter().find(|row| row.label == *label) {
                let bytes = lines[row.lines.start].bytes.start..lines[row.lines.end].bytes.start;
                edits.extend(value.is_some().then_some((bytes, new)));
            } else {
                let order = |label: &str| LABELS.iter().position(|known| *known == label);
                let later = rows.iter().find(|row| order(row.label) > order(label));
                let at = lines[later.map_or(region.1, |row| row.lines.start)].bytes.start;
                edits.push((at..at, new));
            }
        }
    }
    edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
    let (mut result, mut copied) = (String::new(), 0);
    for (bytes, new) in edits {
        result.extend([&text[copied..bytes.start], &new]);
        copied = bytes.end;
    }
    Ok(result + &text[copied..])
}

fn with_both_regions(name: &str, text: &str) -> Result<String> {
    let lines = lines(text);
    let empty = |region: &str| format!("<!-- {region} -->\n<!-- /{region} -->\n");
    let (at, new) = match regions(name, &lines)? {
        [Some(_), Some(_)] => return Ok(text.into()),
        [Some((_, close)), None] => (lines[close].bytes.end, format!("\n{}", empty(CHECKPOINT))),
        [None, Some((open, _))] => (lines[open].bytes.start, format!("{}\n", empty(STATUS))),
        [None, None] => {
            let both = format!("{}\n{}", empty(STATUS), empty(CHECKPOINT));
            let front = front_matter(&lines).map(|(_, close)| close);
            let first = lines[front.map_or(0, |close| close + 1)..].iter().find(|line| !line.is_blank());
            match first.filter(|line| line.text.starts_with("# ")).or(front.map(|close| &lines[close])) {
                Some(above) => (above.bytes.end, format!("\n{both}")),
                None => (text.len() - without_bom(text).len(), format!("{both}\n")),
            }
        }
    };
    let (before, after) = text.split_at(at);
    let unended = if before.ends_with('\n') || without_bom(before).is_empty() { "" } else { "\n" };
    Ok([before, &[unended, &new].concat().replace('\n', line_ending(text)), after].concat())
}

/// A formatter that wraps prose runs a region's lines together. This gives each label its line back.
fn unfolded(name: &str, text: &str) -> Result<String> {
    let lines = lines(text);
    let mut text = text.to_owned();
    let mut found: Vec<_> =
        regions(name, &lines)?.into_iter().zip([(&LABELS[..3], ""), (&LABELS[3..], "**")]).collect();
    found.sort_by_key(|(region, _)| std::cmp::Reverse(*region));
    for (region, (labels, bold)) in found {
        let Some((open, close)) = region else { continue };
        let bytes = lines[open].bytes.end..lines[close].bytes.start;
        let old = &text[bytes.clone()];
        let starts_line = |label: &String| old.lines().any(|line| line.starts_with(label));
        let labels: Vec<_> = labels.iter().map(|label| format!("{bold}{label}:{bold}")).collect();
        let mut joined = format!(" {}", one_line(old));
        let is_folded = |label: &&String| joined.contains(&format!(" {label}")) && !starts_line(label);
        // Users' text may quote a label, but a file of ours lacks no line other than these two.
        let mut folded = labels.iter().filter(is_folded);
        let is_paragraph =
            old.trim().lines().all(|line| !line.trim().is_empty() && item(line.trim()).is_none());
        if is_paragraph && folded.any(|label| !label.contains("Epic") && !label.contains("Run result")) {
            for label in &labels {
                joined = joined.replacen(&format!(" {label}"), &format!("\n{label}"), 1);
            }
            let new = format!("{}\n", joined.trim()).replace('\n', line_ending(&text));
            text.replace_range(bytes, &new);
        }
    }
    Ok(text)
}

/// A line that is nothing but a marker: its region, whether it closes it, and whether it is well formed.
fn marker(line: &str) -> Option<(&'static str, bool, bool)> {
    let line = line.trim();
    let word = line.strip_prefix("<!-")?.trim_matches([' ', '-', '>']);
    let name = word.trim_start_matches(['/', ' ']);
    let region = [STATUS, CHECKPOINT].into_iter().find(|region| region.eq_ignore_ascii_case(name))?;
    Some((region, word.starts_with('/'), line.starts_with("<!--") && line.ends_with("-->")))
}

pub fn is_checkpoint(lines: &[Line]) -> bool {
    let marks = |line: &Line| marker(line.text).is_some_and(|(region, ..)| region == CHECKPOINT);
    lines.iter().any(|line| line.kind == Kind::Text && marks(line))
}

/// The STATUS and the CHECKPOINT region.
pub fn regions(name: &str, lines: &[Line]) -> Result<[Option<Region>; 2]> {
    let fault = |index: usize, problem: String| {
        Error::at(name, lines[index].number, problem).hint(
            "Keep one STATUS and one CHECKPOINT region, each between lines such as \
             `<!-- STATUS -->` and `<!-- /STATUS -->`.",
        )
    };
    let unclosed = |(region, index)| fault(index, format!("the {region} region is never closed"));
    let (mut found, mut open) = ([None; 2], None);
    for (index, line) in lines.iter().enumerate() {
        let Some((region, closes, is_whole)) = marker(line.text) else { continue };
        let starts_comment =
            line.kind == Kind::Comment && (index == 0 || lines[index - 1].kind != Kind::Comment);
        if line.kind != Kind::Text && !starts_comment {
            continue;
        }
        let slot = &mut found[usize::from(region == CHECKPOINT)];
        match open.take() {
            _ if !is_whole => return Err(fault(index, format!("a broken {region} marker"))),
            Some((opened, start)) if closes && opened == region => *slot = Some((start, index)),
            Some(opened) => return Err(unclosed(opened)),
            None if closes => return Err(fault(index, format!("the {region} region is never opened"))),
            None if slot.is_some() => return Err(fault(index, format!("a second {region} region"))),
            None => open = Some((region, index)),
        }
    }
    if let Some(opened) = open {
        return Err(unclosed(opened));
    }
    // Adding regions to a file whose own are hidden would give line-based readers two of each.
    let still_open =
        |line: &&Line| line.kind == Kind::Code || (line.kind == Kind::Comment && line.text.trim() != "-->");
    let tail = &lines[lines.len() - lines.iter().rev().take_while(still_open).count()..];
    if found.contains(&None)
        && let Some(line) = tail.iter().find(|line| marker(line.text).is_some())
    {
        return Err(Error::at(
            name,
            line.number,
            "this marker is inside a code fence or comment that never ends",
        )
        .hint("Close the fence or comment above it."));
    }
    Ok(found)
}

pub fn rows<'a>(name: &str, lines: &[Line<'a>], (open, close): Region) -> Result<Vec<Row<'a>>> {
    let mut rows = Vec::<Row>::new();
    for (index, line) in lines.iter().enumerate().take(close).skip(open + 1) {
        let is_item =
            line.text.starts_with([' ', '\t']) || ["- ", "* "].iter().any(|it| line.text.starts_with(it));
        let labelled = line.text.split_once(':').filter(|_| line.kind == Kind::Text).map(|(label, value)| {
            let label = label.trim_matches(['*', '_', '-', ' ']);
            let known = LABELS.into_iter().find(|known| known.eq_ignore_ascii_case(label));
            let is_bold =
                line.text.ends_with(value) && line.text[..line.text.len() - value.len()].contains("**");
            (known, value.strip_prefix("**").filter(|_| is_bold).unwrap_or(value).trim(), label.len() <= 24)
        });
        match labelled {
            Some((Some(label), value, _)) => {
                if rows.iter().any(|row| row.label == label) {
                    return Err(Error::at(name, line.number, format!("`{label}` is given twice"))
                        .hint("Keep one of the two."));
                }
                rows.push(Row { label, value, lines: index..index + 1 });
            }
            Some((None, value, is_short)) if !is_item && (is_short || line.text.starts_with("**")) => {
                rows.push(Row { label: "", value, lines: index..index + 1 });
            }
            _ if line.is_blank() || line.kind != Kind::Text || line.text.starts_with(['#', '<']) => {}
            _ => {
                // A formatter puts a blank line between a label and its list.
                let reaches = |row: &&mut Row| {
                    row.lines.end == index
                        || (is_item && row.lines.end + 1 == index && lines[index - 1].is_blank())
                };
                if let Some(row) = rows.last_mut().filter(reaches) {
                    row.lines.end = index + 1;
                }
            }
        }
    }
    Ok(rows)
}

fn listed_path(path: &str) -> String {
    if path.contains([',', '(', ')']) { format!("`{path}`") } else { path.into() }
}

/// One line that holds no marker and is no `[placeholder]`. Markdown renders the escapes away.
fn escape(text: &str) -> String {
    let line = one_line(text).replace("<\\", "<\\\\").replace("<!-", "<\\!-");
    let line = crate::text::printable(&line);
    if is_bracketed(&line) { format!("\\{line}") } else { line.into() }
}

fn is_bracketed(line: &str) -> bool {
    let inner = line.trim_matches(['\\', '*', '_', '`', '.']);
    inner.starts_with(['[', '<', '{']) && inner.ends_with([']', '>', '}'])
}

pub fn unescape(line: &str) -> String {
    let bracketed = line.strip_prefix('\\').filter(|rest| is_bracketed(rest));
    bracketed.unwrap_or(line).replace("<\\!-", "<!-").replace("<\\\\", "<\\")
}
