//! The next action of a free-form file. Labels, marked lines and sentences each offer a step. One is taken
//! only when it outranks the others and raises no doubt.

mod cue;
mod doubt;
mod labelled;
mod log;
mod marker;
mod offer;
mod sentence;
mod stale;
mod stamp;
mod step;
mod wording;

use std::cmp::Reverse;

pub use cue::Cue;
pub use doubt::Doubt;
use doubt::Doubts;
use log::Log;
use offer::Offer;
pub use stale::RETIRED;
pub use stamp::{opening_stamp, stamp};
pub use wording::is_order;

use super::field::Field;
use super::import::Draft;
use super::outline::Outline;
use super::vocabulary::Strength;

const MAX_OFFERS: usize = 200;
/// Below this rank, any offer that disagrees is a rival.
const SURE: u8 = 5;

pub fn settle(outline: &Outline, draft: &mut Draft) {
    let log = Log::new(outline);
    let mut offers = gather(outline);
    mark_stale(outline, &log, &mut offers);
    offers.sort_by_key(|offer| Reverse((offer.rank(), !offer.is_local(), offer.is_prominent)));
    let chosen = offers.split_first().filter(|(best, others)| {
        let is_kept_up = best.section.is_some_and(|section| log.is_kept_up(&outline.sections[section]));
        let has_rival = others.iter().any(|other| is_rival(best, other, is_kept_up));
        best.rank() > 0 && best.doubts.are_none() && !has_rival && offers.len() < MAX_OFFERS
    });
    match chosen {
        Some((Offer { step: Some(step), is_verbatim, section, .. }, _)) => {
            let step = std::slice::from_ref(step);
            draft.place(Field::Next, step);
            if let Some(section) = section.filter(|_| *is_verbatim) {
                outline.mark(&outline.sections[section], step, draft);
            }
        }
        Some(_) => {}
        None => draft.doubt(
            offers
                .iter()
                .filter_map(|offer| Some((offer.step.as_ref()?, offer.doubts.0.unwrap_or(Doubt::Rival)))),
        ),
    }
}

fn gather(outline: &Outline) -> Vec<Offer> {
    let mut offers = Vec::<Offer>::new();
    for inner in
        (0..outline.sections.len()).filter_map(|section| labelled::offer(outline, section)).take(MAX_OFFERS)
    {
        let outer = offers.pop_if(|outer| outer.rank() > 0 && outer.lines.1 >= inner.lines.0);
        offers.push(match outer {
            Some(outer) => nested(outline, outer, inner),
            None => inner,
        });
    }
    let marks = marker::find(outline).map(|step| (step, Doubts::default(), true));
    let sentences = sentence::find(outline).map(|(step, doubts)| (step, doubts, false));
    let by_label = offers.len();
    for (step, doubts, is_marked) in marks.chain(sentences).take(MAX_OFFERS) {
        // A label that counts has read its own lines already.
        let is_read = |offer: &Offer| {
            let (first, last) = offer.lines;
            offer.rank() > 0 && offer.doubts.are_none() && (first..=last).contains(&step.line)
        };
        if !offers[..by_label].iter().any(is_read) {
            offers.push(Offer::unlabelled(outline, step, doubts, is_marked));
        }
    }
    offers
}

/// One label inside another is one offer: the inner one's, when it comes first or is surer.
fn nested(outline: &Outline, outer: Offer, mut inner: Offer) -> Offer {
    let is_title = outer.section.is_some_and(|section| outline.sections[section].is_title);
    if inner.rank() == 0 {
        return outer;
    }
    if is_title && !outer.doubts.are_none() {
        // The title only says what the file is for.
        return inner;
    }
    let comes_first = outer.step.as_ref().is_some_and(|step| step.line >= inner.lines.0);
    let is_weak =
        outer.strength < Strength::Steps || !outer.is_exact || outer.doubts.0 == Some(Doubt::NoAction);
    if !(comes_first
        || (is_weak && inner.strength >= Strength::Steps && (inner.is_exact || inner.is_prominent)))
    {
        return outer;
    }
    inner.strength = inner.strength.max(outer.strength);
    inner.is_prominent |= outer.is_prominent;
    inner.lines.1 = outer.lines.1;
    inner
}

fn mark_stale(outline: &Outline, log: &Log, offers: &mut [Offer]) {
    let (retired, finished) = (stale::retired_lines(outline), stale::Finished::new(outline));
    let phase = stale::current_phase(outline).unwrap_or(0);
    let is_no_handoff = stale::is_no_handoff(outline);
    for offer in offers {
        offer.doubts.raise(Doubt::NoHandoff, is_no_handoff);
        let is_overtaken = offer.section.is_some_and(|section| log.has_overtaken(&outline.sections[section]));
        offer.context.is_stale |=
            retired.contains(&offer.lines.0) || is_overtaken || log.has_overtaken_line(offer.lines.0 - 1);
        offer.doubts.raise(Doubt::Stale, offer.context.is_stale);
        if let Some(step) = &offer.step {
            offer.doubts.raise(Doubt::Stale, stale::starts_past_phase(&step.text, phase));
            offer.doubts.raise(Doubt::Done, finished.includes(&step.text, step.line));
        }
    }
}

fn is_rival(best: &Offer, other: &Offer, is_kept_up: bool) -> bool {
    let is_above_log = best.context.log_entry.is_none() && (best.context.is_current || is_kept_up);
    let in_other_entry = other.context.log_entry != best.context.log_entry && !is_above_log;
    let is_narrower = other.is_local() && !best.is_local();
    // Updates are added below, under whatever label comes to mind.
    let is_appended =
        other.lines.0 > best.lines.0 && other.strength == best.strength && other.is_prominent && !is_narrower;
    let is_close = (other.rank() == best.rank() && !is_narrower)
        || best.rank() < SURE
        || is_appended
        || (other.is_marked && best.strength < Strength::Action);
    let counts = match other.strength {
        Strength::Routine if best.strength != Strength::Routine => false,
        // Doubtful next steps, such as options, still contradict a weak offer.
        Strength::Steps | Strength::Action if best.rank() < SURE && other.doubts.0 != Some(Doubt::Aside) => {
            !other.context.is_stale
        }
        _ => other.rank() > 0,
    };
    counts && (is_close || in_other_entry) && !other.agrees_with(best)
}
