//! The labels of a free-form file, each with what the headings above it say about it.

use super::import::Draft;
use super::items::{Item, bullet, indent, is_rule};
use super::label::{Label, Style, is_closing_tag, label_at};
use super::next::{Cue, RETIRED, is_order, stamp};
use super::template;
use super::vocabulary::{field_named, fold, is_among, mentions};
use crate::mirror::lines::{Kind, Line, front_matter};

/// Headings over what is past, or over a description in which labels are only mentioned.
const STALE: &str = "how to use this|how to update this|legend|glossary|tech stack|stack|\
    previous|prior|earlier|old|older|archive|archived|superseded|obsolete|outdated|stale|history|\
    historical|template|example|examples|anterior|historico|архив|历史|已过期|作废|過去|이전";
const CURRENT: &str = "current|status|state|now|latest|summary|snapshot|tl dr|continuity|resume|where we are|\
    where things stand|left off|at a glance|\
    estado|etat|stand|статус|当前|目前|現在|현재";

/// What the headings above a label say about it.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    pub is_stale: bool,
    /// Before any section, or in one about the present.
    pub is_current: bool,
    /// Its heading is part of a section on one subject, so it does not speak for the whole file.
    pub is_local: bool,
    /// The heading of the log entry that it is in, by line index.
    pub log_entry: Option<usize>,
}

impl Context {
    const TOP: Self = Self { is_stale: false, is_current: true, is_local: false, log_entry: None };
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

impl Section<'_> {
    pub fn is_prominent(&self) -> bool {
        self.in_front_matter || matches!(self.label.style, Style::Heading(_) | Style::Tag)
    }
}

impl<'a> Outline<'a> {
    pub fn new(lines: &'a [Line<'a>]) -> Self {
        let front = front_matter(lines).map_or(0..0, |(open, close)| open..close);
        let top = Context::TOP;
        let (mut sections, mut above, mut has_title) = (Vec::new(), Vec::<(usize, Context)>::new(), false);
        let mut is_folded_away = false;
        for index in (0..lines.len()).filter(|&index| lines[index].kind == Kind::Text) {
            if let Some((_, summary)) = lines[index].text.split_once("<summary>") {
                is_folded_away |= mentions(&fold(summary), STALE);
            }
            is_folded_away &= !lines[index].text.contains("</details>");
            let Some(label) = label_at(lines, index) else { continue };
            let in_front_matter = front.contains(&index);
            let is_nested = label.depth > 0 && !is_among(label.name, "next_action|next_step");
            if in_front_matter && (is_nested || label.style != Style::Inline) {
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
            if label.style == Style::Tag && label.name.contains('_') {
                // `<next_action>` is a section in its own right, and ends those before it.
                above = vec![(1, inside(top, label, label.name, index))];
            }
            let mut context = above.last().map_or(top, |&(_, context)| context);
            context.is_stale |= is_folded_away;
            sections.push(Section { label, index, context, is_title, in_front_matter });
        }
        Self { lines, sections }
    }

    /// The index of the last section that starts at or before a line.
    pub fn section_at(&self, index: usize) -> Option<usize> {
        self.sections.partition_point(|section| section.index <= index).checked_sub(1)
    }

    pub fn context_at(&self, index: usize) -> Context {
        self.section_at(index).map_or(Context::TOP, |section| self.sections[section].context)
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
    let is_entry = stamp(heading).is_entry();
    // In `Next: drop the old template`, the words after the label are about the work.
    let is_step = is_order(label.value) && Cue::of(label.name).is_some();
    // And in `Next steps (after the template is merged)`, so is a long remark.
    let remark = label.name.split_once('(').filter(|(name, remark)| {
        remark.split(' ').count() > 3 && !mentions(&fold(remark), RETIRED) && Cue::of(name).is_some()
    });
    let words = remark.map_or(words, |(name, _)| fold(name));
    Context {
        is_stale: outer.is_stale || mentions(&if is_step { fold(label.name) } else { words }, STALE),
        is_current,
        is_local: !outer.is_current,
        log_entry: outer.log_entry.or(is_entry.then_some(index)),
    }
}
