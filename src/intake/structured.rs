//! YAML and JSON as entries.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::field::Entry;
use super::items::Item;
use super::vocabulary::field_named;
use crate::error::{Error, Result};
use crate::yaml::{self, Node};

pub fn yaml_entries(name: &str, yaml: &str, first_line: usize) -> Result<Vec<Entry>> {
    let Node::Map(pairs) = yaml::tree_of_prose(name, yaml, first_line)? else {
        return Err(
            Error::at(name, first_line, "expected keys with values").hint("Write `next: the next action`.")
        );
    };
    let line_count = yaml.lines().count();
    let mut keys = yaml::keys(yaml).into_iter();
    let entries = pairs.into_iter().map(|(label, node)| {
        let (line, count) =
            keys.next().map_or((1, line_count), |key| (key.line, yaml[key.lines].lines().count()));
        let line = first_line + line - 1;
        entry(label, &node, line..line + count)
    });
    Ok(entries.collect())
}

pub fn json_entries(name: &str, json: &str, first_line: usize) -> Result<Vec<Entry>> {
    let fault = |line: usize, error: serde_json::Error| {
        let message = error.to_string();
        let problem = message.split(" at line ").next().unwrap_or_default();
        Error::at(name, line + error.line().saturating_sub(1), format!("not valid JSON: {problem}"))
            .hint("Give one object, such as {\"next\": \"the next action\"}.")
    };
    let mut reader = serde_json::Deserializer::from_str(json);
    let pairs = reader.deserialize_map(Pairs).and_then(|pairs| reader.end().map(|()| pairs));
    let (mut entries, mut counted, mut line) = (Vec::new(), 0, first_line);
    for (label, raw) in pairs.map_err(|error| fault(first_line, error))? {
        let raw = raw.get();
        let offset = raw.as_ptr().addr() - json.as_ptr().addr();
        line += json[counted..offset].matches('\n').count();
        counted = offset;
        let node = match serde_json::from_str(raw).map_err(|error| fault(line, error))? {
            Value::Number(_) => Node::Text(raw.into()),
            value => node(value),
        };
        entries.push(entry(label, &node, line..line + raw.lines().count()));
    }
    Ok(entries)
}

pub fn entry(label: String, node: &Node, lines: std::ops::Range<usize>) -> Entry {
    let item = |text: String| Item::new(text.trim_end(), lines.start);
    let items = node.texts().into_iter().map(item).collect();
    Entry {
        field: field_named(&label),
        label,
        lines,
        items,
        is_list: matches!(node, Node::List(_)),
        has_more: false,
    }
}

fn node(value: Value) -> Node {
    match value {
        Value::Null => Node::Null,
        Value::String(text) => Node::Text(text),
        Value::Array(items) => Node::List(items.into_iter().map(node).collect()),
        Value::Object(pairs) => Node::Map(pairs.into_iter().map(|(key, value)| (key, node(value))).collect()),
        other => Node::Text(other.to_string()),
    }
}

/// Keeps a repeated key, which a map would drop.
struct Pairs;

impl<'de> Visitor<'de> for Pairs {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
