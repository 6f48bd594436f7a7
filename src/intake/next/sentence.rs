//! Sentences that say what is next, in the middle of other text.

use super::cue::Cue;
use super::doubt::{Doubt, Doubts};
use super::wording::{CONDITIONS, is_real_work};
use crate::intake::items::{Item, bullet, is_placeholder, items};
use crate::intake::outline::Outline;
use crate::intake::vocabulary::{NEXT, ONE_STEP, Strength, fold, is_among, mentions, opens_with};
use crate::mirror::lines::Kind;

const MAX_WRAPPED_LINES: usize = 12;
const MAX_LINE: usize = 2000;
const MAX_LINKS: usize = 40;
const MAX_LABEL: usize = 70;
/// What may stand between "next step" and the step.
const LINKS: [&str; 16] = [
    ": ",
    ":*",
    "：",
    " is ",
    " will be ",
    " should ",
    " es ",
    " é ",
    " est ",
    " ist ",
    " è ",
    "是",
    "は",
    " → ",
    ". ",
    ", ",
];
/// What a label may follow.
const STARTS: [&str; 11] = [". ", ".* ", ".** ", "。", "; ", "；", " — ", " - ", ", ", " · ", " | "];
const ENDS: [&str; 5] = [". ", ".** ", "。", " · ", " | "];
const NUMBERED: &str = "plan|phase|task|step|story|wave|milestone|sprint";
const HEDGES: &str = "if|whether|either|not|probably|maybe|unclear|unknown|up to|blocked|below|above|\
    described|documented|listed|yours";

/// Each step, with the index of its line.
pub fn find<'a>(outline: &'a Outline) -> impl Iterator<Item = (usize, Item, Doubts)> + 'a {
    let prose = outline.lines.iter().enumerate().filter(|(_, line)| line.kind == Kind::Text);
    prose.filter_map(|(index, line)| {
        let text = line.text.trim_start_matches(['>', ' ', '\t']);
        if text.starts_with(['#', '|']) {
            return None;
        }
        let text = bullet(text).unwrap_or(text);
        let head = &text[..text.floor_char_boundary(MAX_LINE)];
        let Some((opening, rest)) = split(head) else {
            return Some((index, Item::new(called_next(head)?, line.number), Doubts::default()));
        };
        let rest = text[rest..].trim_start_matches(['*', ' ']);
        let first = Item::new(rest, line.number);
        let next_label = outline
            .sections
            .get(outline.section_at(index).map_or(0, |own| own + 1))
            .filter(|it| it.label.name.len() <= 30);
        let end = next_label.map_or(outline.lines.len(), |it| it.index).min(index + MAX_WRAPPED_LINES);
        let below = &outline.lines[index + 1..end];
        let mut step = items(first, below, true).into_iter().next().filter(|it| it.line == line.number)?;
        step.text = step.text.trim_start_matches("be to ").trim_start_matches("to ").into();
        let end = ENDS
            .iter()
            .filter_map(|end| Some(step.text.find(end)? + usize::from(end.starts_with('.'))))
            .min();
        step.text.truncate(end.unwrap_or(step.text.len()));
        if step.text.matches("**").count() == 1 {
            step.text = step.text.replace("**", "");
        }
        let mut doubts = Doubts::default();
        doubts.raise(
            Doubt::Hedged,
            mentions(&fold(opening), CONDITIONS) || mentions(&fold(&step.text), HEDGES),
        );
        // Under one subject, a bare `next:` is that subject's own.
        let context = outline.context_at(index);
        let is_passing = !context.is_current
            && context.log_entry.is_none()
            && fold(opening).rsplit(' ').next() == Some("next");
        doubts.raise(Doubt::Aside, is_passing);
        doubts.raise(Doubt::Elsewhere, step.text.ends_with(':'));
        (!is_placeholder(&step.text)).then_some((index, step, doubts))
    })
}

/// A numbered piece of work that a clause ends by calling next: `Plan 03 next`, `Phase 4 is next`.
fn called_next(text: &str) -> Option<&str> {
    text.match_indices(" next").find_map(|(at, word)| {
        let after = &text[at + word.len()..];
        let start = STARTS
            .iter()
            .chain(&[": ", ":** "])
            .filter_map(|start| Some(text[..at].rfind(start)? + start.len()))
            .max();
        let (start, words) = (start.unwrap_or(0), fold(&text[start.unwrap_or(0)..at]));
        let mut words = words.split(' ');
        let is_numbered = is_among(words.next()?, NUMBERED) && words.next()?.contains(char::is_numeric);
        let remark = after.strip_prefix(" (").and_then(|remark| Some(remark.find(')')? + " ()".len()));
        let ends = remark.is_some() || !after.trim_start().starts_with(char::is_alphanumeric);
        (is_numbered && ends && words.count() <= 8)
            .then(|| &text[start..at + word.len() + remark.unwrap_or(0)])
    })
}

/// The sentence up to the end of its label, and where the step starts.
fn split(text: &str) -> Option<(&str, usize)> {
    if !mentions(&fold(text), NEXT) {
        return None;
    }
    let links = LINKS.iter().flat_map(|link| text.match_indices(link));
    let mut links: Vec<_> = links.collect();
    links.sort_unstable();
    let (at, link) = links.into_iter().take(MAX_LINKS).find(|&(at, link)| {
        let start = STARTS.iter().filter_map(|start| Some(text[..at].rfind(start)? + start.len())).max();
        let label = &text[start.unwrap_or(0)..at];
        let is_colon = link.starts_with([':', '：']);
        // At the start of a line, a colon makes a label and no sentence.
        if label.len() > MAX_LABEL || (is_colon && start.is_none()) {
            return false;
        }
        let words = fold(label);
        let is_phrase = words.contains(' ') || !words.is_ascii();
        mentions(&words, NEXT)
            && Cue::of(label).is_some_and(|cue| match link {
                _ if is_colon => cue.is_exact && cue.strength >= Strength::Steps,
                ". " => cue.is_exact && cue.strength == Strength::Action && is_phrase,
                ", " => label == "Next" && is_real_work(&text[at + link.len()..]),
                " should " if cue.strength == Strength::Loose => {
                    cue.is_exact && is_real_work(&text[at + link.len()..])
                }
                _ if cue.is_exact => cue.strength >= Strength::Steps,
                _ => {
                    cue.strength == Strength::Steps
                        && !cue.is_aside
                        && opens_with(&words, "the")
                        && words.rsplit(' ').take(1).any(|noun| is_among(noun, ONE_STEP))
                        && words.split(' ').count() <= 5
                }
            })
    })?;
    Some((text[..at].rsplit(". ").next()?, at + link.len()))
}
