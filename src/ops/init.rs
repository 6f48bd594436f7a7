use std::path::Path;

use serde::Serialize;
use serde_json::json;

use super::state::State;
use super::transaction::write_in;
use super::{Context, Outcome};
use crate::checks;
use crate::error::{Error, Result};
use crate::model::role::{BUILT_IN, UNASSIGNED};
use crate::model::{FORMAT, Layout, Permission, Status};
use crate::store::document::Document;
use crate::store::{self, Folder, Location, Project};
use crate::{git, render};

#[derive(Default)]
pub struct Options {
    pub team: bool,
    pub dir: Option<String>,
    pub local: bool,
}

#[derive(Debug, Serialize)]
pub struct Initialised {
    pub root: String,
    /// False if the project was set up already.
    pub created: bool,
    pub team: bool,
    pub checks: Vec<checks::Proposal>,
}

pub fn init(context: &Context, options: &Options) -> Result<Outcome<Initialised>> {
    // A repository of dotfiles does not make the home folder the project.
    let is_home = |top: &Path| context.home.as_deref() == Some(top) && top != context.cwd;
    let checkout = git::checkout(&context.cwd).filter(|checkout| !is_home(&checkout.top));
    let top = checkout.as_ref().map(|checkout| &checkout.top);
    let main = checkout.as_ref().filter(|checkout| checkout.linked).and_then(git::Checkout::main_worktree);
    // A project above this repository is somebody else's.
    let is_ours = |found: &Location| top.is_none_or(|top| found.here.starts_with(top));
    let root = main.as_ref().or(top).unwrap_or(&context.cwd);
    if !context.dry_run {
        Project::recover_unopened(&Folder::new(root, context.disk))?;
    }
    if let Some(location) = Location::find(&context.cwd).filter(is_ours) {
        let root = location.root.display().to_string();
        let project = Project::open(location, context.disk)?;
        let team = !State::look(context, &project).is_solo();
        return Ok(Outcome::of(Initialised { root, created: false, team, checks: Vec::new() }));
    }
    let checks = checks::propose(root);
    let settings = settings(context, options, &checks)?;
    let project = Project::with_config(Location::at(root), context.disk, store::config::parse(&settings)?);
    refuse_clashes(&project)?;
    if options.local && !context.dry_run {
        let layout = &project.layout;
        let folders = layout.folders();
        let globs = folders.iter().flat_map(|dir| [format!("{dir}/*.md"), format!("{dir}/.gitattributes")]);
        let files = [Layout::CONFIG.into(), layout.status(), layout.board(), layout.recovery()].into_iter();
        exclude(&project, &files.chain(globs).chain([".handoff/".into()]).collect::<Vec<_>>())?;
    }
    let outcome = write_in(context, &project, "init", |state| {
        refuse_clashes(&project)?;
        state.describe(if options.team { "set up as a team" } else { "set up" });
        state.save_status_over(Document::EMPTY, &Status::default())?;
        write_board(state, options.team)?;
        write_recovery(state)?;
        state.files.write(Layout::CONFIG, settings.clone())
    })?;
    Ok(outcome.map(|()| Initialised {
        root: root.display().to_string(),
        created: true,
        team: options.team,
        checks,
    }))
}

fn settings(context: &Context, options: &Options, checks: &[checks::Proposal]) -> Result<String> {
    let typed = options.dir.as_deref().unwrap_or_default();
    let dir =
        Layout::contained(typed).filter(|dir| Layout::new("").kind(dir).is_none()).ok_or_else(|| {
            Error::usage(format!("{typed:?} is not a folder inside the project"))
                .hint("Give a relative path, such as `--dir docs/agents`.")
        })?;
    let values = json!({
        "format": FORMAT,
        "project": context.new_id(),
        "dir": (!dir.is_empty()).then(|| toml::Value::from(dir).to_string()),
        "local": options.local,
        "roles": BUILT_IN.map(|(name, settings)| json!({ "name": name, "settings": settings })),
        "checks": checks.iter().filter_map(|proposed| toml::to_string(&proposed.check).ok()).collect::<Vec<_>>(),
    });
    Ok(render::CONFIG.render(&values))
}

fn refuse_clashes(project: &Project) -> Result<()> {
    let Project { layout, folder, config, .. } = project;
    let files =
        [Layout::CONFIG.into(), layout.status(), layout.board(), layout.corrections(), layout.recovery()];
    let files = files.into_iter().chain(config.roles.keys().map(|role| layout.pointer(role)));
    let folders = layout.folders();
    let not_a_folder =
        |dir: &String| folder.path.join(dir).symlink_metadata().is_ok_and(|found| !found.is_dir());
    let clashes: Vec<_> =
        files.filter(|path| folder.exists(path)).chain(folders.into_iter().filter(not_a_folder)).collect();
    if clashes.is_empty() {
        return Ok(());
    }
    Err(Error::failed(format!("init overwrites nothing, and the project already has {}", clashes.join(", ")))
        .hint("Put handoff's files in a folder of their own, as in `handoff init --dir docs/agents`."))
}

fn write_board(state: &mut State, team: bool) -> Result<()> {
    let config = state.config;
    let permission =
        |role: &str| if !team || role == config.lead { Permission::Allowed } else { Permission::Waiting };
    let unassigned = (UNASSIGNED, if team { Permission::Blocked } else { Permission::Allowed });
    let rows: Vec<_> =
        config.roles.keys().map(|role| (role.as_str(), permission(role))).chain([unassigned]).collect();
    let text = format!("{}\n{}", board_introduction(state), store::board::new_table(&rows));
    state.files.write(&state.layout.board(), text)
}

/// The gate never depends on a user's template, so one that would hide or double the table is not used.
pub(super) fn board_introduction(state: &State) -> String {
    let values = json!({ "lead": state.config.lead });
    let text = state.render(render::BOARD, &values);
    let readable = store::board::parse("", &format!("{text}\n{}", store::board::new_table(&[]))).is_ok();
    if readable { text } else { render::BOARD.render(&values) }
}

pub(super) fn write_recovery(state: &mut State) -> Result<()> {
    let layout = state.layout;
    let values = json!({ "lead": state.config.lead, "status": layout.status(), "corrections": layout.corrections(), "archive": layout.archive() });
    state.files.write(&layout.recovery(), state.render(render::RECOVERY, &values))
}

/// Hides project paths from git in this clone alone.
pub(super) fn exclude(project: &Project, paths: &[String]) -> Result<()> {
    let root = &project.location.root;
    let Some(checkout) = git::checkout(root) else { return Ok(()) };
    let git_dir = project.folder.at(&checkout.common);
    let above: String = root
        .strip_prefix(&checkout.top)
        .into_iter()
        .flatten()
        .map(|part| format!("/{}", part.display()))
        .collect();
    let mut text = git_dir.read("info/exclude")?.unwrap_or_default();
    for line in paths.iter().map(|path| format!("{above}/{path}").replace('[', "\\[")) {
        if !text.lines().any(|known| known == line) {
            text =
                format!("{text}{}{line}\n", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" });
        }
    }
    git_dir.put("info/exclude", text.as_bytes(), true)
}
