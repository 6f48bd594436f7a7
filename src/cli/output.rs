//! Results go to stdout and the rest to stderr. Nothing reaches a terminal without its escapes being spelt out.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use serde::Serialize;
use serde_json::json;
use similar::TextDiff;
use unicode_width::UnicodeWidthStr;

use crate::environment::variable;
use crate::error::{Error, Kind};
use crate::ops::Outcome;
use crate::store::Edit;
use crate::{secrets, text};

/// Styles travel as Unicode noncharacters, so that they survive when real escapes do not.
#[derive(Clone, Copy)]
pub enum Style {
    Plain,
    Bold,
    Dim,
    Good,
    Warning,
    Bad,
}

const MARKS: [(char, &str); 6] = [
    ('\u{fdd0}', "\x1b[0m"),
    ('\u{fdd1}', "\x1b[1m"),
    ('\u{fdd2}', "\x1b[2m"),
    ('\u{fdd3}', "\x1b[32m"),
    ('\u{fdd4}', "\x1b[33m"),
    ('\u{fdd5}', "\x1b[31m"),
];

impl Style {
    pub fn on(self, text: impl std::fmt::Display) -> String {
        format!("{}{text}{}", MARKS[self as usize].0, MARKS[Self::Plain as usize].0)
    }
}

fn is_mark(c: char) -> bool {
    (MARKS[0].0..=MARKS[5].0).contains(&c)
}

fn emit(mut stream: impl Write + IsTerminal, text: &str) {
    let colour = stream.is_terminal()
        && variable("NO_COLOR").is_none()
        && variable("TERM").is_none_or(|term| term != "dumb");
    let mut shown = String::with_capacity(text.len() + 1);
    for c in text::printable(text).chars() {
        match MARKS.iter().filter(|_| is_mark(c)).find(|mark| mark.0 == c) {
            Some((_, escape)) => shown.extend(colour.then_some(*escape)),
            None => shown.push(c),
        }
    }
    shown.extend((!shown.is_empty() && !shown.ends_with('\n')).then_some('\n'));
    // A closed pipe is a quiet success.
    let _ = stream.write_all(shown.as_bytes());
}

pub fn say(text: &str) {
    emit(io::stdout().lock(), text);
}

pub fn tell(text: &str) {
    emit(io::stderr().lock(), text);
}

/// Rows with their columns lined up. The last cell of a row may be any length.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |cell: &str| cell.split(is_mark).map(UnicodeWidthStr::width).sum::<usize>();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row[..row.len().saturating_sub(1)].iter().enumerate()) {
        widths[column] = width(cell).max(widths[column]);
    }
    let mut table = String::new();
    for row in rows {
        for (column, cell) in
            row.iter().enumerate().filter(|(column, _)| widths[*column] > 0 || column + 1 == row.len())
        {
            table += cell;
            table.extend(std::iter::repeat_n(
                ' ',
                if column + 1 == row.len() { 0 } else { widths[column] + 2 - width(cell) },
            ));
        }
        table.truncate(table.trim_end_matches(' ').len());
        table.push('\n');
    }
    table
}

pub fn numbered(items: &[String]) -> String {
    items
        .iter()
        .enumerate()
        .map(|(index, item)| format!("{}. {}\n", index + 1, item.replace('\n', "\n   ")))
        .collect()
}

/// Context lines can come from other people's files, so secrets are redacted.
pub fn diff(edits: &[Edit]) -> String {
    let one = |edit: &Edit| {
        let name = |text: &Option<String>, side: &str| {
            text.as_ref().map_or("/dev/null".into(), |_| format!("{side}/{}", edit.path))
        };
        let (before, after) =
            (edit.before.as_deref().unwrap_or_default(), edit.after.as_deref().unwrap_or_default());
        let lines =
            TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(before, after);
        lines
            .unified_diff()
            .context_radius(2)
            .header(&name(&edit.before, "a"), &name(&edit.after, "b"))
            .to_string()
    };
    let styled = |line: &str| match line.chars().next() {
        Some('+') => Style::Good.on(line) + "\n",
        Some('-') => Style::Bad.on(line) + "\n",
        _ => format!("{line}\n"),
    };
    secrets::redact(&edits.iter().map(one).collect::<String>()).0.lines().map(styled).collect()
}

pub struct Output {
    pub json: bool,
    pub dry_run: bool,
}

impl Output {
    /// `describe` gives the text for a person. JSON objects also say what was written, and what went wrong.
    pub fn present<T: Serialize>(
        &self,
        outcome: &Outcome<T>,
        describe: impl FnOnce(&T) -> String,
    ) -> ExitCode {
        if self.json {
            print_json(&outcome.report(self.dry_run));
        } else {
            if self.dry_run {
                say(&diff(&outcome.edits));
            }
            say(&describe(&outcome.value));
        }
        outcome
            .warnings
            .iter()
            .for_each(|warning| tell(&format!("{} {warning}", Style::Warning.on("warning:"))));
        if self.dry_run && !outcome.edits.is_empty() {
            tell("This was a dry run: nothing was written.");
        }
        outcome.problem.as_ref().map_or(ExitCode::SUCCESS, complain)
    }

    /// Like `present`, for a result that is itself a verdict.
    pub fn verdict<T: Serialize>(
        &self,
        outcome: &Outcome<T>,
        allowed: bool,
        describe: impl FnOnce(&T) -> String,
    ) -> ExitCode {
        let code = self.present(outcome, describe);
        if allowed { code } else { Kind::Refused.exit_code().into() }
    }

    /// `Wrote a, b.`, or nothing in a dry run, whose diff has said it.
    pub fn written(&self, edits: &[Edit]) -> String {
        let paths: Vec<_> = edits
            .iter()
            .map(|edit| edit.path.as_str())
            .filter(|path| !path.ends_with(".gitattributes"))
            .collect();
        if self.dry_run || paths.is_empty() { String::new() } else { format!("Wrote {}\n", paths.join(", ")) }
    }

    pub fn fail(&self, error: &Error) -> ExitCode {
        if self.json {
            print_json(&json!({ "error": error }));
        }
        complain(error)
    }
}

fn print_json(value: &impl Serialize) {
    let mut bytes = serde_json::to_vec_pretty(value).unwrap_or_default();
    bytes.push(b'\n');
    let _ = io::stdout().write_all(&bytes);
}

fn complain(error: &Error) -> ExitCode {
    let label = if error.kind == Kind::Refused { "refused:" } else { "error:" };
    tell(&format!("{} {}", Style::Bad.on(label), error.message));
    error.hint.iter().for_each(|hint| tell(&format!("{} {hint}", Style::Bold.on("next:"))));
    error.kind.exit_code().into()
}
