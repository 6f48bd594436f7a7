//! The shapes of a label: `Label:`, `**Label:**`, `**Label**:`, a heading, a table row or a `<tag>`.

use super::field::Field;
use super::items::{bullet, cells, indent, is_rule};
use super::vocabulary::field_named;
use crate::mirror::lines::Line;

const MAX_NAME: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Heading(usize),
    Tag,
    Row,
    Inline,
}

#[derive(Clone, Copy, Debug)]
pub struct Label<'a> {
    pub name: &'a str,
    /// What follows on the same line.
    pub value: &'a str,
    pub style: Style,
    /// Grows with indentation, and by one for a bullet.
    pub depth: usize,
}

impl Label<'_> {
    pub fn is_heading(&self) -> bool {
        matches!(self.style, Style::Heading(_))
    }
}

/// The label that `lines[index]` starts with, whether or not we know its name.
pub fn label_at<'a>(lines: &[Line<'a>], index: usize) -> Option<Label<'a>> {
    let line = lines[index].text;
    let text = line.trim_start_matches(['>', ' ', '\t']).trim_end();
    let below = lines.get(index + 1).map_or("", |line| line.text.trim());
    let label = |style, (name, value): (&'a str, &'a str)| {
        let depth = indent(line) * 2 + usize::from(bullet(text).is_some());
        Label { name: name.trim(), value: value.trim(), style, depth }
    };
    if let Some((level, title)) = heading(text) {
        return Some(label(Style::Heading(level), split_title(title)));
    }
    if let Some(title) = banner(text) {
        return Some(label(Style::Heading(2), split_title(title)));
    }
    if let Some(tagged) = tag(text) {
        return Some(label(Style::Tag, tagged));
    }
    if text.starts_with('|') {
        let is_header = below.starts_with('|') && is_rule(below);
        return match cells(text)[..] {
            [name, value] if !is_header && !is_rule(text) => Some(label(Style::Row, (name, value))),
            [name, value, ..] if !is_header && field_named(name) == Some(Field::Next) => {
                Some(label(Style::Row, (name, value)))
            }
            _ => None,
        };
    }
    let unmarked = bullet(text).unwrap_or(text);
    let is_underlined = below.len() >= 3 && ['=', '-'].iter().any(|&c| below.trim_matches(c).is_empty());
    let stands_alone = index == 0
        || lines[index - 1].is_blank()
        || is_rule(lines[index - 1].text)
        || banner(lines[index - 1].text).is_some();
    // An underlined title may end in a colon too.
    let inline = at_colon(unmarked).filter(|(_, value)| !(is_underlined && stands_alone && value.is_empty()));
    match inline.or_else(|| in_bold(unmarked)) {
        Some(inline) => Some(label(Style::Inline, inline)),
        None if is_underlined && stands_alone && unmarked == text && (1..MAX_NAME).contains(&text.len()) => {
            Some(label(
                Style::Heading(if below.starts_with('=') { 1 } else { 2 }),
                (text.trim_end_matches(':'), ""),
            ))
        }
        None if stands_alone && unmarked == text && is_bare_label(text) => {
            Some(label(Style::Inline, (text, "")))
        }
        None => None,
    }
}

/// `Next steps` on a line of its own, as plain-text notes have it.
fn is_bare_label(text: &str) -> bool {
    let is_shouted = text.starts_with("NEXT") && !text.contains(char::is_lowercase);
    text.len() < 40
        && !text.ends_with('.')
        && (is_shouted || (text.contains(' ') && field_named(text) == Some(Field::Next)))
}

pub fn heading(text: &str) -> Option<(usize, &str)> {
    let title = text.trim_start_matches('#');
    let level = text.len() - title.len();
    ((1..=6).contains(&level) && title.starts_with(char::is_whitespace)).then(|| (level, title.trim()))
}

/// `=== Session 2 ===` or `【次のアクション】`.
pub fn banner(text: &str) -> Option<&str> {
    let is_ruled = text.starts_with("==") && text.ends_with("==");
    let title =
        if is_ruled { text.trim_matches(['=', ' ']) } else { text.strip_prefix('【')?.strip_suffix('】')? };
    title.starts_with(char::is_alphanumeric).then_some(title)
}

fn split_title(title: &str) -> (&str, &str) {
    let at_dash =
        || [" — ", " – ", " - ", " -- ", " → ", "——"].iter().find_map(|dash| title.split_once(dash));
    let is_outside_brackets =
        |(name, _): &(&str, &str)| name.matches(['(', '（']).count() <= name.matches([')', '）']).count();
    at_colon(title).or_else(|| at_dash().filter(is_outside_brackets)).unwrap_or((title, ""))
}

fn tag(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.strip_prefix('<')?.split_once('>')?;
    let is_name = name.len() > 3 && name.chars().all(|c| c.is_ascii_alphabetic() || c == '_' || c == '-');
    is_name.then(|| (name, rest.strip_suffix(&format!("</{name}>")).unwrap_or(rest)))
}

pub fn is_closing_tag(text: &str) -> bool {
    let text = text.trim();
    text.starts_with("</") && text.find('>') == Some(text.len() - 1)
}

fn at_colon(text: &str) -> Option<(&str, &str)> {
    let mut brackets = 0usize;
    let (at, colon) = text.char_indices().take_while(|&(at, _)| at < MAX_NAME).find(|&(at, c)| {
        brackets += usize::from(matches!(c, '(' | '（'));
        brackets = brackets.saturating_sub(usize::from(matches!(c, ')' | '）')));
        // Not the colon of a URL, a time or a path.
        let is_inside_word =
            || text[at + 1..].starts_with(|c: char| c.is_ascii_digit() || "/\\:".contains(c));
        brackets == 0 && (c == '：' || (c == ':' && !is_inside_word() && !text[..at].ends_with(':')))
    })?;
    let (name, mut value) = (&text[..at], &text[at + colon.len_utf8()..]);
    let opening = name.trim_start_matches(|c: char| !c.is_alphanumeric() && !"*_`".contains(c));
    let mark = &opening[..opening.len() - opening.trim_start_matches(['*', '_', '`']).len()];
    if !mark.is_empty() && !opening[mark.len()..].contains(mark) {
        let whole_line = value.strip_suffix(mark).filter(|inner| !inner.contains(mark));
        value = value.strip_prefix(mark).or(whole_line).unwrap_or(value);
    }
    (!name.is_empty()).then_some((name, value))
}

/// `**Label**` alone, or before a dash or an arrow.
fn in_bold(text: &str) -> Option<(&str, &str)> {
    let (before, rest) = text.split_once("**")?;
    let (name, rest) = rest.split_once("**")?;
    let value =
        ["—", "–", "->", "--", "- ", "→"].iter().find_map(|dash| rest.trim_start().strip_prefix(dash));
    let value = value.or((rest.is_empty() || name.ends_with('.')).then_some(rest))?;
    (name.len() < MAX_NAME && !before.contains(char::is_alphanumeric)).then_some((name, value))
}
