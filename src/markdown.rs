//! The little that we need of Markdown: which lines are live, and how text stays text.

use std::ops::Range;

use crate::text;

pub struct Line<'a> {
    /// 1-based.
    pub number: usize,
    pub start: usize,
    /// Just past the line ending.
    pub end: usize,
    /// Without the line ending, trailing space or a BOM.
    pub text: &'a str,
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut end = 0;
    text.split_inclusive('\n').enumerate().map(move |(index, line)| {
        end += line.len();
        Line { number: index + 1, start: end - line.len(), end, text: text::without_bom(line).trim_end() }
    })
}

/// The YAML's range, its first line's number, and where the body starts.
pub fn front_matter(text: &str) -> Option<(Range<usize>, usize, usize)> {
    let mut lines = lines(text).skip_while(|line| line.text.is_empty());
    let open = lines.next().filter(|line| line.text == "---")?;
    let close = lines.find(|line| line.text == "---" || line.text == "...")?;
    Some((open.end..close.start, open.number + 1, close.end))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    /// The line that opens or closes a fence.
    Fence,
    Code,
    /// Inside a comment of several lines.
    Comment,
}

/// Follows a file line by line, in and out of the fences and comments where examples live.
#[derive(Clone, Copy, Debug, Default)]
pub enum Quoting<'a> {
    #[default]
    None,
    Fence(&'a str),
    Comment,
}

impl<'a> Quoting<'a> {
    pub fn read(&mut self, line: &'a str) -> Kind {
        let line = line.trim();
        let (kind, next) = match *self {
            Self::Fence(open) if line.starts_with(open) && fence(line) == Some(line) => {
                (Kind::Fence, Self::None)
            }
            Self::Fence(_) => (Kind::Code, *self),
            // A whole comment quoted inside this one does not end it.
            Self::Comment if line.matches("-->").count() > line.matches("<!--").count() => {
                (Kind::Comment, Self::None)
            }
            Self::Comment => (Kind::Comment, *self),
            Self::None if line.starts_with("<!--") && !line.contains("-->") => (Kind::Comment, Self::Comment),
            Self::None => match fence(line) {
                Some(open) => (Kind::Fence, Self::Fence(open)),
                None => (Kind::Text, item(line).and_then(fence).map_or(Self::None, Self::Fence)),
            },
        };
        *self = next;
        kind
    }
}

fn fence(line: &str) -> Option<&str> {
    let info = line.trim_start_matches(line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?);
    Some(&line[..line.len() - info.len()]).filter(|marks| marks.len() >= 3 && !info.contains('`'))
}

/// What follows a list item's bullet or number.
pub fn item(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if unnumbered.len() < line.len() { &['.', ')'] } else { &['-', '+', '*'] };
    unnumbered
        .strip_prefix(marks)
        .filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
        .map(str::trim_start)
}

/// The lines outside code fences and multi-line comments.
pub fn live_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut quoting = Quoting::None;
    lines(text).filter(move |line| quoting.read(line.text) == Kind::Text)
}

/// The line that would close the fence or comment that `text` ends in.
pub fn missing_closer(text: &str) -> Option<&str> {
    let mut quoting = Quoting::None;
    for line in lines(text) {
        quoting.read(line.text);
    }
    match quoting {
        Quoting::None => None,
        Quoting::Fence(marks) => Some(marks),
        Quoting::Comment => Some("-->"),
    }
}

/// Text that can follow a label or a bullet and start no block, tag or marker of its own.
/// Emphasis and code spans keep their meaning; later lines are indented to stay in their item.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (index, line) in text::printable(text).split('\n').enumerate() {
        if index > 0 {
            escaped += if line.is_empty() { "\n" } else { "\n  " };
        }
        let opener = block_opener(line);
        // A backtick with no plain partner on its line could pair with one in other text.
        let has_spans = !line.contains("``") && line.matches('`').count() % 2 == 0;
        let mut in_code = false;
        for (at, c) in line.char_indices() {
            let is_markup = match c {
                '`' => !has_spans,
                '<' => true,
                // Wherever it is, a formatter may wrap it to the start of a line.
                '~' => line[at..].starts_with("~~~"),
                '\\' => line[at + 1..].chars().next().is_none_or(|next| next.is_ascii_punctuation()),
                _ => opener == Some(at),
            };
            if is_markup && !in_code {
                escaped.push('\\');
            }
            in_code ^= c == '`' && has_spans;
            escaped.push(c);
        }
    }
    escaped
}

/// The text that [`escape`] was given.
pub fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut in_code = false;
    let text = text.replace("\r\n", "\n").replace("\n  ", "\n");
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        in_code = c != '\n' && in_code ^ (c == '`');
        plain.push(chars.next_if(|next| c == '\\' && !in_code && next.is_ascii_punctuation()).unwrap_or(c));
    }
    plain
}

/// Where a backslash stops this line from opening a heading, list, quote, fence, rule, table or link definition.
fn block_opener(line: &str) -> Option<usize> {
    let content = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let after_hashes = content.trim_start_matches('#');
    let opens = item(content.trim_end()).is_some()
        || content.starts_with(['>', '|'])
        || content.starts_with('#') && (after_hashes.is_empty() || after_hashes.starts_with([' ', '\t']))
        || content.starts_with('[') && (content.contains("]:") || !content.replace("\\]", "").contains(']'))
        || !content.is_empty() && content.chars().all(|c| "-=*_:|".contains(c) || c.is_whitespace());
    opens.then(|| line.len() - content.trim_start_matches(|c: char| c.is_ascii_digit()).len())
}

/// What a formatter cannot change: the text without its spacing, list numbers and markup.
pub fn essence(text: &str) -> String {
    let lines = text.lines().map(|line| item(line.trim_start()).unwrap_or(line));
    lines.flat_map(str::chars).filter(|c| !c.is_whitespace() && !"*_-+\\|#>`~=".contains(*c)).collect()
}
