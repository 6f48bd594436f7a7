//! What one place in a file offers as the next action, and how much that place counts.

use std::collections::BTreeSet;

use super::cue::{Cue, names_order, names_what_is_left};
use super::doubt::{Doubt, Doubts};
use super::log::date;
use super::marker::marked;
use super::step::{first_step, is_date, is_group, tidy};
use super::wording::{
    self, CONDITIONS, has_order, is_for_later, is_order, is_orientation, is_real_work, offers_options,
};
use crate::intake::items::{Item, Shape, bullet, checkbox, is_done, nothing};
use crate::intake::label::Label;
use crate::intake::outline::{Context, Outline, Section};
use crate::intake::template;
use crate::intake::vocabulary::{Strength, fold, is_among, mentions, opens_with};

/// How far under a label we look for its first step.
const MAX_LINES: usize = 200;
const TOP_DOWN: &str = "top to bottom|in order|in this order|priority order|by priority";

pub struct Offer {
    /// `None` when the label says that there is nothing to do.
    pub step: Option<Item>,
    pub doubts: Doubts,
    pub strength: Strength,
    /// The label has no words beyond a known phrase.
    pub is_exact: bool,
    /// A heading, a tag or a key of the front matter.
    pub is_prominent: bool,
    /// It is a heading that says to start there.
    pub is_marked: bool,
    /// The step is one item as written, so its lines need not be kept.
    pub is_verbatim: bool,
    pub context: Context,
    /// An index into the outline's sections.
    pub section: Option<usize>,
    /// The first and the last line, 1-based.
    pub lines: (usize, usize),
}

impl Offer {
    /// Zero is no more than a candidate.
    pub fn rank(&self) -> u8 {
        let speaks_for_the_file = self.is_prominent || self.context.is_current;
        match self.strength {
            _ if self.context.is_stale => 0,
            Strength::Backlog => 0,
            Strength::Action if speaks_for_the_file => 8,
            Strength::Steps if self.is_prominent && self.is_exact => 7,
            Strength::Steps if speaks_for_the_file => 6,
            Strength::Loose if self.is_prominent => 5,
            Strength::Action | Strength::Steps => 4,
            Strength::Loose => 3,
            Strength::Ordered | Strength::Stage => 2,
            Strength::Routine => 1,
        }
    }

    pub fn is_local(&self) -> bool {
        self.is_prominent && self.context.is_local && self.context.log_entry.is_none()
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        let folded = |offer: &Self| offer.step.as_ref().map(|step| format!(" {} ", fold(&step.text)));
        match (folded(self), folded(other)) {
            (Some(a), Some(b)) => {
                repeats(&a, &b) || repeats(&b, &a) || open_alike(&a, &b) || share_most_words(&a, &b)
            }
            (a, b) => a == b,
        }
    }

    /// A marked line or a sentence, which has no section of its own.
    pub fn unlabelled(
        outline: &Outline,
        index: usize,
        step: Item,
        mut doubts: Doubts,
        is_marked: bool,
    ) -> Self {
        let section = outline.sections.partition_point(|it| it.index <= index).checked_sub(1);
        let context = section.map_or(Context::TOP, |section| outline.sections[section].context);
        wording::judge(&step.text, &mut doubts);
        Self {
            lines: (step.line, step.line),
            step: Some(step),
            doubts,
            strength: Strength::Loose,
            is_exact: false,
            is_prominent: is_marked,
            is_marked: is_marked && outline.lines[index].text.starts_with('#'),
            is_verbatim: false,
            context,
            section,
        }
    }

    pub fn labelled(outline: &Outline, index: usize) -> Option<Self> {
        let section = &outline.sections[index];
        let (label, cue) = cued(outline, section)?;
        let lines = outline.lines_of(section, MAX_LINES);
        let mut items = if label.is_heading() && !label.value.is_empty() {
            // The heading's own words stand apart from the paragraph under it.
            let title = Item { shape: Shape::Heading, ..Item::new(label.value, lines[0].number) };
            [title]
                .into_iter()
                .chain(template::entry(Label { value: "", ..label }, lines, true).items)
                .collect()
        } else {
            template::entry(label, lines, true).items
        };
        let mut doubts = label_doubts(section, cue);
        let list = List::of(&items);
        if section.is_title {
            items.drain(..start_under_title(&items, cue)?);
        }
        let heading = fold(lines[0].text);
        // A numbered list of what is left is in order if it lists work. One of open faults may not be.
        let lists_work = list.opens_with_order || cue.is_exact;
        let is_ordered = list.says_order
            || mentions(&heading, TOP_DOWN)
            || (names_order(&heading) && (list.is_numbered || list.is_table))
            || (names_what_is_left(&heading)
                && list.is_numbered
                && lists_work
                && !(section.is_prominent() && section.context.is_local));
        let stands_out = section.is_prominent() || (label.value.is_empty() && label.depth == 0);
        let strength = match cue.strength {
            Strength::Backlog if is_ordered && stands_out => Strength::Ordered,
            Strength::Stage | Strength::Routine if !section.is_prominent() => Strength::Backlog,
            strength => strength,
        };
        if list.says_order {
            items.drain(
                ..items
                    .iter()
                    .take_while(|item| item.shape == Shape::Paragraph && !is_real_work(&item.text))
                    .count(),
            );
        }
        if let Some(at) = items
            .iter()
            .position(|item| item.is_listed() && !is_done(&item.text) && marked(&item.text).is_some())
        {
            items.drain(..at);
        }
        let says_none = items.first().is_some_and(|first| {
            nothing(&first.text).is_some_and(|why| !is_order(why)) && !first.text.is_empty()
        });
        let step = if says_none { None } else { Some(first_step(&items, strength, &mut doubts)?) };
        if let Some(step) = &step {
            if is_date(&step.text) {
                return None;
            }
            wording::judge(&step.text, &mut doubts);
            weigh(section, cue, strength, &list, step, &mut doubts);
        }
        let is_source = |item: &Item| {
            step.as_ref().is_some_and(|step| item.line == step.line && tidy(&item.text) == step.text)
                && !matches!(item.shape, Shape::Heading | Shape::Code)
        };
        // A doubtful label that is weak or has more words may be about something else, so it is no rival either.
        let is_negligible =
            !doubts.are_none() && (strength < Strength::Steps || !cue.is_exact || is_for_later(&heading));
        Some(Self {
            is_verbatim: cue.is_exact && items.iter().any(is_source),
            step,
            doubts,
            strength: if is_negligible { Strength::Backlog } else { strength },
            is_exact: cue.is_exact,
            is_prominent: section.is_prominent(),
            is_marked: false,
            context: section.context,
            section: Some(index),
            lines: (lines[0].number, lines[lines.len() - 1].number),
        })
    }
}

/// The form of what stands under a label.
struct List {
    is_numbered: bool,
    is_checklist: bool,
    is_table: bool,
    opens_with_order: bool,
    /// A remark above it says to go through it from the top.
    says_order: bool,
}

impl List {
    fn of(items: &[Item]) -> Self {
        let is_counted = |item: &Item| {
            item.shape == Shape::Numbered
                || (item.shape == Shape::Heading && bullet(tidy(&item.text)).is_some())
        };
        let first = items
            .iter()
            .take(5)
            .find(|item| is_counted(item) || !matches!(item.shape, Shape::Heading | Shape::Paragraph));
        let opening = || items.iter().take(2).take_while(|item| item.shape == Shape::Paragraph);
        Self {
            is_numbered: first.is_some_and(is_counted),
            is_checklist: first.is_some_and(|first| checkbox(&first.text).0.is_some()),
            is_table: first.is_some_and(|first| first.shape == Shape::Row),
            opens_with_order: first
                .is_some_and(|first| has_order(bullet(&first.text).unwrap_or(&first.text))),
            says_order: first.is_some()
                && opening()
                    .map(|item| fold(&item.text))
                    .any(|words| mentions(&words, TOP_DOWN) && !mentions(&words, "read")),
        }
    }
}

/// The label with no more of a value than may be its step, and what it announces.
fn cued<'a>(outline: &Outline, section: &Section<'a>) -> Option<(Label<'a>, Cue)> {
    let mut label = section.label;
    let loose = Cue { strength: Strength::Loose, is_exact: true, is_aside: false, is_shared: false };
    let named = Cue::of(label.name);
    if !label.is_heading() {
        let cue = named?;
        let is_sentence = label.name.contains(". ")
            || (!label.name.starts_with('*') && fold(label.name).split(' ').count() > 5);
        let is_weak = !cue.is_exact && !section.is_prominent();
        let strength = if is_weak { cue.strength.min(Strength::Loose) } else { cue.strength };
        return (!(is_weak && is_sentence)).then_some((label, Cue { strength, ..cue }));
    }
    let qualifier = fold(label.value);
    let valued =
        Cue::of(label.value).filter(|valued| valued.is_exact || !is_order(label.value) || named.is_none());
    let cue = match (named, valued) {
        _ if is_top_priority(outline, label) || (!label.value.is_empty() && fold(label.name) == "first") => {
            loose
        }
        (Some(named), _) => named,
        (None, valued) => Cue { strength: valued?.strength.min(Strength::Loose), is_exact: false, ..valued? },
    };
    let only_qualifies = section.is_title
        || is_group(&qualifier)
        || date(label.value).is_some()
        || offers_options(&qualifier)
        || valued.is_some_and(|valued| named.is_none() || valued.is_exact);
    if only_qualifies {
        label.value = "";
    }
    Some((label, cue))
}

/// A title spans the file, so its steps are a list right under it or the sections of a numbered plan.
fn start_under_title(items: &[Item], cue: Cue) -> Option<usize> {
    let first = items.iter().find(|item| item.shape != Shape::Paragraph);
    let is_list = first.is_some_and(|first| {
        bullet(&first.text).is_some()
            || first.shape == Shape::Numbered
            || (first.is_listed() && cue.is_exact && is_order(&first.text))
    });
    let starts_plan = |item: &Item| {
        item.shape == Shape::Heading && opens_with(&fold(&item.text), "step 1|task 1|phase 1|priority 1")
    };
    let plan = items.iter().position(starts_plan).filter(|_| !is_list);
    plan.or((is_list || (cue.strength >= Strength::Steps && cue.is_exact)).then_some(0))
}

/// `Priority 1`, in a file whose title says that it is about what is next.
fn is_top_priority(outline: &Outline, label: Label) -> bool {
    let title = || outline.sections.iter().take(MAX_LINES).find(|section| section.is_title);
    is_among(&fold(label.name), "priority 1|top priority|first priority")
        && title().is_some_and(|title| Cue::of(title.label.name).is_some())
}

fn label_doubts(section: &Section, cue: Cue) -> Doubts {
    let Label { name, value, .. } = section.label;
    let is_heading = section.label.is_heading();
    let mut doubts = Doubts::default();
    doubts.raise(Doubt::Options, offers_options(&fold(name)) || (is_heading && offers_options(&fold(value))));
    doubts.raise(Doubt::Aside, cue.is_aside);
    doubts.raise(Doubt::Done, name.contains("~~") || (is_heading && (is_done(value) || is_done(name))));
    doubts
}

/// The less a label says, the more its step has to look like work.
fn weigh(section: &Section, cue: Cue, strength: Strength, list: &List, step: &Item, doubts: &mut Doubts) {
    let context = section.context;
    let is_remark =
        !section.is_prominent() && context.is_local && !context.is_current && context.log_entry.is_none();
    let is_weak = !section.is_prominent() && !cue.is_exact && !fold(section.label.name).starts_with("next");
    doubts.raise(Doubt::Unordered, strength == Strength::Backlog);
    doubts.raise(
        Doubt::Routine,
        strength == Strength::Routine && (step.shape == Shape::Code || !is_real_work(&step.text)),
    );
    doubts.raise(
        Doubt::Hedged,
        (strength < Strength::Steps || !cue.is_exact) && opens_with(&fold(&step.text), CONDITIONS),
    );
    doubts.raise(Doubt::Routine, strength < Strength::Steps && is_orientation(&step.text));
    doubts.raise(
        Doubt::Aside,
        cue.is_shared && !list.is_checklist && !list.is_numbered && !is_order(&step.text),
    );
    doubts.raise(Doubt::Aside, (is_remark || is_weak) && !has_order(&step.text) && !list.is_numbered);
    doubts.raise(
        Doubt::Aside,
        section.is_title && strength < Strength::Action && step.shape == Shape::Paragraph,
    );
}

/// Whether a folded step opens with another, or is the command for it: `/tool:plan-phase 4`.
fn repeats(long: &str, short: &str) -> bool {
    long.starts_with(short) || (short.split_whitespace().count() >= 3 && long.ends_with(short))
}

/// Whether two folded steps open with the same numbered piece of work, such as `Phase 3`.
fn open_alike(a: &str, b: &str) -> bool {
    let name =
        |text| str::split_whitespace(text).skip(1).take_while(|word| word.contains(char::is_numeric)).count();
    let length = name(a) + 1;
    length > 1
        && name(a) == name(b)
        && a.split_whitespace().take(length).eq(b.split_whitespace().take(length))
}

/// Whether two folded steps say the same in other words. Different numbers name different things.
fn share_most_words(a: &str, b: &str) -> bool {
    let is_number = |word: &&str| word.contains(char::is_numeric);
    let [a, b] = [a, b].map(|text| {
        text.split(' ').take(40).filter(|word| word.len() > 3 || is_number(word)).collect::<BTreeSet<_>>()
    });
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let shared = short.intersection(&long).count();
    shared >= 4 && shared * 3 >= short.len() * 2 && !short.difference(&long).any(is_number)
}
