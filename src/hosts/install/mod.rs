//! What installing into a project changes, as a pure function of its files.
//! Twice equals once, and uninstalling restores other people's bytes.

mod block;
mod draft;
mod hooks;
mod json;
mod mcp;
mod setup;

#[cfg(test)]
mod tests;

pub(super) use setup::{Hooks, Mcp, Setup, stdio_server};

use super::{Host, all};
use crate::error::{Error, Result};
use crate::text;
use block::INSTRUCTIONS;
use draft::Draft;
use json::Settings;

/// Project files that hold our hooks or can switch them off.
pub const PROTECTED: &[&str] = &[
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex/hooks.json",
    ".codex/config.toml",
    ".gemini/settings.json",
    ".github/hooks/handoff.json",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    ".opencode/plugins/handoff.js",
    ".cursor/hooks.json",
];

const SKILL: &str = include_str!("../../../templates/hosts/SKILL.md");
/// The second is for projects that have a `handoff` skill of their own.
const SKILL_NAMES: [&str; 2] = ["handoff", "handoff-cli"];
/// In every file that is ours as a whole.
const SIGNATURE: &str = "Written by `handoff install`";

/// A project file's text by its relative path, or `None` if it is not there.
pub type Read<'a> = &'a dyn Fn(&str) -> Result<Option<String>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub path: String,
    /// `None` deletes the file.
    pub text: Option<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct InstallOptions {
    pub mcp: bool,
    /// In their own settings, which the project's would override.
    pub user_has_status_line: bool,
}

pub fn hook_file(host: &dyn Host) -> &'static str {
    host.profile().setup.hook_file
}

pub fn is_installed(host: &dyn Host, read: Read) -> bool {
    let Ok(Some(file)) = read(hook_file(host)) else { return false };
    match host.profile().setup.hooks {
        Hooks::Plugin(_) => file.contains(SIGNATURE),
        _ => Settings::new(hook_file(host), Some(file)).value().is_ok_and(|it| hooks::gate_is_in(host, &it)),
    }
}

/// Whether `install` may write this project path.
pub fn is_host_path(path: &str) -> bool {
    all().iter().map(|host| &host.profile().setup).any(|setup| {
        setup.hook_file == path
            || setup.instructions.contains(&path)
            || setup.mcp.files().contains(&path)
            || SKILL_NAMES.iter().any(|name| skill_path(setup, name) == path)
    })
}

/// The files to change, and only those. To install several hosts, let `read` see the earlier edits.
pub fn install(host: &dyn Host, options: &InstallOptions, read: Read) -> Result<Vec<Edit>> {
    let setup = &host.profile().setup;
    let mut draft = Draft::new(read);
    if let Hooks::Plugin(plugin) = setup.hooks {
        if !put_own_file(&mut draft, setup.hook_file, plugin)? {
            return Err(Error::failed(format!("{} is somebody else's plugin", setup.hook_file))
                .hint("Rename it and try again."));
        }
    } else {
        draft.edit_json(setup.hook_file, |settings| {
            hooks::add(host, settings)?;
            if setup.status_line
                && !options.user_has_status_line
                && settings.value()?.get("statusLine").is_none()
            {
                settings.add(&[], Some("statusLine"), setup::status_line())?;
            }
            Ok(())
        })?;
    }
    if options.mcp {
        mcp::add(&setup.mcp, &mut draft)?;
    }
    for name in SKILL_NAMES {
        let skill = SKILL.replacen("name: handoff", &format!("name: {name}"), 1);
        if put_own_file(&mut draft, &skill_path(setup, name), &skill)? {
            break;
        }
    }
    let path = instruction_file(setup, &draft)?;
    draft.set(path, Some(INSTRUCTIONS.put(path, draft.get(path)?.as_deref())?));
    draft.into_edits()
}

/// Files that one of the other installed hosts also reads keep our part.
pub fn uninstall(host: &dyn Host, still_installed: &[&dyn Host], read: Read) -> Result<Vec<Edit>> {
    let setup = &host.profile().setup;
    let others = still_installed.iter().filter(|other| other.name() != host.name());
    let others: Vec<_> = others.map(|other| &other.profile().setup).collect();
    let mut draft = Draft::new(read);
    for path in setup.mcp.files() {
        if !others.iter().any(|other| other.mcp.files().contains(path)) {
            mcp::remove(&setup.mcp, path, &mut draft)?;
        }
    }
    if let Hooks::Plugin(_) = setup.hooks {
        remove_own_file(&mut draft, setup.hook_file)?;
    } else {
        draft.edit_json(setup.hook_file, |settings| {
            let value = settings.value()?;
            if value["statusLine"]["command"]
                .as_str()
                .is_some_and(|it| it.contains("exec handoff statusline"))
            {
                settings.remove(&["statusLine"])?;
            }
            hooks::remove(host, settings)
        })?;
    }
    if !others.iter().any(|other| other.skills == setup.skills) {
        SKILL_NAMES.iter().try_for_each(|name| remove_own_file(&mut draft, &skill_path(setup, name)))?;
    }
    let needed = others.iter().map(|other| instruction_file(other, &draft)).collect::<Result<Vec<_>>>()?;
    for path in setup.instructions.iter().filter(|path| !needed.contains(path)) {
        if let Some(file) = draft.get(path)? {
            draft.set(path, INSTRUCTIONS.take(path, &file)?);
        }
    }
    let mut edits = draft.into_edits()?;
    // A needed file with the same text may be the same file, through a link. Then this later edit wins.
    for path in needed {
        let text = read(path)?;
        if text.is_some() && edits.iter().any(|edit| read(&edit.path).is_ok_and(|old| old == text)) {
            edits.push(Edit { path: path.into(), text });
        }
    }
    Ok(edits)
}

/// A file that only imports AGENTS.md gets the block through it.
fn instruction_file(setup: &Setup, draft: &Draft) -> Result<&'static str> {
    let path = draft.pick(setup.instructions)?;
    let file = draft.get(path)?.unwrap_or_default();
    let imports =
        text::without_bom(&file).lines().any(|line| matches!(line.trim(), "@AGENTS.md" | "@./AGENTS.md"));
    Ok(if imports && setup.instructions.contains(&"AGENTS.md") { "AGENTS.md" } else { path })
}

fn skill_path(setup: &Setup, name: &str) -> String {
    format!("{}/{name}/SKILL.md", setup.skills)
}

/// False if somebody else's file is in the way.
fn put_own_file(draft: &mut Draft, path: &str, contents: &str) -> Result<bool> {
    let old = draft.get(path)?;
    if old.as_ref().is_some_and(|old| !old.contains(SIGNATURE)) {
        return Ok(false);
    }
    let newline = text::line_ending(old.as_deref().unwrap_or_default());
    draft.set(path, Some(contents.lines().flat_map(|line| [line, newline]).collect()));
    Ok(true)
}

fn remove_own_file(draft: &mut Draft, path: &str) -> Result<()> {
    if draft.get(path)?.is_some_and(|file| file.contains(SIGNATURE)) {
        draft.set(path, None);
    }
    Ok(())
}
