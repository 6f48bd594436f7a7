//! Which entry of a log is the newest. Logs grow at either end, so only stamps and the file's own words tell.

use std::cmp::Ordering;

use super::stamp::{Stamp, date, opening_stamp, stamp};
use crate::intake::label::Style;
use crate::intake::outline::{Outline, Section};
use crate::intake::vocabulary::{fold, mentions};

/// A heading with one of these speaks for the whole file, not just for its own entry.
const REPLACES: &str = "latest|addendum|supersedes|最新|최신";
const LATEST: &str =
    "latest entry|newest entry|latest session|most recent entry|most recent session|最新|최신";
const GROWS_DOWN: &str =
    "append only|append new|append dated|append entries|append a|newest last|oldest first|at the bottom";
const GROWS_UP: &str = "newest first|latest first|most recent first|recent at the top|newest at the top|\
    newest at top|newest on top|newest entries first|newest entry first|reverse chronological|prepend";
const HEAD_LINES: usize = 12;

pub struct Log {
    /// The line index and the stamp of each entry, in the file's order.
    entries: Vec<(usize, Stamp)>,
    /// The line index and the stamp of each line that opens with a date, as in a log of one-line entries.
    stamped_lines: Vec<(usize, Stamp)>,
    /// Whether later lines are newer, if that is known.
    grows_down: Option<bool>,
    /// The line index and the date of each entry that speaks for the whole file.
    fresh_starts: Vec<(usize, Option<u32>)>,
    /// The last section is an entry, under no heading of the log's own.
    ends_the_file: bool,
    /// The line index of every date.
    dates: Vec<(usize, u32)>,
}

impl Log {
    pub fn new(outline: &Outline) -> Self {
        let text = |section: &Section| outline.lines[section.index].text;
        let headings = || outline.sections.iter().filter(|it| it.context.log_entry == Some(it.index));
        let starts_over =
            |it: &Section| it.label.style == Style::Heading(1) || mentions(&fold(text(it)), REPLACES);
        let entries: Vec<_> = headings().map(|it| (it.index, stamp(text(it)))).collect();
        Self {
            grows_down: direction(outline, &entries),
            fresh_starts: headings()
                .zip(&entries)
                .filter(|(it, _)| starts_over(it))
                .map(|(_, (line, stamp))| (*line, stamp.date()))
                .collect(),
            entries,
            stamped_lines: outline
                .lines
                .iter()
                .enumerate()
                .filter_map(|(at, line)| Some((at, opening_stamp(line.text)?)))
                .collect(),
            ends_the_file: outline.sections.last().is_some_and(|it| it.context.log_entry.is_some())
                && headings().all(|it| !it.context.is_local),
            dates: outline
                .lines
                .iter()
                .enumerate()
                .filter_map(|(at, line)| Some((at, date(line.text)?)))
                .collect(),
        }
    }

    /// Whether something newer than this section is in the file, even if it offers no next action.
    pub fn has_overtaken(&self, section: &Section) -> bool {
        let Some(&(line, own)) =
            self.entries.iter().find(|(line, _)| Some(*line) == section.context.log_entry)
        else {
            return self.is_replaced(section) || self.has_grown_past(section);
        };
        self.entries.iter().any(|&(other_line, other)| match other.compare(own) {
            Some(order) => order.is_gt(),
            None => {
                let is_same_day = own.date().is_some() && own.date() == other.date() && other_line != line;
                is_same_day && self.grows_down == Some(other_line > line)
            }
        })
    }

    /// Whether a line that opens with a date has a newer one of its kind.
    pub fn has_overtaken_line(&self, index: usize) -> bool {
        let own = self
            .stamped_lines
            .binary_search_by_key(&index, |(line, _)| *line)
            .map(|at| self.stamped_lines[at].1);
        own.is_ok_and(|own| {
            self.stamped_lines.iter().any(|(_, other)| other.compare(own).is_some_and(Ordering::is_gt))
        })
    }

    /// Whether the file's head is dated no earlier than any entry, so that a section above the log is kept up.
    pub fn is_kept_up(&self, section: &Section) -> bool {
        let first = self.entries.first().map_or(0, |(line, _)| *line);
        let head = self.dates.first().filter(|(line, _)| *line < first.min(HEAD_LINES));
        let newest = self.entries.iter().filter_map(|(_, stamp)| stamp.date()).max();
        section.index < first && head.zip(newest).is_some_and(|((_, head), newest)| *head >= newest)
    }

    /// A file that has grown at its end for days has left its undated sections behind.
    fn has_grown_past(&self, section: &Section) -> bool {
        let below = self.entries.iter().filter(|(line, _)| *line > section.index);
        let dates: Vec<_> = below.filter_map(|(_, stamp)| stamp.date()).collect();
        self.ends_the_file
            && dates.len() >= 3
            && dates.is_sorted()
            && dates.first() < dates.last()
            && !self.is_kept_up(section)
    }

    /// Outside any entry, a section is replaced by a later-dated handoff that was appended below it.
    fn is_replaced(&self, section: &Section) -> bool {
        let below = self.fresh_starts.iter().filter(|(line, _)| *line > section.index);
        let above = self.dates.iter().take_while(|(line, _)| *line < section.index);
        below.filter_map(|(_, date)| *date).max() > above.map(|(_, date)| *date).max()
    }
}

/// By the stamps that differ or, where none do, by what the file says of itself.
fn direction(outline: &Outline, entries: &[(usize, Stamp)]) -> Option<bool> {
    let mut steps = entries.windows(2).filter_map(|pair| pair[1].1.compare(pair[0].1));
    if let Some(first) = steps.next() {
        return steps.all(|step| step == first).then_some(first.is_gt());
    }
    let words = |index: usize| fold(outline.lines[index].text);
    let first = entries.first()?.0;
    let head = (0..first.min(HEAD_LINES)).map(words).collect::<Vec<_>>().join(" ");
    let is_called_latest =
        entries.iter().filter(|(line, _)| mentions(&words(*line), LATEST)).map(|it| it.0).eq([first]);
    let grows_up = mentions(&head, GROWS_UP) || is_called_latest;
    (grows_up || mentions(&head, GROWS_DOWN)).then_some(!grows_up)
}
