//! Handoff files of no fixed format: the next action, and the fields that are given once.

use std::collections::BTreeMap;

use super::field::Field;
use super::import::Draft;
use super::items::{Item, Shape, checkbox, is_done, is_placeholder, looks_like_path};
use super::label::Label;
use super::outline::{Outline, Section};
use super::vocabulary::{field_named, fold, is_among};
use super::{Format, next, template};
use crate::markdown::Quoting;
use crate::mirror::lines::{Kind, Line};

pub fn read(lines: &[Line]) -> Draft {
    let unwrapped = without_outer_fence(lines);
    let lines = unwrapped.as_deref().unwrap_or(lines);
    let outline = Outline::new(lines);
    let mut draft = Draft::new(Format::FreeForm, lines);
    next::settle(&outline, &mut draft);
    let mut by_field = BTreeMap::<_, Vec<_>>::new();
    for section in outline.sections.iter().filter(|section| !section.context.is_stale && !section.is_title) {
        by_field.entry(importable(section)).or_default().push(section);
    }
    for (field, sections) in by_field {
        let Some(field) = field else { continue };
        let prominent: Vec<_> = sections.iter().copied().filter(|section| section.is_prominent()).collect();
        // Of two sections either could be stale, so both stay where they are.
        if let ([section], _) | (_, [section]) = (&prominent[..], &sections[..]) {
            place(&outline, section, field, &mut draft);
        }
    }
    draft
}

/// A file that was saved with the fence that a chat put around it is no example.
fn without_outer_fence<'a>(lines: &[Line<'a>]) -> Option<Vec<Line<'a>>> {
    let (first, last) =
        (lines.iter().position(|line| !line.is_blank())?, lines.iter().rposition(|line| !line.is_blank())?);
    let language = lines[first].text.trim().strip_prefix("```")?.trim_start_matches('`');
    if !is_among(language, "markdown|md|xml")
        || first == last
        || lines[last].text.trim().contains(|c| c != '`')
    {
        return None;
    }
    let (mut lines, mut quoting) = (lines.to_vec(), Quoting::None);
    lines[first + 1..last].iter_mut().for_each(|line| line.kind = quoting.read(line.text));
    lines[last].kind = Kind::Fence;
    Some(lines)
}

/// The field of a label that means the same in anyone's file.
fn importable(section: &Section) -> Option<Field> {
    let Label { name, value, .. } = section.label;
    let is_heading = section.label.is_heading();
    let is_summary = section.is_prominent() || section.context.is_current;
    let field = match field_named(name)? {
        Field::Task if !is_heading && value.contains(char::is_alphabetic) => Field::Phase,
        // A project's design constraints are not rules for every role.
        Field::Constraints if fold(name).contains("safety") => Field::Constraints,
        Field::Next | Field::Constraints | Field::Prompt | Field::Mode => return None,
        Field::Note
        | Field::Section
        | Field::Files
        | Field::Reading
        | Field::Questions
        | Field::Decisions
            if !is_summary || is_among_asides(name) =>
        {
            return None;
        }
        Field::Phase | Field::Completed if !is_summary => return None,
        field => field,
    };
    // `Progress: 80%` lists no finished work.
    let is_measure =
        field == Field::Completed && !value.is_empty() && (fold(name) == "progress" || value.len() < 12);
    (!is_measure).then_some(field)
}

fn is_among_asides(name: &str) -> bool {
    is_among(&fold(name), "note|file|files|read|section|question|decision")
}

fn place(outline: &Outline, section: &Section, field: Field, draft: &mut Draft) {
    let lines = outline.lines_of(section, usize::MAX);
    let mut entry = template::entry(section.label, lines, true);
    // Lines are marked one value at a time, so the rest stay unplaced anyway.
    (entry.field, entry.has_more) = (Some(field), false);
    let has_list = entry.items.iter().any(Item::is_listed);
    let is_titled = section.label.is_heading() && field.is_list();
    let outermost = entry.items.iter().filter(|item| item.is_listed()).map(|item| item.indent).min();
    entry.items.retain_mut(|item| {
        let (is_ticked, text) = checkbox(&item.text);
        let is_wanted = match item.shape {
            Shape::Bullet | Shape::Numbered => Some(item.indent) == outermost,
            Shape::Paragraph if item.line == lines[0].number => !is_titled,
            Shape::Paragraph => !(text.ends_with(':') || (has_list && field.is_list())),
            Shape::Heading | Shape::Code | Shape::Row => false,
        };
        let is_settled = is_done(&item.text);
        let fits = if field == Field::Completed {
            is_ticked != Some(false)
        } else {
            !is_settled || !field.is_list()
        };
        item.text = text.into();
        is_wanted && fits && !is_placeholder(&item.text)
    });
    if !field.is_list() {
        entry.items.truncate(1);
        entry.items.retain(|item| item.text.len() <= 300);
    }
    let (mut values, mut drops_words) = entry.values();
    if field.holds_paths() {
        drops_words |= !values.iter().all(|item| looks_like_path(&item.text));
        values.retain(|item| looks_like_path(&item.text));
    }
    if draft.place(field, &values) && !drops_words {
        outline.mark(section, &values, draft);
    }
}
