//! The end of a check's output, fit to be stored and shown.

use crate::{secrets, text};

const LINES: usize = 20;
const LINE_BYTES: usize = 400;
/// Far more than is shown, so that a secret in the lines shown is seen whole.
const WINDOW: usize = 128 << 10;

#[derive(Default)]
pub(super) struct Tail {
    bytes: Vec<u8>,
    cut: bool,
}

impl Tail {
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > 2 * WINDOW {
            self.bytes.drain(..self.bytes.len() - WINDOW);
            self.cut = true;
        }
    }

    pub fn text(&self) -> String {
        let output = String::from_utf8_lossy(&self.bytes);
        // The cut may have split a secret, so its line goes, or the first half of an endless one.
        let half = output.floor_char_boundary(output.len() / 2);
        let start = if self.cut { output[..half].find('\n').unwrap_or(half) } else { 0 };
        // Colours go first: they can sit inside a secret.
        let plain: Vec<String> = output[start..].lines().map(as_shown).collect();
        let plain = plain.join("\n");
        let clean = secrets::redact(&plain).0;
        let mut lines: Vec<_> = clean.trim_end().lines().rev().take(LINES).map(shorten).collect();
        lines.reverse();
        text::printable(lines.join("\n").trim_start_matches('\n')).into()
    }
}

/// Without escapes, and of a line that was redrawn only its last state.
fn as_shown(line: &str) -> String {
    let plain = anstream::adapter::strip_str(line).to_string();
    plain.trim_end().rsplit('\r').next().unwrap_or_default().into()
}

/// Either end of a long line may hold the reason.
fn shorten(line: &str) -> String {
    if line.len() <= LINE_BYTES {
        return line.into();
    }
    let end = &line[line.ceil_char_boundary(line.len() - LINE_BYTES / 2)..];
    format!("{}{end}", text::clip(line, LINE_BYTES / 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(output: &str) -> String {
        let mut tail = Tail::default();
        output.as_bytes().chunks(1000).for_each(|chunk| tail.push(chunk));
        assert!(tail.bytes.len() <= 2 * WINDOW);
        tail.text()
    }

    #[test]
    fn escapes_and_redrawn_text_are_dropped() {
        assert_eq!(shown("\x1b[31mred\x1b[0m\r\n10%\r100%\n\x1b]0;title\x07é\n\n"), "red\n100%\né");
    }

    #[test]
    fn a_secret_is_redacted_before_any_cut() {
        let key =
            format!("-----BEGIN PRIVATE {}-----\n{}", "KEY", format!("{}\n", "aB3d".repeat(16)).repeat(40));
        assert_eq!(shown(&key), "[redacted]");
        let line = format!("{} ghp_\x1b[1m{} {}", "x".repeat(500), "aB3d".repeat(9), "y".repeat(180));
        assert!(shown(&line).contains("x [redacted] y"));
    }

    #[test]
    fn endless_output_keeps_its_end() {
        let text = shown(&("é".repeat(300_000) + " failed"));
        assert!(text.len() <= LINE_BYTES && text.ends_with("é failed"));
    }
}
