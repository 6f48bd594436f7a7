//! Our entries in a host's JSON hook settings.

use serde_json::{Value, json};

use super::json::Settings;
use super::setup::{Call, Hooks};
use crate::error::Result;
use crate::hosts::Host;

/// Adds each hook after the others, since Codex ties its reviews to positions. A hook of ours
/// that is already there stays as its user has tuned it.
pub(super) fn add(host: &dyn Host, settings: &mut Settings) -> Result<()> {
    let profile = host.profile();
    let before = settings.value()?;
    if matches!(profile.setup.hooks, Hooks::Flat(_)) && before.get("version").is_none() {
        settings.add(&[], Some("version"), json!(1))?;
    }
    for (event, moment) in profile.events {
        let call = Call::new(host, event, *moment);
        let entry = match profile.setup.hooks {
            Hooks::Grouped(handler) => json!({"hooks": [handler(&call)]}),
            Hooks::Flat(handler) => handler(&call),
            Hooks::Plugin(_) => continue,
        };
        if ours(host, &before["hooks"][event]).is_empty() {
            settings.add(&["hooks", event], None, entry)?;
        }
    }
    Ok(())
}

pub(super) fn remove(host: &dyn Host, settings: &mut Settings) -> Result<()> {
    let before = settings.value()?;
    let mut removed = false;
    // Last first: indices stay valid, and each removal undoes the latest insertion.
    for (event, entries) in before["hooks"].as_object().into_iter().flatten().rev() {
        for place in ours(host, entries).iter().rev() {
            let path: Vec<_> = ["hooks", event].into_iter().chain(place.iter().map(String::as_str)).collect();
            settings.remove(&path)?;
            removed = true;
        }
    }
    if removed && settings.value()? == json!({"version": 1}) {
        settings.remove(&["version"])?;
    }
    Ok(())
}

/// Whether the gate's own hook is there.
pub(super) fn gate_is_in(host: &dyn Host, settings: &Value) -> bool {
    let mut events = host.profile().events.iter();
    events.any(|(event, _)| host.is_pre_tool(event) && !ours(host, &settings["hooks"][event]).is_empty())
}

/// The paths of our entries in one event's list: a whole group, unless others' hooks share it.
fn ours(host: &dyn Host, entries: &Value) -> Vec<Vec<String>> {
    let call = format!("handoff hook {} ", host.name());
    let is_ours = |handler: &Value| {
        ["command", "bash"]
            .iter()
            .filter_map(|key| handler[key].as_str())
            .any(|command| command.contains(&call))
    };
    let mut places = Vec::new();
    for (index, entry) in entries.as_array().into_iter().flatten().enumerate() {
        let group = entry["hooks"].as_array().map_or(std::slice::from_ref(entry), Vec::as_slice);
        let inner: Vec<_> = (0..group.len()).filter(|inner| is_ours(&group[*inner])).collect();
        if !inner.is_empty() && inner.len() == group.len() {
            places.push(vec![index.to_string()]);
        } else {
            places
                .extend(inner.iter().map(|inner| vec![index.to_string(), "hooks".into(), inner.to_string()]));
        }
    }
    places
}
