//! The comment that makes each version of a state file unique, and says which writes it descends from:
//! `<!-- handoff:revision 7 k3x9=7 ab12=5 -->` has seen revision 7 of one clone and revision 5 of another.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::text;

const OPEN: &str = "<!-- handoff:revision ";
const CLONES_KEPT: usize = 12;

/// Where the words of each stamp are. Only a conflicted file has more than one.
fn places(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts_line = |at: &usize| text::without_bom(&text[..*at]).is_empty() || text[..*at].ends_with('\n');
    memchr::memmem::find_iter(text.as_bytes(), OPEN).filter(starts_line).map(|at| {
        let start = at + OPEN.len();
        let words = text[start..].split(|c: char| !c.is_ascii_alphanumeric() && c != '=' && c != ' ').next();
        start..start + words.unwrap_or_default().trim_end().len()
    })
}

fn number(word: &str) -> u64 {
    word.parse::<u32>().map_or(0, u64::from)
}

pub fn revision(text: &str) -> u64 {
    places(text).next().and_then(|words| text[words].split(' ').next()).map_or(0, number)
}

fn lineage(text: &str) -> impl Iterator<Item = (&str, u64)> {
    let words = places(text).flat_map(|words| text[words].split(' '));
    words.filter_map(|word| word.split_once('=')).map(|(clone, revision)| (clone, number(revision)))
}

/// The latest revision by one clone that `text` descends from. With no stamp it was written by hand, and has seen all.
pub fn seen_of(text: &str, clone: &str) -> u64 {
    let all: Vec<_> = lineage(text).collect();
    let unlisted = match all.len() {
        _ if places(text).next().is_none() => u64::MAX,
        // The clone may have dropped off the end of a full list.
        CLONES_KEPT.. => all.iter().map(|seen| seen.1).min().unwrap_or(0),
        _ => 0,
    };
    all.iter().find(|seen| seen.0 == clone).map_or(unlisted, |seen| seen.1)
}

/// `text` as `clone`'s next revision of `replaced`. A new stamp goes at `offset`.
pub fn renew(mut text: String, replaced: &str, clone: &str, written: u64, offset: usize) -> String {
    let revision =
        lineage(replaced).map(|seen| seen.1).chain([written, revision(replaced)]).max().unwrap_or(0) + 1;
    let mut latest = BTreeMap::from([(clone, revision)]);
    for (clone, revision) in lineage(replaced).chain(lineage(&text)) {
        let known = latest.entry(clone).or_default();
        *known = revision.max(*known);
    }
    let mut latest = Vec::from_iter(latest);
    latest.sort_by_key(|(_, revision)| std::cmp::Reverse(*revision));
    let words = latest
        .iter()
        .take(CLONES_KEPT)
        .fold(revision.to_string(), |words, (clone, revision)| format!("{words} {clone}={revision}"));
    let place = places(&text).next();
    match place {
        Some(place) => text.replace_range(place, &words),
        None => text.insert_str(offset, &format!("{OPEN}{words} -->{}", text::line_ending(&text))),
    }
    text
}
