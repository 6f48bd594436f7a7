//! A prompt that the wrong role acted on pauses everyone, until the lead or a person has looked at it.

mod correct;
mod extent;

use serde::Serialize;
use serde_json::json;

use super::state::State;
use super::transaction::{read, write};
use super::{Context, Outcome, pick};
use crate::error::{Error, Result};
use crate::gate::Denial;
use crate::model::role::{self, UNASSIGNED};
use crate::model::{Incident, Resolution, Status};
use crate::store::{conflict, corrections};
use crate::{markdown, render, text};

pub struct Report {
    pub intended: String,
    pub actual: String,
    pub summary: String,
    /// An operation's number, an age such as `30m`, a time, or a git revision.
    pub since: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub incident: Incident,
    pub open: bool,
    /// Its section of the corrections file.
    pub text: String,
    /// The steps to follow.
    pub recovery: String,
}

#[derive(Debug, Serialize)]
pub struct Resolved {
    pub id: String,
    pub resolution: Resolution,
    pub effects: Vec<String>,
    /// Another incident or a pause still holds.
    pub paused: bool,
}

/// Adds an incident to `status`, the corrections and the actual role's handoff. The caller saves `status`.
pub(super) fn record(state: &mut State, report: &Report, status: &mut Status) -> Result<Incident> {
    let config = state.config;
    let actual = if role::fold(&report.actual) == UNASSIGNED {
        UNASSIGNED.into()
    } else {
        config.role_named(&report.actual)?
    };
    let (intended, summary) =
        (config.role_named(&report.intended)?, state.required("summary", &report.summary)?);
    let extent = extent::of(state, &actual, report.since.as_deref())?;
    let operations = extent.operations.iter().map(extent::line);
    let incident = Incident {
        id: state.context.new_id(),
        intended,
        actual,
        summary: text::clip(&text::one_line(&summary), 300).into_owned(),
        opened: state.context.now,
        operations: extent.operations.iter().map(|operation| operation.id).collect(),
        resolution: None,
    };
    let Incident { id, intended, actual, .. } = &incident;
    let values = json!({
        "id": id, "intended": intended, "actual": actual, "opened": state.time(), "by": state.operation.by, "summary": summary,
        "since": extent.since, "operations": operations.collect::<Vec<_>>(), "files": extent.files,
    });
    let recorded = save(state, &incident, &state.render(render::INCIDENT, &values));
    state.tolerate(recorded);
    if config.roles.contains_key(actual) {
        let note =
            format!("Incident {id}: this role got a prompt meant for {intended}. {}", incident.summary);
        let noted = state.append_note(actual, &state.dated_item(&note));
        state.tolerate(noted);
    }
    status.open_incident(id.clone());
    Ok(incident)
}

fn save(state: &mut State, incident: &Incident, prose: &str) -> Result<()> {
    let path = state.layout.corrections();
    let introduction = || state.render(render::CORRECTIONS, &json!({ "recovery": state.layout.recovery() }));
    let text = state.files.read(&path)?.unwrap_or_else(introduction);
    state.files.write(&path, corrections::record(&text, incident, prose))
}

/// Oldest first. The status says which are open, even one whose record is gone.
fn all(state: &State) -> Result<Vec<Shown>> {
    let path = state.layout.corrections();
    let text = state.files.read(&path)?.unwrap_or_default();
    conflict::check(&path, &text).unwrap_or_else(|fault| state.warn(fault.with_hint()));
    let open = state.status().map(|status| status.incidents);
    let shown = |incident: Incident, text: &str| Shown {
        open: open.as_ref().map_or(incident.resolution.is_none(), |open| open.contains(&incident.id)),
        text: markdown::lines(text)
            .filter(|line| !line.text.starts_with("<!--"))
            .map(|line| format!("{}\n", line.text))
            .collect(),
        recovery: state.cite(&state.layout.recovery()),
        incident,
    };
    let mut all: Vec<_> =
        corrections::parse(&text).into_iter().map(|section| shown(section.incident, section.prose)).collect();
    for id in open.iter().flatten() {
        if all.iter().all(|shown| shown.incident.id != *id) {
            let summary = format!("{path} has no record of it");
            all.push(shown(
                Incident { id: id.clone(), summary: summary.clone(), ..Incident::default() },
                &summary,
            ));
        }
    }
    Ok(all)
}

fn find(state: &State, prefix: &str) -> Result<Shown> {
    let mut all = all(state)?;
    let id = pick::id("incident", all.iter().map(|shown| shown.incident.id.clone()), prefix)?;
    all.retain(|shown| shown.incident.id == id);
    Ok(all.swap_remove(all.len() - 1))
}

/// Anyone may open one.
pub fn open(context: &Context, report: &Report) -> Result<Outcome<Shown>> {
    write(context, "incident", |state| {
        let status = state.status();
        let mut changed = status.clone().unwrap_or_default();
        let incident = record(state, report, &mut changed)?;
        state.describe(&format!("opened {}: {}", incident.id, incident.summary));
        let fault = state.restrict(status.map(drop), &changed)?;
        fault.iter().for_each(|fault| {
            state.warn(format!(
                "the incident holds in this clone until the status can be written. {}",
                fault.with_hint()
            ))
        });
        Ok(find(state, &incident.id).unwrap_or_else(|_| Shown {
            text: incident.summary.clone(),
            open: true,
            recovery: state.cite(&state.layout.recovery()),
            incident,
        }))
    })
}

pub fn list(context: &Context) -> Result<Outcome<Vec<Shown>>> {
    read(context, all)
}

pub fn show(context: &Context, id: &str) -> Result<Outcome<Shown>> {
    read(context, |state| find(state, id))
}

/// With `since`, a correction takes back the role's operations after that one, in place of those listed.
pub fn resolve(
    context: &Context,
    id: &str,
    resolution: Resolution,
    since: Option<u64>,
) -> Result<Outcome<Resolved>> {
    write(context, "resolve", |state| {
        let Shown { mut incident, open, .. } = find(state, id)?;
        state.authorise(|gate| match gate.role.as_ref() {
            Some(role) if *role == incident.actual && *role == gate.config.lead => {
                vec![Denial::person_only("resolve an incident of the lead's own window")]
            }
            _ => gate.not_resolving(),
        })?;
        let mut status = state.status()?;
        if !open && incident.resolution.is_some() {
            return Err(Error::failed(format!("incident {} is resolved already", incident.id))
                .hint("See `handoff incident list`."));
        }
        let effects = match resolution {
            Resolution::Adopted => Vec::new(),
            Resolution::Corrected => correct::reverse(state, &incident, since, &mut status)?,
        };
        incident.resolution = Some(resolution);
        let values = json!({ "resolution": resolution, "by": state.operation.by, "at": state.time(), "effects": effects });
        save(state, &incident, &state.render(render::RESOLUTION, &values))?;
        status.close_incident(&incident.id);
        state.save_status(&status)?;
        state.describe(&format!(
            "incident {} {}",
            incident.id,
            values["resolution"].as_str().unwrap_or_default()
        ));
        state.operation.to = Some(incident.actual);
        Ok(Resolved {
            id: incident.id,
            resolution,
            effects,
            paused: status.paused || !status.incidents.is_empty(),
        })
    })
}
