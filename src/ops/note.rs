use serde::Serialize;

use super::transaction::write;
use super::{Context, Outcome};
use crate::error::Result;
use crate::gate::Denial;
use crate::store::document;

#[derive(Debug, Serialize)]
pub struct Noted {
    pub role: String,
    /// Where the text is now. `None` if there was nothing to rotate.
    pub path: Option<String>,
}

pub fn note(context: &Context, text: &str) -> Result<Outcome<Noted>> {
    write(context, "note", |state| {
        let (role, text) = (state.own_role()?, state.required("note", text)?);
        state.describe(&text);
        state.append_note(&role, &state.dated_item(&text))?;
        Ok(Noted { path: Some(state.cite(&state.layout.pointer(&role))), role })
    })
}

pub fn rotate(context: &Context) -> Result<Outcome<Noted>> {
    write(context, "rotate", |state| {
        let role = state.own_role()?;
        state.refuse(state.actor.superseded.then(|| Denial::superseded(&role)).as_slice())?;
        state.pointer(&role)?;
        let source = state.layout.pointer(&role);
        let text = state.files.read(&source)?.unwrap_or_default();
        let (head, notes) = document::split_notes(&source, &text)?;
        if notes.trim().is_empty() {
            return Ok(Noted { role, path: None });
        }
        let path = state.keep(&format!("Notes of {role}"), &source, notes)?;
        state.describe(&format!("notes moved to {path}"));
        state.files.write(&source, head.into())?;
        Ok(Noted { role, path: Some(state.cite(&path)) })
    })
}
