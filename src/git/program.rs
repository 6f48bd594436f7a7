//! Starts git, and carries its paths, which are bytes, in strings.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::platform;

/// Set inside git's own hooks, or by users, these would point git elsewhere or change what a path means.
const OVERRIDES: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

/// Git on the index that it was given: during `commit -a` that is a temporary one.
pub(super) fn git_on_given_index(dir: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(dir).arg("--no-optional-locks").stdin(Stdio::null());
    for name in OVERRIDES {
        command.env_remove(name);
    }
    command
}

pub(super) fn git(dir: &Path) -> Command {
    let mut command = git_on_given_index(dir);
    command.env_remove("GIT_INDEX_FILE").stderr(Stdio::null());
    command
}

/// What git printed, if it ran and succeeded.
pub(super) fn ask(dir: &Path, arguments: &[&str]) -> Option<String> {
    let output = git(dir).args(arguments).output().ok()?;
    output.status.success().then(|| to_text(&output.stdout))
}

const ESCAPE: char = char::REPLACEMENT_CHARACTER;

/// A byte that is not UTF-8 becomes U+FFFD and two hex digits, which `to_path` reverses.
pub(super) fn to_text(bytes: &[u8]) -> String {
    let escape = |bytes: &[u8]| bytes.iter().map(|byte| format!("{ESCAPE}{byte:02x}")).collect::<String>();
    let escaped_escape = escape(ESCAPE.to_string().as_bytes());
    bytes
        .utf8_chunks()
        .map(|chunk| chunk.valid().replace(ESCAPE, &escaped_escape) + &escape(chunk.invalid()))
        .collect()
}

pub(super) fn to_path(text: &str) -> PathBuf {
    let mut pieces = text.split(ESCAPE);
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend(format!("{ESCAPE}{piece}").bytes()),
        }
    }
    platform::path_from_bytes(bytes)
}

/// A path as git spells it.
pub(super) fn spelling(path: &Path) -> Vec<u8> {
    let separator = |&byte: &u8| if char::from(byte) == std::path::MAIN_SEPARATOR { b'/' } else { byte };
    path.as_os_str().as_encoded_bytes().iter().map(separator).collect()
}
