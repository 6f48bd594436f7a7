//! The first open step among the items under a label.

use super::cue::Cue;
use super::doubt::{Doubt, Doubts};
use super::wording::{
    LESSONS, MAX_LENGTH, asks_nothing, denies_work, has_alternative, is_example, is_no_action, is_order,
    is_orientation, is_real_work, is_statement, is_topic, offers_options, past_the_report, retracts_list,
};
use crate::intake::field::Field;
use crate::intake::items::{Item, Shape, bullet, cells, checkbox, is_done, is_placeholder, unwrapped};
use crate::intake::vocabulary::{self, Strength, fold, fold_start, is_among, mentions, opens_with};

const PUT_OFF: &str = "deferred|postponed|parked|on hold|skipped|read first";
const CALENDAR: &str = "january|february|march|april|may|june|july|august|september|october|november|december|\
    jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec|monday|tuesday|wednesday|thursday|friday|saturday|sunday|\
    today|tomorrow|morning|afternoon|evening|next|week|session|day|on|at|of|am|pm|utc";
const GROUPS: &str = "immediate|immediately|now|today|tomorrow|this week|priority|priorities|short term|\
    urgent|critical|high|must|p0|p1|steps|tasks|order|inmediato|imediato|prioridad|prioridade|优先|立即|\
    短期|優先|즉시|우선";

pub fn first_step(items: &[Item], strength: Strength, doubts: &mut Doubts) -> Option<Item> {
    let mut search = Search { strength, doubts, lead: None };
    let (mut skipped, mut has_oriented) = (None::<&Item>, false);
    for (index, item) in items.iter().enumerate() {
        let is_part_of_skipped = skipped.is_some_and(|skipped| match skipped.shape {
            Shape::Heading => item.shape != Shape::Heading,
            _ => item.indent > skipped.indent,
        });
        if is_part_of_skipped {
            continue;
        }
        let (text, rest) = (tidy(&item.text), &items[index + 1..]);
        let is_above_list = item.shape == Shape::Paragraph && !is_order(text) && leads_to_list(rest);
        search.doubts.raise(Doubt::Stale, is_above_list && retracts_list(text));
        // What follows a list that is all done need not be work at all.
        let follows_finished_list = skipped.is_some_and(Item::is_listed) && !item.is_listed();
        // Under a weak label, reading and setting up come before the work and are not it.
        let only_orients = || {
            strength < Strength::Steps
                && item.is_listed()
                && is_orientation(text)
                && rest.iter().any(|below| {
                    below.indent == item.indent && below.shape == item.shape && is_real_work(&below.text)
                })
        };
        has_oriented |= only_orients();
        skipped = Some(item).filter(|item| is_settled(item) || (has_oriented && !is_real_work(text)));
        if skipped.is_none() {
            let is_work =
                is_order(text) || bullet(text).is_some() || is_group(&fold(text)) || Cue::of(text).is_some();
            search.doubts.raise(Doubt::Aside, follows_finished_list && !is_work);
            if let Some(step) = search.visit(item, rest) {
                return Some(step);
            }
        }
    }
    search.lead.filter(|_| skipped.is_none())
}

/// Done, put off, or no step in itself.
fn is_settled(item: &Item) -> bool {
    let text = tidy(&item.text);
    let title = || fold(bullet(text).unwrap_or(text));
    is_done(&item.text)
        || (item.shape == Shape::Heading && (is_record(text) || opens_with(&title(), PUT_OFF)))
        || (item.shape == Shape::Row && cells(text).iter().any(|cell| is_done(cell)))
        || is_placeholder(text)
        || is_placeholder(text.split_once(": ").map_or(text, |(_, value)| value))
        || is_remark(text)
        || text == "/clear"
}

struct Search<'a> {
    strength: Strength,
    doubts: &'a mut Doubts,
    /// A title or a remark that the step will be joined to.
    lead: Option<Item>,
}

impl Search<'_> {
    /// `None` when the item only leads up to the step.
    fn visit(&mut self, item: &Item, rest: &[Item]) -> Option<Item> {
        let text = tidy(&item.text);
        let is_first = self.lead.is_none();
        let denies = is_first && item.shape != Shape::Code && !is_order(text) && denies_work(text);
        self.doubts.raise(Doubt::NoAction, denies || (is_first && is_example(text)));
        let is_bold_line = item.text.starts_with("**") && !text.contains("**") && !rest.is_empty();
        let step = Item { text: text.into(), ..item.clone() };
        let mut step = match item.shape {
            Shape::Heading => self.title(step, rest)?,
            Shape::Paragraph if is_bold_line => self.title(step, rest)?,
            Shape::Paragraph if leads_to_list(rest) => self.introduction(step, rest)?,
            Shape::Paragraph => Item { text: past_the_report(text).into(), ..step },
            Shape::Code => self.commands(step),
            Shape::Row => Item { text: task_in_row(text).unwrap_or(text).into(), ..step },
            // The fields of one task: its id says little without the one after it.
            Shape::Bullet if is_first && opens_with(&opening(text), "id|task id") && !rest.is_empty() => {
                self.lead = Some(step);
                return None;
            }
            Shape::Bullet | Shape::Numbered => step,
        };
        if item.shape != Shape::Code {
            // People number their work, and often word it as the fault that is to be mended.
            let may_state = is_counted(item) && self.strength > Strength::Stage;
            self.doubts.raise(
                Doubt::NoAction,
                is_no_action(&step.text) || (!may_state && is_statement(&step.text, item.shape)),
            );
            self.doubts.raise(Doubt::Options, has_alternative(item, rest));
        }
        self.add_parts(&mut step, item, rest);
        if step.text.matches("**").count() == 1 && step.text.contains(".**") {
            // The end of emphasis that began in the label.
            step.text = step.text.replace(".**", ".");
        }
        Some(match self.lead.take() {
            Some(lead) => Item { text: joined(&lead.text, &step.text), ..lead },
            None => step,
        })
    }

    fn title(&mut self, step: Item, rest: &[Item]) -> Option<Item> {
        let (text, words) = (step.text.as_str(), opening(&step.text));
        self.doubts.raise(
            Doubt::Options,
            offers_options(&words) || opens_with(&words, "if") || has_alternative(&step, &[]),
        );
        self.doubts.raise(Doubt::Aside, is_topic(text) || is_record(text));
        let is_above_paragraph = rest.first().is_some_and(|below| below.shape == Shape::Paragraph);
        let names_topic = !is_order(text) && leads_to_list(rest);
        if let Some(title) = bullet(text) {
            return Some(Item { text: tidy(title).into(), ..step.clone() });
        }
        let only_sorts = Cue::of(text)
            .is_some_and(|cue| cue.is_exact || words.split(' ').count() <= 5 && !text.contains(':'));
        if is_group(&fold(text.split(['(', '（']).next()?)) || (only_sorts && !is_order(text)) {
            return None;
        }
        match &mut self.lead {
            // A title such as "Goal" only announces the paragraph.
            Some(_) if is_above_paragraph && !words.contains(' ') => None,
            // A second title names more of the topic, and the step is still below it.
            Some(lead) if names_topic => {
                lead.text = joined(&lead.text, text);
                None
            }
            None if !is_above_paragraph || words.split(' ').count() < 5 || names_topic => {
                self.lead = Some(step);
                None
            }
            lead => {
                // Titles alone name a topic at most.
                self.doubts.raise(Doubt::NoAction, lead.is_some() && !is_order(text));
                Some(step)
            }
        }
    }

    /// A paragraph above a list.
    fn introduction(&mut self, step: Item, rest: &[Item]) -> Option<Item> {
        let (text, words) = (step.text.as_str(), opening(&step.text));
        self.doubts.raise(Doubt::Options, offers_options(&words));
        self.doubts.raise(Doubt::Elsewhere, opens_with(&words, LESSONS));
        let (introduces, is_above_numbers) = (text.ends_with([':', '：']), rest[0].shape == Shape::Numbered);
        let is_above_orders = rest[0].is_listed() && is_order(&rest[0].text);
        let is_background = !is_real_work(text)
            && !denies_work(text)
            && ((is_above_numbers && self.strength != Strength::Action && text.len() > 200)
                || (asks_nothing(text) && (is_above_numbers || is_above_orders)));
        let is_reading = opens_with(&words, "read") && introduces;
        self.doubts.raise(Doubt::Routine, is_reading && self.strength < Strength::Steps);
        if is_background || (introduces && !is_reading && (is_group(&words) || is_preamble(&words))) {
            return None;
        }
        let is_whole = is_order(text) && !introduces && !mentions(&words, "order|following|these|below");
        if self.strength == Strength::Action || is_whole || (introduces && !is_above_numbers) {
            return Some(step);
        }
        self.lead.get_or_insert(step);
        None
    }

    fn commands(&mut self, step: Item) -> Item {
        let commands: Vec<_> =
            step.text.lines().map(str::trim).filter(|line| !line.starts_with('#')).collect();
        let listed = commands.first().and_then(|first| bullet(first));
        self.doubts.raise(Doubt::TooLong, listed.is_none() && commands.len() > 4);
        self.doubts.raise(Doubt::NoAction, commands.is_empty());
        Item { text: listed.map_or_else(|| commands.join("\n"), String::from), ..step.clone() }
    }

    /// A step that is a caption, or ends in a colon, needs what stands under it.
    fn add_parts(&mut self, step: &mut Item, item: &Item, rest: &[Item]) {
        let text = tidy(&item.text);
        let introduces = text.ends_with([':', '：']);
        let is_bold = item.text.ends_with("**") && !text.contains("**");
        let is_caption = is_bold || (opening(text).split(' ').count() <= 4 && !is_order(text));
        // A named piece of work, then the command that starts it.
        let command = rest.first().filter(|below| !item.is_listed() && !below.is_listed() && !is_order(text));
        if let Some(command) =
            command.map(|below| tidy(&below.text)).filter(|text| text.starts_with('/') && !introduces)
        {
            step.text = joined(&step.text, command);
        }
        if !(introduces || (item.is_listed() && is_caption)) {
            return;
        }
        let is_part = |below: &&Item| {
            below.indent > item.indent || (introduces && !item.is_listed() && below.is_listed())
        };
        let is_block = |below: &&Item| {
            below.shape == Shape::Code || (below.shape == Shape::Paragraph && !item.is_listed())
        };
        let block = rest.first().filter(|below| is_block(below) && introduces);
        let parts: Vec<_> =
            block.map_or_else(|| rest.iter().take_while(is_part).take(6).collect(), |block| vec![block]);
        let open: Vec<_> =
            parts.iter().filter(|part| !is_done(&part.text)).map(|part| tidy(&part.text)).collect();
        self.doubts.raise(Doubt::Done, open.is_empty() && parts.iter().any(|part| part.is_listed()));
        self.doubts.raise(Doubt::Elsewhere, open.is_empty() && introduces);
        if !open.is_empty() {
            step.text = joined(&step.text, &open.join("; ").replace(":; ", ": "));
        }
    }
}

fn opening(text: &str) -> String {
    fold_start(text, MAX_LENGTH)
}

/// The other cells give a rank, an owner or a state.
pub fn task_in_row(row: &str) -> Option<&str> {
    let cells: Vec<_> = cells(row).into_iter().map(tidy).collect();
    let worded = || cells.iter().filter(|cell| cell.chars().count() > 10 && !is_group(&fold(cell)));
    let first_phrase =
        cells.iter().find(|cell| cell.split(' ').count() > 2 || (cell.contains(' ') && is_order(cell)));
    first_phrase.or_else(|| worded().next()).copied()
}

/// An item of a numbered list, or a heading that opens as one.
pub fn is_counted(item: &Item) -> bool {
    item.shape == Shape::Numbered || (item.shape == Shape::Heading && bullet(tidy(&item.text)).is_some())
}

/// A title such as `Done this session`.
fn is_record(title: &str) -> bool {
    vocabulary::field_named(title) == Some(Field::Completed)
}

/// All in round brackets: an aside, or a template's `(first task)`.
fn is_remark(text: &str) -> bool {
    let inner = text.strip_prefix(['(', '（']).and_then(|text| text.strip_suffix([')', '）']));
    inner.is_some_and(|inner| !inner.contains([')', '）']))
}

/// Whether a list, or a heading for one, follows within two more paragraphs.
fn leads_to_list(rest: &[Item]) -> bool {
    let next = rest.iter().take(3).find(|item| item.shape != Shape::Paragraph);
    next.is_some_and(|item| item.is_listed() || item.shape == Shape::Heading)
}

/// `Next session: July 7` says when, not what.
pub fn is_date(text: &str) -> bool {
    text.len() < 60
        && fold(text).split(' ').all(|word| word.starts_with(char::is_numeric) || is_among(word, CALENDAR))
}

fn joined(lead: &str, rest: &str) -> String {
    format!("{lead}{} {rest}", if lead.ends_with([':', '：', '.', '。', '!', '?']) { "" } else { ":" })
}

/// A short heading that sorts steps and is none itself, such as "High priority".
pub fn is_group(words: &str) -> bool {
    words.split(' ').count() <= 4 && words.chars().count() <= 40 && mentions(words, GROUPS)
}

/// A sentence that only leads up to a list.
fn is_preamble(words: &str) -> bool {
    mentions(words, "following|order|steps|resuming|to resume|to continue|in short")
        && words.split(' ').count() <= 12
}

pub fn tidy(text: &str) -> &str {
    let text = unwrapped(checkbox(text).1);
    text.strip_prefix("Start with: ").map_or(text, unwrapped)
}
