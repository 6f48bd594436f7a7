//! The eight-label freeze template, and other `Label: value` text, as entries.

use std::collections::BTreeSet;

use super::field::{Entry, Field};
use super::items::{Item, Shape, bullet, is_rule, items, unwrapped};
use super::label::{Label, Style, banner, is_closing_tag, label_at};
use super::structured;
use super::vocabulary::{field_named, template_field};
use crate::mirror::lines::{Kind, Line};
use crate::yaml::{self, Node};

/// Which of the eight labels stand on lines of one kind.
pub fn labels_in(lines: &[Line], kind: Kind) -> BTreeSet<Field> {
    let of_kind = (0..lines.len()).filter(|&index| lines[index].kind == kind);
    of_kind.filter_map(|index| template_field(label_at(lines, index)?.name)).collect()
}

pub fn is_fenced(lines: &[Line]) -> bool {
    let outside = labels_in(lines, Kind::Text).len();
    let inside = labels_in(lines, Kind::Code).len();
    inside > outside && (inside > 2 || outside == 0)
}

/// Every line is in one entry. Those outside the template are in entries with no label.
pub fn entries(lines: &[Line]) -> Vec<Entry> {
    let mut lines = lines.to_vec();
    if is_fenced(&lines) {
        for line in &mut lines {
            line.kind = if line.kind == Kind::Code { Kind::Text } else { Kind::Comment };
        }
    }
    let mut starts = vec![(0, None::<Label>)];
    let (mut current, mut seen) = (None, BTreeSet::new());
    for (index, line) in lines.iter().enumerate() {
        let (start, above) = starts[starts.len() - 1];
        let label = if line.kind == Kind::Text { label_at(&lines, index) } else { None };
        let starts_entry = |label: &Label| {
            let (field, is_template) = (field_named(label.name), template_field(label.name).is_some());
            // Inside a value, a banner is only emphasis.
            let Some(above) = above.filter(|_| banner(line.text.trim()).is_none()) else {
                return field.is_some();
            };
            let is_new = is_template && field.is_some_and(|field| !seen.contains(&field));
            let is_heading = label.is_heading();
            let is_adjacent = !lines[index - 1].is_blank();
            let is_first_line =
                above.value.is_empty() && lines[start + 1..index].iter().rev().all(Line::is_blank);
            if current == Some(Field::Prompt) {
                is_new || (is_template && (is_heading || !is_adjacent) && field == Some(Field::Phase))
            } else if label.depth > above.depth && !is_heading {
                is_new && (!current.is_some_and(Field::is_list) || label.name.contains(' '))
            } else if let (Style::Heading(outer), false) = (above.style, is_template) {
                matches!(label.style, Style::Heading(level) if level <= outer)
                    || (field.is_some() && !is_first_line)
            } else {
                // `Parser: done` under a bare label is a value, not a label of its own.
                let is_value = is_first_line
                    || (above.value.is_empty()
                        && is_adjacent
                        && bullet(lines[index - 1].text.trim()).is_none());
                let is_name =
                    label.name.split_whitespace().count() <= 3 && !label.name.starts_with(char::is_lowercase);
                field.is_some() || is_heading || (is_name && !is_value)
            }
        };
        let ends_entry = line.kind == Kind::Comment
            || (line.kind == Kind::Text && line.text.trim().starts_with("<!--"))
            || (line.kind == Kind::Text && index > start + 1 && is_rule(line.text))
            || (line.kind == Kind::Text && is_closing_tag(line.text))
            || above.is_some_and(|above| above.style == Style::Row);
        if let Some(label) = label.filter(starts_entry) {
            current = field_named(label.name);
            seen.extend(current);
            starts.push((index, Some(label)));
        } else if ends_entry && above.is_some() && (index > start + 1 || !line.text.contains("<!--")) {
            current = None;
            starts.push((index, None));
        }
    }
    let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([lines.len()]);
    let entries = starts.iter().zip(ends).map(|(&(start, label), end)| match label {
        Some(label) => entry(label, &lines[start..end], false),
        None => Entry { lines: start + 1..end + 1, ..Entry::default() },
    });
    entries.collect()
}

/// The entry for a label on the first of `lines`.
pub fn entry(label: Label, lines: &[Line], wraps: bool) -> Entry {
    let numbers = lines[0].number..lines[0].number + lines.len();
    let field = field_named(label.name);
    let is_list_field = field.is_some_and(Field::is_list);
    if let Some(node) = yaml_value(label, &lines[1..], is_list_field) {
        let mut entry = structured::entry(label.name.into(), &node, numbers.clone());
        entry.items.iter_mut().for_each(|item| item.last_line = numbers.end - 1);
        entry.has_more = has_remark(label) || lines.iter().any(|line| line.text.contains("\" #"));
        return entry;
    }
    let first = Item { indent: label.depth / 2, ..Item::new(label.value, numbers.start) };
    let mut items = items(first, &lines[1..], wraps || !is_list_field);
    if !wraps && !is_list_field && items.len() > 1 {
        // Several steps in one value keep their markers.
        for item in items.iter_mut().filter(|item| item.is_listed()) {
            let source = lines[item.line - numbers.start].text.trim();
            item.text.insert_str(0, &source[..source.len() - bullet(source).unwrap_or(source).len()]);
        }
    }
    if let [item] = &mut items[..]
        && item.shape != Shape::Code
        && item.text.starts_with("**")
    {
        item.text = unwrapped(&item.text).into();
    }
    let mut covering = items.iter().peekable();
    let is_left_out = |line: &Line| {
        while covering.next_if(|item| item.last_line < line.number).is_some() {}
        let is_markup = is_closing_tag(line.text) || line.is_bare_fence();
        covering.peek().is_none_or(|item| item.line > line.number)
            && line.text.contains(char::is_alphanumeric)
            && !is_markup
    };
    let has_more = has_remark(label) || lines[1..].iter().any(is_left_out);
    Entry { label: label.name.into(), field, lines: numbers, items, is_list: false, has_more }
}

pub fn has_remark(label: Label) -> bool {
    label.name.contains(['(', '（', '['])
}

/// A value written as YAML would have it: in quotes, in brackets or as a block.
fn yaml_value(label: Label, body: &[Line], is_list_field: bool) -> Option<Node> {
    let is_block = matches!(label.value, "|" | "|-" | "|+" | ">" | ">-" | ">+");
    let is_list = is_list_field && label.value.starts_with('[');
    if !is_block && !is_list && !label.value.starts_with(['"', '\'']) {
        return None;
    }
    let body = body.iter().flat_map(|line| ["\n", line.text]);
    let yaml: String = ["value: ", label.value].into_iter().chain(body).collect();
    let last = yaml.trim_end().chars().next_back()?;
    match yaml::tree("", &yaml, 1).ok().filter(|_| is_block || "\"']".contains(last))? {
        // `[What was done]` is a placeholder, where `["a"]`, `[a, b]` and `[a.rs]` are lists.
        Node::Map(_)
            if is_list && !yaml.contains(['"', '\'', ',', '.', '/']) && label.value.contains(' ') =>
        {
            None
        }
        Node::Map(mut pairs) if pairs.len() == 1 => pairs.pop().map(|(_, node)| node),
        _ => None,
    }
}
