//! YAML as people type it. The only module that uses `serde_yaml`, whose successor is `serde-saphyr`.
//!
//! Reading goes through the library, after checks that it does not make. Writing does not: it leaves
//! `no` and dates unquoted, and it cannot keep comments.

mod node;
mod scan;
#[cfg(test)]
mod tests;
mod write;

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, SeqAccess, Visitor};

use crate::error::{Error, Result};
use crate::text::line_at;
pub use node::Node;
use scan::quote_cut_values;
pub use scan::{Key, LINE_BREAKS, keys};
pub use write::{flow_list, quoted, scalar, set_keys};

const MAX_DEPTH: usize = 32;
const TOO_DEEP: &str = "nested more than 32 levels deep";
const RETYPED: &str = "a number or boolean where text belongs";
/// Each one costs another pass over the text.
const MAX_RETYPED: usize = 16;

/// Reads `yaml`, which starts on line `first_line` (1-based) of `file`.
pub fn parse<T: DeserializeOwned>(file: &str, yaml: &str, first_line: usize) -> Result<T> {
    if is_flat(yaml)
        && let Ok(value) = serde_yaml::from_str(yaml)
    {
        return Ok(value);
    }
    shape(file, yaml, first_line)?;
    let mut yaml = Cow::Borrowed(yaml);
    let mut retries = 0..MAX_RETYPED;
    loop {
        let error = match serde_yaml::from_str(&yaml) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        match retries.next().and_then(|_| quote_retyped(&yaml, &error)) {
            Some(quoted) => yaml = quoted.into(),
            None => return Err(located(file, first_line, &error)),
        }
    }
}

/// Whether [`shape`] could find no fault that the library misses, so that one pass is enough:
/// no alias, no tag, no key twice, and too little indentation and too few brackets to nest deeply.
fn is_flat(yaml: &str) -> bool {
    let is_shallow = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '-', '?', ':']).len() <= 4;
    let may_be_tag = |(at, _)| !yaml[..at].ends_with(char::is_alphanumeric);
    let has_distinct_keys = || {
        let mut names: Vec<_> = keys(yaml).iter().map(|key| key.name).collect();
        names.sort_unstable();
        names.windows(2).all(|pair| pair[0] != pair[1])
    };
    let may_have_alias = yaml.contains('&') && yaml.contains('*');
    !may_have_alias
        && !yaml.match_indices('!').any(may_be_tag)
        && yaml.bytes().filter(|byte| b"[{".contains(byte)).count() <= 10
        && yaml.split(LINE_BREAKS).all(is_shallow)
        && has_distinct_keys()
}

/// The document with quotes around what YAML would cut or refuse: `fix #12`, `fix: this`, `` `make` it ``.
/// Where a value's end is unknown, text that a `wanted` key would lose is an error.
pub fn quote_prose(
    file: &str,
    yaml: &str,
    first_line: usize,
    wanted: impl Fn(&str) -> bool,
) -> Result<String> {
    let yaml = quote_sentences(&with_plain_gaps(yaml));
    if scan::first_cut(&yaml, &wanted).is_none() {
        return Ok(yaml);
    }
    let yaml = quote_cut_values(&yaml);
    let Some(line) = scan::first_cut(&yaml, &wanted) else { return Ok(yaml) };
    Err(Error::at(file, first_line + line - 1, "`#` starts a comment here, and text would be lost")
        .hint("Put that item in double quotes."))
}

/// Like [`parse`], for a document of unknown shape. Every scalar is the text that was typed.
pub fn tree(file: &str, yaml: &str, first_line: usize) -> Result<Node> {
    let shape = shape(file, yaml, first_line)?;
    if shape == Node::Null {
        return Ok(shape);
    }
    node::AsTyped(&shape)
        .deserialize(serde_yaml::Deserializer::from_str(yaml))
        .map_err(|error| located(file, first_line, &error))
}

/// Like [`tree`], but an unquoted value means all that was typed.
pub fn tree_of_prose(file: &str, yaml: &str, first_line: usize) -> Result<Node> {
    tree(file, &quote_prose(file, yaml, first_line, |_| true)?, first_line)
}

/// Pasted text may have a no-break space after a key, where YAML wants a plain one.
fn with_plain_gaps(yaml: &str) -> Cow<'_, str> {
    if !yaml.contains(":\u{a0}") {
        return yaml.into();
    }
    let is_key = |key: &str| key.chars().all(|c| c.is_alphanumeric() || c == '_');
    let plain = |line: &str| match line.split_once(":\u{a0}") {
        Some((key, value)) if is_key(key) => format!("{key}: {value}"),
        _ => line.into(),
    };
    yaml.split_inclusive('\n').map(plain).collect()
}

/// Quotes the one-line values and list items of top-level keys that YAML would refuse, or take for a tag or a map.
fn quote_sentences(yaml: &str) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for key in keys(yaml) {
        let entry = yaml[key.lines.clone()].trim_end();
        let is_list = || {
            let mut lines = entry.lines();
            lines.next().is_some_and(|line| line.trim_end().ends_with(':') && !line.contains(": "))
                && lines.all(|line| line.trim_start().starts_with("- "))
        };
        let (lead, skipped) = match entry.contains('\n') {
            false => (": ", 0),
            true if is_list() => ("- ", 1),
            true => continue,
        };
        for line in crate::markdown::lines(entry).skip(skipped) {
            let line_text = entry[line.start..line.end].trim_end();
            let value = line_text.split_once(lead).map(|(_, value)| value.trim_start());
            if let Some(value) = value.filter(|value| needs_quotes(value)) {
                let end = key.lines.start + line.start + line_text.len();
                result.extend([&yaml[copied..end - value.len()], &quoted(value)]);
                copied = end;
            }
        }
    }
    result + &yaml[copied..]
}

fn needs_quotes(value: &str) -> bool {
    let before_comment = value.split(" #").next().unwrap_or(value);
    let is_sentence = before_comment.contains(": ") || before_comment.ends_with(':');
    value.starts_with(['`', '@', '!', '%'])
        || value.starts_with('*') && value[1..].contains('*')
        || is_sentence && !value.starts_with(['"', '\'', '[', '{', '#', '&', '|', '>'])
}

fn shape(file: &str, yaml: &str, first_line: usize) -> Result<Node> {
    // The library takes quadratic time over deep nesting before we see any of it.
    if let Some(offset) = scan::too_deep(yaml) {
        return Err(Error::at(file, first_line + line_at(yaml, offset) - 1, TOO_DEEP).hint(hint(TOO_DEEP)));
    }
    let budget = (yaml.len() * 4 + 4096).into();
    node::Shape { depth: 0, budget: &budget }
        .deserialize(serde_yaml::Deserializer::from_str(yaml))
        .map_err(|error| located(file, first_line, &error))
}

/// A visitor that takes a list or a scalar is shown `1.10` as `1.1`. So it objects, and we quote the word.
fn quote_retyped(yaml: &str, error: &serde_yaml::Error) -> Option<String> {
    let start = error.location().filter(|_| error.to_string().contains(RETYPED))?.index();
    let (before, rest) = yaml.split_at_checked(start)?;
    let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-._".contains(c)).unwrap_or(rest.len());
    (end > 0).then(|| format!("{before}\"{}\"{}", &rest[..end], &rest[end..]))
}

fn located(file: &str, first_line: usize, error: &serde_yaml::Error) -> Error {
    let message = error.to_string();
    // The library's own line numbers count from the start of the YAML, not of the file.
    let (problem, positions) = message.split_once(" at line ").unwrap_or((&message, ""));
    // An unclosed quote or bracket is noticed late; the second position is where it opened.
    let opened = positions
        .split_once(", while ")
        .filter(|(_, context)| ["quoted scalar", "flow", "simple key"].iter().any(|it| context.contains(it)))
        .and_then(|(_, context)| context.split_once(" at line ")?.1.split(' ').next()?.parse().ok());
    let line = opened.or(error.location().map(|at| at.line())).unwrap_or(1);
    Error::at(file, first_line + line - 1, crate::text::clip(problem, 300)).hint(hint(problem))
}

fn hint(problem: &str) -> &'static str {
    let says = |words: &str| problem.contains(words);
    if says(node::DUPLICATE) || says("duplicate field") {
        "Keep one of the two."
    } else if says(TOO_DEEP) || says(node::ALIASES) {
        "Write the values out as plain text and lists."
    } else if says("missing field") {
        "Add that key."
    } else if says("unknown variant") || says("unknown field") {
        "Use one of the names listed."
    } else {
        "Write `key: value`, with the value in double quotes if it holds `: ` or starts with punctuation."
    }
}

/// For `deserialize_with`: a scalar as typed, or null as the empty string.
pub fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(Option::<String>::deserialize(deserializer)?.unwrap_or_default())
}

/// For `deserialize_with` under [`parse`]: a list, one scalar or null.
pub fn texts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    deserializer.deserialize_any(Texts)
}

struct Texts;

macro_rules! object_to_retyped {
    ($($visit:ident: $type:ty),*) => {$(
        fn $visit<E: de::Error>(self, _: $type) -> Result<Self::Value, E> {
            Err(E::custom(RETYPED))
        }
    )*};
}

impl<'de> Visitor<'de> for Texts {
    type Value = Vec<String>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("text or a list of texts")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Vec::new())
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(if text.is_empty() { Vec::new() } else { vec![text.into()] })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element::<Option<String>>()? {
            items.extend(item);
        }
        Ok(items)
    }

    object_to_retyped!(visit_bool: bool, visit_i64: i64, visit_u64: u64);
    object_to_retyped!(visit_i128: i128, visit_u128: u128, visit_f64: f64);
}
