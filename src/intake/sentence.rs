//! Sentences that speak of what is next without being a label.

use super::free_form::Outline;
use super::items::{Item, is_placeholder, items};
use super::log::Log;
use super::step::{MAX_LENGTH, is_order};
use super::vocabulary::{fold, mentions};
use crate::mirror::lines::Kind;

const MAX_SENTENCES: usize = 4;
const MAX_WRAPPED_LINES: usize = 12;
const STATES: [&str; 3] = ["next step is ", "next action is ", "next task is "];
const HINTS: [&str; 4] = [" next: ", "*next:", " next step: ", " next action: "];
const HEDGES: &str = "if|when|once|after|whether|or|either|not|probably|maybe|unclear|unknown|up to|\
    blocked|below|above|described|documented|listed|yours";

pub struct Sentence {
    pub step: Item,
    /// It opens with "The next step is" or ends a status with "Next:", hedges nothing and stands in no outdated section.
    pub is_plain: bool,
}

pub fn find(outline: &Outline, log: &Log) -> Vec<Sentence> {
    let prose = outline.lines.iter().enumerate().filter(|(_, line)| line.kind == Kind::Text);
    let sentences = prose.filter_map(|(index, line)| {
        let text = line.text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let lower = text.to_ascii_lowercase();
        let (at, cue) = STATES.iter().chain(&HINTS).find_map(|cue| Some((lower.find(cue)?, cue)))?;
        let rest = text[at + cue.len()..].trim_start_matches(['*', ' ']);
        let first = Item::new(rest.strip_prefix("to ").unwrap_or(rest), line.number);
        let below = &outline.lines[index + 1..outline.lines.len().min(index + MAX_WRAPPED_LINES)];
        let mut step = items(first, below, true).into_iter().next().filter(|it| it.line == line.number)?;
        step.text.truncate(step.text.find(". ").map_or(step.text.len(), |end| end + 1));
        let opening = fold(lower[..at].rsplit(". ").next().unwrap_or_default());
        let section = outline.sections[..outline.sections.partition_point(|it| it.index <= index)].last();
        let is_stated =
            STATES.contains(cue) && matches!(&*opening, "" | "the" | "the immediate" | "the very");
        let ends_a_status = HINTS.contains(cue)
            && lower[..at].trim_end_matches(['*', ' ']).ends_with('.')
            && section.is_some_and(|section| section.context.is_current)
            && is_order(&step.text);
        let is_plain = (is_stated || ends_a_status)
            && step.text.len() <= MAX_LENGTH
            && !step.text.ends_with(':')
            && !mentions(&fold(&step.text), HEDGES)
            && section.is_none_or(|section| !section.context.is_stale && !log.has_overtaken(section));
        (!is_placeholder(&step.text)).then_some(Sentence { step, is_plain })
    });
    sentences.take(MAX_SENTENCES).collect()
}
