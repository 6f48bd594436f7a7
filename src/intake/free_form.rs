//! Handoff files of no fixed format: an outline of their labels, and the fields that are given once.

use std::collections::BTreeMap;

use super::field::Field;
use super::import::Draft;
use super::items::{Item, Shape, bullet, indent, is_placeholder, is_rule, looks_like_path};
use super::label::{Label, Style, is_closing_tag, label_at};
use super::vocabulary::{field_named, fold, is_among, mentions, strength};
use super::{Format, log, next_action, step, template};
use crate::mirror::lines::{Kind, Line, front_matter};

/// Headings over what is past, or over a description in which labels are only mentioned.
const STALE: &str = "how to use this|how to update this|legend|glossary|tech stack|stack|\
    previous|prior|earlier|old|older|archive|archived|superseded|obsolete|outdated|stale|history|\
    historical|template|example|examples|anterior|historico|архив|历史|已过期|作废|過去|이전";
const CURRENT: &str = "current|status|state|now|latest|summary|snapshot|tl dr|continuity|resume|where we are|\
    where things stand|left off|at a glance|\
    estado|etat|stand|статус|当前|目前|現在|현재";

/// What the headings above a label say about it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context {
    pub is_stale: bool,
    /// Before any section, or in one about the present.
    pub is_current: bool,
    /// Its heading is part of a section on one subject, so it does not speak for the whole file.
    pub is_local: bool,
    /// The heading of the log entry that it is in, by line index.
    pub log_entry: Option<usize>,
}

pub struct Section<'a> {
    pub label: Label<'a>,
    /// The index of the label's line.
    pub index: usize,
    pub context: Context,
    pub is_title: bool,
    pub in_front_matter: bool,
}

pub struct Outline<'a> {
    pub lines: &'a [Line<'a>],
    pub sections: Vec<Section<'a>>,
}

pub fn read(lines: &[Line]) -> Draft {
    let outline = Outline::new(lines);
    let mut draft = Draft::new(Format::FreeForm, lines);
    next_action::settle(&outline, &mut draft);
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

/// The field of a label that means the same in anyone's file.
fn importable(section: &Section) -> Option<Field> {
    let Label { name, value, style, .. } = section.label;
    let is_heading = matches!(style, Style::Heading(_));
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
    let is_titled = matches!(section.label.style, Style::Heading(_)) && field.is_list();
    let outermost = entry.items.iter().filter(|item| item.is_listed()).map(|item| item.indent).min();
    entry.items.retain_mut(|item| {
        let (is_ticked, text) = step::checkbox(&item.text);
        let is_wanted = match item.shape {
            Shape::Bullet | Shape::Numbered => Some(item.indent) == outermost,
            Shape::Paragraph if item.line == lines[0].number => !is_titled,
            Shape::Paragraph => !(text.ends_with(':') || (has_list && field.is_list())),
            Shape::Heading | Shape::Code | Shape::Row => false,
        };
        let is_settled = step::is_done(&item.text);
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

impl Section<'_> {
    pub fn is_prominent(&self) -> bool {
        self.in_front_matter || matches!(self.label.style, Style::Heading(_) | Style::Tag)
    }
}

impl<'a> Outline<'a> {
    fn new(lines: &'a [Line<'a>]) -> Self {
        let front = front_matter(lines).map_or(0..0, |(open, close)| open..close);
        let top = Context { is_current: true, ..Context::default() };
        let (mut sections, mut above, mut has_title) = (Vec::new(), Vec::<(usize, Context)>::new(), false);
        let mut is_folded_away = false;
        for index in (0..lines.len()).filter(|&index| lines[index].kind == Kind::Text) {
            if let Some((_, summary)) = lines[index].text.split_once("<summary>") {
                is_folded_away |= mentions(&fold(summary), STALE);
            }
            is_folded_away &= !lines[index].text.contains("</details>");
            let Some(label) = label_at(lines, index) else { continue };
            let in_front_matter = front.contains(&index);
            if in_front_matter && (label.depth > 0 || label.style != Style::Inline) {
                continue;
            }
            let mut is_title = false;
            if let Style::Heading(level) = label.style {
                is_title = level == 1 && !has_title;
                has_title = true;
                above.retain(|&(outer, _)| outer < level);
                let outer = above.last().map_or(top, |&(_, context)| context);
                above.push((
                    level,
                    if is_title { top } else { inside(outer, label, lines[index].text, index) },
                ));
            }
            let mut context = above.last().map_or(top, |&(_, context)| context);
            context.is_stale |= is_folded_away;
            sections.push(Section { label, index, context, is_title, in_front_matter });
        }
        Self { lines, sections }
    }

    /// The label's line and the lines of its value, `limit` at most.
    pub fn lines_of(&self, section: &Section, limit: usize) -> &'a [Line<'a>] {
        let (start, label) = (section.index, section.label);
        let is_listed = |line: &Line| bullet(line.text.trim_start()).is_some();
        let (mut has_value, mut is_introduced) = (!label.value.is_empty(), label.value.ends_with(':'));
        let mut goes_on = |index: usize| {
            let line = &self.lines[index];
            if line.is_blank() || matches!(line.kind, Kind::Code | Kind::Comment) {
                return label.style != Style::Row;
            }
            let other = label_at(self.lines, index).filter(|_| line.kind == Kind::Text);
            let level = other
                .and_then(|other| if let Style::Heading(level) = other.style { Some(level) } else { None });
            let is_tag = other.is_some_and(|other| other.style == Style::Tag);
            let is_deeper = indent(line.text) * 2 + usize::from(is_listed(line)) > label.depth;
            let is_adjacent = !self.lines[index - 1].is_blank();
            let goes_on = match label.style {
                Style::Row => false,
                Style::Tag => !is_tag && !self.lines[index - 1].text.contains(&format!("</{}>", label.name)),
                Style::Heading(own) => !is_tag && level.is_none_or(|level| level > own),
                _ if level.is_some() || is_tag || is_rule(line.text) || is_closing_tag(line.text) => false,
                _ if line.kind == Kind::Fence => {
                    !has_value || is_introduced || self.lines[index - 1].kind == Kind::Code
                }
                _ if is_deeper => {
                    label.value.is_empty() || is_introduced || indent(line.text) * 2 > label.depth
                }
                _ if is_listed(line) || section.in_front_matter => false,
                _ if !has_value => {
                    other.is_none_or(|other| field_named(other.name).is_none() && other.name.len() > 20)
                }
                _ => {
                    is_adjacent
                        && other.is_none_or(|other| other.name.len() > 30 && !other.name.starts_with('*'))
                }
            };
            has_value = true;
            is_introduced |= line.text.ends_with(':');
            goes_on
        };
        let length = (start + 1..self.lines.len()).take(limit).take_while(|&index| goes_on(index)).count();
        &self.lines[start..=start + length]
    }

    /// Marks the lines of placed values, and their label once nothing else is left under it.
    pub fn mark(&self, section: &Section, values: &[Item], draft: &mut Draft) {
        for item in values {
            let has_remark = item.line == section.index + 1 && template::has_remark(section.label);
            draft.mark(item.line + usize::from(has_remark)..item.last_line + 1);
        }
        let lines = self.lines_of(section, usize::MAX);
        let is_spent = |line: &Line| {
            line.is_blank() || draft.is_placed(line) || is_closing_tag(line.text) || is_rule(line.text)
        };
        let says_more = !section.label.value.is_empty() || template::has_remark(section.label);
        if lines[1..].iter().all(is_spent) && (draft.is_placed(&lines[0]) || !says_more) {
            draft.mark(lines[0].number..lines[0].number + lines.len());
        }
    }
}

fn inside(outer: Context, label: Label, heading: &str, index: usize) -> Context {
    let heading = &heading[..heading.floor_char_boundary(200)];
    let words = fold(heading);
    let is_current = mentions(&words, CURRENT);
    let is_entry = log::stamp(heading) != (None, None);
    // In `Next: drop the old template`, the words after the label are about the work.
    let is_step = strength(label.name).is_some() && step::is_order(label.value);
    Context {
        is_stale: outer.is_stale || mentions(&if is_step { fold(label.name) } else { words }, STALE),
        is_current,
        is_local: !outer.is_current,
        log_entry: outer.log_entry.or(is_entry.then_some(index)),
    }
}

/// The first `YYYY-MM-DD`.
pub fn date_in(text: &str) -> Option<&[u8]> {
    let fits = |(at, byte): (usize, &u8)| {
        if at == 4 || at == 7 { b"-/.".contains(byte) } else { byte.is_ascii_digit() }
    };
    text.as_bytes().windows(10).find(|window| window.iter().enumerate().all(fits))
}
