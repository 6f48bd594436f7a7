//! What one place in a file offers as the next action, and how much that place counts.

use std::collections::BTreeSet;

use super::doubt::{Doubt, Doubts};
use super::marker::POINTERS;
use super::wording;
use crate::intake::items::Item;
use crate::intake::outline::{Context, Outline};
use crate::intake::vocabulary::{Strength, fold, mentions};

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
    /// It is doubtful under a weak label, so it may be about something else.
    pub is_negligible: bool,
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
            _ if self.context.is_stale || self.is_negligible => 0,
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
    pub fn unlabelled(outline: &Outline, step: Item, mut doubts: Doubts, is_marked: bool) -> Self {
        let index = step.line - 1;
        wording::judge(&step.text, &mut doubts);
        Self {
            lines: (step.line, step.line),
            step: Some(step),
            doubts,
            strength: Strength::Loose,
            is_exact: false,
            is_prominent: is_marked,
            is_marked: is_marked
                && outline.lines[index].text.starts_with('#')
                && mentions(&fold(outline.lines[index].text), POINTERS),
            is_negligible: doubts.0 == Some(Doubt::Aside),
            is_verbatim: false,
            context: outline.context_at(index),
            section: outline.section_at(index),
        }
    }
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
