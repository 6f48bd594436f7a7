//! Which paths a role may write: its scope, the planning paths, and never the control plane.

use fast_glob::glob_match;

use super::{Denial, Gate};
use crate::hosts::PROTECTED;
use crate::model::{FileKind, Layout};

/// A path that something wants to change, with `..` and links resolved.
#[derive(Clone, Debug, Default)]
pub struct Place {
    /// Relative to the project, and empty for the project itself or a folder above it. `None` is outside.
    pub path: Option<String>,
    pub glob: bool,
    /// Everything below it goes too.
    pub tree: bool,
    /// The change reaches the front matter of one of our tasks.
    pub task_front_matter: bool,
    /// Somebody else's file that lies among the handoffs.
    pub foreign: bool,
}

/// A glob also covers what is below a folder that it names, and one that starts with `!` excludes.
pub fn matches_any(globs: &[String], path: &str) -> bool {
    let covers = |glob: &str| {
        glob_match(glob, path)
            || glob_match(format!("{glob}/**"), path)
            || glob.strip_suffix("/**") == Some(path)
    };
    globs.iter().any(|glob| !glob.starts_with('!') && covers(glob))
        && !globs.iter().filter_map(|glob| glob.strip_prefix('!')).any(covers)
}

pub(super) fn objections(gate: &Gate, place: &Place) -> Vec<Denial> {
    let Some(path) = &place.path else { return Vec::new() };
    let mut denials = Vec::new();
    if let Some(role) =
        gate.settings().filter(|role| !role.writes_everything() && !matches_any(&role.write, path))
    {
        denials.push(Denial::scope(gate, role, path));
    }
    if gate.in_prep() && !matches_any(&gate.config.planning, path) {
        denials.push(Denial::prep(gate, path));
    }
    if place.task_front_matter {
        denials.push(Denial::control_plane(gate, path, FileKind::Task));
    } else if let Some((path, kind)) = control_file(gate, path, place).filter(|_| !place.foreign) {
        denials.push(Denial::control_plane(gate, &path, kind));
    }
    denials
}

/// The control file that the change reaches, if any. Hook settings count as `Config`.
fn control_file(gate: &Gate, path: &str, place: &Place) -> Option<(String, FileKind)> {
    let layout = gate.layout;
    let guarded = |kind: FileKind| {
        kind.is_guarded() || kind == FileKind::Local || kind == FileKind::Config && !gate.is_solo()
    };
    let kind_of = |path: &str| {
        let settings =
            PROTECTED.iter().any(|file| file.eq_ignore_ascii_case(path)).then_some(FileKind::Config);
        layout.kind(path).or(settings).filter(|kind| guarded(*kind))
    };
    if let Some(kind) = kind_of(path) {
        return Some((path.into(), kind));
    } else if !place.glob && !place.tree {
        return None;
    }
    let named =
        [layout.status(), layout.board(), layout.corrections(), Layout::LOCAL.into(), Layout::CONFIG.into()];
    let pointers = gate.config.roles.keys().map(|role| layout.pointer(role));
    let mut files = named.into_iter().chain(pointers).chain(PROTECTED.iter().map(|file| (*file).into()));
    // As in a shell, a wildcard does not match a leading dot.
    let names = |file: &str| {
        file == path
            || place.glob && glob_match(path, file) && (path.starts_with('.') || !file.starts_with('.'))
    };
    let holds = |file: &str| {
        place.tree && (path.is_empty() || file.match_indices('/').any(|(end, _)| names(&file[..end])))
    };
    files.find_map(|file| kind_of(&file).filter(|_| names(&file) || holds(&file)).map(|kind| (file, kind)))
}
