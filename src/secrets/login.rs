//! Passwords in URLs, in HTTP headers and after a program's one-letter flag.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::value::{self, Value};
use super::{Found, leading, starts_with_any_case};

/// `scheme://user:password@host`, given the place of the first colon.
pub(super) fn in_url(text: &str, at: usize) -> Option<Found> {
    let rest = text[at..].strip_prefix("://")?;
    let in_url = |byte: u8| !byte.is_ascii_whitespace() && !b"\"`".contains(&byte);
    let user = leading(rest, 256, |byte| in_url(byte) && !b":/?#[".contains(&byte));
    let start = at + "://".len();
    let Some(after) = rest[user.len()..].strip_prefix(':') else {
        let (token, _) = user.split_once('@')?;
        return (token.len() >= 20 && value::is_jumbled(token))
            .then(|| (start..start + token.len(), "token"));
    };
    let after = leading(after, 2048, in_url);
    let after = after.split_once("://").map_or(after, |(this_url, _)| this_url);
    // People leave `@` and `/` unescaped in passwords.
    let first = after.find('@')?;
    let host_end = after[first..].find(['/', '?', ',']).map_or(after.len(), |end| first + end);
    let (password, host) = after[..host_end].rsplit_once('@')?;
    let is_port = password.split_once(['/', '?', ',']).is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    let start = start + user.len() + 1;
    (!is_port && !host.starts_with("sha256:") && !value::is_stand_in(password))
        .then(|| (start..start + password.len(), "password in a URL"))
}

/// `Bearer …`, `Basic …`, and any scheme after `Authorization:`.
pub(super) fn in_header(text: &str, at: usize) -> Option<Found> {
    let rest = &text[at..];
    let opening =
        ["bearer ", "basic ", "authorization"].into_iter().find(|word| starts_with_any_case(rest, word))?;
    let mut start = at + opening.len();
    let mut stated = false;
    if opening == "authorization" {
        let link = leading(&text[start..], 8, |byte| b"\"'\\:= ".contains(&byte));
        if !link.contains([':', '=']) {
            return None;
        }
        start += link.len();
        let schemes = ["bearer ", "basic ", "token ", "bot ", "apikey "];
        if let Some(scheme) = schemes.iter().find(|scheme| starts_with_any_case(&text[start..], scheme)) {
            start += scheme.len();
            stated = true;
        }
    }
    start += leading(&text[start..], 8, |byte| byte == b' ').len();
    let token = |most| {
        leading(&text[start..], most, |byte| byte.is_ascii_alphanumeric() || b"-._~+/=|%".contains(&byte))
            .trim_end_matches('.')
    };
    let sample = token(200);
    let is_login = STANDARD_NO_PAD
        .decode(sample.trim_end_matches('='))
        .is_ok_and(|pair| pair.len() >= 3 && pair.contains(&b':') && pair.iter().all(u8::is_ascii_graphic));
    let is_token = opening != "basic "
        && !value::is_stand_in(sample)
        && (stated && sample.len() >= 24 || !value::is_code(sample))
        && (value::is_unlike_prose(sample.trim_end_matches('=')) && (stated || sample.len() >= 12)
            || stated && sample.len() >= 16);
    (is_login || is_token).then(|| (start..start + token(usize::MAX).len(), "authorization header"))
}

/// The program named earlier on this line, if one of its short flags takes a password.
#[derive(Default)]
pub(super) struct Command(&'static [&'static str]);

impl Command {
    pub fn notice(&mut self, rest: &str) {
        self.0 = match leading(rest, 12, |byte| byte.is_ascii_alphanumeric()) {
            "curl" => &["-u ", "-su ", "-u", "--user ", "--user=", "--proxy-user "],
            "mysql" | "mysqldump" | "mysqladmin" | "mariadb" => &["-p"],
            "sshpass" => &["-p ", "-p"],
            "docker" | "podman" if rest[6..].starts_with(" login ") => &["-p "],
            "redis" if rest.starts_with("redis-cli ") => &["-a "],
            "ssh" | "scp" | "docker" | "mkdir" | "git" => &[],
            _ => return,
        };
    }

    pub fn line_ended(&mut self, before: &str) {
        if !before.ends_with('\\') && !before.ends_with("\\\r") {
            self.0 = &[];
        }
    }

    pub fn password_flag(&self, text: &str, at: usize) -> Option<Found> {
        let flag =
            self.0.iter().find(|flag| text[at..].starts_with(**flag) && text[..at].ends_with([' ', '\t']))?;
        let value = Value::at(text, at + flag.len());
        let user = if flag.contains('u') { value.sample.find(':')? + 1 } else { 0 };
        (!value::is_stand_in(&value.sample[user..])).then(|| {
            let whole = value.range();
            (whole.start + user..whole.end, "password")
        })
    }
}
