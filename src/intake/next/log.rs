//! Which entry of a log is the newest. Logs grow at either end, so only stamps and the file's own words tell.

use std::cmp::Ordering;

use crate::intake::label::Style;
use crate::intake::outline::{Outline, Section};
use crate::intake::vocabulary::{fold, is_among, mentions};

/// A heading with one of these speaks for the whole file, not just for its own entry.
const REPLACES: &str = "latest|addendum|supersedes|最新|최신";
const LATEST: &str = "latest entry|newest entry|latest session|most recent entry|most recent session";
const COUNTED: &str = "session|day|iteration|round|sesion|sessao|sessione|сессия|会话|セッション|세션";
const GROWS_DOWN: &str =
    "append only|append new|append dated|append entries|append a|newest last|oldest first|at the bottom";
const GROWS_UP: &str = "newest first|latest first|most recent first|recent at the top|newest at the top|\
    newest at top|newest on top|newest entries first|newest entry first|reverse chronological|prepend";
const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

const HEAD_LINES: usize = 12;

/// What a heading says about when it was written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stamp {
    /// As `YYYYMMDD`.
    date: Option<u32>,
    session: Option<u32>,
    /// As `HHMM`.
    time: Option<u32>,
}

impl Stamp {
    pub fn is_entry(self) -> bool {
        self.date.is_some() || self.session.is_some()
    }

    /// `None` when the two do not tell.
    fn compare(self, other: Self) -> Option<Ordering> {
        let pairs = [self.date.zip(other.date), self.session.zip(other.session), self.time.zip(other.time)];
        pairs.into_iter().flatten().map(|(a, b)| a.cmp(&b)).find(|order| order.is_ne())
    }
}

pub struct Log {
    /// The line index and the stamp of each entry, in the file's order.
    entries: Vec<(usize, Stamp)>,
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
            |it: &&Section| it.label.style == Style::Heading(1) || mentions(&fold(text(it)), REPLACES);
        let entries: Vec<_> = headings().map(|it| (it.index, stamp(text(it)))).collect();
        Self {
            grows_down: direction(outline, &entries),
            entries,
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
        self.entries.iter().any(|&(other_line, other)| match other.compare(own) {
            Some(order) => order.is_gt(),
            None => {
                let is_same_day = own.date.is_some() && other.date.is_some() && other_line != line;
                is_same_day && self.grows_down == Some(other_line > line)
            }
        })
    }

    /// Whether the file's head is dated no earlier than any entry, so that a section above the log is kept up.
    pub fn is_kept_up(&self, section: &Section) -> bool {
        let first = self.entries.first().map_or(0, |(line, _)| *line);
        let head = self.dates.first().filter(|(line, _)| *line < first.min(HEAD_LINES));
        let newest = self.entries.iter().filter_map(|(_, stamp)| stamp.date).max();
        section.index < first && head.zip(newest).is_some_and(|((_, head), newest)| *head >= newest)
    }

    /// A file that has grown at its end for days has left its undated sections behind.
    fn has_grown_past(&self, section: &Section) -> bool {
        let below = self.entries.iter().filter(|(line, _)| *line > section.index);
        let dates: Vec<_> = below.filter_map(|(_, stamp)| stamp.date).collect();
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

/// The first `YYYY-MM-DD`, as `YYYYMMDD`.
pub fn date(text: &str) -> Option<u32> {
    let fits = |(at, byte): (usize, &u8)| {
        if at == 4 || at == 7 { b"-/.".contains(byte) } else { byte.is_ascii_digit() }
    };
    text.as_bytes().windows(10).find(|window| window.iter().enumerate().all(fits)).map(number)
}

fn number(text: &[u8]) -> u32 {
    text.iter().filter(|byte| byte.is_ascii_digit()).fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'))
}

/// `March 2, 2026` or `2 Mar 2026`.
fn spelt_date(words: &[&str]) -> Option<u32> {
    words.windows(3).find_map(|run| {
        let year = run[2].parse::<u32>().ok().filter(|year| (2000..2100).contains(year))?;
        [(run[0], run[1]), (run[1], run[0])].into_iter().find_map(|(month, day)| {
            let month = (1..).zip(MONTHS).find(|(_, name)| month.starts_with(name))?.0;
            let day =
                day.trim_end_matches(char::is_alphabetic).parse::<u32>().ok().filter(|day| *day <= 31)?;
            Some(year * 10_000 + month * 100 + day)
        })
    })
}

pub fn stamp(heading: &str) -> Stamp {
    let heading = &heading[..heading.floor_char_boundary(200)];
    if !heading.contains(char::is_numeric) {
        return Stamp::default();
    }
    let folded = fold(heading);
    let words: Vec<_> = folded.split(' ').collect();
    let session = words.windows(2).find_map(|pair| {
        let number = pair[1].trim_end_matches(char::is_alphabetic).parse().ok();
        // The year of `Session 2026-01-02` counts no sessions.
        number.filter(|&number| number < 2000 && is_among(pair[0], COUNTED))
    });
    let is_time =
        |window: &&[u8]| window[2] == b':' && [0, 1, 3, 4].iter().all(|&at| window[at].is_ascii_digit());
    let time =
        heading.as_bytes().windows(5).find(is_time).filter(|_| !mentions(&folded, "am|pm")).map(number);
    Stamp { date: date(heading).or_else(|| spelt_date(&words)), session, time }
}
