//! Handoffs as people and agents write them, read into freeze fields. Text that has no field is kept.

mod field;
mod free_form;
mod freeze;
mod import;
mod items;
mod label;
mod next;
mod outline;
mod structured;
mod template;
#[cfg(test)]
mod tests;
mod vocabulary;

use serde::Serialize;

use crate::model::FreezeFields;
pub use freeze::read_freeze;
pub use import::read_handoff;

/// A freeze read from a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Intake {
    pub fields: FreezeFields,
    /// Text that belongs to no field, for the role's Notes.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// What an existing handoff file says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Imported {
    pub format: Format,
    /// Never has `to`, `reason` or `intended`: a file grants nothing. Has `next` only when it was found.
    pub fields: FreezeFields,
    pub next: Certainty,
    /// What might be the next action, likeliest first.
    pub candidates: Vec<Cited>,
    /// Every value in `fields`.
    pub values: Vec<Cited>,
    /// The lines that no field holds in full, verbatim.
    pub unplaced: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Pointer,
    Checkpoint,
    Template,
    FreeForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    Found,
    None,
    Unsure,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cited {
    /// A key of [`FreezeFields`].
    pub field: &'static str,
    pub text: String,
    pub line: usize,
    /// Why a candidate was not taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<&'static str>,
}
