//! The text under a label as items, and what counts as no value.

use super::label::{heading, is_closing_tag};
use super::next::opening_stamp;
use super::vocabulary::{fold, is_among, means_nothing};
use crate::mirror::lines::{Kind, Line};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Paragraph,
    Bullet,
    Numbered,
    Heading,
    Code,
    Row,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Item {
    /// Without its bullet, and with wrapped lines joined.
    pub text: String,
    /// The first and the last line, 1-based.
    pub line: usize,
    pub last_line: usize,
    pub shape: Shape,
    pub indent: usize,
}

impl Item {
    pub fn new(text: impl Into<String>, line: usize) -> Self {
        Self { text: text.into(), line, last_line: line, ..Self::default() }
    }

    pub fn is_listed(&self) -> bool {
        matches!(self.shape, Shape::Bullet | Shape::Numbered)
    }
}

/// The items of a value that starts as `first`, on its label's line, and goes on in `body`.
/// With `wraps`, adjacent plain lines are one paragraph; without, only indented ones are.
pub fn items(first: Item, body: &[Line], wraps: bool) -> Vec<Item> {
    let mut items: Vec<_> = Some(first).into_iter().filter(|first| !first.text.is_empty()).collect();
    for (index, line) in body.iter().enumerate() {
        let indent = indent(line.text);
        let text = line.text.trim();
        let text = if line.kind == Kind::Code { text } else { text.trim_start_matches('>').trim_start() };
        let is_comment = text.starts_with("<!--") && text.ends_with("-->");
        let is_header = text.starts_with('|') && body.get(index + 1).is_some_and(|below| is_rule(below.text));
        let (shape, text) = match (line.kind, bullet(text), heading(text)) {
            (Kind::Fence | Kind::Comment, ..) => continue,
            _ if text.is_empty() || text == "|" => continue,
            (Kind::Code, ..) => (Shape::Code, line.text.trim_end()),
            _ if is_rule(text) || is_closing_tag(text) || is_comment || is_header => continue,
            (_, Some(rest), _) if text.trim_start_matches('(').starts_with(char::is_numeric) => {
                (Shape::Numbered, rest)
            }
            (_, Some(rest), _) => (Shape::Bullet, rest),
            (_, _, Some((_, title))) => (Shape::Heading, title),
            _ if text.starts_with('|') => (Shape::Row, text),
            _ => (Shape::Paragraph, text),
        };
        let continues = |above: &&mut Item| match (above.shape, shape) {
            _ if above.last_line + 1 != line.number => false,
            (Shape::Code, Shape::Code) => true,
            // An emoji serves as a bullet.
            _ if text.starts_with(|c| matches!(c, '\u{2300}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}')) => {
                false
            }
            (Shape::Paragraph, Shape::Paragraph) if starts_afresh(text) => false,
            (Shape::Paragraph, Shape::Paragraph) => wraps || indent > above.indent,
            (Shape::Bullet | Shape::Numbered, Shape::Paragraph) => {
                indent > above.indent || (wraps && text.starts_with(char::is_lowercase))
            }
            _ => false,
        };
        if let Some(above) = items.last_mut().filter(continues) {
            above.text.extend([if shape == Shape::Code { "\n" } else { " " }, text]);
            above.last_line = line.number;
        } else {
            items.push(Item { shape, indent, ..Item::new(text, line.number) });
        }
    }
    items
}

/// `**Why:** …`, `Step 2: …` and a dated line are no wrapped part of the line above.
fn starts_afresh(text: &str) -> bool {
    let is_counted = |(name, _): (&str, &str)| {
        name.split_once(' ')
            .is_some_and(|(word, number)| is_among(word, "Step|Priority") && number.parse::<u8>().is_ok())
    };
    (text.starts_with("**") && (text.contains(":**") || text.contains("**:")))
        || text.split_once(':').is_some_and(is_counted)
        || (text.starts_with('[') && opening_stamp(text).is_some())
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The text after a list marker.
pub fn bullet(text: &str) -> Option<&str> {
    if let Some((_, rest)) =
        text.split_once(") ").filter(|(number, _)| matches!(number.as_bytes(), [b'(', b'1'..=b'9']))
    {
        return Some(rest.trim_start());
    }
    let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match text.len() - unnumbered.len() {
        0 => text.strip_prefix(['-', '*', '+', '•', '・'])?,
        1..=3 => unnumbered.strip_prefix(['.', ')', '、'])?,
        _ => return None,
    };
    let needs_space = text[..text.len() - rest.len()].is_ascii();
    (!needs_space || rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim_start())
}

/// A horizontal rule, a heading's underline or the line under a table's header.
pub fn is_rule(text: &str) -> bool {
    text.chars().all(|c| "-=*_|: ─━═".contains(c))
        && text.matches(['-', '=', '*', '_', '─', '━', '═']).count() >= 3
}

pub fn cells(row: &str) -> Vec<&str> {
    row.trim().trim_matches('|').split('|').map(str::trim).collect()
}

/// The text without emphasis or backticks around the whole of it.
pub fn unwrapped(text: &str) -> &str {
    ["**", "__", "*", "_", "`"].iter().fold(text.trim(), |text, mark| {
        let inner = text.strip_prefix(mark).and_then(|text| text.strip_suffix(mark));
        inner.filter(|inner| !inner.is_empty() && !inner.contains(mark)).unwrap_or(text)
    })
}

/// When the text says that there is nothing: the reason that it gives, if any.
pub fn nothing(text: &str) -> Option<&str> {
    let text = unwrapped(text);
    if matches!(text, "" | "-" | "--" | "—" | "–" | "[]" | "~") {
        return Some("");
    }
    let start = text.len() - text.trim_start_matches(['(', '（', '*', '_']).len();
    let breaks = ["—", "–", " - ", " -- ", ". ", ".*", ", ", "; ", ": ", " (", "。", "（", "，"];
    let end =
        breaks.iter().filter_map(|mark| text[start..].find(mark)).min().map_or(text.len(), |at| start + at);
    let why = text[end..].trim_matches(|c: char| !c.is_alphanumeric());
    // "No, keep the flag" is an answer, and "None, but CI is red" still has something to say.
    let is_word = end < 80 && means_nothing(&fold(&text[..end]), why.is_empty());
    (is_word && !["but ", "except "].iter().any(|word| why.starts_with(word))).then_some(why)
}

/// `[First priority]`, `<next step>`, `{{ action }}` or `TBD`.
pub fn is_placeholder(text: &str) -> bool {
    let text = unwrapped(text).trim_end_matches('.');
    let is_enclosed = |(open, close): (char, char)| {
        let inner = text.strip_prefix(open).and_then(|text| text.strip_suffix(close));
        inner.is_some_and(|inner| !inner.trim_end_matches(close).contains(close))
    };
    [('[', ']'), ('<', '>'), ('{', '}')].into_iter().any(is_enclosed)
        || ["", "…", "?", "???", "tbd", "todo", "tba", "xxx"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text))
}

/// The paths in a comma-separated list, and whether remarks came with them.
pub fn paths(text: &str) -> (Vec<String>, bool) {
    let (mut brackets, mut in_code, mut has_remarks) = (0usize, false, false);
    let is_comma = |c: char| {
        in_code ^= c == '`';
        brackets += usize::from(!in_code && matches!(c, '(' | '{'));
        brackets = brackets.saturating_sub(usize::from(!in_code && matches!(c, ')' | '}')));
        !in_code && brackets == 0 && matches!(c, ',' | '，' | '、' | '\n')
    };
    let mut paths = Vec::new();
    for part in text.split(is_comma).map(str::trim).filter(|part| !part.is_empty()) {
        let part = part.strip_prefix("and ").unwrap_or(part);
        let linked = || part.split_once("](")?.1.split_once(')');
        let in_code = || part.trim_start_matches('*').strip_prefix('`')?.split_once('`');
        let remarked = || [" (", " — ", " – ", " - ", ": "].iter().find_map(|mark| part.split_once(mark));
        let is_file = |(path, _): &(&str, &str)| path.contains('.') && !path.contains(' ');
        let (path, remark) =
            linked().or_else(in_code).or_else(|| remarked().filter(is_file)).unwrap_or((part, ""));
        // Bold, which `**/target/**` is not.
        let bold = path.strip_prefix("**").and_then(|path| path.strip_suffix("**"));
        let path = bold.filter(|path| !path.starts_with('/')).unwrap_or(path);
        // After a remark, commas belong to its sentence.
        if !has_remarks || looks_like_path(path) {
            paths.push(path.to_string());
        }
        has_remarks |= remark.contains(char::is_alphanumeric);
    }
    (paths, has_remarks)
}

pub fn looks_like_path(text: &str) -> bool {
    text.trim_end_matches('.').contains(['.', '/']) && !text.contains(char::is_whitespace)
}

/// Whether a leading checkbox is ticked, if there is one, and the text after it.
pub fn checkbox(text: &str) -> (Option<bool>, &str) {
    match text.split_at_checked(3) {
        Some(("[ ]" | "[~]" | "[/]" | "[>]" | "☐" | "⬜", rest)) => (Some(false), rest.trim_start()),
        Some(("[x]" | "[X]", rest)) => (Some(true), rest.trim_start()),
        _ => (None, text),
    }
}

pub fn is_done(text: &str) -> bool {
    const TICKS: [char; 4] = ['✅', '✓', '✔', '☑'];
    let text = bullet(text).unwrap_or(text).trim_matches(['*', ' ', '\u{fe0f}']);
    let mut words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_verdict = |word: &str| is_among(word, "DONE|COMPLETED|RESOLVED|FIXED|SHIPPED|已完成|完了");
    let lower = text[text.floor_char_boundary(text.len().saturating_sub(16))..].to_lowercase();
    checkbox(text).0 == Some(true)
        || text.starts_with("~~")
        || text.starts_with(TICKS)
        || text.ends_with(TICKS)
        || words.next().is_some_and(is_verdict)
        || words.next_back().is_some_and(is_verdict)
        || ["(done)", "(completed)", "(resolved)", "— done"]
            .iter()
            .any(|mark| lower.trim_end_matches('.').ends_with(mark))
        || is_among(&lower, "done|completed")
}
