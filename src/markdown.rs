//! The little that we need of Markdown: which lines are live, and how text stays text.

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

/// The lines outside code fences and multi-line comments, where examples live.
pub fn live_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut fence: Option<&str> = None;
    let mut in_comment = false;
    lines(text).filter(move |line| {
        let content = line.text.trim_start();
        let run = |mark: char| &content[..content.len() - content.trim_start_matches(mark).len()];
        let marks = [run('`'), run('~')].into_iter().find(|run| run.len() >= 3);
        if let Some(open) = fence {
            fence = fence.filter(|_| !(marks == Some(content) && content.starts_with(open)));
        } else if in_comment || content.starts_with("<!--") && !content.contains("-->") {
            in_comment = !content.contains("-->");
        } else if let Some(marks) = marks.filter(|marks| !content[marks.len()..].contains('`')) {
            fence = Some(marks);
        } else {
            return true;
        }
        false
    })
}

/// Text that can follow a label or a bullet and start no block, tag or marker of its own.
/// Emphasis and code spans keep their meaning; later lines are indented to stay in their item.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (index, line) in text::printable(text).split('\n').enumerate() {
        if index > 0 {
            escaped += if line.trim().is_empty() { "\n" } else { "\n  " };
        }
        let opener = block_opener(line);
        let mut chars = outside_code(line).peekable();
        while let Some((at, c, live)) = chars.next() {
            let escapes_next = c == '\\' && chars.peek().is_none_or(|next| next.1.is_ascii_punctuation());
            if opener == Some(at) || live && (c == '<' || escapes_next) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
    }
    escaped
}

/// The text that [`escape`] was given.
pub fn unescape(text: &str) -> String {
    let line = |line: &str| {
        let mut plain = String::new();
        let mut chars = outside_code(line.strip_prefix("  ").unwrap_or(line)).peekable();
        while let Some((_, c, live)) = chars.next() {
            plain.push(
                chars
                    .next_if(|next| live && c == '\\' && next.1.is_ascii_punctuation())
                    .map_or(c, |next| next.1),
            );
        }
        plain
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// Where a backslash stops this line from opening a heading, list, quote, fence, rule, table or link definition.
fn block_opener(line: &str) -> Option<usize> {
    let content = line.trim_start();
    let start = line.len() - content.len();
    let digits = content.bytes().take_while(u8::is_ascii_digit).count();
    let marker = |rest: &str, marks: &[char]| {
        rest.strip_prefix(marks).is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
    };
    if digits > 0 {
        return marker(&content[digits..], &['.', ')']).then_some(start + digits);
    }
    let opens = content.starts_with(['>', '|'])
        || marker(content, &['-', '+', '*'])
        || marker(
            &content[content.bytes().take_while(|byte| *byte == b'#').count().saturating_sub(1)..],
            &['#'],
        )
        || content.starts_with("```")
        || content.starts_with("~~~")
        || content.starts_with('[') && content.contains("]:")
        || !content.is_empty() && content.chars().all(|c| "-=*_:| \t".contains(c));
    opens.then_some(start)
}

/// Each character with its offset, and whether it is outside a code span.
/// Only spans between single backticks count; a line with a longer run is taken to have none.
fn outside_code(line: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let last_tick = line.rfind('`').filter(|_| !line.contains("``")).unwrap_or(0);
    let mut in_code = false;
    line.char_indices().map(move |(at, c)| {
        let was_in_code = in_code;
        if c == '`' {
            in_code = !in_code && at < last_tick;
        }
        (at, c, !was_in_code)
    })
}

/// What a formatter cannot change: the text without its spacing, list numbers and markup.
pub fn essence(text: &str) -> String {
    let lines = text.lines().map(|line| {
        let line = line.trim_start();
        let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
        unnumbered.strip_prefix(['.', ')']).filter(|rest| rest.starts_with(' ')).unwrap_or(line)
    });
    lines.flat_map(str::chars).filter(|c| !c.is_whitespace() && !"*_-+\\|#>`~=".contains(*c)).collect()
}
