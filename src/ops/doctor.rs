//! `doctor`: what is wrong with the files, and what is really enforced on this machine.

use std::path::PathBuf;

use serde::Serialize;

use super::transaction::read;
use super::{Context, Outcome, install, status, template};
use crate::error::{Error, Result};
use crate::model::Layout;
use crate::store::{self, conflict, document};
use crate::time::Time;
use crate::{hosts, text};

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    /// Damage, each with its next step.
    pub faults: Vec<String>,
    /// Worth knowing, but nothing is broken.
    pub notes: Vec<String>,
    pub hosts: Vec<HostReport>,
}

#[derive(Debug, Serialize)]
pub struct HostReport {
    pub name: &'static str,
    pub title: &'static str,
    pub installed: bool,
    pub seen_firing: Option<Time>,
    pub trust_step: &'static str,
    pub not_enforced: &'static [&'static str],
}

pub fn doctor(context: &Context, search_path: &[PathBuf]) -> Result<Outcome<Diagnosis>> {
    let outcome = read(context, |state| {
        let (layout, gate) = (state.layout, state.gate());
        let mut faults: Vec<_> = [gate.config_fault.cloned(), gate.status.err(), gate.board.clone().err()]
            .into_iter()
            .flatten()
            .collect();
        faults.extend(
            state
                .text(&layout.status())
                .ok()
                .and_then(|text| document::region(&layout.status(), &text).err()),
        );
        faults.extend(state.config.roles.keys().filter_map(|role| state.replaceable_pointer(role).err()));
        for path in [layout.lessons(), layout.corrections()] {
            faults.extend(
                state
                    .files
                    .read(&path)
                    .and_then(|text| conflict::check(&path, &text.unwrap_or_default()))
                    .err(),
            );
        }
        faults.extend(state.tasks(None).faults.into_values().take(10).chain(template::faults(state)));
        let faults: Vec<_> = faults.iter().map(Error::with_hint).collect();
        let mut notes = status::alerts(state);
        notes.retain(|alert| !faults.contains(alert));
        let unknown =
            store::config::unknown_keys(&state.text(Layout::CONFIG).unwrap_or_default(), state.config);
        notes.extend((!unknown.is_empty()).then(|| {
            format!("{} has keys that handoff does not read: {}.", Layout::CONFIG, text::some_of(&unknown, 8))
        }));
        let rowless = state
            .config
            .roles
            .keys()
            .filter(|role| gate.board.as_ref().is_ok_and(|board| board.row(role).is_none()));
        notes.extend(rowless.map(|role| {
            format!(
                "{} has no row for {role}, which blocks it. Run `handoff board allow {role}`.",
                layout.board()
            )
        }));
        notes.extend(
            state.config.checks.is_empty().then(|| {
                format!("{} has no [[checks]], so `handoff done` verifies nothing.", Layout::CONFIG)
            }),
        );
        let states = install::states(state);
        if states.iter().any(|host| host.installed) && !install::is_on(search_path, "handoff") {
            notes.push("`handoff` is not on PATH, so the hooks give no opinion.".into());
        }
        let report = |host: &&dyn hosts::Host| {
            let found = states.iter().find(|found| found.name == host.name());
            HostReport {
                name: host.name(),
                title: host.title(),
                installed: found.is_some_and(|found| found.installed),
                seen_firing: found.and_then(|found| found.seen_firing),
                trust_step: host.trust_step(),
                not_enforced: host.gaps(),
            }
        };
        Ok(Diagnosis { faults, notes, hosts: hosts::all().iter().map(report).collect() })
    })?;
    let faults = outcome.value.faults.len();
    Ok(Outcome {
        problem: (faults > 0).then(|| Error::failed(format!("found {}", text::count(faults, "fault")))),
        ..outcome
    })
}
