//! Times, and how we write them. The only module that uses `chrono`, whose successor is `jiff`.

use chrono::{DateTime, NaiveDate, SecondsFormat, TimeDelta, Utc};

use crate::text::count;

pub type Time = DateTime<Utc>;
pub type Span = TimeDelta;
pub type Day = NaiveDate;

/// For the front ends alone. Everything below them is told the time.
pub fn now() -> Time {
    Utc::now()
}

pub fn day(time: Time) -> Day {
    time.date_naive()
}

/// A full time, or a day taken at its start.
pub fn parse(text: &str) -> Option<Time> {
    text.parse().ok().or_else(|| Some(text.parse::<Day>().ok()?.and_hms_opt(0, 0, 0)?.and_utc()))
}

pub fn to_unix(time: Time) -> i64 {
    time.timestamp()
}

pub fn from_unix(seconds: i64) -> Option<Time> {
    Time::from_timestamp(seconds, 0)
}

/// `2027-01-02 10:00 UTC`.
pub fn readable(time: Time) -> String {
    time.format("%Y-%m-%d %H:%M UTC").to_string()
}

/// `2027-01-02T10:00:00Z`.
pub fn to_second(time: Time) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

pub fn to_millisecond(time: Time) -> String {
    time.to_rfc3339_opts(SecondsFormat::Millis, true)
}

/// `20270102`, for a file's name.
pub fn day_digits(time: Time) -> String {
    time.format("%Y%m%d").to_string()
}

/// `20270102T100000`, for a file's name.
pub fn second_digits(time: Time) -> String {
    time.format("%Y%m%dT%H%M%S").to_string()
}

/// `just now`, `5 minutes ago`, `3 days ago`.
pub fn age(elapsed: Span) -> String {
    let minutes = usize::try_from(elapsed.num_minutes()).unwrap_or(0);
    match minutes {
        0 => "just now".into(),
        1..120 => format!("{} ago", count(minutes, "minute")),
        120..2880 => format!("{} ago", count(minutes / 60, "hour")),
        _ => format!("{} ago", count(minutes / 1440, "day")),
    }
}
