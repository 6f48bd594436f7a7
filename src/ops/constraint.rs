use serde::Serialize;

use super::transaction::{read, write};
use super::{Context, Outcome, pick};
use crate::error::{Error, Result};
use crate::model::Status;
use crate::text;

#[derive(Debug, Serialize)]
pub struct Constraints {
    pub constraints: Vec<String>,
}

pub(super) fn add_to(status: &mut Status, rule: &str) -> Result<()> {
    let before = status.constraints.len();
    pick::add_new(&mut status.constraints, &[rule.into()]);
    if status.constraints.len() > before && status.constraint_bytes() > Status::CONSTRAINT_BYTES {
        status.constraints.pop();
        let message =
            format!("the constraint {:?} was refused: together they may take 4 KB", text::clip(rule, 60));
        return Err(Error::refused(message).hint("Shorten it, or ask the user to drop one."));
    }
    Ok(())
}

pub fn list(context: &Context) -> Result<Outcome<Constraints>> {
    read(context, |state| Ok(Constraints { constraints: state.status()?.constraints }))
}

/// Anyone may add one.
pub fn add(context: &Context, rule: &str) -> Result<Outcome<Constraints>> {
    write(context, "constraint", |state| {
        let (mut status, rule) = (state.status()?, state.required("constraint", rule)?);
        add_to(&mut status, &rule)?;
        state.describe(&format!("added: {rule}"));
        state.save_status(&status)?;
        Ok(Constraints { constraints: status.constraints })
    })
}

pub fn drop(context: &Context, wanted: &str) -> Result<Outcome<Constraints>> {
    write(context, "constraint", |state| {
        state.authorise(|gate| gate.not_leading("drop a safety constraint"))?;
        let mut status = state.status()?;
        let index = pick::item(&status.constraints, wanted).ok_or_else(|| {
            Error::failed(format!("no single constraint matches {wanted:?}"))
                .hint("Give its number from `handoff constraint list`.")
        })?;
        state.describe(&format!("dropped: {}", status.constraints.remove(index)));
        state.save_status(&status)?;
        Ok(Constraints { constraints: status.constraints })
    })
}
