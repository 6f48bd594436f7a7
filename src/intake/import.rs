//! `import`: which format a file has, its values with their lines, and what is left over.

use std::collections::BTreeMap;
use std::ops::Range;

use clap::ValueEnum;

use super::field::{Entry, Field, Slot};
use super::items::{Item, items};
use super::next::Doubt;
use super::structured::{json_entries, yaml_entries};
use super::vocabulary::template_field;
use super::{Certainty, Cited, Format, Imported, free_form, template};
use crate::error::Result;
use crate::mirror::lines::{Kind, Line, lines};
use crate::mirror::{checkpoint, pointer};
use crate::model::{FreezeFields, Mode};

const MAX_CANDIDATES: usize = 12;

pub fn read_handoff(name: &str, text: &str) -> Result<Imported> {
    let lines = lines(text);
    let body = crate::text::without_bom(text);
    let draft = if let Some(block) = pointer::find(name, &lines)? {
        from_pointer(name, text, &lines, block)?
    } else if checkpoint::is_checkpoint(&lines) {
        from_checkpoint(name, &lines)?
    } else if body.trim_start().starts_with('{')
        && let Ok(entries) = json_entries(name, body, 1)
    {
        let mut draft = Draft::new(Format::FreeForm, &lines);
        draft.place_all(entries);
        // Keys share lines, and part of an object is not JSON.
        draft.placed.fill(false);
        draft
    } else {
        from_prose(&lines)
    };
    Ok(draft.finish(text, &lines))
}

fn from_pointer(name: &str, text: &str, lines: &[Line], (open, close): (usize, usize)) -> Result<Draft> {
    let mut draft = Draft::new(Format::Pointer, lines);
    let entries = yaml_entries(name, &text[lines[open].bytes.end..lines[close].bytes.start], open + 2)?;
    for entry in entries.iter().filter(|entry| entry.label == "updated") {
        draft.mark(entry.lines.clone());
    }
    draft.place_all(entries);
    draft.placed[open] = true;
    draft.placed[close] = lines[close].text.trim_end() == "---";
    Ok(draft)
}

fn from_checkpoint(name: &str, lines: &[Line]) -> Result<Draft> {
    let mut draft = Draft::new(Format::Checkpoint, lines);
    let mut entries = Vec::new();
    for (open, close) in checkpoint::regions(name, lines)?.into_iter().flatten() {
        (draft.placed[open], draft.placed[close]) = (true, true);
        for row in checkpoint::rows(name, lines, (open, close))? {
            let field = match row.label {
                "Feature" => Some(Field::Section),
                "Current task" => Some(Field::Phase),
                "Next step" => Some(Field::Next),
                "Blocked on" => Some(Field::Blockers),
                "Files in progress" => Some(Field::Files),
                "Open questions" => Some(Field::Questions),
                _ => None,
            };
            let numbers = row.lines.start + 1..row.lines.end + 1;
            let body = &lines[numbers.start..row.lines.end];
            let items = items(Item::new(row.value, numbers.start), body, field != Some(Field::Questions));
            if items.is_empty() && !row.label.is_empty() {
                draft.mark(numbers.clone());
            }
            let mut entry = Entry { field, lines: numbers, items, ..Entry::default() };
            entry.drop_placeholders();
            entry.items.iter_mut().for_each(|item| item.text = checkpoint::unescape(&item.text));
            entries.push(entry);
        }
    }
    draft.place_all(entries);
    Ok(draft)
}

fn from_prose(lines: &[Line]) -> Draft {
    let is_fenced = template::is_fenced(lines);
    let labels = template::labels_in(lines, if is_fenced { Kind::Code } else { Kind::Text });
    if labels.len() < if labels.contains(&Field::Next) { 3 } else { 6 } {
        return free_form::read(lines);
    }
    if is_fenced {
        // A template in a fence is only an example when the file around it speaks for itself.
        let around = free_form::read(lines);
        if around.imported.next != Certainty::None {
            return around;
        }
    }
    let mut draft = Draft::new(Format::Template, lines);
    let mut entries = template::entries(lines);
    // Beside `Single next action`, a list of next steps is no rival.
    let is_looser = |entry: &Entry| template_field(&entry.label).is_none();
    entries.retain(|entry| !(is_looser(entry) && entry.field.is_some_and(|field| labels.contains(&field))));
    entries.iter_mut().for_each(Entry::drop_placeholders);
    draft.place_all(entries);
    draft
}

/// An import being put together.
pub struct Draft {
    pub imported: Imported,
    /// By line index: whether the fields hold all that the line says.
    placed: Vec<bool>,
}

impl Draft {
    pub fn new(format: Format, lines: &[Line]) -> Self {
        let imported = Imported {
            format,
            fields: FreezeFields::default(),
            next: Certainty::None,
            candidates: Vec::new(),
            values: Vec::new(),
            unplaced: String::new(),
        };
        Self { imported, placed: vec![false; lines.len()] }
    }

    /// Takes 1-based line numbers.
    pub fn mark(&mut self, lines: Range<usize>) {
        self.placed.iter_mut().take(lines.end - 1).skip(lines.start - 1).for_each(|placed| *placed = true);
    }

    pub fn is_placed(&self, line: &Line) -> bool {
        self.placed[line.number - 1]
    }

    /// Places each field that the file gives once. Of two values either could be stale.
    fn place_all(&mut self, entries: Vec<Entry>) {
        let mut by_field = BTreeMap::<_, Vec<_>>::new();
        for entry in entries {
            let Some(field) = entry.field else { continue };
            let (values, drops_words) = entry.values();
            by_field.entry(field).or_default().push((entry.lines, values, drops_words));
        }
        for (field, given) in by_field {
            let same =
                |a: &[Item], b: &[Item]| a.iter().map(|item| &item.text).eq(b.iter().map(|item| &item.text));
            let (lines, values, drops_words) = &given[0];
            if given.iter().all(|(_, other, _)| same(values, other)) {
                if (values.is_empty() || self.place(field, values)) && !drops_words {
                    self.mark(lines.clone());
                }
            } else if field == Field::Next {
                self.doubt(
                    given.iter().rev().flat_map(|(_, values, _)| values).map(|value| (value, Doubt::Rival)),
                );
            }
        }
    }

    /// Returns whether the field is one that an import may set.
    pub fn place(&mut self, field: Field, values: &[Item]) -> bool {
        use Field::{Answered, Intended, Task, To, Topic, Unblock};
        let Some(first) = values.first() else { return false };
        let fields = &mut self.imported.fields;
        let key = match field.slot(fields) {
            _ if matches!(field, To | Intended | Task | Topic | Unblock | Answered) => return false,
            Slot::One(key, slot) => {
                *slot = Some(first.text.clone());
                key
            }
            Slot::Many(key, list) => {
                list.extend(values.iter().map(|item| item.text.clone()));
                key
            }
            Slot::Other if field == Field::Mode && self.imported.format == Format::Pointer => {
                fields.mode = Mode::from_str(first.text.trim(), true).ok();
                if fields.mode.is_none() {
                    return false;
                }
                "mode"
            }
            Slot::Other => return false,
        };
        self.imported.values.extend(values.iter().map(|item| cite(key, item)));
        if field == Field::Next {
            self.imported.next = Certainty::Found;
        }
        true
    }

    pub fn doubt<'a>(&mut self, candidates: impl Iterator<Item = (&'a Item, Doubt)>) {
        let cited = |(item, doubt): (&Item, Doubt)| Cited { doubt: Some(doubt.why()), ..cite("next", item) };
        self.imported.candidates = candidates.take(MAX_CANDIDATES).map(cited).collect();
        if !self.imported.candidates.is_empty() {
            self.imported.next = Certainty::Unsure;
        }
    }

    fn finish(mut self, text: &str, lines: &[Line]) -> Imported {
        let (mut unplaced, mut after_gap) = (String::new(), true);
        for (line, &placed) in lines.iter().zip(&self.placed) {
            // Blank lines stay as they were, but for those around what was taken out.
            if !(placed || (line.is_blank() && after_gap)) {
                unplaced.extend([text[line.bytes.clone()].trim_end_matches(['\r', '\n']), "\n"]);
                after_gap = false;
            } else if placed {
                after_gap = unplaced.is_empty() || unplaced.ends_with("\n\n");
            }
        }
        unplaced.truncate(unplaced.trim_end().len());
        self.imported.unplaced = unplaced;
        self.imported.values.sort_by_key(|value| value.line);
        self.imported
    }
}

fn cite(field: &'static str, item: &Item) -> Cited {
    Cited { field, text: item.text.clone(), line: item.line, doubt: None }
}
