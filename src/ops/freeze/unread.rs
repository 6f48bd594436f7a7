//! A freeze that arrives as text, on stdin or over MCP, is kept even if it cannot be understood.

use super::{SetAside, no_next_action};
use crate::error::{Error, Result};
use crate::intake::{self, Intake};
use crate::ops::Context;
use crate::ops::transaction::write;

pub fn read_only_copy(context: &Context, name: &str, text: &str, needs_next: bool) -> Result<Intake> {
    let why = match intake::read_freeze(name, text) {
        Ok(said) if said.fields.next.is_some() || !needs_next => return Ok(said),
        Ok(_) => no_next_action(),
        Err(why) => why,
    };
    if context.dry_run || !text.contains(char::is_alphanumeric) {
        return Err(why);
    }
    let kept = write(context, "freeze", |state| {
        state.describe("set aside, since it could not be read");
        let path = state.keep_verbatim("Unread freeze", name, text)?;
        SetAside { at: context.now, path: path.clone(), next: "it could not be read".into() }.note(state);
        Ok(state.cite(&path))
    });
    let place = kept.map(|kept| format!(" (the text is kept in {})", kept.value)).unwrap_or_default();
    Err(Error { message: format!("{}{place}", why.message), ..why })
}
