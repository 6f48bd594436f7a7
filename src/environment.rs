//! What the front ends read from the process: who is calling, from where, and when.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::ops::{Caller, Context};
use crate::store::disk::RealDisk;
use crate::time;
use crate::{hosts, platform};

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// A person has no agent host's marker in the environment, and has a terminal or passes `--yes`.
pub fn caller(verb: &str, role: Option<String>, yes: bool) -> Caller {
    let session = |host: &&dyn hosts::Host| host.session_var().and_then(variable);
    let is_marked = |host: &&dyn hosts::Host| host.markers().iter().any(|marker| variable(marker).is_some());
    let all = || hosts::all().iter().copied();
    let host = all().find(|host| session(host).is_some()).or_else(|| all().find(is_marked));
    let is_agent = host.is_some() || hosts::markers().any(|marker| variable(marker).is_some());
    Caller {
        role,
        launch_role: variable("HANDOFF_ROLE"),
        host: host.map(|host| host.name()).or(is_agent.then_some("agent")),
        session: host.as_ref().and_then(session),
        person: !is_agent && (yes || io::stdin().is_terminal() || io::stderr().is_terminal()),
        verb: verb.into(),
        arguments: None,
    }
}

/// An absolute folder with its links resolved.
pub fn folder(dir: Option<&Path>) -> Result<PathBuf> {
    let found = dir.map_or_else(std::env::current_dir, platform::real_path);
    found.map_err(|error| {
        Error::failed(format!("cannot enter {}: {error}", dir.unwrap_or(Path::new(".")).display()))
            .hint("Name a folder that exists.")
    })
}

/// `HANDOFF_NOW` and `HANDOFF_SEED` fix the clock and the ids, for tests and pictures.
pub fn context(cwd: PathBuf, caller: Caller) -> Context<'static> {
    let now = variable("HANDOFF_NOW").and_then(|now| now.parse().ok()).unwrap_or_else(time::now);
    let seed = variable("HANDOFF_SEED")
        .and_then(|seed| seed.parse().ok())
        .unwrap_or_else(|| RandomState::new().hash_one(now));
    let mut context = Context::new(&RealDisk, cwd, now, caller, seed);
    context.home = variable("HOME").or_else(|| variable("USERPROFILE")).map(PathBuf::from);
    context
}

pub fn search_path() -> Vec<PathBuf> {
    std::env::var_os("PATH").map(|path| std::env::split_paths(&path).collect()).unwrap_or_default()
}

/// All of `source`, unless it is longer than `megabytes`.
pub fn read_within(name: &str, source: impl Read, megabytes: u64) -> Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::with_capacity(4096), megabytes << 20);
    source
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Error::failed(format!("cannot read {name}: {error}")).hint("Check the path."))?;
    if bytes.len() as u64 > limit {
        return Err(
            Error::failed(format!("{name} is over the limit of {megabytes} MB")).hint("Give a shorter text.")
        );
    }
    Ok(bytes)
}
