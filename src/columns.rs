//! Users' text cut or wrapped to a terminal's columns, with its escapes spelt out.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::text;

/// The length in bytes of the longest start of `text` that fits.
fn fitting(text: &str, width: usize) -> usize {
    let mut used = 0;
    let overflows = |(_, c): &(usize, char)| {
        used += c.width().unwrap_or(0);
        used > width
    };
    text.char_indices().find(overflows).map_or(text.len(), |(index, _)| index)
}

/// One line of at most `width` columns, ended with an ellipsis if cut.
pub fn fit(text: &str, width: usize) -> String {
    let line = text::one_line(&text::printable(text));
    if fitting(&line, width) == line.len() {
        return line;
    }
    format!("{}…", line[..fitting(&line, width.saturating_sub(1))].trim_end())
}

/// Like [`fit`], but exactly `width` columns.
pub fn cell(text: &str, width: usize) -> String {
    let line = fit(text, width);
    let padding = " ".repeat(width.saturating_sub(line.width()));
    line + &padding
}

/// Each line broken at spaces, and within a word only if that is wider than `width`.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text::printable(text).replace('\t', "    ").lines() {
        let mut rest = line.trim_end();
        loop {
            let end = fitting(rest, width.max(2));
            if end == rest.len() {
                break lines.push(rest.to_owned());
            }
            let space = if rest[end..].starts_with(' ') { Some(end) } else { rest[..end].rfind(' ') };
            let (head, tail) = rest.split_at(space.filter(|space| *space > 0).unwrap_or(end));
            lines.push(head.trim_end().to_owned());
            rest = tail.trim_start();
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_count_as_two_columns() {
        assert_eq!(fit("日本語の文", 7), "日本語…");
        assert_eq!(cell("日本", 6), "日本  ");
        assert_eq!(wrap("日本語の文", 5), ["日本", "語の", "文"]);
    }

    #[test]
    fn wrapping_keeps_words_whole_and_blank_lines() {
        assert_eq!(wrap("one two three\n\nfour", 7), ["one two", "three", "", "four"]);
        assert_eq!(wrap("a abcdefghij", 4), ["a", "abcd", "efgh", "ij"]);
    }
}
