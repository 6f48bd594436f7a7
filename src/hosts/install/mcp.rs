//! Registers `handoff mcp` with a host. A server that already has the name is left alone.

use super::block::TOML_SERVER;
use super::draft::Draft;
use super::setup::Mcp;
use crate::error::{Error, Result};
use crate::text;

const NAME: &str = "handoff";

pub(super) fn add(mcp: &Mcp, draft: &mut Draft) -> Result<()> {
    let path = draft.pick(mcp.files())?;
    if let Mcp::Json { key, server, .. } = mcp {
        return draft.edit_json(path, |settings| match settings.value()?[key].get(NAME) {
            Some(_) => Ok(()),
            None => settings.add(&[key], Some(NAME), server()),
        });
    }
    let before = draft.get(path)?;
    let config = parse_toml(path, before.as_deref().unwrap_or_default())?;
    if config.get("mcp_servers").and_then(|servers| servers.get(NAME)).is_none() {
        let after = TOML_SERVER.put(path, before.as_deref())?;
        parse_toml(path, &after).map_err(|_| {
            Error::failed(format!("{path}: `mcp_servers` is not a table that can be added to"))
                .hint("Write each server as its own [mcp_servers.NAME] table and try again.")
        })?;
        draft.set(path, Some(after));
    }
    Ok(())
}

pub(super) fn remove(mcp: &Mcp, path: &'static str, draft: &mut Draft) -> Result<()> {
    let Some(before) = draft.get(path)?.filter(|file| file.contains(NAME)) else { return Ok(()) };
    let Mcp::Json { key, server, .. } = mcp else {
        draft.set(path, TOML_SERVER.take(path, &before)?);
        return Ok(());
    };
    draft.edit_json(path, |settings| {
        let is_ours = settings.value()?[key][NAME]["command"] == server()["command"];
        if is_ours { settings.remove(&[key, NAME]) } else { Ok(()) }
    })
}

fn parse_toml(path: &str, file: &str) -> Result<toml::Table> {
    file.parse().map_err(|error: toml::de::Error| {
        let line = text::line_at(file, error.span().map_or(0, |span| span.start));
        Error::at(path, line, format!("not valid TOML: {}", error.message()))
            .hint("Fix the file and try again.")
    })
}
