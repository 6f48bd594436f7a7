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
const LINKS: &str = ": |:*|：| is | will be | should | es | é | est | ist | è |是|は| → |. |, ";
/// What a label may follow.
const STARTS: [&str; 11] = [". ", ".* ", ".** ", "。", "; ", "；", " — ", " - ", ", ", " · ", " | "];
const ENDS: [&str; 5] = [". ", ".** ", "。", " · ", " | "];
const NUMBERED: &str = "plan|phase|task|step|story|wave|milestone|sprint";
const HEDGES: &str = "if|whether|either|not|probably|maybe|unclear|unknown|up to|blocked|below|above|\
    described|documented|listed|yours";

pub fn find<'a>(outline: &'a Outline) -> impl Iterator<Item = (Item, Doubts)> + 'a {
    let prose = outline.lines.iter().enumerate().filter(|(_, line)| line.kind == Kind::Text);
    prose.filter_map(|(index, line)| {
        let text = line.text.trim_start_matches(['>', ' ', '\t']);
        if text.starts_with(['#', '|']) {
            return None;
        }
        let text = bullet(text).unwrap_or(text);
        let head = &text[..text.floor_char_boundary(MAX_LINE)];
        let Some((opening, rest)) = split(head) else {
            return Some((Item::new(called_next(head)?, line.number), Doubts::default()));
        };
        let step = to_its_end(outline, index, &text[rest..]).filter(|step| !is_placeholder(&step.text))?;
        let (opening, context) = (fold(opening), outline.context_at(index));
        let mut doubts = Doubts::default();
        doubts.raise(Doubt::Hedged, mentions(&opening, CONDITIONS) || mentions(&fold(&step.text), HEDGES));
        // Under one subject, a bare `next:` is that subject's own.
        let is_bare = opening.rsplit(' ').next() == Some("next");
        doubts.raise(Doubt::Aside, is_bare && !context.is_current && context.log_entry.is_none());
        doubts.raise(Doubt::Elsewhere, step.text.ends_with(':'));
        Some((step, doubts))
    })
}

/// The rest of a sentence, over its wrapped lines.
fn to_its_end(outline: &Outline, index: usize, rest: &str) -> Option<Item> {
    let first = Item::new(rest.trim_start_matches(['*', ' ']), index + 1);
    let next_label = outline.sections.get(outline.section_at(index).map_or(0, |own| own + 1));
    let next_label = next_label.filter(|it| it.label.name.len() <= 30);
    let end = next_label.map_or(outline.lines.len(), |it| it.index).min(index + MAX_WRAPPED_LINES);
    let step = items(first, &outline.lines[index + 1..end], true)
        .into_iter()
        .next()
        .filter(|it| it.line == index + 1)?;
    let text = step.text.trim_start_matches("be to ").trim_start_matches("to ");
    let ends = ENDS.iter().filter_map(|end| Some(text.find(end)? + usize::from(end.starts_with('.'))));
    let text = &text[..ends.min().unwrap_or(text.len())];
    let text = if text.matches("**").count() == 1 { text.replace("**", "") } else { text.into() };
    Some(Item { text, ..step.clone() })
}

/// Where the last clause of a text starts, unless it is the first.
fn last_clause(text: &str, starts: &[&str]) -> Option<usize> {
    starts.iter().filter_map(|start| Some(text.rfind(start)? + start.len())).max()
}

/// A numbered piece of work that a clause ends by calling next: `Plan 03 next`, `Phase 4 is next`.
fn called_next(text: &str) -> Option<&str> {
    text.match_indices(" next").take(MAX_LINKS).find_map(|(at, word)| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let start = last_clause(before, &STARTS).max(last_clause(before, &[": ", ":** "])).unwrap_or(0);
        let words = fold(Some(&before[start..]).filter(|name| name.len() <= MAX_LABEL)?);
        let mut words = words.split(' ');
        let is_numbered = is_among(words.next()?, NUMBERED) && words.next()?.contains(char::is_numeric);
        let remark = after.strip_prefix(" (").and_then(|remark| Some(remark.find(')')? + " ()".len()));
        let ends = remark.is_some() || !after.trim_start().starts_with(char::is_alphanumeric);
        (is_numbered && ends).then(|| &text[start..at + word.len() + remark.unwrap_or(0)])
    })
}

/// The sentence up to the end of its label, and where the step starts.
fn split(text: &str) -> Option<(&str, usize)> {
    if !mentions(&fold(text), NEXT) {
        return None;
    }
    let mut links: Vec<_> = LINKS.split('|').flat_map(|link| text.match_indices(link)).collect();
    links.sort_unstable();
    let (at, link) = links.into_iter().take(MAX_LINKS).find(|&(at, link)| {
        let start = last_clause(&text[..at], &STARTS);
        // At the start of a line, a colon makes a label and no sentence.
        let is_label = link.starts_with([':', '：']) && start.is_none();
        !is_label && announces(&text[start.unwrap_or(0)..at], link, &text[at + link.len()..])
    })?;
    Some((text[..at].rsplit(". ").next()?, at + link.len()))
}

/// Whether `label`, joined to `rest` by `link`, says that `rest` is next.
fn announces(label: &str, link: &str, rest: &str) -> bool {
    let words = Some(label).filter(|label| label.len() <= MAX_LABEL).map(fold).unwrap_or_default();
    let Some(cue) = mentions(&words, NEXT).then(|| Cue::of(label)).flatten() else { return false };
    match link {
        ". " => {
            cue.is_exact && cue.strength == Strength::Action && (words.contains(' ') || !words.is_ascii())
        }
        ", " => label == "Next" && is_real_work(rest),
        " should " if cue.strength == Strength::Loose => cue.is_exact && is_real_work(rest),
        _ if cue.is_exact || link.starts_with([':', '：']) => {
            cue.is_exact && cue.strength >= Strength::Steps
        }
        // `The highest-value next step is`
        _ => {
            let ends_in_step = words.rsplit(' ').take(1).any(|noun| is_among(noun, ONE_STEP));
            cue.strength == Strength::Steps
                && !cue.is_aside
                && opens_with(&words, "the")
                && ends_in_step
                && words.split(' ').count() <= 5
        }
    }
}
