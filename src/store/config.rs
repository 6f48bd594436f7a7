//! Reads and checks `handoff.toml`, and edits it without disturbing comments.

use serde::Deserialize;
use toml_edit::{DocumentMut, Item, Table, value};

use super::conflict;
use crate::error::{Cause, Error, Result};
use crate::model::{Config, FORMAT, Layout, Role, role};
use crate::text;

const NAME: &str = Layout::CONFIG;
/// The parser takes some thirty times the size of a file before it looks at its nesting.
const LIMIT: usize = 1 << 20;
const MEND: &str = "Mend that line.";

/// A fault on the first line that mentions `needle`.
fn fault(text: &str, needle: &str, problem: impl std::fmt::Display) -> Error {
    let line = text.lines().position(|line| !line.trim_start().starts_with('#') && line.contains(needle));
    Error::at(NAME, line.unwrap_or(0) + 1, problem).hint(MEND)
}

pub fn parse(text: &str) -> Result<Config> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let text = text::without_bom(text);
    if text.len() > LIMIT {
        return Err(
            Error::at(NAME, 1, "the file is over the limit of 1 MB").hint("Keep only settings in it.")
        );
    }
    conflict::check(NAME, text)?;
    let parsed = toml::from_str::<Config>(text);
    let format = parsed
        .as_ref()
        .map(|config| config.format)
        .or_else(|_| toml::from_str(text).map(|only: Version| only.format));
    if let Some(format) = format.ok().filter(|format| *format > FORMAT) {
        return Err(fault(text, "format", format!("format {format} is newer than this program's, {FORMAT}"))
            .hint("Upgrade handoff to open this project.")
            .caused_by(Cause::NewerFormat));
    }
    let config = parsed.map_err(|error| {
        let line = text::line_at(text, error.span().map_or(0, |span| span.start));
        Error::at(NAME, line, text::one_line(error.message())).hint(MEND)
    })?;
    checked(config, text)
}

fn checked(mut config: Config, text: &str) -> Result<Config> {
    for (name, mut settings) in std::mem::take(&mut config.roles) {
        let folded = role::new_name(&name).map_err(|error| fault(text, &name, error.with_hint()))?;
        tidy_globs(&mut settings.write, text)?;
        if config.roles.insert(folded, settings).is_some() {
            return Err(fault(text, &name, format!("the role {name} is there twice; names ignore case")));
        }
    }
    tidy_globs(&mut config.planning, text)?;
    let named = [
        ("lead", Some(&mut config.lead)),
        ("default_role", Some(&mut config.default_role)),
        ("role =", config.mirror.role.as_mut()),
    ];
    for (key, name) in named.into_iter().filter_map(|(key, name)| Some((key, name?))) {
        *name = role::fold(name);
        if !config.roles.contains_key(name) {
            return Err(fault(text, key, format!("there is no [roles.{name}]")));
        }
    }
    config.project = config.project.trim().to_lowercase();
    if config.project.is_empty()
        || config.project.len() > 40
        || !config.project.chars().all(|c| c.is_alphanumeric() || c == '-')
    {
        return Err(fault(text, "project", "project must be an id of up to 40 letters and digits"));
    }
    config.dir = Layout::contained(&config.dir)
        .ok_or_else(|| fault(text, "dir", "dir must be a folder inside the project"))?;
    let layout = config.layout();
    for (key, path) in
        [("pointer", &mut config.mirror.pointer), ("checkpoint", &mut config.mirror.checkpoint)]
    {
        if let Some(path) = path {
            *path = mirror_path(&layout, path).map_err(|error| fault(text, key, error))?;
        }
    }
    let watch = &config.context;
    if !(watch.first > 0.0 && watch.first <= watch.last && watch.last <= 1.0) {
        return Err(fault(text, "context", "the thresholds are fractions: 0 < first <= last <= 1"));
    }
    Ok(config)
}

pub fn mirror_path(layout: &Layout, path: &str) -> Result<String> {
    Layout::contained(path)
        .filter(|path| path.to_lowercase().ends_with(".md") && layout.kind(path).is_none())
        .ok_or_else(|| {
            Error::failed(format!(
                "a mirror must be a Markdown file inside the project, and not one of ours: {path:?}"
            ))
        })
}

fn tidy_globs(globs: &mut [String], text: &str) -> Result<()> {
    for glob in globs {
        fast_glob::validate(&*glob)
            .map_err(|error| fault(text, glob, format!("{glob:?} is not a glob: {error}")))?;
        *glob = glob.trim().trim_start_matches("./").trim_matches('/').into();
    }
    Ok(())
}

/// Keys that we do not read, which are most often typos.
pub fn unknown_keys(text: &str, config: &Config) -> Vec<String> {
    fn walk(typed: &toml::Value, known: &serde_json::Value, at: &str, found: &mut Vec<String>) {
        for (key, value) in typed.as_table().into_iter().flatten() {
            match known.get(key).or_else(|| known.get(key.to_lowercase()).filter(|_| at == "roles.")) {
                Some(known) => walk(value, known, &format!("{at}{key}."), found),
                None => found.push(format!("{at}{key}")),
            }
        }
        for (index, item) in typed.as_array().into_iter().flatten().enumerate() {
            walk(item, &known[index], at, found);
        }
    }
    let mut found = Vec::new();
    if let Ok(typed) = toml::from_str(text::without_bom(text)) {
        walk(&typed, &serde_json::json!(config), "", &mut found);
    }
    found
}

fn edit(text: &str, change: impl FnOnce(&mut DocumentMut)) -> Result<String> {
    let plain = text::without_bom(text);
    let mut document: DocumentMut =
        plain.parse().map_err(|error| Error::failed(format!("{NAME}: {error}")).hint(MEND))?;
    change(&mut document);
    let edited = document.to_string().replace("\r\n", "\n").replace('\n', text::line_ending(text));
    let edited = format!("{}{edited}", &text[..text.len() - plain.len()]);
    parse(&edited).map(|_| edited)
}

/// Adds a role, or with `None` removes it.
pub fn with_role(text: &str, name: &str, settings: Option<&Role>) -> Result<String> {
    edit(text, |document| {
        let Some(roles) = document["roles"].as_table_like_mut() else { return };
        let Some(settings) = settings else {
            let spelt = roles.iter().map(|(key, _)| key.to_owned()).find(|key| role::fold(key) == name);
            roles.remove(&spelt.unwrap_or_default());
            return;
        };
        let mut table = Table::new();
        table["charter"] = value(&settings.charter);
        table["write"] = value(settings.write.iter().collect::<toml_edit::Array>());
        if !settings.commands.is_empty() {
            table["commands"] = value(settings.commands.iter().collect::<toml_edit::Array>());
        }
        roles.insert(name, Item::Table(table));
    })
}

pub fn with_mirror(text: &str, key: &str, path: &str, role: Option<&str>) -> Result<String> {
    edit(text, |document| {
        let mirror = document.entry("mirror").or_insert_with(toml_edit::table);
        mirror[key] = value(path);
        if let Some(role) = role {
            mirror["role"] = value(role);
        }
    })
}
