//! Which entry of a log is the newest. Logs grow at either end, so only dates and numbers tell.

use super::free_form::{Outline, Section, date_in};
use super::label::Style;
use super::vocabulary::{fold, mentions};

/// A heading with one of these speaks for the whole file, not just for its own entry.
const REPLACES: &str = "latest|addendum|supersedes|最新|최신";
const LATEST: &str = "latest entry|newest entry|latest session|most recent entry|most recent session";

const HEAD_LINES: usize = 12;

/// A date as `YYYYMMDD`, and the number of a session.
type Stamp = (Option<u32>, Option<u32>);

pub struct Log {
    /// The line index and the stamp of each entry, in the file's order.
    entries: Vec<(usize, Stamp)>,
    /// The line index and the date of each entry that speaks for the whole file.
    fresh_starts: Vec<(usize, Option<u32>)>,
    /// The line index of the first entry, if it alone is called the latest and no date says otherwise.
    declared_latest: Option<usize>,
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
            |it: &&Section| it.label.style == Style::Heading(1) || mentions(&fold(text(it)), REPLACES);
        let mut called_latest = headings().filter(|it| mentions(&fold(text(it)), LATEST)).map(|it| it.index);
        let declared_latest = called_latest.next().filter(|&line| {
            let dates: Vec<_> = headings().map(|it| date(text(it))).collect();
            headings().next().is_some_and(|first| first.index == line)
                && called_latest.next().is_none()
                && dates.iter().all(Option::is_some)
                && dates.iter().rev().is_sorted()
        });
        Self {
            declared_latest,
            entries: headings().map(|it| (it.index, stamp(text(it)))).collect(),
            fresh_starts: headings().filter(starts_over).map(|it| (it.index, date(text(it)))).collect(),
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
        let dates = || self.entries.iter().filter_map(|(_, (date, _))| *date);
        let (rises, falls) = (dates().is_sorted(), dates().rev().is_sorted());
        self.entries.iter().any(|&(other_line, other)| match (own, other) {
            ((Some(a), _), (Some(b), _)) if a != b => b > a,
            ((_, Some(a)), (_, Some(b))) if a != b => b > a,
            _ if self.declared_latest == Some(other_line) => other_line != line,
            // Within one day, entries follow the order of the days.
            ((Some(_), _), (Some(_), _)) => {
                rises != falls && other_line != line && (other_line > line) == rises
            }
            _ => false,
        })
    }

    /// Whether the file's head is dated no earlier than any entry, so that a section above the log is kept up.
    pub fn is_kept_up(&self, section: &Section) -> bool {
        let first = self.entries.first().map_or(0, |(line, _)| *line);
        let head = self.dates.first().filter(|(line, _)| *line < first.min(HEAD_LINES));
        let newest = self.entries.iter().filter_map(|(_, (date, _))| *date).max();
        section.index < first && head.zip(newest).is_some_and(|((_, head), newest)| *head >= newest)
    }

    /// A file that has grown at its end for days has left its undated sections behind.
    fn has_grown_past(&self, section: &Section) -> bool {
        let below = self.entries.iter().filter(|(line, _)| *line > section.index);
        let dates: Vec<_> = below.filter_map(|(_, (date, _))| *date).collect();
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

fn date(text: &str) -> Option<u32> {
    let digits = date_in(text)?.iter().filter(|byte| byte.is_ascii_digit());
    Some(digits.fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')))
}

/// What a heading says about when it was written.
pub fn stamp(heading: &str) -> Stamp {
    let heading = &heading[..heading.floor_char_boundary(200)];
    let words = fold(heading);
    let number = words.split(' ').zip(words.split(' ').skip(1)).find_map(|(word, number)| {
        let number = number.trim_end_matches(char::is_alphabetic).parse().ok();
        // The year of `Session 2026-01-02` counts no sessions.
        number.filter(|&number| number < 2000 && matches!(word, "session" | "day" | "iteration" | "round"))
    });
    (date(heading), number)
}
