use serde::Serialize;

use super::transaction::write;
use super::{Context, Outcome};
use crate::error::{Error, Result};

#[derive(Debug, Serialize)]
pub struct Paused {
    /// `paused` or `active`.
    pub status: &'static str,
    pub changed: bool,
}

/// Anyone may pause.
pub fn pause(context: &Context, reason: Option<&str>) -> Result<Outcome<Paused>> {
    write(context, "pause", |state| {
        let read = state.status();
        let mut status = read.clone().unwrap_or_default();
        let reason = reason.map(|reason| state.redact(reason)).filter(|reason| !reason.is_empty());
        let changed = !status.paused;
        state.describe(reason.as_deref().unwrap_or("paused"));
        status.pause(reason);
        if let Some(fault) = state.restrict(read.map(drop), &status)? {
            state.warn(format!(
                "the pause is kept in this clone until the status can be written. {}",
                fault.with_hint()
            ));
        }
        Ok(Paused { status: "paused", changed })
    })
}

pub fn unpause(context: &Context) -> Result<Outcome<Paused>> {
    write(context, "unpause", |state| {
        state.require_person("unpause")?;
        let mut status = state.status()?;
        if let Some(id) = status.incidents.first() {
            let hint = format!(
                "Read `handoff incident show {id}`, then run `handoff incident resolve {id} --adopt` or `--correct`."
            );
            return Err(
                Error::refused(format!("incident {id} is open in {}", state.layout.status())).hint(hint)
            );
        }
        let changed = status.paused;
        (status.paused, status.pause_reason) = (false, None);
        state.describe("work may go on");
        state.save_status(&status)?;
        Ok(Paused { status: "active", changed })
    })
}
