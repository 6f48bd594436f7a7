//! A project in memory that is driven through the library, and can be put back to any image.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use chrono::DateTime;
use handoff::ops::{self, Caller, Context};
use handoff::store::disk::Disk;
use handoff::store::{Folder, Project};
use tempfile::TempDir;

use super::disk::{Image, Moment, Node, TestDisk};

pub const LOCAL: &str = ".handoff/local";
pub const JOURNAL: &str = ".handoff/local/journal";

pub struct Bench {
    pub root: PathBuf,
    /// Seconds on the clock, and the seed.
    pub time: Cell<u64>,
    _scratch: TempDir,
}

/// The files that users and git see.
pub fn visible(image: &Image) -> BTreeMap<&Path, &[u8]> {
    let files = image.iter().filter_map(|(path, node)| match node {
        Node::File(bytes) if !path.starts_with(LOCAL) => Some((path.as_path(), &**bytes)),
        _ => None,
    });
    files.collect()
}

pub fn differences(a: &Image, b: &Image) -> Vec<PathBuf> {
    let (a, b) = (visible(a), visible(b));
    let only_in_b = b.keys().filter(|path| !a.contains_key(*path));
    let text =
        |bytes: Option<&&[u8]>| bytes.map(|bytes| crate::support::unnamed(&String::from_utf8_lossy(bytes)));
    let differs =
        |path: &&&Path| a.get(**path) != b.get(**path) && text(a.get(**path)) != text(b.get(**path));
    a.keys().chain(only_in_b).filter(differs).map(PathBuf::from).collect()
}

/// The files below `dir` that hold `text`.
pub fn holders<'a>(image: &'a Image, dir: &str, text: &str) -> Vec<&'a PathBuf> {
    let holds = |node: &Node| matches!(node, Node::File(bytes) if memchr::memmem::find(bytes, text.as_bytes()).is_some());
    image.iter().filter(|(path, node)| path.starts_with(dir) && holds(node)).map(|(path, _)| path).collect()
}

impl Bench {
    pub fn new() -> Self {
        let scratch = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap();
        Self { root: scratch.path().canonicalize().unwrap(), time: Cell::new(0), _scratch: scratch }
    }

    pub fn disk(&self) -> TestDisk {
        TestDisk::new(&self.root, Moment::default())
    }

    /// A person at a terminal. The same time gives the same ids.
    pub fn context<'a>(&self, disk: &'a dyn Disk) -> Context<'a> {
        let now = DateTime::from_timestamp(1_800_000_000 + self.time.get() as i64, 0).unwrap();
        let caller = Caller { person: true, role: Some("builder".into()), ..Caller::default() };
        Context::new(disk, self.root.clone(), now, caller, self.time.get())
    }

    /// Runs one command on a sound disk, and lets a second pass.
    pub fn run<T>(&self, command: impl FnOnce(&Context) -> T) -> T {
        let result = command(&self.context(&self.disk()));
        self.time.set(self.time.get() + 1);
        result
    }

    /// What every command does first.
    pub fn recover(&self, disk: &dyn Disk) -> handoff::error::Result<()> {
        Project::recover_unopened(&Folder::new(&self.root, disk))
    }

    /// Whether the builder may change things, asked with no patience.
    pub fn is_gate_open(&self, disk: &dyn Disk) -> bool {
        let mut context = self.context(disk);
        (context.patience, context.caller.person) = (Duration::ZERO, false);
        ops::gate::gate(&context, &ops::gate::Question::Any).is_ok_and(|verdict| verdict.value.allowed)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_default()
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn image(&self) -> Image {
        let (mut image, mut folders) = (Image::new(), vec![PathBuf::new()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.root.join(&folder)).unwrap().map(Result::unwrap) {
                let path = folder.join(entry.file_name());
                if entry.file_type().unwrap().is_dir() {
                    folders.push(path.clone());
                    image.insert(path, Node::Folder);
                } else {
                    image.insert(path, Node::File(fs::read(entry.path()).unwrap().into()));
                }
            }
        }
        image
    }

    /// In place, since a journal is replayed only in the very folder where it was written.
    pub fn restore(&self, image: &Image) {
        let current = self.image();
        for (path, node) in current.iter().rev().filter(|(path, _)| !image.contains_key(*path)) {
            match node {
                Node::Folder if Path::new(LOCAL).starts_with(path) => {}
                Node::Folder => fs::remove_dir(self.root.join(path)).unwrap(),
                _ => fs::remove_file(self.root.join(path)).unwrap(),
            }
        }
        for (path, node) in image.iter().filter(|(path, node)| current.get(*path) != Some(node)) {
            match node {
                Node::Folder => fs::create_dir(self.root.join(path)).unwrap(),
                Node::File(bytes) | Node::Unsynced(bytes) => fs::write(self.root.join(path), bytes).unwrap(),
            }
        }
    }
}
