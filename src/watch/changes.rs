//! Notices when something that the board shows is written. Reads, caches and project files do not count.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::model::{FileKind, Layout};
use crate::ops::outline::Outline;

/// The local folders that hold the timeline, the windows and freezes that are not filed.
const LOCAL: [&str; 4] = ["history", "windows", "pending", "aside"];

#[derive(Default)]
pub struct Changes {
    watcher: Option<(RecommendedWatcher, Vec<PathBuf>)>,
    seen: Arc<AtomicBool>,
}

impl Changes {
    /// Whether anything has changed since the last call.
    pub fn take(&self) -> bool {
        self.seen.swap(false, SeqCst)
    }

    /// Watches the folders that exist now, and says whether the system agreed.
    /// Folders, since a rename replaces a file; and none with all below it, since a project can be huge.
    pub fn follow(&mut self, outline: &Outline) -> bool {
        let folders = folders(outline);
        if self.watcher.as_ref().is_none_or(|(_, watched)| *watched != folders) {
            self.watcher = self.start(outline, folders.clone()).ok().zip(Some(folders));
        }
        let Some((watcher, folders)) = &mut self.watcher else { return false };
        let mut existing = folders.iter().filter(|folder| folder.is_dir());
        existing.all(|folder| watcher.watch(folder, RecursiveMode::NonRecursive).is_ok())
    }

    fn start(&self, outline: &Outline, folders: Vec<PathBuf>) -> notify::Result<RecommendedWatcher> {
        let (seen, root, layout) = (Arc::clone(&self.seen), outline.root.clone(), outline.layout.clone());
        let matters = move |path: &PathBuf| {
            folders.contains(path) || path.strip_prefix(&root).is_ok_and(|path| is_shown(&layout, path))
        };
        notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_write = |event: &Event| !event.kind.is_access() && event.paths.iter().any(&matters);
            if event.map_or(true, |event| event.need_rescan() || is_write(&event)) {
                seen.store(true, SeqCst);
            }
        })
    }
}

/// Those that hold our files, and each one above them up to the root, since any may be missing yet.
fn folders(Outline { root, layout, .. }: &Outline) -> Vec<PathBuf> {
    let local = LOCAL.map(|name| format!("{}/{name}", Layout::LOCAL));
    let leaves: Vec<_> =
        [layout.handoffs(), layout.tasks()].iter().chain(&local).map(|leaf| root.join(leaf)).collect();
    let above = leaves.iter().flat_map(|leaf| leaf.ancestors().take_while(|dir| dir.starts_with(root)));
    let mut folders: Vec<_> = above.map(PathBuf::from).collect();
    folders.sort_unstable();
    folders.dedup();
    folders
}

fn is_shown(layout: &Layout, path: &Path) -> bool {
    match layout.kind(&path.to_string_lossy().replace('\\', "/")) {
        Some(FileKind::Local) => {
            LOCAL.iter().any(|name| path.starts_with(Path::new(Layout::LOCAL).join(name)))
        }
        kind => kind.is_some(),
    }
}
