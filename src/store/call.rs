//! Some hosts give the shell no session id. The hook, which has it, notes who is about to run a command.

use super::folder::{Folder, local};
use super::windows::{IDLE, WindowId};
use crate::error::Result;
use crate::text;
use crate::time::Time;

const CALLS_KEPT: usize = 64;

/// Where its notes are: by its exact arguments if they are known, then by its verb and role.
pub struct Call(Vec<String>);

fn announced(folder: &Folder, path: &str, now: Time) -> Option<WindowId> {
    let (window, at): (WindowId, Time) = folder.record(path).ok()??;
    (now - at < IDLE).then_some(window)
}

impl Call {
    pub fn new(host: &str, verb: &str, role: Option<&str>, arguments: Option<&[String]>) -> Self {
        let keys =
            [arguments.map(|words| words.join("\0")), Some(format!("{verb} {}", role.unwrap_or_default()))];
        Self(keys.iter().flatten().map(|key| local(&format!("calls/{host}-{}", text::digest(key)))).collect())
    }

    pub fn announce(&self, folder: &Folder, window: &WindowId, now: Time) -> Result<()> {
        let names = folder.list(&local("calls"));
        if names.len() > CALLS_KEPT {
            let paths = names.iter().map(|name| local(&format!("calls/{name}")));
            paths
                .filter(|path| announced(folder, path, now).is_none())
                .for_each(|path| folder.discard(&path));
        }
        self.0.iter().try_for_each(|path| folder.put_record(path, &(window, now), false))
    }

    pub fn window(&self, folder: &Folder, now: Time) -> Option<WindowId> {
        self.0.iter().find_map(|path| announced(folder, path, now))
    }
}
