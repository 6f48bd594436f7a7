//! `import`: an existing handoff becomes a freeze. The source stays as it is, and grants nothing.

use serde::Serialize;

use super::freeze::{Frozen, freeze_with};
use super::state::State;
use super::transaction::read;
use super::{Context, Outcome};
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::intake::{self, Certainty, Cited, Format, Intake};
use crate::model::Layout;
use crate::{secrets, store};

pub struct Request<'a> {
    /// As the caller typed it.
    pub name: &'a str,
    pub text: &'a str,
    pub next: Option<String>,
    /// Keep the source up to date from now on.
    pub mirror: bool,
}

#[derive(Debug, Serialize)]
pub struct Import {
    pub format: Format,
    pub next_action: Option<String>,
    pub certainty: Certainty,
    pub candidates: Vec<Cited>,
    pub values: Vec<Cited>,
    /// How many lines went to Notes.
    pub unplaced_lines: usize,
    pub frozen: Option<Frozen>,
}

pub fn import(context: &Context, request: &Request) -> Result<Outcome<Import>> {
    let mut imported = intake::read_handoff(request.name, request.text)?;
    for cited in imported.values.iter_mut().chain(&mut imported.candidates) {
        cited.text = secrets::redact(&cited.text).0.into_owned();
    }
    let mut fields = imported.fields;
    fields.next = request.next.clone().filter(|next| !next.trim().is_empty()).or(fields.next);
    let report = Import {
        format: imported.format,
        next_action: fields.next.as_ref().map(|next| secrets::redact(next).0.into_owned()),
        certainty: imported.next,
        candidates: imported.candidates,
        values: imported.values,
        unplaced_lines: imported.unplaced.lines().filter(|line| !line.trim().is_empty()).count(),
        frozen: None,
    };
    if fields.next.is_none() {
        let finding = if report.certainty == Certainty::Unsure {
            "its next action is not clear"
        } else {
            "it names no next action"
        };
        let ask = Error::failed(format!("{} was not imported: {finding}", request.name))
            .hint("Add `--next 'one concrete action'`.");
        let (problem, warnings) =
            if context.dry_run { (None, vec![ask.with_hint()]) } else { (Some(ask), Vec::new()) };
        return Ok(Outcome { problem, warnings, ..Outcome::of(report) });
    }
    let (source, key) = read(context, |state| {
        let source = state.project_path(&context.cwd.join(request.name).to_string_lossy());
        let key = request.mirror.then(|| mirror_key(state, &source, report.format)).transpose()?;
        Ok((source, key))
    })?
    .value;
    let rest = imported.unplaced.trim();
    let notes =
        Vec::from_iter((!rest.is_empty()).then(|| format!("Imported from {}:\n\n{rest}", request.name)));
    let outcome = freeze_with(
        context,
        Intake { fields, notes, warnings: Vec::new() },
        Some(source.clone()),
        |state| {
            let Some(key) = key else { return Ok(()) };
            let role = Some(state.own_role()?).filter(|role| role != state.config.mirrored_role());
            let settings =
                store::config::with_mirror(&state.text(Layout::CONFIG)?, key, &source, role.as_deref())?;
            state.files.write(Layout::CONFIG, settings)
        },
    )?;
    Ok(outcome.map(|frozen| Import { frozen: Some(frozen), ..report }))
}

fn mirror_key(state: &State, source: &str, format: Format) -> Result<&'static str> {
    state.authorise(
        |gate: &Gate| if gate.is_solo() { gate.closed() } else { gate.not_leading("set up a mirror") },
    )?;
    store::config::mirror_path(state.layout, source)?;
    match format {
        Format::Pointer => Ok("pointer"),
        Format::Checkpoint => Ok("checkpoint"),
        Format::Template | Format::FreeForm => Err(Error::failed(format!(
            "{source} has no pointer block or CHECKPOINT region to keep up to date"
        ))
        .hint("Import it without `--mirror`.")),
    }
}
