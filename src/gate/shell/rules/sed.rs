//! `sed`: its options, and the `w` and `e` commands in its script.

use super::{Call, Check, Rule, rule};
use crate::gate::shell::Effect;
use crate::gate::shell::target::Writes;
use crate::gate::shell::word::Word;

pub const RULES: &[Rule] = &[rule(
    "sed gsed",
    "edits files in place, or has a script that is not known to only print",
    Check::With(sed),
    &[
        ("sed -n '1,20p;/we/,+3{s/a[/]w/e/gp};$=' a", "read"),
        ("sed -E -e 's|a\\|w|b|2' -e '/x/I!d' -e ':a;N;$!ba;y/ab/cd/' a", "read"),
        ("sed '2a we add; w x' a", "read"),
        ("sed -n \"$((9 - 5)),$(grep -n x a | head -1 | cut -d: -f1)p\" a", "read read read read"),
        ("sed -n \"$(grep -n x a b | cut -d: -f1)p\" a", "read read opaque"),
        ("sed -i s/a/b/ a b", "write a b"),
        ("sed -i '' -e s/a/b/ a", "write a"),
        ("sed -ni.bak p a", "write a a.bak"),
        ("sed s/a/b/ a --in-pl", "write a"),
        ("sed -n 's/a/b/w out' a", "write out"),
        ("sed -n -e p -e '$w out' a", "write out"),
        ("sed s/a/b/e a", "opaque"),
        ("sed '1e rm x' a", "opaque"),
        ("sed -f script a", "opaque"),
        ("sed -n \"$script\" a", "opaque"),
        ("sed -n p \"$file\"", "opaque"),
    ],
)];

const VALUED: &str = "-e -f -l --expression --file --line-length";
const SWITCHES: &str =
    "-n -E -r -s -u -z --quiet --silent --regexp-extended --separate --null-data --posix --sandbox";

fn sed(call: &Call) -> Effect {
    let (words, suffix) = without_in_place(call.words);
    let args = super::Args::parse(&words, VALUED);
    let mut scripts: Vec<_> = args.values("-e --expression").collect();
    let mut files = &args.operands[..];
    if let ([script, rest @ ..], true) = (files, scripts.is_empty() && !args.has("-f --file")) {
        scripts.push(script);
        files = rest;
    }
    let script: Option<Vec<_>> = scripts.iter().map(|word| word.exact().or(word.sample.as_deref())).collect();
    let written = script.and_then(|lines| files_written(&lines.join("\n")));
    let written =
        written.filter(|files| files.is_empty() || scripts.iter().all(|word| word.sample.is_none()));
    let doubt = written.is_none() || args.has("-f --file") || !(args.unsure || args.only(SWITCHES, VALUED));
    let mut writes = Writes::of(&written.unwrap_or_default(), false);
    if let Some(suffix) = suffix {
        for &file in files {
            writes.add(file, false);
            if let Some(name) = file.exact().filter(|_| !suffix.is_empty()) {
                writes
                    .add(&Word { in_home: file.in_home, ..Word::literal(&format!("{name}{suffix}")) }, false);
            }
        }
        writes = writes.and_unseen(files.is_empty() || suffix.contains(['*', '/']));
    }
    call.unless(doubt, &args, writes)
}

/// Takes out `-i`, whose backup suffix is attached for GNU and a word of its own for BSD.
fn without_in_place(words: &[Word]) -> (Vec<Word>, Option<String>) {
    let (mut kept, mut suffix) = (Vec::new(), None);
    let mut words = words.iter().peekable();
    while let Some(word) = words.next() {
        let text = word.text.as_str();
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let short =
            text.strip_prefix('-').map(|letters| letters.trim_start_matches(['n', 'E', 'r', 's', 'u', 'z']));
        if name.len() > 2 && "--in-place".starts_with(name) {
            suffix = Some(value.into());
        } else if let Some(attached) = short.and_then(|rest| rest.strip_prefix(['i', 'I'])) {
            let bsd = |next: &&Word| {
                attached.is_empty()
                    && (next.text.is_empty() || matches!(&*next.text, ".bak" | ".orig" | ".tmp"))
            };
            suffix = Some(words.next_if(bsd).map_or(attached, |next| &next.text).into());
        } else {
            kept.push(word.clone());
        }
    }
    (kept, suffix)
}

/// `None` if the script runs a command or is not understood.
fn files_written(script: &str) -> Option<Vec<Word>> {
    let mut files = Vec::new();
    let mut rest = script;
    loop {
        rest = rest.trim_start_matches(|c: char| {
            c.is_whitespace() || c.is_ascii_digit() || ";{}$,~+!IM".contains(c)
        });
        let Some((command, after)) = next(rest) else { return Some(files) };
        let (line, below) = after.split_at(if "#rRwW".contains(command) { line_end(after) } else { 0 });
        rest = match command {
            '/' => delimited(after, '/', true)?,
            '\\' => next(after).and_then(|(delimiter, pattern)| delimited(pattern, delimiter, true))?,
            's' | 'y' => {
                let (delimiter, pattern) = next(after)?;
                let flags = delimited(delimited(pattern, delimiter, command == 's')?, delimiter, false)?;
                // The `w` and `e` flags are then read as the commands of the same names.
                flags.trim_start_matches(|c: char| c.is_ascii_digit() || "gpiImM \t".contains(c))
            }
            'w' | 'W' => {
                files.push(Word::literal(line.trim_start()));
                below
            }
            '#' | 'r' | 'R' => below,
            'a' | 'i' | 'c' => delimited(after, '\n', false).unwrap_or(""),
            ':' | 'b' | 't' | 'T' => after
                .trim_start_matches([' ', '\t'])
                .trim_start_matches(|c: char| c.is_alphanumeric() || c == '_'),
            _ if "pPdDnNgGhHxlqQzF=".contains(command) => after,
            _ => return None,
        };
    }
}

fn next(text: &str) -> Option<(char, &str)> {
    text.chars().next().map(|c| (c, &text[c.len_utf8()..]))
}

fn line_end(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// The text after the closing delimiter. In a pattern, one between square brackets does not close.
pub(super) fn delimited(mut text: &str, delimiter: char, pattern: bool) -> Option<&str> {
    loop {
        let (c, rest) = next(text)?;
        text = match c {
            _ if c == delimiter => return Some(rest),
            '\\' => next(rest)?.1,
            '[' if pattern => after_class(rest)?,
            _ => rest,
        };
    }
}

fn after_class(text: &str) -> Option<&str> {
    let text = text.strip_prefix('^').unwrap_or(text);
    let mut text = text.strip_prefix(']').unwrap_or(text);
    loop {
        text = match (text.get(..2), next(text)?) {
            (Some("[:"), _) => text[2..].split_once(":]")?.1,
            (Some("[." | "[="), _) | (_, ('\n', _)) => return None,
            (_, (']', rest)) => return Some(rest),
            (_, (_, rest)) => rest,
        };
    }
}
