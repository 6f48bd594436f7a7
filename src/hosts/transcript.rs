//! Finds the newest record of a kind in the tail of a JSON Lines transcript.

use super::fields::{Fields, mentions};

/// The records that mention one of these quoted words, newest first. Other lines are never
/// parsed, and a line that the tail's start or a write in progress cut short is skipped.
pub(super) fn newest_first<'a>(tail: &'a str, words: &'a [&str]) -> impl Iterator<Item = Fields<'a>> {
    let tail = tail.as_bytes();
    let starts = memchr::memrchr_iter(b'\n', tail).map(|newline| newline + 1).chain([0]);
    starts
        .scan(tail.len(), move |end, start| Some(&tail[start..std::mem::replace(end, start)]))
        .filter(|line| words.iter().any(|word| mentions(line, word)))
        .filter_map(|line| Fields::parse(line).ok())
}
