//! Secrets that a name gives away: `DB_PASSWORD=…`, `"api_key": "…"`, `--token …`.
//!
//! The less the name and the punctuation prove, the more the value itself must look like a secret.

use super::value::{self, Value};
use super::{Found, is_listed, leading};

#[derive(Clone, Copy, PartialEq)]
enum Name {
    /// People choose these, so any word may be one.
    Password,
    /// Machines choose these, so a short or plain word is none.
    Token,
    /// `key` and `auth` name many harmless things.
    Vague,
}

#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// `name=value`
    Tight,
    /// `name: value` and `name = value`
    Spaced,
    /// `<name>value</name>`
    Element,
    /// `--name value`
    Flag,
    /// `name is value`, and `NAME value` as in a Dockerfile
    Sentence,
}

/// How a name ends once its separators are gone. The first match counts.
const ENDINGS: &[(&[&str], Name)] = &[
    (&["password", "passwd", "passphrase", "dbpass", "smtppass", "mysqlpwd"], Name::Password),
    (&["secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "secretkeybase"], Name::Token),
    (&["accountkey", "signingkey", "encryptionkey", "masterkey", "authkey", "licensekey"], Name::Token),
    (&["key", "auth", "pass", "pwd", "credential", "credentials", "signature", "sig", "cookie"], Name::Vague),
];

fn in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

pub(super) fn find(text: &str, at: usize) -> Option<Found> {
    // The whole name was tried where it began.
    if matches!(text.as_bytes()[..at], [.., before, b'-' | b'_'] if in_name(before)) {
        return None;
    }
    let name = leading(&text[at..], 100, in_name);
    let (link, start) = link(text, at + name.len(), name)?;
    let before = &text[..at];
    let class = classify(name, before)?;
    let value = Value::at(text, start);
    if link == Link::Element && !value.after().starts_with("</") {
        return None;
    }
    let sample = value.sample;
    let bare = value.quote.is_none_or(|quote| quote == b'`');
    let shouted = !name.contains(char::is_lowercase);
    // A quoted password may well open a bracket that it never closes.
    let unclosed = !bare && sample.starts_with(['<', '{', '[']) && !sample.contains(['>', '}', ']']);
    let names_itself = sample.eq_ignore_ascii_case(name);
    // The quote in `ask('Password: ', x)` closes a string.
    let closes = value.quote.is_some() && sample.starts_with([',', ')']);
    if sample.len() < 3
        || names_itself
        || closes
        || value::is_stand_in(sample) && !unclosed
        || bare && is_source(&value, link, shouted)
    {
        return None;
    }
    let one_word = !sample.contains(' ');
    let odd = one_word && value::is_unlike_prose(sample);
    let lettered = sample.contains(char::is_alphabetic);
    let is_secret = match (class, link) {
        (Name::Password, Link::Sentence) => odd,
        (Name::Password, _) if odd || !bare => true,
        (Name::Password, Link::Tight | Link::Element) => true,
        (Name::Password, Link::Flag) => !is_prose_word(sample) && !before.ends_with("the "),
        (Name::Password, Link::Spaced) => {
            value.ends_line() && !is_prose_word(sample) && (name.contains('_') || starts_line(before))
        }
        (Name::Token, Link::Sentence) => odd && sample.len() >= 16,
        (Name::Token, _) => {
            let stated = !bare || matches!(link, Link::Tight | Link::Element);
            let least = if name.eq_ignore_ascii_case("token") && !stated { 8 } else { 6 };
            let is_entry =
                link == Link::Spaced && value.ends_line() && (name.contains('_') || starts_line(before));
            let plain_will_do = match sample.len() {
                20.. if link == Link::Flag => sample.bytes().all(|byte| byte.is_ascii_alphanumeric()),
                _ if !stated && !is_entry => false,
                20.. => true,
                8.. if shouted => !is_prose_word(sample),
                10.. => !sample.contains('-') && !is_prose_word(sample) && (stated || name != "token"),
                _ => false,
            };
            odd && sample.len() >= if lettered { least } else { 12 } || one_word && lettered && plain_will_do
        }
        (Name::Vague, Link::Sentence) => false,
        (Name::Vague, _) => one_word && is_random(sample, name, shouted),
    };
    is_secret.then(|| (value.range(), if class == Name::Password { "password" } else { "token" }))
}

/// Whether an unquoted value is source code, not a setting.
fn is_source(value: &Value, link: Link, shouted: bool) -> bool {
    let sample = value.sample;
    if shouted && link == Link::Tight {
        // An env file holds `Hello.World` as it stands.
        let looks_up = ["env.", "secrets.", "/"].iter().any(|part| sample.contains(part));
        return value::is_code(sample) && (looks_up || sample.ends_with(['(', '[']));
    }
    // `connect(password=db_password)` and `token: &CsrfToken,`
    let is_name =
        sample.trim_start_matches('&').bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    value::is_code(sample)
        || is_name && !value.ends_line() && classify(sample, "").is_some() && sample != "secret"
}

/// The punctuation after a name, and where the value starts.
fn link(text: &str, name_end: usize, name: &str) -> Option<(Link, usize)> {
    let skip =
        |at: usize, most, set: &[u8]| at + leading(&text[at..], most, |byte| set.contains(&byte)).len();
    let closed = skip(name_end, 3, b"\"'`*\\]");
    let sign = skip(closed, 40, b" \t");
    let after = match text.as_bytes()[sign..] {
        [b'=', b'=', ..] | [b':', b':' | b'/', ..] => return None,
        [b':', b'*', b'*', b' ', ..] => sign + 3,
        [b':' | b'?', b'=', ..] | [b'=', b'>', ..] => sign + 2,
        [b'=' | b':', ..] => sign + 1,
        [b'>', ..] if text[..name_end - name.len()].ends_with('<') && sign == name_end => {
            return Some((Link::Element, sign + 1));
        }
        _ if sign == closed => return None,
        [b'i', b's', b' ', ..] => return Some((Link::Sentence, sign + 3)),
        [b'-', ..] => return None,
        _ if name.starts_with("--") => return (closed == name_end).then_some((Link::Flag, sign)),
        _ => return (name.contains('_') || name == "password").then_some((Link::Sentence, sign)),
    };
    let start = skip(after, 40, b" \t");
    match (text.as_bytes()[sign] == b'=' && sign == name_end, start == after) {
        (true, true) => Some((Link::Tight, start)),
        // `PASSWORD= command` sets nothing.
        (true, false) if text.as_bytes()[after - 1] == b'=' => Some((Link::Sentence, start)),
        _ => Some((Link::Spaced, start)),
    }
}

fn classify(name: &str, before: &str) -> Option<Name> {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let ends_with = |ending: &&str| {
        let mut letters = name.bytes().rev().filter(u8::is_ascii_alphanumeric);
        ending
            .bytes()
            .rev()
            .all(|byte| letters.next().is_some_and(|letter| letter.eq_ignore_ascii_case(&byte)))
    };
    let Some(&(_, class)) = ENDINGS.iter().find(|(endings, _)| endings.iter().any(ends_with)) else {
        // `DB_PASSWORD_PROD`
        let (stem, last) = name.rsplit_once('_')?;
        let is_variant = is_listed(last, "prod production staging dev test live old new value");
        return if is_variant { classify(stem, before) } else { None };
    };
    let follows = |word: &str| {
        before
            .get(before.len().saturating_sub(word.len())..)
            .is_some_and(|end| end.eq_ignore_ascii_case(word))
    };
    Some(match class {
        Name::Vague if name.ends_with("_PASS") || matches!(name, "Pwd" | "pwd") => Name::Password,
        Name::Vague
            if name.eq_ignore_ascii_case("key")
                && ["api ", "access ", "secret "].into_iter().any(follows) =>
        {
            Name::Token
        }
        class => class,
    })
}

/// Hex and UUIDs are hashes and ids, unless a setting such as `MAILGUN_KEY` holds them.
fn is_random(sample: &str, name: &str, shouted: bool) -> bool {
    let harmless =
        name.split(['_', '-']).any(|part| is_listed(part, "public pub cache idempotency primary gpg"));
    let is_hex = sample.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let jumbled =
        || sample.split(['-', '_', '/', ':', '=']).any(|part| part.len() >= 16 && value::is_jumbled(part));
    !harmless && sample.len() >= 16 && if is_hex { shouted } else { jumbled() }
}

fn is_prose_word(word: &str) -> bool {
    const WORDS: &str = "flag flags option options argument parameter switch value and the for from with was \
        not when should must can will instead only now but has takes prompt reset rotate done missing wrong \
        invalid incorrect unknown hidden same see ask set pending blank weak bcrypt scrypt plaintext secretstr text";
    is_listed(word, WORDS)
        || value::is_term(word)
        || word.ends_with("ed") && word.bytes().all(|byte| byte.is_ascii_lowercase())
}

fn starts_line(before: &str) -> bool {
    let mut rest = before.bytes().rev().take(80).skip_while(|byte| b" \t-*\"'".contains(byte));
    matches!(rest.next(), None | Some(b'\n' | b'.'))
}
