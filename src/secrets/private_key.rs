//! PEM private keys: whole, on one line with `\n` spelt out, or cut off at either end.

use super::{Found, leading};

/// No word of prose is this long.
const KEY_LINE: usize = 20;
const DASHES: &str = "-----";

/// Text before `floor` has been dealt with.
pub(super) fn find(text: &str, at: usize, floor: usize) -> Option<Found> {
    let rest = &text[at..];
    let range = if let Some(begin) = marker(rest, "-----BEGIN ") {
        let body = &rest[begin..];
        at..at + begin + whole(body).or_else(|| without_end(body))?
    } else {
        let end = marker(rest, "-----END ")?;
        floor + without_beginning(&text[floor..at])?..at + end
    };
    Some((range, "private key"))
}

fn marker(text: &str, opening: &str) -> Option<usize> {
    let rest = text.strip_prefix(opening)?;
    let label = leading(rest, 40, |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' ');
    (label.contains("PRIVATE KEY") && rest[label.len()..].starts_with(DASHES))
        .then_some(opening.len() + label.len() + DASHES.len())
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=')
}

/// The length up to and including the end marker, unless what lies between is prose.
fn whole(body: &str) -> Option<usize> {
    let inside = &body[..body.find(DASHES)?];
    let end = marker(&body[inside.len()..], "-----END ")?;
    let key: usize = inside.split(|c| !is_base64(c)).map(str::len).filter(|&run| run >= KEY_LINE).sum();
    let is_short_key = inside.lines().all(|line| !line.trim().contains(' '))
        && inside.split(|c| !is_base64(c)).any(|run| run.len() >= 4);
    (key * 3 > inside.len() || is_short_key).then_some(inside.len() + end)
}

/// The length of the key lines that follow a begin marker.
fn without_end(body: &str) -> Option<usize> {
    let (mut at, mut end, mut new_line) = (0, None, false);
    while at < body.len() {
        let rest = &body[at..];
        let digits = leading(rest, usize::MAX, |byte| byte != b'=' && is_base64(byte.into())).len();
        let run = digits + leading(&rest[digits..], 2, |byte| byte == b'=').len();
        let ends_line = run == rest.len() || rest[run..].starts_with(['\r', '\n', '\\', '"', '…']);
        let is_stub = new_line && (ends_line || rest[run..].starts_with("...")) && !is_word(&rest[..run]);
        if ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"].iter().any(|header| rest.starts_with(header)) {
            at += leading(rest, 100, |byte| !b"\n\\".contains(&byte)).len();
        } else if run >= KEY_LINE || run > 0 && is_stub {
            at += run;
            (end, new_line) = (Some(at), false);
        } else if rest.starts_with("\\n") || rest.starts_with("\\r") {
            (at, new_line) = (at + 2, true);
        } else if rest.starts_with([' ', '\t', '\r', '\n', '>']) {
            new_line |= rest.starts_with('\n');
            at += 1;
        } else {
            break;
        }
    }
    end
}

fn is_word(run: &str) -> bool {
    run.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
}

/// Where the key lines before an end marker start. Only the last of them may be short.
fn without_beginning(before: &str) -> Option<usize> {
    let (mut rest, mut start) = (before, None);
    for line in 0.. {
        let trimmed = rest.trim_end();
        rest = trimmed.strip_suffix('\\').unwrap_or(trimmed).trim_end_matches("\\n");
        let earlier = rest.trim_end_matches(is_base64);
        if rest.len() - earlier.len() >= 2 * KEY_LINE {
            start = Some(earlier.len());
        } else if line > 0 {
            break;
        }
        rest = earlier;
    }
    start
}
