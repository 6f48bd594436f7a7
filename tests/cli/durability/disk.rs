//! A disk that fails on demand, and knows at every step what a power cut could leave.
//!
//! A file's bytes last only if it was synced. A creation, rename or removal lasts only once a folder that it
//! touches is synced; until then any of them may be lost, though those on one name keep their order.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use handoff::store::disk::{Disk, RealDisk};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Folder,
    File(Arc<[u8]>),
    Unsynced(Arc<[u8]>),
}

/// Everything below a folder, by relative path.
pub type Image = BTreeMap<PathBuf, Node>;

/// The names that one step sets or removes, all at once.
type Links = Vec<(PathBuf, Option<Node>)>;

#[derive(Clone, Default)]
pub struct Moment {
    /// The step that has just been taken.
    pub step: String,
    durable: Image,
    unsynced: Vec<Links>,
}

impl Moment {
    pub fn at_rest(image: Image) -> Self {
        Self { durable: image, ..Self::default() }
    }

    /// Makes the chosen steps durable, with the earlier ones that they build on.
    fn settle(&mut self, chosen: impl Fn(usize, &Links) -> bool) {
        let (mut needed, mut settled) = (BTreeSet::<PathBuf>::new(), Vec::new());
        for index in (0..self.unsynced.len()).rev() {
            let links = &self.unsynced[index];
            if chosen(index, links) || links.iter().any(|(path, _)| needed.contains(path)) {
                needed.extend(links.iter().map(|(path, _)| path.clone()));
                settled.push(self.unsynced.remove(index));
            }
        }
        for (path, node) in settled.into_iter().rev().flatten() {
            match node {
                Some(node) => self.durable.insert(path, node),
                None => self.durable.remove(&path),
            };
        }
    }

    /// `kept` gives how many of an unsynced file's bytes are left.
    fn image(&self, chosen: impl Fn(usize) -> bool, kept: fn(usize) -> usize) -> Image {
        let mut moment = self.clone();
        moment.settle(|index, _| chosen(index));
        let mut image = Image::new();
        for (path, node) in moment.durable {
            if path.parent().is_some_and(|dir| dir == Path::new("") || image.contains_key(dir)) {
                let node = match node {
                    Node::Unsynced(bytes) => Node::File(bytes[..kept(bytes.len())].into()),
                    node => node,
                };
                image.insert(path, node);
            }
        }
        image
    }

    /// What killing the process leaves.
    pub fn killed(&self) -> Image {
        self.image(|_| true, |length| length)
    }

    /// What a power cut could leave: all or none of the unsynced steps, each alone, and all but each.
    pub fn power_cuts(&self) -> Vec<Image> {
        let mut images =
            vec![self.killed(), self.image(|_| true, |length| length / 2), self.image(|_| false, |_| 0)];
        for one in 0..self.unsynced.len() {
            images.push(self.image(|index| index == one, |_| 0));
            images.push(self.image(|index| index != one, |length| length / 2));
        }
        images
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// This step alone fails.
    Once,
    /// From this step on, nothing new fits.
    Full,
    /// From this step on, nothing can be changed.
    ReadOnly,
}

type Interference = Box<dyn FnMut(&str) + Send>;

#[derive(Default)]
struct Progress {
    now: Moment,
    moments: Vec<Moment>,
    steps: usize,
    before_step: Option<Interference>,
}

pub struct TestDisk {
    root: PathBuf,
    fault: Option<(usize, Fault)>,
    progress: Mutex<Progress>,
}

impl TestDisk {
    pub fn new(root: &Path, start: Moment) -> Self {
        Self {
            root: root.into(),
            fault: None,
            progress: Progress { now: start, ..Progress::default() }.into(),
        }
    }

    pub fn failing(self, step: usize, fault: Fault) -> Self {
        Self { fault: Some((step, fault)), ..self }
    }

    /// Runs `interfere` before each step, with the step's description.
    pub fn before_each_step(self, interfere: impl FnMut(&str) + Send + 'static) -> Self {
        self.progress.lock().unwrap().before_step = Some(Box::new(interfere));
        self
    }

    /// How many steps were tried.
    pub fn steps(&self) -> usize {
        self.progress.lock().unwrap().steps
    }

    pub fn now(&self) -> Moment {
        self.progress.lock().unwrap().now.clone()
    }

    /// Every moment at which the process could have been stopped.
    pub fn moments(&self) -> Vec<Moment> {
        self.progress.lock().unwrap().moments.clone()
    }

    fn name(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.root).expect("a write outside the project").components().collect()
    }

    fn begin(&self, verb: &str, path: &Path, needs_space: bool) -> io::Result<()> {
        let progress = &mut *self.progress.lock().unwrap();
        progress.now.step = format!("{verb} {}", self.name(path).display());
        progress.before_step.iter_mut().for_each(|interfere| interfere(&progress.now.step));
        let step = progress.steps;
        progress.steps += 1;
        match self.fault {
            Some((first, Fault::Once)) if step == first => Err(io::Error::other("input/output error")),
            Some((first, Fault::Full)) if step >= first && needs_space => Err(ErrorKind::StorageFull.into()),
            Some((first, Fault::ReadOnly)) if step >= first => Err(ErrorKind::ReadOnlyFilesystem.into()),
            _ => Ok(()),
        }
    }

    fn note(&self, change: impl FnOnce(&mut Moment)) {
        let progress = &mut *self.progress.lock().unwrap();
        change(&mut progress.now);
        progress.moments.push(progress.now.clone());
    }

    fn link(&self, path: &Path, node: Option<Node>) {
        self.note(|now| now.unsynced.push(vec![(self.name(path), node)]));
    }
}

impl Disk for TestDisk {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        RealDisk.read(path, limit)
    }

    fn create(&self, path: &Path, bytes: &[u8], mode: Option<Permissions>, sync: bool) -> io::Result<()> {
        let begun = self.begin("create", path, true);
        // A write that fails has most often made the file already.
        let bytes = match &begun {
            Ok(()) => bytes,
            Err(error) if error.kind() == ErrorKind::ReadOnlyFilesystem => return begun,
            Err(_) => &bytes[..bytes.len() / 2],
        };
        RealDisk.create(path, bytes, mode, false)?;
        self.link(path, Some(Node::Unsynced(bytes.into())));
        if sync && begun.is_ok() {
            self.note(|now| now.unsynced.last_mut().unwrap()[0].1 = Some(Node::File(bytes.into())));
        }
        begun
    }

    fn append(&self, path: &Path, bytes: &[u8]) -> io::Result<u64> {
        self.begin("append", path, true)?;
        let length = RealDisk.append(path, bytes)?;
        self.link(path, Some(Node::Unsynced(fs::read(path)?.into())));
        Ok(length)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.begin("rename", to, false)?;
        RealDisk.rename(from, to)?;
        let mut seen = self.now();
        seen.settle(|_, _| true);
        let node = seen.durable.remove(&self.name(from));
        self.note(|now| now.unsynced.push(vec![(self.name(from), None), (self.name(to), node)]));
        Ok(())
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.begin("remove", path, false)?;
        RealDisk.remove(path).map(|()| self.link(path, None))
    }

    fn create_dir(&self, path: &Path, private: bool) -> io::Result<()> {
        self.begin("mkdir", path, true)?;
        RealDisk.create_dir(path, private).map(|()| self.link(path, Some(Node::Folder)))
    }

    fn sync_dir(&self, path: &Path) -> io::Result<()> {
        self.begin("sync", path, false)?;
        let dir = self.name(path);
        self.note(|now| now.settle(|_, links| links.iter().any(|(path, _)| path.parent() == Some(&dir))));
        Ok(())
    }
}
