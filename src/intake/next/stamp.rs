//! When a log's entry was written, as people write dates.

use std::cmp::Ordering;

use crate::intake::vocabulary::{fold, is_among};

const COUNTED: &str = "session|day|week|iteration|round|sesion|sessao|sessione|сессия|会话|セッション|세션";
const MONTHS: [&str; 12] = [
    "jan*|enero|gennaio|ocak|январ*",
    "feb*|fev*|subat|феврал*",
    "mar|march|marzo|marco|mars|marz|mart|март*",
    "apr*|abr*|avril|nisan|апрел*",
    "may|mai|mayo|maio|maggio|mayis|май|мая",
    "jun*|juin|giugno|haziran|июн*",
    "jul*|juillet|luglio|temmuz|июл*",
    "aug*|agosto|aout|agustos|август*",
    "sep*|set|setembro|settembre|eylul|сентябр*",
    "oct*|okt*|out|outubro|ottobre|ekim|октябр*",
    "nov*|kasim|ноябр*",
    "dec*|dez*|dic*|aralik|декабр*",
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Stamp {
    /// As `YYYYMMDD`: read day first, and month first. They differ for `05/11/2026`.
    dates: Option<[u32; 2]>,
    session: Option<u32>,
    /// As `HHMM`.
    time: Option<u32>,
}

impl Stamp {
    pub fn is_entry(self) -> bool {
        self.dates.is_some() || self.session.is_some()
    }

    pub fn date(self) -> Option<u32> {
        self.dates.filter(|[a, b]| a == b).map(|[date, _]| date)
    }

    /// `None` when the two do not tell.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        let sessions = self.session.zip(other.session).map(|(a, b)| a.cmp(&b));
        let times = self.time.zip(other.time).map(|(a, b)| a.cmp(&b));
        let orders = match self.dates.zip(other.dates) {
            Some((a, b)) if a == b => [None, sessions, times],
            // One file writes its dates one way, so a date that can be read only one way settles both.
            Some((a, b)) => {
                let valid = (0..2).filter(|&way| is_valid(a[way]) && is_valid(b[way]));
                let mut orders = valid.map(|way| a[way].cmp(&b[way]));
                [orders.next().filter(|first| orders.all(|order| order == *first)), sessions, None]
            }
            None => [None, sessions, None],
        };
        orders.into_iter().flatten().find(|order| order.is_ne())
    }
}

fn is_valid(date: u32) -> bool {
    (1..=12).contains(&(date / 100 % 100)) && (1..=31).contains(&(date % 100))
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

/// `2026年3月2日`, `02.03.2026`, `March 2, 2026` or `2 de marzo de 2026`, and where among the words it starts.
fn worded_date(words: &[&str]) -> Option<(usize, [u32; 2])> {
    let digits = |word: &str| word.trim_end_matches(char::is_alphabetic).parse::<u32>().ok();
    let year = |word| digits(word).filter(|year| (2000..2100).contains(year));
    let small = |word| digits(word).filter(|number| *number <= 31);
    let month = |word| (1..).zip(MONTHS).find(|(_, names)| is_among(word, names)).map(|(month, _)| month);
    words.windows(3).enumerate().find_map(|(at, run)| {
        let (year, pairs) = match (year(run[0]), small(run[0]), small(run[1])) {
            (Some(year), _, month) => (year, [(month?, small(run[2])?); 2]),
            (_, Some(a), Some(b)) => (year(run[2])?, [(b, a), (a, b)]),
            (_, Some(day), None) => (year(run[2])?, [(month(run[1])?, day); 2]),
            (_, None, day) => (year(run[2])?, [(month(run[0])?, day?); 2]),
        };
        Some((at, pairs.map(|(month, day)| year * 10_000 + month * 100 + day)))
            .filter(|(_, dates)| dates.iter().any(|date| is_valid(*date)))
    })
}

pub fn stamp(heading: &str) -> Stamp {
    let heading = &heading[..heading.floor_char_boundary(200)];
    if !heading.contains(char::is_numeric) {
        return Stamp::default();
    }
    let folded = fold(&heading.replace(['年', '月', '日', '년', '월', '일'], " "));
    let words: Vec<_> = folded.split(' ').filter(|word| *word != "de").collect();
    let worded = worded_date(&words);
    let session = words.windows(2).enumerate().find_map(|(at, pair)| {
        let number = pair[1].trim_end_matches(char::is_alphabetic).parse().ok()?;
        // No part of the date in `Session 02/03/2026` counts sessions.
        (is_among(pair[0], COUNTED) && worded.is_none_or(|(start, _)| start != at + 1)).then_some(number)
    });
    let is_time =
        |window: &&[u8]| window[2] == b':' && [0, 1, 3, 4].iter().all(|&at| window[at].is_ascii_digit());
    let has_half_days = words.iter().any(|word| word.ends_with("pm") && word.len() <= 4);
    let time = heading.as_bytes().windows(5).find(is_time).filter(|_| !has_half_days).map(number);
    Stamp { dates: date(heading).map(|date| [date; 2]).or(worded.map(|(_, dates)| dates)), session, time }
}

/// For `[2026-03-02 10:03] …` or `- 2026-03-02: …`.
pub fn opening_stamp(line: &str) -> Option<Stamp> {
    let text = line.trim_start_matches(['-', '*', '[', ' ']);
    date(text.get(..10)?).map(|_| stamp(&text[..text.floor_char_boundary(20)]))
}
