//! Text as YAML that versions 1.1 and 1.2 both read back unchanged.

use super::scan::keys;

/// One line that reads back as exactly `text` in block context: plain when that is safe.
pub fn scalar(text: &str) -> String {
    if is_plain(text) { text.into() } else { quoted(text) }
}

/// `[a, "b, c"]`, on one line.
pub fn flow_list(items: &[String]) -> String {
    let item = |text: &String| {
        if text.contains([',', '[', ']', '{', '}', ':', '?']) { quoted(text) } else { scalar(text) }
    };
    format!("[{}]", items.iter().map(item).collect::<Vec<_>>().join(", "))
}

/// `text` in double quotes, on one line.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if needs_escape(c) => quoted.push_str(&format!("\\u{:04X}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn is_plain(text: &str) -> bool {
    const TYPED: [&str; 14] =
        ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "~", "=", "<<", ".inf", ".nan"];
    let unsigned = text.trim_start_matches('+');
    !text.is_empty()
        && text.trim() == text
        && !text.starts_with(|c| "-?:,[]{}#&*!|>'\"%@`".contains(c))
        && !text.starts_with("...")
        && !text.ends_with(':')
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(needs_escape)
        && !TYPED.iter().any(|word| unsigned.eq_ignore_ascii_case(word))
        && !may_be_number_or_date(unsigned)
}

fn may_be_number_or_date(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == '_')
        && text.chars().all(|c| c.is_ascii_hexdigit() || "_.:+- xXoOtTzZ".contains(c))
}

/// Replaces, removes (`None`) or appends top-level keys. Values are rendered already, and one that starts
/// with a newline is a block. All other lines stay, and so does a comment after a replaced value.
pub fn set_keys(yaml: &str, entries: &[(&str, Option<String>)]) -> String {
    let yaml = &*super::with_plain_gaps(yaml);
    let found = keys(yaml);
    let first_line = found.first().map_or("", |key| &yaml[key.lines.clone()]);
    let indent = &first_line[..first_line.len() - first_line.trim_start_matches(' ').len()];
    let entry = |name: &str, value: &str| {
        let gap = if value.is_empty() || value.starts_with('\n') { "" } else { " " };
        format!("{indent}{name}:{gap}{}", value.trim_end_matches('\n').replace('\n', &format!("\n{indent}")))
    };
    let (mut result, mut copied) = (String::new(), 0);
    for key in &found {
        let Some((name, value)) = entries.iter().find(|(name, _)| *name == key.name) else { continue };
        result.push_str(&yaml[copied..key.lines.start]);
        copied = key.lines.end;
        if let Some(value) = value {
            let comment = yaml[key.value_end..key.lines.end].trim_end();
            // `#12` was part of the old value to whoever typed it.
            let comment = if comment.trim_start().starts_with("# ") { comment } else { "" };
            result.extend([&entry(name, value), comment, "\n"]);
        }
    }
    result.push_str(&yaml[copied..]);
    for (name, value) in entries.iter().filter(|(name, _)| found.iter().all(|key| key.name != *name)) {
        if let Some(value) = value {
            let newline = if result.is_empty() || result.ends_with('\n') { "" } else { "\n" };
            result.extend([newline, &entry(name, value), "\n"]);
        }
    }
    result
}
