//! A Markdown file as lines that know whether they are only quoted, in a fence or a comment.

use std::ops::Range;

pub use crate::markdown::Kind;
use crate::markdown::{self, Quoting};
use crate::text::without_bom;

#[derive(Clone, Debug)]
pub struct Line<'a> {
    /// 1-based.
    pub number: usize,
    /// With the line ending.
    pub bytes: Range<usize>,
    pub text: &'a str,
    pub kind: Kind,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// A fence line with no more on it than a language's name.
    pub fn is_bare_fence(&self) -> bool {
        self.kind == Kind::Fence
            && self.text.trim_matches(['`', '~', ' ']).bytes().all(|byte| byte.is_ascii_alphabetic())
    }
}

pub fn lines(text: &str) -> Vec<Line<'_>> {
    let mut quoting = Quoting::None;
    let bom = text.len() - without_bom(text).len();
    let body = markdown::front_matter(text).map_or(0, |(_, _, body)| body);
    let classify = |line: markdown::Line| {
        let bytes = bom + line.start..bom + line.end;
        let text = text[bytes.clone()].trim_end_matches(['\r', '\n']);
        // A formatter folds a long YAML value, and any word of it may then start a line.
        let is_folded = bytes.end < body && text.starts_with(' ') && matches!(quoting, Quoting::None);
        Line {
            number: line.number,
            bytes,
            text,
            kind: if is_folded { Kind::Text } else { quoting.read(text) },
        }
    };
    markdown::lines(&text[bom..]).map(classify).collect()
}

/// The indexes of the `---` lines around front matter: first in the file, and followed by a key.
pub fn front_matter(lines: &[Line]) -> Option<(usize, usize)> {
    let is_rule = |line: &Line| line.text.trim_end() == "---";
    let open = lines.iter().position(|line| !line.is_blank()).filter(|&open| is_rule(&lines[open]))?;
    let close = open + 1 + lines[open + 1..].iter().position(is_rule)?;
    let mut content = lines[open + 1..close].iter().filter(|line| !line.is_blank()).peekable();
    let is_empty = content.peek().is_none();
    let first = content.find(|line| !line.text.starts_with('#'));
    (is_empty || first.is_some_and(|line| key_of(line.text).is_some())).then_some((open, close))
}

/// The `key` of a `key:` line, when it is one word.
pub fn key_of(line: &str) -> Option<&str> {
    let key = line.split_once(':')?.0.trim_end().trim_matches(['"', '\'']);
    let is_word = key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    (is_word && !key.is_empty()).then_some(key)
}
