//! The fields of a freeze, and a labelled value on its way into one.

use std::ops::Range;

use super::items::{Item, is_placeholder, nothing, paths};
use crate::model::FreezeFields;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Next,
    To,
    Phase,
    Section,
    Task,
    Note,
    Topic,
    Completed,
    Blockers,
    Constraints,
    Questions,
    Decisions,
    Lessons,
    Reading,
    Files,
    Unblock,
    Answered,
    Mode,
    Reason,
    Intended,
    /// The writer's own resume prompt. We write ours, so it goes to Notes.
    Prompt,
}

pub enum Slot<'a> {
    One(&'static str, &'a mut Option<String>),
    Many(&'static str, &'a mut Vec<String>),
    /// Not held as text.
    Other,
}

impl Field {
    pub fn slot(self, fields: &mut FreezeFields) -> Slot<'_> {
        match self {
            Self::Next => Slot::One("next", &mut fields.next),
            Self::To => Slot::One("to", &mut fields.to),
            Self::Phase => Slot::One("phase", &mut fields.phase),
            Self::Section => Slot::One("section", &mut fields.section),
            Self::Task => Slot::One("task", &mut fields.task),
            Self::Note => Slot::One("note", &mut fields.note),
            Self::Topic => Slot::One("topic", &mut fields.topic),
            Self::Intended => Slot::One("intended", &mut fields.intended),
            Self::Completed => Slot::Many("completed", &mut fields.completed),
            Self::Blockers => Slot::Many("blockers", &mut fields.blockers),
            Self::Constraints => Slot::Many("constraints", &mut fields.constraints),
            Self::Questions => Slot::Many("questions", &mut fields.questions),
            Self::Decisions => Slot::Many("decisions", &mut fields.decisions),
            Self::Lessons => Slot::Many("lessons", &mut fields.lessons),
            Self::Reading => Slot::Many("reading", &mut fields.reading),
            Self::Files => Slot::Many("files", &mut fields.files),
            Self::Unblock => Slot::Many("unblock", &mut fields.unblock),
            Self::Answered => Slot::Many("answered", &mut fields.answered),
            Self::Mode | Self::Reason | Self::Prompt => Slot::Other,
        }
    }

    pub fn is_list(self) -> bool {
        matches!(self.slot(&mut FreezeFields::default()), Slot::Many(..))
    }

    pub fn holds_paths(self) -> bool {
        matches!(self, Self::Reading | Self::Files)
    }
}

/// A label or key and its value, in any format.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// As written. Empty for text under no label.
    pub label: String,
    pub field: Option<Field>,
    /// 1-based.
    pub lines: Range<usize>,
    pub items: Vec<Item>,
    /// The items came as a YAML or JSON list, so each is one value already.
    pub is_list: bool,
    /// Its lines have words that are in no item, such as a comment or a table's header.
    pub has_more: bool,
}

impl Entry {
    /// Drops the items that only hold a place. Their lines then count as not placed.
    pub fn drop_placeholders(&mut self) {
        let before = self.items.len();
        self.items.retain(|item| item.text.is_empty() || !is_placeholder(&item.text));
        self.has_more |= self.items.len() < before;
    }

    /// The values for its field, and whether they leave out words, such as why there are none.
    pub fn values(&self) -> (Vec<Item>, bool) {
        let (mut values, mut drops_words) = (Vec::new(), self.has_more);
        let is_list_field = self.field.is_some_and(Field::is_list);
        for item in self.items.iter().filter(|item| !item.text.trim().is_empty()) {
            if let Some(why) = nothing(&item.text).filter(|_| is_list_field || self.items.len() == 1) {
                drops_words |= !why.is_empty();
            } else if self.field.is_some_and(Field::holds_paths) && !self.is_list {
                let (paths, has_remarks) = paths(&item.text);
                values.extend(paths.into_iter().map(|text| Item { text, ..item.clone() }));
                drops_words |= has_remarks;
            } else {
                values.push(item.clone());
            }
        }
        if !is_list_field && values.len() > 1 {
            values[0].text = values.iter().map(|item| item.text.as_str()).collect::<Vec<_>>().join("\n");
            values.truncate(1);
        }
        (values, drops_words)
    }
}
