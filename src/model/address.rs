use std::fmt;

use super::role;
use crate::text;

/// The line that says which window a prompt is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub to: String,
    pub project: Option<String>,
    pub freeze: Option<String>,
}

impl Address {
    /// The first address line among a prompt's first three non-blank lines.
    pub fn of_prompt(prompt: &str) -> Option<Self> {
        text::without_bom(prompt)
            .lines()
            .filter(|line| !line.trim().is_empty())
            .take(3)
            .find_map(Self::of_line)
    }

    fn of_line(line: &str) -> Option<Self> {
        // A paste may arrive quoted, or escaped by a Markdown editor.
        let line = line.trim_start_matches(|c: char| c.is_whitespace() || ">`*\"'\\".contains(c));
        let (inner, _) = line.strip_prefix('[')?.split_once(']')?;
        let mut words = inner.trim_end_matches('\\').split_whitespace();
        words.next().filter(|word| word.eq_ignore_ascii_case("handoff"))?;
        let value = |key: &str| {
            let pair = words
                .clone()
                .filter_map(|word| word.split_once('='))
                .find(|pair| pair.0.eq_ignore_ascii_case(key));
            pair.map(|(_, value)| role::fold(&text::clip(value, 200)))
        };
        Some(Self { to: value("to")?, project: value("project"), freeze: value("freeze") })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[handoff to={}", self.to)?;
        for (key, value) in [("project", &self.project), ("freeze", &self.freeze)] {
            if let Some(value) = value {
                write!(f, " {key}={value}")?;
            }
        }
        f.write_str("]")
    }
}
