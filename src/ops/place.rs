//! Resolves a path as the file system will, so that `..` and links cannot lead around the gate.

use std::path::{Component, Path, PathBuf};

use super::state::State;
use crate::gate::Place;
use crate::model::FileKind;
use crate::store::{self, Location};

const MOST_LINKS: usize = 40;

/// Follows every link on the way, including one that leads nowhere yet. `path` is absolute.
pub fn resolve(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    let mut rest: Vec<_> = path.components().rev().map(|part| part.as_os_str().to_owned()).collect();
    let mut links = 0..MOST_LINKS;
    while let Some(part) = rest.pop() {
        match Path::new(&part).components().next() {
            Some(Component::ParentDir) => drop(real.pop()),
            Some(Component::CurDir) | None => {}
            Some(Component::Normal(_)) => {
                real.push(part);
                if let Some(target) = real.read_link().ok().filter(|_| links.next().is_some()) {
                    real.pop();
                    rest.extend(target.components().rev().map(|part| part.as_os_str().to_owned()));
                }
            }
            Some(_) => real.push(part),
        }
    }
    real
}

fn relative(path: &Path, base: &Path) -> Option<String> {
    let parts: Vec<_> = path.strip_prefix(base).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}

impl State<'_> {
    /// Where a tool's path lands, taken from the folder `base`.
    pub fn place(&self, base: &Path, path: &str, glob: bool, tree: bool) -> Place {
        let expanded =
            path.strip_prefix("~/").zip(self.context.home.as_ref()).map(|(rest, home)| home.join(rest));
        let real = resolve(&expanded.unwrap_or_else(|| base.join(path)));
        let Location { root, here } = &self.project.location;
        let sibling = || {
            Location::find(&real)
                .filter(|found| found.root == *root)
                .and_then(|found| relative(&real, &found.here))
        };
        let own = relative(&real, here);
        // A worktree may lie inside this one, most often in a hidden folder.
        let nested = own.as_ref().is_some_and(|path| path.starts_with('.') || path.contains("worktree"));
        let path = if own.is_none() || nested { sibling().or(own) } else { own };
        let path =
            path.or_else(|| (tree && (here.starts_with(&real) || root.starts_with(&real))).then(String::new));
        let task_front_matter = path.as_ref().is_some_and(|path| self.reaches_task(path, glob, tree));
        let foreign = path.as_ref().is_some_and(|path| !glob && self.is_foreign_handoff(path));
        Place { task_front_matter, foreign, path, glob, tree }
    }

    fn reaches_task(&self, path: &str, glob: bool, tree: bool) -> bool {
        let dir = self.layout.tasks();
        let is_ours = |path: &str| {
            self.layout.kind(path) == Some(FileKind::Task)
                && self
                    .files
                    .read(path)
                    .is_ok_and(|text| text.is_some_and(|text| store::task::is_task(&text)))
        };
        if !(glob && path.starts_with(&format!("{dir}/")) || tree && path == dir) {
            return is_ours(path);
        }
        let mut files = self.project.folder.list(&dir).into_iter().map(|name| format!("{dir}/{name}"));
        files.any(|file| (!glob || fast_glob::glob_match(path, &file)) && is_ours(&file))
    }

    fn is_foreign_handoff(&self, path: &str) -> bool {
        self.layout.kind(path) == Some(FileKind::Pointer)
            && self.config.roles.keys().all(|role| !self.layout.pointer(role).eq_ignore_ascii_case(path))
            && self
                .files
                .read(path)
                .is_ok_and(|text| text.is_some_and(|text| !text.lines().any(store::document::is_marker)))
    }

    /// Whether a reading list's entry is there. It may name a line or a heading.
    pub fn is_readable(&self, entry: &str) -> bool {
        [entry, entry.split([':', '#']).next().unwrap_or(entry)]
            .iter()
            .any(|path| self.project.location.here.join(path).exists())
    }

    /// A path that a caller typed, as the project's other windows should read it.
    pub fn project_path(&self, typed: &str) -> String {
        let here = &self.project.location.here;
        let full = self.context.cwd.join(typed);
        let moved = Path::new(typed).is_absolute() || self.context.cwd != *here && full.exists();
        relative(&resolve(&full), here)
            .filter(|path| moved && !path.is_empty())
            .unwrap_or_else(|| typed.into())
    }
}
