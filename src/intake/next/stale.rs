//! Signs elsewhere in a file that what it offers as the next action does not hold.

use std::ops::Range;

use crate::intake::items::{cells, is_done};
use crate::intake::label::Style;
use crate::intake::outline::{Outline, Section};
use crate::intake::vocabulary::{fold, fold_start, is_among, mentions, opens_with};
use crate::mirror::lines::Kind;

const HEAD_LINES: usize = 12;
pub const RETIRED: &str = "superseded|obsolete|outdated|out of date|deprecated|archived|stale|historical";
const ITSELF: &str =
    "this file is|this document is|this doc is|this handoff is|this note is|this plan is|status";
const BELOW: &str =
    "everything below|sections below|text below|content below|rest below|all below|below this line";
const KEPT: &str = "historical|history|for reference|superseded|outdated|obsolete|stale|archived";
const ABOVE: &str = "all of the above|everything above|list above|steps above|plan above";
const OVER: &str =
    "is done|are done|was completed|were completed|is out of date|superseded|obsolete|outdated";
const NOT_ALL: &str = "older|earlier|previous|prior|once|when|after|if|until|not";
const GIVEN_UP: &str =
    "cancelled|canceled|abandoned|no longer maintained|no longer current|veraltet|obsoleto";
const FORMS: &str = "handoff template|handover template|how to write|交接模板|テンプレート";
const PAGE_KEYS: &str = "sidebar*|nav_order|permalink|teaching|exercises|slug";
const EARLIER: &str = "previous|prior|earlier|older|old|historical|archived";
const FINISHED: &str = "done|complete|completed|finished|shipped|已完成";

/// The lines that, by the file's own words, are out of date.
pub fn retired_lines(outline: &Outline) -> Range<usize> {
    let first_that_says = |place: &str, extent: &str, verdict: &str| {
        let says = |sentence: String| {
            mentions(&sentence, extent) && mentions(&sentence, verdict) && !mentions(&sentence, NOT_ALL)
        };
        let mut prose =
            outline.lines.iter().filter(|line| line.kind == Kind::Text && line.text.contains(place));
        prose.find(|line| line.text.split(['.', ';']).map(fold).any(says)).map(|line| line.number)
    };
    if is_retired(outline) {
        return 0..usize::MAX;
    }
    // An earlier handoff that was kept brings its own headings, often at the level of the new one's.
    let is_earlier_handoff = |section: &&Section| {
        let words = fold(section.label.name);
        section.label.is_heading()
            && !section.is_title
            && opens_with(&words, EARLIER)
            && mentions(&words, "handoff|handover")
    };
    let kept = || outline.sections.iter().find(is_earlier_handoff).map(|section| section.index + 1);
    let below = first_that_says("below", BELOW, KEPT).or_else(kept).map(|line| line + 1..usize::MAX);
    below.or_else(|| first_that_says("above", ABOVE, OVER).map(|line| 0..line)).unwrap_or_default()
}

/// A form to fill in, or a page of a tutorial or a manual: its next steps are its reader's.
pub fn is_no_handoff(outline: &Outline) -> bool {
    outline.sections.iter().take(HEAD_LINES).any(|section| {
        (section.in_front_matter && is_among(section.label.name, PAGE_KEYS))
            || (section.is_title && mentions(&fold(outline.lines[section.index].text), FORMS))
    })
}

fn is_retired(outline: &Outline) -> bool {
    let head = outline.lines.iter().take(HEAD_LINES).filter(|line| line.kind == Kind::Text);
    head.take_while(|line| !line.text.starts_with("## ")).any(|line| {
        let opening = fold_start(line.text, 60);
        let claim = ITSELF.split('|').find_map(|words| opening.strip_prefix(words)).map(str::trim_start);
        let claim = claim.map(|claim| {
            ["a ", "an ", "now "].iter().fold(claim, |claim, word| claim.trim_start_matches(word))
        });
        let is_banner = line.text.starts_with(['>', '*', '⚠']);
        let is_over = |claim: &str| opens_with(claim, RETIRED) || opens_with(claim, GIVEN_UP);
        let is_about_part = mentions(&opening, "entries|sessions|notes|logs|sections|history");
        (claim.or(is_banner.then_some(&opening)).is_some_and(is_over) && !is_about_part)
            || mentions(&opening, "本文档已过期|本文档已废弃|本文件已过期|本文件已過期")
    })
}

/// The lines that report finished work, folded and without the word that says so.
pub struct Finished(Vec<(usize, String)>);

impl Finished {
    pub fn new(outline: &Outline) -> Self {
        let is_ticked = |text: &str| match text.starts_with('|') {
            true => cells(text).iter().any(|cell| is_done(cell)),
            false => is_done(text.trim_start_matches(['#', ' '])),
        };
        let done = outline.lines.iter().filter(|line| line.kind == Kind::Text && is_ticked(line.text));
        Self(done.map(|line| (line.number, core(line.text))).collect())
    }

    /// Whether another line ticks off this very step, by its caption or by its number and name.
    pub fn includes(&self, step: &str, line: usize) -> bool {
        let caption = step.strip_prefix("**").and_then(|rest| rest.split_once("**")).map_or(step, |it| it.0);
        let (caption, whole) = (core(caption), core(step));
        let name = numbered_name(&whole);
        self.0.iter().filter(|(at, _)| *at != line).any(|(_, done)| {
            (*done == caption && caption.split(' ').count() >= 3)
                || (name.is_some() && numbered_name(done) == name)
        })
    }
}

fn core(text: &str) -> String {
    let folded = fold_start(text, 200);
    let words = folded.split(' ').filter(|word| !is_among(word, FINISHED) && !is_among(word, "x|the"));
    words.collect::<Vec<_>>().join(" ")
}

/// `phase 2 security` of `phase 2 security rules`. Several plans in one file may each have a phase 2.
fn numbered_name(folded: &str) -> Option<Vec<&str>> {
    let is_number = |word: &&str| word.starts_with(char::is_numeric);
    let numbers = folded.split(' ').skip(1).take_while(is_number).count();
    let name: Vec<_> = folded.split(' ').take(numbers + 2).collect();
    (numbers > 0 && name.len() == numbers + 2).then_some(name)
}

/// The number in the first `Phase: 4 of 9` that is about the present.
pub fn current_phase(outline: &Outline) -> Option<u32> {
    let mut present = outline.sections.iter().filter(|it| it.context.is_current && !it.context.is_stale);
    let phase = present.find(|it| {
        it.label.style == Style::Inline && is_among(&fold(it.label.name), "phase|current phase")
    })?;
    fold(phase.label.value).trim_start_matches("phase ").split(' ').next()?.parse().ok()
}

/// Whether a step would begin a phase that comes before the current one.
pub fn starts_past_phase(step: &str, current: u32) -> bool {
    let folded = fold_start(step, 80);
    let words: Vec<_> = folded.split(' ').collect();
    let begun = words.windows(3).find_map(|run| match run {
        [verb, "phase", number] if is_among(verb, "plan|discuss|research|execute|start|begin") => {
            number.parse::<u32>().ok()
        }
        _ => None,
    });
    begun.is_some_and(|number| number < current)
}
