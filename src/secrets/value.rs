//! Reads the value after a name or flag, and tells what it looks like.

use std::ops::Range;

use super::{is_listed, leading};

/// How much of a value is judged.
const SAMPLE: usize = 200;

pub(super) struct Value<'a> {
    /// The value, or the start of a long one.
    pub sample: &'a str,
    pub quote: Option<u8>,
    start: usize,
    text: &'a str,
}

impl<'a> Value<'a> {
    pub fn at(text: &'a str, at: usize) -> Self {
        let (quote, start) = match text.as_bytes()[at..] {
            [b'\\', quote @ b'"', ..] => (Some(quote), at + 2),
            [quote @ (b'"' | b'\'' | b'`'), ..] => (Some(quote), at + 1),
            _ => (None, at),
        };
        let mut value = Self { sample: "", quote, start, text };
        value.sample = value.read(SAMPLE);
        value
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.read(usize::MAX).len()
    }

    pub fn after(&self) -> &'a str {
        &self.text[self.start + self.sample.len()..]
    }

    pub fn ends_line(&self) -> bool {
        let after = self.after();
        let after = &after[leading(after, 40, |byte| byte == b' ').len()..];
        after.is_empty() || after.starts_with(['\r', '\n', '#']) || after.starts_with("\\n")
    }

    fn read(&self, most: usize) -> &'a str {
        let rest = &self.text[self.start..];
        let bytes = rest.as_bytes();
        let nested = self.quote.is_some() && self.text[..self.start].ends_with("\\\"");
        let starts_ascii = bytes.first().is_some_and(u8::is_ascii);
        let mut end = 0;
        while end < bytes.len().min(most) {
            end += match (self.quote, &bytes[end..]) {
                (_, [b'\n' | b'\r', ..]) => break,
                (Some(_), [b'\\', b'"', ..]) if nested => break,
                (Some(b'"'), [b'\\', b'"' | b'\\', ..]) => 2,
                (Some(quote), [byte, ..]) if *byte == quote => break,
                (None, [b' ' | b'\t' | b'"' | b'\'' | b'`', ..] | [b'\\', b'n' | b'r' | b'"', ..]) => break,
                (None, [b'<', b'/', ..] | [b']', b'(', ..]) => break,
                (None, [b'&' | b';' | b',', ..]) if starts_pair(&rest[end + 1..]) => break,
                // Scripts without spaces run straight on from an ASCII value.
                (None, [0xe2..=0xff, ..]) if starts_ascii => break,
                _ => 1,
            };
        }
        let value = &rest[..rest.floor_char_boundary(end)];
        if self.quote.is_some() {
            value
        } else {
            value.trim_end_matches(['.', ',', ':', ';', ')', ']', '}', '&'])
        }
    }
}

/// The next `name=` of a query or a connection string.
fn starts_pair(text: &str) -> bool {
    let name = leading(text, 40, |byte| byte.is_ascii_alphanumeric() || b"_- ".contains(&byte));
    !name.is_empty() && text[name.len()..].starts_with('=')
}

/// `xxxx`, `****` and `your-key-here`.
pub(super) fn is_filler(value: &str) -> bool {
    const WORDS: &str = "your here example placeholder changeme redacted todo tbd insert replace";
    let blank = |part: &str| part.chars().all(|c| matches!(c, 'x' | 'X' | '*' | '.' | '…' | '•'));
    let parts = || value.split(['-', '_', ' ', '/']);
    parts().all(blank)
        || parts().next_back().is_some_and(|last| last.len() >= 4 && blank(last))
        || !value.ends_with(|c: char| c.is_ascii_digit())
            && !parts().any(is_jumbled)
            && parts().any(|part| is_listed(part, WORDS))
}

/// Something that stands for a secret: filler, a variable, a template, a path or a keyword.
pub(super) fn is_stand_in(value: &str) -> bool {
    const KEYWORDS: &str = "true false null nil none undefined yes no on off n/a string str bool int any \
        password token required optional unset empty";
    let variable = |name: &str| {
        let name = name.split(['/', ':', '%']).next().unwrap_or(name);
        let spelt = |letter: fn(&u8) -> bool, digits: bool| {
            name.bytes().all(|byte| letter(&byte) || byte == b'_' || digits && byte.is_ascii_digit())
        };
        name.starts_with(['{', '('])
            || spelt(u8::is_ascii_uppercase, true)
            || spelt(u8::is_ascii_alphabetic, false)
    };
    let is_path = value.starts_with('/') && !value.split('/').any(is_jumbled);
    is_path
        || is_filler(value)
        || is_listed(value, KEYWORDS)
        || value.strip_prefix(['$', '%']).is_some_and(variable)
        || value.starts_with(['<', '{', '['])
        || value.ends_with('…')
        || ["./", "../", "~/", "C:\\", "http://", "https://", "op://", "arn:"]
            .iter()
            .any(|start| value.starts_with(start))
}

/// An expression or a type: `read_token()`, `process.env.KEY`, `Option<String>`, `API_TOKEN`.
pub(super) fn is_code(value: &str) -> bool {
    let value = value.trim_start_matches('&');
    let name = leading(value, SAMPLE, |byte| byte.is_ascii_alphanumeric() || b"_.:/".contains(&byte));
    let parts = || name.split(['_', '.', ':', '/']);
    let wordy = |part: &str| part.bytes().filter(u8::is_ascii_digit).count() <= 2 && !is_jumbled(part);
    if name.is_empty() || !parts().all(wordy) {
        return false;
    }
    match value[name.len()..].chars().next() {
        Some(next) => {
            matches!(next, '(' | '[' | '<')
                || value[name.len()..].strip_prefix('!').is_some_and(|rest| rest.starts_with(['(', '[']))
        }
        None if name.contains("::") => true,
        None if name.contains(|c: char| c.is_ascii_digit()) => name.contains('/') && name.contains('.'),
        None => name.contains(['.', ':', '/']) || name.contains('_') && !name.contains(char::is_lowercase),
    }
}

/// Changes between digits, capitals and small letters more often than any name does.
pub(super) fn is_jumbled(word: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = word.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    word.len() >= 8 && changes >= 5 && changes * 5 >= word.len() * 2
}

/// No word of a sentence: it has digits or symbols, and names no algorithm.
pub(super) fn is_unlike_prose(value: &str) -> bool {
    let inner = value.trim_matches(['*', '(', '&']).trim_end_matches(['!', '?', ':']);
    let odd = |c: char| c.is_ascii_digit() || "!@#$%^&*+=".contains(c);
    value.len() >= 6 && (inner.contains(odd) || inner.len() >= 16 && is_jumbled(inner)) && !is_term(inner)
}

/// An algorithm or a measure: `argon2id`, `256-bit`.
pub(super) fn is_term(word: &str) -> bool {
    const TERMS: &str = "sha1 sha256 sha512 sha-1 sha-256 argon2 argon2id pbkdf2 base64 base32 oauth2 hs256 \
        rs256 es256 aes256 aes-256 ed25519 utf-8 1password auth0 bit byte char chars character digit day hour minute";
    is_listed(word, TERMS) || word.split_once('-').is_some_and(|(_, unit)| is_listed(unit, TERMS))
}
