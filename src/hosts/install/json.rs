//! Edits a JSON settings file by splicing its text, so that a removal is the exact inverse of an
//! insertion. (The parser's own editor reflows the containers that it touches.)
//!
//! Nothing records which containers we made, so their layout says it: ours have a line break at
//! both ends, and one that we found empty keeps a bracket against what we put in it.

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::text;

/// JSON with comments and trailing commas, which some hosts take, and nothing looser.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};
const FIX: &str = "Fix the file and try again. It was left as it is.";

pub(super) struct Settings {
    name: &'static str,
    bom: String,
    /// Blank for a file that is not there.
    body: String,
}

/// An object or array, as offsets into the text.
struct Container {
    range: Range,
    is_object: bool,
    items: Vec<Item>,
}

struct Item {
    /// The key, or the index in an array.
    step: String,
    range: Range,
    /// Where the comma after it is.
    comma: Option<usize>,
}

impl Settings {
    pub fn new(name: &'static str, contents: Option<String>) -> Self {
        let mut bom = contents.unwrap_or_default();
        let body = bom.split_off(bom.len() - text::without_bom(&bom).len());
        Self { name, bom, body }
    }

    /// `None` once nothing is left of a file that we made.
    pub fn into_text(self) -> Option<String> {
        (!self.body.is_empty()).then(|| self.bom + &self.body)
    }

    /// The whole file, or null if it is blank.
    pub fn value(&self) -> Result<Value> {
        jsonc_parser::parse_to_serde_value(&self.body, &SYNTAX).map_err(|error| self.unparseable(&error))
    }

    /// Adds a member under a key, or with no key an element, making the containers on the way.
    pub fn add(&mut self, path: &[&str], key: Option<&str>, value: Value) -> Result<()> {
        let Some(container) = self.container(path)? else {
            let made = key.map_or_else(|| json!([value]), |key| json!({key: value}));
            return match path.split_last() {
                Some((last, parent)) => self.add(parent, Some(last), made),
                None => {
                    self.body = format!("{}{made:#}\n", self.body);
                    Ok(())
                }
            };
        };
        if container.is_object != key.is_some() {
            return Err(self.misshapen(path, container.range.start));
        }
        let newline = text::line_ending(&self.body);
        let last = container.items.last();
        let indent = match last.map(|item| (item.range.start, self.indent_at(item.range.start))) {
            Some((start, indent)) if self.gap_before(start).contains('\n') => indent.to_string(),
            _ => format!("{}{}", self.indent_at(container.range.start), self.indent_unit()),
        };
        let closing_gap = self.gap_before(container.range.end - 1);
        let at = container.range.end - 1 - closing_gap.len();
        let bare = last.is_none() && at == container.range.start + 1;
        let lead =
            if bare && closing_gap.contains('\n') { String::new() } else { format!("{newline}{indent}") };
        let label = key.map(|key| format!("{}: ", json!(key))).unwrap_or_default();
        let rendered = self.pretty(&value).replace('\n', &format!("{newline}{indent}"));
        let trailing_comma = if last.is_some_and(|item| item.comma.is_some()) { "," } else { "" };
        self.body.insert_str(at, &format!("{lead}{label}{rendered}{trailing_comma}"));
        if let Some(Item { comma: None, range, .. }) = last {
            self.body.insert(range.end, ',');
        }
        Ok(())
    }

    /// Removes a member or element, and with it each container that we made and that held nothing else.
    pub fn remove(&mut self, path: &[&str]) -> Result<()> {
        let Some((step, parent)) = path.split_last() else {
            // What stood before our object was there before it.
            let start = self.container(&[])?.map_or(0, |root| root.range.start);
            self.body.truncate(start);
            return Ok(());
        };
        let Some(Container { range, items, .. }) = self.container(parent)? else { return Ok(()) };
        let Some(index) = items.iter().position(|item| item.step == *step) else { return Ok(()) };
        let item = &items[index];
        let start = item.range.start - self.gap_before(item.range.start).len();
        let only_a_break = |gap: &str| gap.contains('\n') && gap.trim().is_empty();
        let rest_of_file = if parent.is_empty() { &self.body[range.end..] } else { "" };
        if only_a_break(&self.body[range.start + 1..item.range.start])
            && only_a_break(&self.body[item.range.end..range.end - 1])
            && rest_of_file.trim().is_empty()
        {
            return self.remove(parent);
        }
        self.body.replace_range(start..item.comma.map_or(item.range.end, |comma| comma + 1), "");
        if let (None, Some(comma)) = (item.comma, items[..index].last().and_then(|before| before.comma)) {
            self.body.remove(comma);
        }
        Ok(())
    }

    /// The object or array at a path, if something is there.
    fn container(&self, path: &[&str]) -> Result<Option<Container>> {
        let collect = CollectOptions { tokens: true, ..CollectOptions::default() };
        let parsed = parse_to_ast(&self.body, &collect, &SYNTAX).map_err(|error| self.unparseable(&error))?;
        let Some(mut node) = parsed.value.as_ref() else { return Ok(None) };
        for (depth, step) in path.iter().enumerate() {
            let child = match (node, step.parse::<usize>()) {
                (Node::Object(object), _) => {
                    let mut same = object.properties.iter().filter(|member| member.name.as_str() == *step);
                    let first = same.next();
                    if let Some(second) = same.next() {
                        return Err(self.fault(second.range().start, format!("`{step}` is there twice")));
                    }
                    first.map(|member| &member.value)
                }
                (Node::Array(array), Ok(index)) => array.elements.get(index),
                _ => return Err(self.misshapen(&path[..depth], node.start())),
            };
            let Some(child) = child else { return Ok(None) };
            node = child;
        }
        let tokens = parsed.tokens.unwrap_or_default();
        let item = |step: String, range: Range| {
            let next = tokens.get(tokens.partition_point(|token| token.range.start < range.end));
            Item {
                step,
                range,
                comma: next.filter(|next| next.token == Token::Comma).map(|next| next.range.start),
            }
        };
        let items = match node {
            Node::Object(object) => object
                .properties
                .iter()
                .map(|member| item(member.name.as_str().into(), member.range()))
                .collect(),
            Node::Array(array) => array
                .elements
                .iter()
                .enumerate()
                .map(|(index, it)| item(index.to_string(), it.range()))
                .collect(),
            _ => return Err(self.misshapen(path, node.start())),
        };
        Ok(Some(Container { range: node.range(), is_object: node.as_object().is_some(), items }))
    }

    fn gap_before(&self, offset: usize) -> &str {
        let before = &self.body[..offset];
        &before[before.trim_end().len()..]
    }

    fn indent_at(&self, offset: usize) -> &str {
        indent_of(&self.body[self.body[..offset].rfind('\n').map_or(0, |newline| newline + 1)..])
    }

    fn indent_unit(&self) -> &str {
        let members = self.body.lines().filter(|line| line.trim_start().starts_with('"'));
        members.map(indent_of).find(|indent| !indent.is_empty()).unwrap_or("  ")
    }

    fn pretty(&self, value: &Value) -> String {
        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(self.indent_unit().as_bytes());
        let written = value.serialize(&mut Serializer::with_formatter(&mut bytes, formatter));
        written.ok().and_then(|()| String::from_utf8(bytes).ok()).unwrap_or_else(|| value.to_string())
    }

    fn unparseable(&self, error: &jsonc_parser::errors::ParseError) -> Error {
        self.fault(error.range().start, format!("not valid JSON: {}", error.kind()))
    }

    fn misshapen(&self, path: &[&str], offset: usize) -> Error {
        let what = if path.is_empty() { "the file".into() } else { format!("`{}`", path.join(".")) };
        self.fault(offset, format!("{what} does not have the shape that the host expects"))
    }

    fn fault(&self, offset: usize, problem: String) -> Error {
        Error::at(self.name, text::line_at(&self.body, offset), problem).hint(FIX)
    }
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
