//! `install` and `uninstall`. Host settings can hold secrets, so they are replaced one by one and never journalled.

use std::cell::RefCell;
use std::path::PathBuf;

use serde::Serialize;

use super::place::resolve;
use super::state::State;
use super::transaction::read;
use super::{Context, Outcome, init};
use crate::error::{Error, Result};
use crate::gate::Denial;
use crate::hosts::{self, Host, InstallOptions};
use crate::store::{Edit, Folder, windows};
use crate::time::Time;

#[derive(Clone, Debug, Serialize)]
pub struct HostState {
    pub name: &'static str,
    pub installed: bool,
    /// When one of its hooks last ran here.
    pub seen_firing: Option<Time>,
}

#[derive(Debug, Serialize)]
pub struct Installed {
    pub hosts: Vec<Step>,
}

#[derive(Debug, Serialize)]
pub struct Step {
    pub name: &'static str,
    pub title: &'static str,
    pub trust_step: &'static str,
}

/// The host files of the caller's worktree, with the edits planned so far.
struct Settings<'a> {
    folder: Folder<'a>,
    edits: RefCell<Vec<Edit>>,
}

impl<'a> Settings<'a> {
    fn of(state: &State<'a>) -> Self {
        Self { folder: state.project.folder.at(&state.project.location.here), edits: RefCell::default() }
    }

    /// One instruction file is often a link to another. Any other link is refused.
    fn real(&self, path: &str) -> Result<String> {
        let real = resolve(&self.folder.path.join(path));
        let inside =
            real.strip_prefix(&self.folder.path).ok().map(|real| real.to_string_lossy().replace('\\', "/"));
        inside.filter(|real| hosts::is_host_path(real) || real == path).ok_or_else(|| {
            Error::failed(format!("{path} leads through a symbolic link to {}", real.display()))
                .hint("Replace the link with a plain file or folder.")
        })
    }

    fn read(&self, path: &str) -> Result<Option<String>> {
        let path = self.real(path)?;
        self.edits
            .borrow()
            .iter()
            .find(|edit| edit.path == path)
            .map_or_else(|| self.folder.read(&path), |edit| Ok(edit.after.clone()))
    }

    fn has(&self, host: &dyn Host) -> bool {
        self.folder.exists(hosts::hook_file(host)) && hosts::is_installed(host, &|path| self.read(path))
    }

    fn plan(&self, new: Vec<hosts::Edit>) -> Result<()> {
        for hosts::Edit { path, text } in new {
            let path = self.real(&path)?;
            let mut edits = self.edits.borrow_mut();
            edits.retain(|edit| edit.path != path);
            let before = self.folder.read(&path)?;
            edits.extend((before != text).then_some(Edit { path, before, after: text }));
        }
        Ok(())
    }

    fn apply(self, dry_run: bool) -> Result<Vec<Edit>> {
        for edit in self.edits.borrow().iter().filter(|_| !dry_run) {
            match &edit.after {
                Some(text) => self.folder.put(&edit.path, text.as_bytes(), true)?,
                None => self.folder.remove_with_empty_folders(&edit.path)?,
            }
        }
        Ok(self.edits.into_inner())
    }
}

/// The hosts that are installed, or have been seen firing.
pub(super) fn states(state: &State) -> Vec<HostState> {
    let (settings, seen) = (Settings::of(state), windows::seen(&state.project.folder));
    let of = |host: &&dyn Host| HostState {
        name: host.name(),
        installed: settings.has(*host),
        seen_firing: seen
            .iter()
            .find(|(_, notes)| notes.host == host.name())
            .map(|(_, notes)| notes.last_seen),
    };
    hosts::all().iter().map(of).filter(|host| host.installed || host.seen_firing.is_some()).collect()
}

pub fn host_named(name: &str) -> Result<&'static dyn Host> {
    let names = || hosts::all().iter().map(|host| host.name()).collect::<Vec<_>>().join(", ");
    hosts::named(name).ok_or_else(|| {
        Error::usage(format!("there is no host {name:?}")).hint(format!("The hosts are {}.", names()))
    })
}

fn finish(chosen: &[&'static dyn Host], edits: Vec<Edit>) -> Outcome<Installed> {
    let hosts = chosen.iter().map(|host| Step {
        name: host.name(),
        title: host.title(),
        trust_step: host.trust_step(),
    });
    Outcome { edits, ..Outcome::of(Installed { hosts: hosts.collect() }) }
}

pub(super) fn is_on(search_path: &[PathBuf], program: &str) -> bool {
    search_path
        .iter()
        .any(|dir| ["", ".exe", ".cmd"].iter().any(|ending| dir.join(format!("{program}{ending}")).is_file()))
}

/// With no names: the hosts that the project shows signs of, or whose program is on `search_path`.
pub fn install(
    context: &Context,
    names: &[String],
    mcp: bool,
    search_path: &[PathBuf],
) -> Result<Outcome<Installed>> {
    let mut chosen = names.iter().map(|name| host_named(name)).collect::<Result<Vec<_>>>()?;
    let outcome = read(context, |state| {
        if context.caller.is_agent() {
            state.authorise(|gate| {
                if gate.is_solo() {
                    gate.closed()
                } else {
                    vec![Denial::person_only("change a team's hook settings")]
                }
            })?;
        }
        let settings = Settings::of(state);
        if chosen.is_empty() {
            let is_used = |host: &&dyn Host| {
                host.signs().iter().any(|sign| settings.folder.exists(sign))
                    || is_on(search_path, host.program())
            };
            chosen.extend(hosts::all().iter().copied().filter(is_used));
        }
        if chosen.is_empty() {
            return Err(Error::failed("found no agent host in this project or on PATH")
                .hint("Name yours, as in `handoff install claude`."));
        }
        let personal = context
            .home
            .iter()
            .map(|home| home.join(".claude/settings.json"))
            .chain([settings.folder.path.join(".claude/settings.local.json")]);
        let user_has_status_line = personal
            .filter_map(|path| std::fs::read_to_string(path).ok())
            .any(|text| text.contains("\"statusLine\""));
        for host in &chosen {
            settings.plan(hosts::install(
                *host,
                &InstallOptions { mcp, user_has_status_line },
                &|path| settings.read(path),
            )?)?;
        }
        if state.config.local {
            // A file that is there already may be tracked. The skill says all that the instruction block does.
            settings.edits.borrow_mut().retain(|edit| {
                edit.before.is_none() || edit.path.contains('/') || !edit.path.ends_with(".md")
            });
            for edit in settings.edits.borrow().iter().filter(|edit| edit.before.is_some()) {
                state.warn(format!(
                    "{} was there already, so git shows this change if it tracks the file",
                    edit.path
                ));
            }
        }
        let edits = settings.apply(context.dry_run)?;
        if state.config.local && !context.dry_run {
            init::exclude(
                state.project,
                &edits
                    .iter()
                    .filter(|edit| edit.before.is_none())
                    .map(|edit| edit.path.clone())
                    .collect::<Vec<_>>(),
            )?;
        }
        Ok(edits)
    })?;
    Ok(Outcome { warnings: outcome.warnings, ..finish(&chosen, outcome.value) })
}

/// With no names, from every host. The project's own files stay.
pub fn uninstall(context: &Context, names: &[String]) -> Result<Outcome<Installed>> {
    let mut chosen = names.iter().map(|name| host_named(name)).collect::<Result<Vec<_>>>()?;
    let outcome = read(context, |state| {
        state.require_person("uninstall")?;
        let settings = Settings::of(state);
        let installed =
            || hosts::all().iter().copied().filter(|host| settings.has(*host)).collect::<Vec<_>>();
        if chosen.is_empty() {
            chosen = installed();
        }
        for host in &chosen {
            settings.plan(hosts::uninstall(*host, &installed(), &|path| settings.read(path))?)?;
        }
        settings.apply(context.dry_run)
    })?;
    Ok(finish(&chosen, outcome.value))
}
