//! A throwaway project with stand-ins for agent windows, and a record of what happens in it.

use std::path::PathBuf;
use std::{fs, io};

use serde::Serialize;
use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::hosts::{self, Answer, Event, What};
use crate::ops::{self, Caller, Context};
use crate::store::Location;
use crate::{environment, git, platform};

#[derive(Serialize)]
pub struct Scene {
    pub title: &'static str,
    pub lines: Vec<Line>,
}

#[derive(Serialize)]
pub struct Line {
    pub kind: Kind,
    /// The window that it happens in, or `you`.
    pub who: &'static str,
    pub text: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Action,
    Result,
    Refusal,
}

pub struct Stage {
    _folder: TempDir,
    root: PathBuf,
    pub scenes: Vec<Scene>,
}

pub const YOU: &str = "you";

impl Stage {
    pub fn new() -> Result<Self> {
        let failed = |error: io::Error| {
            Error::failed(format!("cannot make a temporary folder: {error}"))
                .hint("Set TMPDIR to a folder that you can write.")
        };
        let stage = Self::make().map_err(failed)?;
        if git::checkout(&stage.root).is_none_or(|checkout| checkout.top != stage.root) {
            return Err(failed(io::Error::other("it does not count as a repository")));
        }
        Ok(stage)
    }

    /// An empty repository, made without git, so that no project above the folder is taken for ours.
    fn make() -> io::Result<Self> {
        let folder = TempDir::with_prefix("handoff-demo-")?;
        let root = platform::real_path(folder.path())?;
        fs::create_dir_all(root.join(".git/objects"))?;
        fs::create_dir(root.join(".git/refs"))?;
        fs::write(root.join(".git/HEAD"), "ref: refs/heads/main\n")?;
        Ok(Self { _folder: folder, root, scenes: Vec::new() })
    }

    /// Nothing of the real caller gets in, so the play is the same for a person and an agent.
    pub fn caller(&self, who: &'static str) -> Context<'static> {
        let caller = match who {
            YOU => Caller { person: true, ..Caller::default() },
            window => Caller {
                host: Some(hosts::all()[0].name()),
                session: Some(window.into()),
                ..Caller::default()
            },
        };
        environment::context(self.root.clone(), caller)
    }

    /// What the hook answers when a window's host reports this.
    pub fn hook(&self, window: &'static str, what: What) -> Result<Answer> {
        let parts = match &what {
            What::BeforeTool(tool) => ops::hook::is_plain_read(tool).err().unwrap_or_default(),
            _ => Vec::new(),
        };
        let event = Event::new(window.into(), what);
        ops::hook::handle(self.caller(window), Location::at(&self.root), hosts::all()[0], &event, parts)
    }

    pub fn scene(&mut self, title: &'static str) {
        self.scenes.push(Scene { title, lines: Vec::new() });
    }

    pub fn note(&mut self, kind: Kind, who: &'static str, text: impl Into<String>) {
        if let Some(scene) = self.scenes.last_mut() {
            scene.lines.push(Line { kind, who, text: text.into() });
        }
    }
}
