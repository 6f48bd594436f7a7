//! What the parser does not report: where top-level keys and comments are, and how deep brackets go.
//! One pass that tracks only enough to tell structure from text.

use std::ops::Range;

use super::MAX_DEPTH;
use crate::text::line_at;

pub const LINE_BREAKS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// A top-level key of a block mapping.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key<'a> {
    pub name: &'a str,
    /// 1-based.
    pub line: usize,
    /// The whole lines of the key and its value, without the comments and blank lines after them.
    pub lines: Range<usize>,
    /// Where the value ends, before any comment on its last line.
    pub(super) value_end: usize,
    cuts: Vec<Cut>,
}

/// An unquoted value that ` #12` ends early.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Cut {
    /// From the start of the value to the end of the line.
    text: Range<usize>,
    in_brackets: bool,
}

pub fn keys(yaml: &str) -> Vec<Key<'_>> {
    Scanner::run(yaml, true).keys
}

pub(super) fn too_deep(yaml: &str) -> Option<usize> {
    let openers = yaml.bytes().filter(|byte| b"[{-?".contains(byte)).count();
    if openers <= MAX_DEPTH { None } else { Scanner::run(yaml, false).too_deep }
}

/// The 1-based line where an unquoted value under a wanted key loses text such as `#12` to a comment.
pub(super) fn first_cut(yaml: &str, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
    memchr::memchr(b'#', yaml.as_bytes())?;
    let found = keys(yaml);
    let cut = found.iter().filter(|key| is_wanted(key.name)).find_map(|key| key.cuts.first())?;
    Some(line_at(yaml, cut.text.end))
}

/// The document with each value that [`first_cut`] would report put in quotes, comment and all.
/// Lines keep their numbers. Inside brackets the value's end is unknown, so those are left.
pub(super) fn quote_cut_values(yaml: &str) -> String {
    let (mut quoted, mut copied) = (String::new(), 0);
    for cut in keys(yaml).iter().flat_map(|key| &key.cuts).filter(|cut| !cut.in_brackets) {
        let start = if cut.text.start < copied {
            // A later line of the value that was just quoted: open it again.
            quoted.pop();
            copied
        } else {
            quoted.extend([&yaml[copied..cut.text.start], "'"]);
            cut.text.start
        };
        quoted.extend([&yaml[start..cut.text.end].replace('\'', "''"), "'"]);
        copied = cut.text.end;
    }
    quoted + &yaml[copied..]
}

#[derive(Default)]
struct Scanner<'a> {
    keys: Vec<Key<'a>>,
    too_deep: Option<usize>,
    top_indent: Option<usize>,
    quote: Option<u8>,
    brackets: usize,
    /// The offset of the unquoted scalar being read.
    plain: Option<usize>,
    in_block_scalar: bool,
    /// The column of the latest key or dash. A scalar runs on over lines indented further.
    parent: usize,
}

impl<'a> Scanner<'a> {
    fn run(yaml: &'a str, want_keys: bool) -> Self {
        let mut scanner = Self::default();
        let (mut offset, mut number) = (0, 1);
        for whole in yaml.split_inclusive(LINE_BREAKS) {
            if let Some(end) = scanner.line(whole.trim_end(), offset, number)
                && let Some(key) = scanner.keys.last_mut()
            {
                key.value_end = offset + end;
                key.lines.end = offset + whole.len();
            }
            if scanner.too_deep.is_some() {
                break;
            }
            if !want_keys {
                scanner.keys.clear();
            }
            offset += whole.len();
            number += usize::from(whole.ends_with('\n'));
        }
        scanner
    }

    /// Returns the column where the line's content ends, unless it is blank or a comment.
    fn line(&mut self, line: &'a str, offset: usize, number: usize) -> Option<usize> {
        let bytes = line.as_bytes();
        let indent = line.len() - line.trim_start_matches([' ', '\u{feff}']).len();
        if indent == line.len() {
            return None;
        }
        if self.quote.is_none() && self.brackets == 0 && indent <= self.parent {
            (self.plain, self.in_block_scalar) = (None, false);
        }
        if self.in_block_scalar {
            return Some(line.len());
        }
        let ends_word = |at: usize| bytes.get(at).is_none_or(u8::is_ascii_whitespace);
        let is_marker = (line.starts_with("---") || line.starts_with("...")) && ends_word(3);
        let (mut next, mut token, mut dashes) = (if is_marker { 3 } else { indent }, indent, 0);
        let (mut end, mut awaits_value) = (None, false);
        while let Some(&byte) = bytes.get(next) {
            let at = next;
            next += 1;
            let (in_flow, fresh) = (self.brackets > 0, self.plain.is_none());
            match (self.quote, byte) {
                (Some(b'"'), b'\\') => next += 1,
                (Some(quote), _) if byte == quote => self.quote = None,
                (Some(_), _) => {}
                (_, b' ' | b'\t') => continue,
                (_, b'#') if fresh || at == indent || ends_word(at - 1) => {
                    let start = self.plain.or(awaits_value.then_some(offset + at));
                    let is_text = end.is_some() && !ends_word(next);
                    if let (Some(start), Some(key), true) = (start, self.keys.last_mut(), is_text) {
                        key.cuts.push(Cut { text: start..offset + line.len(), in_brackets: in_flow });
                        self.plain = Some(start).filter(|_| !in_flow);
                    }
                    break;
                }
                (_, b'"' | b'\'') if fresh => (self.quote, token) = (Some(byte), at),
                (_, b'[' | b'{') if fresh || in_flow => {
                    (self.brackets, self.plain) = (self.brackets + 1, None)
                }
                (_, b']' | b'}') if in_flow => (self.brackets, self.plain) = (self.brackets - 1, None),
                (_, b',') if in_flow => self.plain = None,
                (_, b':') if in_flow && (fresh || ends_word(next)) => self.plain = None,
                (_, b':') if ends_word(next) => {
                    if dashes == 0 && token == indent && *self.top_indent.get_or_insert(indent) == indent {
                        let name = line[indent..at].trim_end().trim_matches(['"', '\'']);
                        let lines = offset..offset;
                        self.keys.push(Key {
                            name,
                            line: number,
                            lines,
                            value_end: offset,
                            cuts: Vec::new(),
                        });
                    }
                    (self.parent, self.plain) = (token, None);
                }
                (_, b'-' | b'?') if fresh && !in_flow && ends_word(next) => {
                    (self.parent, dashes) = (at, dashes + 1);
                }
                (_, b'|' | b'>') if fresh && !in_flow => {
                    self.in_block_scalar = true;
                    return Some(line.len());
                }
                (_, b'&' | b'!') if fresh => {
                    let ends_name = |at: usize| ends_word(at) || b",[]{}".contains(&bytes[at]);
                    next = (next..).find(|&at| ends_name(at)).unwrap_or(next);
                }
                _ if fresh => (self.plain, token) = (Some(offset + at), at),
                _ => {}
            }
            awaits_value = self.plain.is_none() && b":-,[".contains(&byte);
            end = Some(next.min(line.len()));
            if self.brackets + dashes > MAX_DEPTH {
                self.too_deep = Some(offset + at);
                break;
            }
        }
        end
    }
}
