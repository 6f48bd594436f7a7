//! The next action of a free-form file. Every "next" label offers its first open step. One is taken
//! only when it outranks the others and nothing suggests that it is stale or one option of several.

use super::field::Field;
use super::free_form::{Context, Outline, Section, date_in};
use super::import::Draft;
use super::items::{Item, Shape, is_placeholder, nothing};
use super::label::{Label, Style};
use super::step::{MAX_LENGTH, OPTIONS, first_step, is_date, is_done, is_group, tidy};
use super::template;
use super::vocabulary::{self, Strength, fold, is_among, mentions, strength};
use crate::mirror::lines::Kind;

const MAX_OFFERS: usize = 200;
/// How far under a label we look for its first step.
const MAX_LINES: usize = 200;

const IN_ORDER: &str = "remaining|remains|left|order|ordered|priority|prioritized|ordre|orden|ordem|reihenfolge|порядку|顺序|优先级|優先順|우선순위";
/// Sections about the next session that hold something other than its work.
const ASIDES: &str = "prompt|read|reading|context|notes|note|tips|files|commands|questions|reminders|rules|\
    checklist|setup|before|after|not|why|warnings|gotchas|reference|references|completed|done|提示词|プロンプト";

struct Offer {
    /// `None` when the label says that there is nothing to do.
    step: Option<Item>,
    /// The step is one item as written, so its lines need not be kept.
    is_verbatim: bool,
    /// Only ever a candidate.
    is_doubtful: bool,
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

    fn agrees_with(&self, other: &Self) -> bool {
        let folded = |offer: &Self| offer.step.as_ref().map(|step| format!(" {} ", fold(&step.text)));
        match (folded(self), folded(other)) {
            (Some(a), Some(b)) => a.starts_with(&b) || b.starts_with(&a),
            (a, b) => a == b,
        }
    }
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
            if offer.rank() > 0 && (comes_first || is_surer) {
                offer.strength = offer.strength.max(outer.strength);
                offer.is_prominent |= outer.is_prominent;
                offer.last_line = outer.last_line;
            } else {
                offer = outer;
            }
        }
        offers.push(offer);
    }
    offers.sort_by_key(|offer| std::cmp::Reverse(offer.rank()));
    match offers.first().filter(|best| offers.len() < MAX_OFFERS && is_clear(outline, best, &offers[1..])) {
        Some(Offer { step: Some(step), is_verbatim, section, .. }) => {
            let step = std::slice::from_ref(step);
            draft.place(Field::Next, step);
            if *is_verbatim {
                outline.mark(&outline.sections[*section], step, draft);
            }
        }
        Some(_) => {}
        None => {
            draft.doubt(offers.iter().filter_map(|offer| offer.step.as_ref()).chain(&in_sentences(outline)))
        }
    }
}

fn is_clear(outline: &Outline, best: &Offer, others: &[Offer]) -> bool {
    let is_rival = |other: &Offer| {
        let is_logged = |offer: &Offer| offer.context.log_entry.is_some();
        let in_other_entry = other.context.log_entry != best.context.log_entry
            && (is_logged(best) || !best.context.is_current);
        let is_close = other.rank() == best.rank() || (best.rank() < 4 && other.rank() > 0);
        other.rank() > 0 && (is_close || in_other_entry) && !other.agrees_with(best)
    };
    // In a log, an entry that offers nothing may still have overtaken this one.
    let is_overtaken = best.context.log_entry.is_some_and(|entry| {
        let date = |index: usize| date_in(outline.lines[index].text);
        let is_entry = |section: &&Section| section.context.log_entry == Some(section.index);
        let own = date(entry);
        own.is_some() && outline.sections.iter().filter(is_entry).any(|section| date(section.index) > own)
    });
    best.rank() > 0 && !best.is_doubtful && !is_overtaken && !others.iter().any(is_rival)
}

fn offer(outline: &Outline, index: usize) -> Option<Offer> {
    let section = &outline.sections[index];
    let mut label = section.label;
    let is_heading = matches!(label.style, Style::Heading(_));
    let (strength, is_exact) =
        match (strength(label.name), is_heading.then(|| strength(label.value)).flatten()) {
            (Some(named), _) => named,
            _ if is_heading
                && !label.value.is_empty()
                && is_among(&fold(label.name), "first|do first|do this first") =>
            {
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
    let mut is_doubtful = mentions(&words, OPTIONS)
        || mentions(&qualifier, OPTIONS)
        || (!is_exact && mentions(&words, ASIDES))
        || (is_heading && is_done(section.label.value))
        || label.name.contains("~~")
        || (!is_exact && !section.is_prominent() && !words.starts_with("next"));
    let is_numbered = items.first().is_some_and(|first| first.shape == Shape::Numbered);
    if section.is_title && (strength <= Strength::Loose || !is_exact) && !is_numbered {
        return None;
    }
    // A numbered list of what remains is in order. One of open items may not be.
    let is_ordered = is_heading && is_numbered && mentions(&fold(lines[0].text), IN_ORDER);
    let strength = if is_ordered { strength.max(Strength::Loose) } else { strength };
    let says_none =
        items.first().is_some_and(|first| nothing(&first.text).is_some() && !first.text.is_empty());
    let step = if says_none { None } else { Some(first_step(&items, strength, &mut is_doubtful)?) };
    if step.as_ref().is_some_and(|step| is_date(&step.text)) {
        return None;
    }
    if let Some(step) = &step {
        let opening = fold(&step.text[..step.text.floor_char_boundary(40)]);
        let first_word = opening.split(' ').next().unwrap_or_default();
        is_doubtful |= step.text.len() > MAX_LENGTH
            || !step.text.contains(char::is_alphabetic)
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
    // A doubtful label with more words may be about something else, so it is no rival either.
    let strength =
        if is_doubtful && (strength == Strength::Loose || !is_exact) { Strength::Backlog } else { strength };
    let (is_prominent, context) = (section.is_prominent(), section.context);
    let last_line = lines[lines.len() - 1].number;
    Some(Offer {
        step,
        is_verbatim,
        is_doubtful,
        strength,
        is_exact,
        is_prominent,
        context,
        section: index,
        last_line,
    })
}

/// Sentences that speak of what is next without being a label: candidates, never an answer.
fn in_sentences(outline: &Outline) -> Vec<Item> {
    let cues = [
        "next step is ",
        "next action is ",
        "next task is ",
        " next: ",
        "*next:",
        " next step: ",
        " next action: ",
    ];
    let prose = outline.lines.iter().filter(|line| line.kind == Kind::Text);
    let sentences = prose.filter_map(|line| {
        let text = line.text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let lower = text.to_ascii_lowercase();
        let end = cues.iter().find_map(|cue| Some(lower.find(cue)? + cue.len()))?;
        let step = text[end..].trim_start_matches(['*', ' ']);
        (!is_placeholder(step)).then(|| Item::new(step.strip_prefix("to ").unwrap_or(step), line.number))
    });
    sentences.take(4).collect()
}
