//! Finds secrets in text that we are about to store.
//!
//! One pass tries each detector where a word starts. A detector that fails has looked a bounded way
//! ahead and one that succeeds consumes what it read, so time is linear. Nothing is compiled.

mod assignment;
mod login;
mod private_key;
#[cfg(test)]
mod tests;
mod token;
mod value;

use std::borrow::Cow;
use std::ops::Range;

const REDACTED: &str = "[redacted]";

/// Where a secret is, and its kind.
type Found = (Range<usize>, &'static str);

/// The text with each secret replaced by `[redacted]`, and the kinds found, each named once.
pub fn redact(text: &str) -> (Cow<'_, str>, Vec<&'static str>) {
    let mut kinds = Vec::new();
    let mut text = Cow::Borrowed(text);
    // Taking a secret out can uncover one that was glued to it.
    for _ in 0..4 {
        let Some(cleaner) = pass(&text, &mut kinds) else { break };
        text = cleaner.into();
    }
    (text, kinds)
}

/// Makes one item again of a private key that was read as an item a line, so that `redact` can find it.
pub fn rejoin_keys(items: &mut Vec<String>) {
    let text = items.join("\n");
    let mut keys = Vec::<Range<usize>>::new();
    for (at, _) in text.match_indices("-----") {
        let floor = keys.last().map_or(0, |key| key.end);
        keys.extend((at >= floor).then(|| private_key::find(&text, at, floor)).flatten().map(|(key, _)| key));
    }
    let (mut keys, mut start) = (keys.into_iter().peekable(), 0);
    for item in std::mem::take(items) {
        while keys.next_if(|key| key.end <= start).is_some() {}
        let continues_key = keys.peek().is_some_and(|key| key.start < start);
        start += item.len() + 1;
        match items.last_mut().filter(|_| continues_key) {
            Some(last) => last.extend(["\n", &item]),
            None => items.push(item),
        }
    }
}

fn pass(text: &str, kinds: &mut Vec<&'static str>) -> Option<String> {
    let bytes = text.as_bytes();
    let mut clean = String::new();
    let (mut copied, mut at, mut near_aws_until) = (0, 0, 0);
    let mut command = login::Command::default();
    while at < bytes.len() {
        let found = match bytes[at] {
            b'\n' => {
                command.line_ended(&text[..at]);
                None
            }
            b':' => login::in_url(text, at),
            b'-' if starts_word(bytes, at) => private_key::find(text, at, copied)
                .or_else(|| command.password_flag(text, at))
                .or_else(|| assignment::find(text, at)),
            b'-' => private_key::find(text, at, copied),
            byte if byte.is_ascii_alphanumeric() && starts_word(bytes, at) => {
                command.notice(&text[at..]);
                if ["aws", "AKIA"].iter().any(|word| starts_with_any_case(&text[at..], word)) {
                    near_aws_until = at + 200;
                }
                let may_be_aws = at < near_aws_until && !text[..at].ends_with(['/', '+']);
                token::find(text, at)
                    .or_else(|| may_be_aws.then(|| token::aws_secret(text, at))?)
                    .or_else(|| login::in_header(text, at))
                    .or_else(|| assignment::find(text, at))
            }
            _ => None,
        };
        let Some((secret, kind)) = found else {
            at += 1;
            continue;
        };
        // A provider's own name for the secret says more than "token".
        let kind = token::find(text, secret.start).map_or(kind, |(_, kind)| kind);
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
        clean.push_str(&text[copied..secret.start]);
        clean.push_str(REDACTED);
        (copied, at) = (secret.end, secret.end);
    }
    (copied > 0).then(|| clean + &text[copied..])
}

/// Words also start after a spelt-out `\n`, a percent escape and a terminal colour.
fn starts_word(bytes: &[u8], at: usize) -> bool {
    match &bytes[..at] {
        [] | [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'2' | b'3', _] => true,
        [.., b'[' | b';', b'0'..=b'9', b'm'] | [.., b'[' | b';', b'0'..=b'9', b'0'..=b'9', b'm'] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

/// The start of the text for as long as its bytes are accepted, up to `most` of them.
fn leading(text: &str, most: usize, accept: impl Fn(u8) -> bool) -> &str {
    &text[..text.floor_char_boundary(text.bytes().take(most).take_while(|&byte| accept(byte)).count())]
}

fn starts_with_any_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}
