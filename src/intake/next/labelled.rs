//! What the text under one label offers.

use super::cue::{Cue, first_topic};
use super::doubt::{Doubt, Doubts};
use super::marker::marked;
use super::offer::Offer;
use super::stamp::date;
use super::step::{first_step, is_counted, is_date, is_group, tidy};
use super::wording::{
    self, CONDITIONS, has_order, is_for_later, is_order, is_orientation, is_real_work, offers_options,
};
use crate::intake::items::{Item, Shape, bullet, checkbox, is_done, nothing};
use crate::intake::label::Label;
use crate::intake::outline::{Outline, Section};
use crate::intake::template;
use crate::intake::vocabulary::{Strength, fold, is_among, mentions, opens_with};
use crate::mirror::lines::Line;

/// How far under a label we look for its first step.
const MAX_LINES: usize = 200;
const TOP_DOWN: &str = "top to bottom|in order|in this order|priority order|build order|by priority|按优先级|按顺序|優先順|순서대로|en orden|em ordem|dans l ordre";
/// Numbers under these labels only count the items.
const UNRANKED: &str = "in progress|not done";

pub fn offer(outline: &Outline, index: usize) -> Option<Offer> {
    let section = &outline.sections[index];
    let (label, cue) = cued(outline, section)?;
    let lines = outline.lines_of(section, MAX_LINES);
    let mut items = items_under(label, lines);
    let (list, heading) = (List::of(&items), fold(lines[0].text));
    let strength = strength_with(&list, section, cue, &heading);
    if section.is_title {
        items.drain(..start_under_title(&items, cue)?);
    }
    items.drain(..start_of(&items, &list));

    let mut doubts = label_doubts(section, cue);
    let says_none =
        |first: &Item| !first.text.is_empty() && nothing(&first.text).is_some_and(|why| !is_order(why));
    let step = if items.first().is_some_and(says_none) {
        None
    } else {
        Some(first_step(&items, strength, &mut doubts)?)
    };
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
    Some(Offer {
        is_verbatim: cue.is_exact && items.iter().any(is_source),
        is_negligible: !doubts.are_none()
            && (strength < Strength::Steps || !cue.is_exact || is_for_later(&heading) || is_closed(section)),
        step,
        doubts,
        strength,
        is_exact: cue.is_exact,
        is_prominent: section.is_prominent(),
        is_marked: false,
        context: section.context,
        section: Some(index),
        lines: (lines[0].number, lines[lines.len() - 1].number),
    })
}

fn items_under(label: Label, lines: &[Line]) -> Vec<Item> {
    if !label.is_heading() || label.value.is_empty() {
        return template::entry(label, lines, true).items;
    }
    // The heading's own words stand apart from the paragraph under it.
    let title = Item { shape: Shape::Heading, ..Item::new(label.value, lines[0].number) };
    [title].into_iter().chain(template::entry(Label { value: "", ..label }, lines, true).items).collect()
}

/// A backlog counts once it is in an order, and a weak label only where it stands out.
fn strength_with(list: &List, section: &Section, cue: Cue, heading: &str) -> Strength {
    let says_order = list.says_order || mentions(heading, TOP_DOWN);
    let is_numbered =
        list.is_numbered && cue.is_exact && !section.context.is_local && !mentions(heading, UNRANKED);
    match cue.strength {
        strength if strength >= Strength::Loose => strength,
        _ if !section.is_prominent() => Strength::Backlog,
        Strength::Backlog if says_order || is_numbered => Strength::Ordered,
        Strength::Ordered if !(says_order || list.is_numbered || list.is_table) => Strength::Backlog,
        strength => strength,
    }
}

/// The item that is marked as next, or else the first after a remark on their order.
fn start_of(items: &[Item], list: &List) -> usize {
    let is_marked = |item: &Item| item.is_listed() && !is_done(&item.text) && marked(&item.text).is_some();
    let is_remark =
        |item: &&Item| list.says_order && item.shape == Shape::Paragraph && !is_real_work(&item.text);
    items.iter().position(is_marked).unwrap_or_else(|| items.iter().take_while(is_remark).count())
}

/// The form of what stands under a label.
struct List {
    is_numbered: bool,
    is_checklist: bool,
    is_table: bool,
    /// A remark above it says to go through it from the top.
    says_order: bool,
}

impl List {
    fn of(items: &[Item]) -> Self {
        let first = items
            .iter()
            .take(5)
            .find(|item| is_counted(item) || !matches!(item.shape, Shape::Heading | Shape::Paragraph));
        let opening = || items.iter().take(2).take_while(|item| item.shape == Shape::Paragraph);
        Self {
            is_numbered: first.is_some_and(is_counted),
            is_checklist: first.is_some_and(|first| checkbox(&first.text).0.is_some()),
            is_table: first.is_some_and(|first| first.shape == Shape::Row),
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
        let is_sentence = [". ", "; "].iter().any(|stop| label.name.contains(stop))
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
    let is_other_section = first.is_some_and(|first| {
        first.shape == Shape::Heading && !is_order(&first.text) && !is_group(&fold(&first.text))
    });
    plan.or((is_list || (cue.strength >= Strength::Steps && cue.is_exact && !is_other_section)).then_some(0))
}

/// `Priority 1` or `Goals`, in a file whose title says that it is about what is next.
fn is_top_priority(outline: &Outline, label: Label) -> bool {
    let title = || outline.sections.iter().take(MAX_LINES).find(|section| section.is_title);
    is_among(
        &fold(label.name),
        "priority 1|first priority|goal|goals|session goal|session goals|goal this session",
    ) && title().is_some_and(|title| Cue::of(title.label.name).is_some())
}

fn label_doubts(section: &Section, cue: Cue) -> Doubts {
    let Label { name, value, .. } = section.label;
    let is_heading = section.label.is_heading();
    let mut doubts = Doubts::default();
    doubts.raise(
        Doubt::Options,
        offers_options(&fold(if cue.is_shared { name } else { first_topic(name) }))
            || (is_heading && offers_options(&fold(value))),
    );
    doubts.raise(Doubt::Aside, cue.is_aside);
    doubts.raise(Doubt::Done, is_closed(section));
    doubts
}

/// `Next steps (completed ✅)`
fn is_closed(section: &Section) -> bool {
    let Label { name, value, .. } = section.label;
    let remark = name.split_once('(').map_or("", |(_, remark)| remark);
    name.contains("~~")
        || (section.label.is_heading()
            && (is_done(value) || is_among(&fold(remark), "done|completed|all done")))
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
