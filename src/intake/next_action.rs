//! The next action of a free-form file. Every "next" label offers its first open step. One is taken
//! only when it outranks the others and nothing suggests that it is stale or one option of several.

use std::collections::BTreeSet;

use super::doubt::{is_shared, starts_past_phase};
use super::field::Field;
use super::free_form::{Context, Outline, date_in};
use super::import::Draft;
use super::items::{Item, Shape, bullet, nothing};
use super::label::{Label, Style, heading};
use super::log::Log;
use super::step::{
    MAX_LENGTH, OPTIONS, checkbox, first_step, has_order, is_date, is_done, is_group, is_order, tidy,
};
use super::vocabulary::{self, ORDER, Strength, fold, is_among, mentions, strength};
use super::{sentence, template};

const MAX_OFFERS: usize = 200;
/// How far under a label we look for its first step.
const MAX_LINES: usize = 200;

const IN_ORDER: &str = "remaining|remains|left|priority|prioritized|优先级|優先順|우선순위";
const TOP_DOWN: &str = "top to bottom|in order|in this order|in priority order|in order of priority";
/// A remark that makes its own heading the next action.
const MARKS: &str = "do this first|do first|do this next|do next|next|next up|up next|next step|next task";
/// Headings over a routine, or over work that is not due.
const NOT_THE_WORK: &str = "how to|resume|js|version|release|backlog|deferred";
/// Sections about the next session that hold something other than its work.
const ASIDES: &str = "prompt|read|reading|context|notes|note|tips|files|commands|questions|reminders|rules|\
    checklist|setup|before|after|not|why|warnings|gotchas|reference|references|completed|done|known|issues|\
    bugs|warts|limitations|gaps|risks|caveats|problems|leer|lectura|leitura|lecture|lesereihenfolge|\
    leesvolgorde|чтения|阅读|読む|읽기|읽을|提示词|プロンプト";

struct Offer {
    /// `None` when the label says that there is nothing to do.
    step: Option<Item>,
    /// The step is one item as written, so its lines need not be kept.
    is_verbatim: bool,
    /// Only ever a candidate.
    is_doubtful: bool,
    /// Its label is weak, but its step is an order that comes first: enough when no label says more.
    may_stand_in: bool,
    strength: Strength,
    /// The label has no words beyond a known phrase.
    is_exact: bool,
    is_prominent: bool,
    context: Context,
    /// An index into the outline's sections.
    section: usize,
    last_line: usize,
}

impl Offer {
    fn rank(&self) -> u8 {
        match (self.strength, self.is_prominent, self.context.is_current) {
            (Strength::Backlog, ..) => 0,
            _ if self.context.is_stale => 0,
            (Strength::Steps, true, _) if !self.is_exact => 5,
            (Strength::Action, true, _) => 8,
            (Strength::Action, _, true) => 7,
            (Strength::Steps, true, _) => 6,
            (Strength::Steps, _, true) => 5,
            (Strength::Loose, true, _) => 4,
            (Strength::Action | Strength::Steps, ..) => 2,
            (Strength::Loose, ..) => 1,
        }
    }

    fn is_local(&self) -> bool {
        self.is_prominent && self.context.is_local && self.context.log_entry.is_none()
    }

    fn agrees_with(&self, other: &Self) -> bool {
        let folded = |offer: &Self| offer.step.as_ref().map(|step| format!(" {} ", fold(&step.text)));
        match (folded(self), folded(other)) {
            (Some(a), Some(b)) => repeats(&a, &b) || repeats(&b, &a) || share_most_words(&a, &b),
            (a, b) => a == b,
        }
    }
}

/// Whether a folded step opens with another, or is the command for it: `/tool:plan-phase 4`.
fn repeats(long: &str, short: &str) -> bool {
    long.starts_with(short) || (short.split_whitespace().count() >= 3 && long.ends_with(short))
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

pub fn settle(outline: &Outline, draft: &mut Draft) {
    let mut offers = Vec::<Offer>::new();
    for mut offer in
        (0..outline.sections.len()).filter_map(|section| offer(outline, section)).take(MAX_OFFERS)
    {
        let line = outline.sections[offer.section].index + 1;
        if let Some(outer) = offers.pop_if(|outer| outer.rank() > 0 && outer.last_line >= line) {
            // One label inside another is one offer: the inner one's, when it comes first or is surer.
            let comes_first = outer.step.as_ref().is_some_and(|step| step.line >= line);
            let is_surer = (outer.strength == Strength::Loose || !outer.is_exact)
                && offer.is_exact
                && offer.strength > Strength::Loose;
            if outer.is_doubtful && outline.sections[outer.section].is_title && offer.rank() > 0 {
                // The title only says what the file is for.
            } else if offer.rank() > 0 && (comes_first || is_surer) {
                offer.strength = offer.strength.max(outer.strength);
                offer.is_prominent |= outer.is_prominent;
                offer.last_line = outer.last_line;
            } else {
                offer = outer;
            }
        }
        offers.push(offer);
    }
    let log = Log::new(outline);
    let phase = current_phase(outline).unwrap_or(0);
    for offer in &mut offers {
        offer.is_doubtful |= offer.step.as_ref().is_some_and(|step| starts_past_phase(&step.text, phase));
        offer.may_stand_in &= !offer.is_doubtful;
        offer.context.is_stale |= log.has_overtaken(&outline.sections[offer.section]);
    }
    offers.sort_by_key(|offer| std::cmp::Reverse((offer.rank(), !offer.is_local())));
    let has_label = offers.first().is_some_and(|best| best.rank() > 0);
    let chosen = if has_label {
        offers
            .first()
            .filter(|best| is_clear(best, &offers[1..], log.is_kept_up(&outline.sections[best.section])))
    } else {
        let mut open = offers.iter().filter(|offer| !offer.context.is_stale && offer.may_stand_in);
        open.next().filter(|_| open.next().is_none())
    };
    let sentences = sentence::find(outline, &log);
    if let [only] = &sentences[..]
        && only.is_plain
        && !has_label
    {
        draft.place(Field::Next, std::slice::from_ref(&only.step));
        return;
    }
    match chosen.filter(|_| offers.len() < MAX_OFFERS) {
        Some(Offer { step: Some(step), is_verbatim, section, .. }) => {
            let step = std::slice::from_ref(step);
            draft.place(Field::Next, step);
            if *is_verbatim {
                outline.mark(&outline.sections[*section], step, draft);
            }
        }
        Some(_) => {}
        None => {
            let steps = offers.iter().filter_map(|offer| offer.step.as_ref());
            draft.doubt(steps.chain(sentences.iter().map(|sentence| &sentence.step)));
        }
    }
}

/// The number in the first `Phase: 4 of 9` that is about the present.
fn current_phase(outline: &Outline) -> Option<u32> {
    let mut present = outline.sections.iter().filter(|it| it.context.is_current && !it.context.is_stale);
    let phase = present.find(|it| {
        it.label.style == Style::Inline && is_among(&fold(it.label.name), "phase|current phase")
    })?;
    fold(phase.label.value).trim_start_matches("phase ").split(' ').next()?.parse().ok()
}

fn is_clear(best: &Offer, others: &[Offer], is_kept_up: bool) -> bool {
    let is_above_log = best.context.log_entry.is_none() && (best.context.is_current || is_kept_up);
    let is_rival = |other: &Offer| {
        let in_other_entry = other.context.log_entry != best.context.log_entry && !is_above_log;
        let is_narrower = other.is_local() && !best.is_local();
        let is_close = (other.rank() == best.rank() && !is_narrower) || best.rank() < 4;
        other.rank() > 0 && (is_close || in_other_entry) && !other.agrees_with(best)
    };
    !best.is_doubtful && !others.iter().any(is_rival)
}

fn offer(outline: &Outline, index: usize) -> Option<Offer> {
    let section = &outline.sections[index];
    let mut label = section.label;
    let is_heading = matches!(label.style, Style::Heading(_));
    if is_heading && let Some(marked) = marked_as_next(outline, index) {
        return Some(marked);
    }
    let (strength, is_exact) =
        match (strength(label.name), is_heading.then(|| strength(label.value)).flatten()) {
            (Some(named), _) => named,
            _ if is_heading && is_top_priority(outline, label) => (Strength::Loose, true),
            _ if is_heading && !label.value.is_empty() && fold(label.name) == "first" => {
                (Strength::Loose, true)
            }
            (None, Some((strength, _))) => {
                (label.name, label.value) = (label.value, "");
                (strength.min(Strength::Loose), false)
            }
            (None, None) => return None,
        };
    let strength = if is_exact || is_heading { strength } else { strength.min(Strength::Loose) };
    let words = fold(label.name);
    if !is_exact && !section.is_prominent() && !label.name.starts_with('*') && words.split(' ').count() > 5 {
        return None;
    }
    let qualifier = if is_heading { fold(label.value) } else { String::new() };
    let is_only_qualified = section.is_title || is_group(&qualifier) || date_in(label.value).is_some();
    if is_heading
        && (is_only_qualified || mentions(&qualifier, OPTIONS) || vocabulary::strength(label.value).is_some())
    {
        label.value = "";
    }
    let lines = outline.lines_of(section, MAX_LINES);
    let mut items = template::entry(label, lines, true).items;
    if is_heading && !label.value.is_empty() {
        // The heading's own words stand apart from the paragraph under it.
        items = template::entry(Label { value: "", ..label }, lines, true).items;
        items.insert(0, Item { shape: Shape::Heading, ..Item::new(label.value, lines[0].number) });
    }
    let is_checklist = items.first().is_some_and(|first| checkbox(&first.text).0.is_some());
    let mut is_doubtful = mentions(&words, OPTIONS)
        || mentions(&qualifier, OPTIONS)
        || (!is_exact && mentions(&words, ASIDES) && !(is_shared(label.name) && is_checklist))
        || (is_heading && is_done(section.label.value))
        || label.name.contains("~~")
        || (!is_exact && !section.is_prominent() && !words.starts_with("next"));
    let is_numbered = items
        .iter()
        .find(|item| item.shape != Shape::Heading || !is_group(&fold(&item.text)))
        .is_some_and(|first| {
            first.shape == Shape::Numbered || (first.shape == Shape::Heading && bullet(&first.text).is_some())
        });
    let lists_orders = items.first().is_some_and(|first| first.is_listed() && is_order(&first.text));
    if section.is_title && (strength <= Strength::Loose || !is_exact) && !is_numbered && !lists_orders {
        return None;
    }
    // A numbered list of what remains is in order. One of open items may not be.
    let names_order =
        |words: &str| mentions(words, IN_ORDER) || ORDER.iter().any(|word| words.contains(word));
    let says_order = |item: &Item| item.shape == Shape::Paragraph && mentions(&fold(&item.text), TOP_DOWN);
    let says_order_first = items.first().is_some_and(says_order);
    let is_ordered =
        section.is_prominent() && ((is_numbered && names_order(&fold(lines[0].text))) || says_order_first);
    if items.len() > 1 && items[1].shape != Shape::Paragraph && says_order_first {
        items.remove(0);
    }
    if says_order_first {
        // Work to go through from the top is no aside, even as a checklist.
        is_doubtful &= strength != Strength::Backlog || mentions(&words, OPTIONS);
    }
    let strength = if is_ordered { strength.max(Strength::Loose) } else { strength };
    let says_none =
        items.first().is_some_and(|first| nothing(&first.text).is_some() && !first.text.is_empty());
    let step = if says_none { None } else { Some(first_step(&items, strength, &mut is_doubtful)?) };
    if step.as_ref().is_some_and(|step| is_date(&step.text)) {
        return None;
    }
    let is_remark = !section.is_prominent()
        && section.context.is_local
        && !section.context.is_current
        && section.context.log_entry.is_none();
    if let Some(step) = &step {
        let opening = fold(&step.text[..step.text.floor_char_boundary(40)]);
        let first_word = opening.split(' ').next().unwrap_or_default();
        is_doubtful |= step.text.len() > MAX_LENGTH
            || !step.text.contains(char::is_alphabetic)
            || (!is_exact && is_shared(label.name) && !is_order(&step.text))
            || (!is_exact && words.contains("how to ") && !is_order(&step.text))
            || (is_remark && !has_order(&step.text))
            || is_among(first_word, "see|either|all|no|none|nothing")
            || is_among(first_word, "option|options")
            || mentions(&opening, "candidates|this document|this file|this section")
            || (step.text.len() < 40 && mentions(&opening, "above|below|the steps"))
            || (section.is_title && strength < Strength::Action && step.shape == Shape::Paragraph)
            || (strength == Strength::Loose && is_among(first_word, "read|this|you|paste|copy"));
    }
    let is_verbatim = is_exact
        && step.as_ref().is_some_and(|step| {
            let is_source = |item: &Item| item.line == step.line && tidy(&item.text) == step.text;
            items.iter().any(|item| is_source(item) && !matches!(item.shape, Shape::Heading | Shape::Code))
        });
    let comes_first = (is_numbered && !section.context.is_local)
        || (words.split(' ').any(|word| word == "next") && words.split(' ').count() <= 4);
    let may_stand_in = is_heading
        && comes_first
        && !is_doubtful
        && !mentions(&words, NOT_THE_WORK)
        && step.as_ref().is_some_and(|step| is_order(&step.text));
    // A doubtful label with more words may be about something else, so it is no rival either.
    let strength =
        if is_doubtful && (strength == Strength::Loose || !is_exact) { Strength::Backlog } else { strength };
    let (is_prominent, context) = (section.is_prominent(), section.context);
    let last_line = lines[lines.len() - 1].number;
    Some(Offer {
        step,
        is_verbatim,
        is_doubtful,
        may_stand_in,
        strength,
        is_exact,
        is_prominent,
        context,
        section: index,
        last_line,
    })
}

/// `Priority 1`, in a file whose title says that it is about what is next.
fn is_top_priority(outline: &Outline, label: Label) -> bool {
    let title = || outline.sections.iter().take(MAX_LINES).find(|section| section.is_title);
    is_among(&fold(label.name), "priority 1|top priority|first priority")
        && title().is_some_and(|title| strength(title.label.name).is_some())
}

/// `Step 1: Add the route (do this first)` or `Add the route ← NEXT`.
fn marked_as_next(outline: &Outline, index: usize) -> Option<Offer> {
    let section = &outline.sections[index];
    let line = &outline.lines[section.index];
    let (title, remark) = heading(line.text.trim())?.1.rsplit_once(['(', '←', '⬅'])?;
    let is_step = is_among(&fold(remark), MARKS) && strength(title).is_none() && !is_done(title);
    let is_group = is_group(&fold(title)) || title.split_whitespace().count() < 3;
    (is_step && !is_group && !mentions(&fold(title), ASIDES)).then(|| Offer {
        step: Some(Item::new(tidy(title), line.number)),
        is_verbatim: false,
        is_doubtful: false,
        may_stand_in: false,
        strength: Strength::Loose,
        is_exact: true,
        is_prominent: true,
        context: section.context,
        section: index,
        last_line: line.number,
    })
}
