//! Small rules for users' text that several layers share.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Display;

use crate::error::{Error, Result};

/// UTF-8 bytes as text, or an error that names the line where they stop being UTF-8.
pub fn decode(name: impl Display, bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', valid).count() + 1;
        Error::at(name, line, "not UTF-8 text").hint("Save the file as UTF-8.")
    })
}

pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// The 1-based line that holds a byte offset.
pub fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}

/// The line ending that a file uses, judged by its first line.
pub fn line_ending(text: &str) -> &'static str {
    match text.find('\n') {
        Some(end) if text[..end].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// `new`, an edit of `old` made with plain line endings: lines that stayed get their own ending back.
pub fn with_endings(new: &str, old: &str, ending: &str) -> String {
    let whole = old.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    let kept: HashMap<_, _> = old.lines().zip(whole).collect();
    new.lines().flat_map(|line| kept.get(line).map_or([line, ending], |whole| [whole, ""])).collect()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most `limit` bytes, cut on a character boundary and ended with an ellipsis if cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    let kept = &text[..text.floor_char_boundary(limit.saturating_sub('…'.len_utf8()))];
    format!("{}…", kept.trim_end()).into()
}

/// Control characters spelt out, so that a terminal shows them instead of obeying them.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(acts) {
        return text.into();
    }
    let spelt = |c: char| if acts(c) { c.escape_default().to_string() } else { c.to_string() };
    text.replace("\r\n", "\n").chars().map(spelt).collect::<String>().into()
}

/// Twelve hex digits that change when the bytes do. They detect accidents, not forgery.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    let mut hex = sha1_smol::Sha1::from(bytes).digest().to_string();
    hex.truncate(12);
    hex
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a, b and 3 more`.
pub fn some_of(items: &[String], most: usize) -> String {
    let shown = items.iter().take(most).map(|item| clip(item, 160)).collect::<Vec<_>>().join(", ");
    if items.len() > most { format!("{shown} and {} more", items.len() - most) } else { shown }
}
