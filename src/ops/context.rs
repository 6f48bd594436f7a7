use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Duration;

use crate::error::Result;
use crate::store::disk::Disk;
use crate::store::{Location, Project};
use crate::time::Time;

/// Who is calling, as far as the front end can tell.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    /// From `--role`.
    pub role: Option<String>,
    /// From `HANDOFF_ROLE`.
    pub launch_role: Option<String>,
    /// The agent host whose marker is in the environment.
    pub host: Option<&'static str>,
    pub session: Option<String>,
    pub person: bool,
    /// The subcommand or tool, by which a hook may have announced this call.
    pub verb: String,
    /// The command line, which tells two windows' calls apart.
    pub arguments: Option<Vec<String>>,
}

impl Caller {
    /// A script or a git hook is neither an agent nor a person.
    pub fn is_agent(&self) -> bool {
        self.host.is_some() || self.session.is_some()
    }
}

/// Everything that an operation knows of the outside.
pub struct Context<'a> {
    pub disk: &'a dyn Disk,
    /// Absolute, with links resolved.
    pub cwd: PathBuf,
    pub home: Option<PathBuf>,
    pub now: Time,
    pub caller: Caller,
    pub dry_run: bool,
    /// How long to wait for another command's write.
    pub patience: Duration,
    random: RefCell<fastrand::Rng>,
}

impl<'a> Context<'a> {
    pub fn new(disk: &'a dyn Disk, cwd: PathBuf, now: Time, caller: Caller, seed: u64) -> Self {
        let random = fastrand::Rng::with_seed(seed).into();
        Self { disk, cwd, home: None, now, caller, dry_run: false, patience: Duration::from_secs(30), random }
    }

    /// Six characters that are hard to misread. The first is a letter, so YAML never takes one for a number.
    pub(super) fn new_id(&self) -> String {
        const ALPHABET: &[u8] = b"abcdefghjkmnpqrstvwxyz0123456789";
        let mut random = self.random.borrow_mut();
        (0..6)
            .map(|place| char::from(ALPHABET[random.usize(..if place == 0 { 22 } else { ALPHABET.len() })]))
            .collect()
    }

    pub(super) fn project(&self) -> Result<Project<'a>> {
        self.project_as_found()?.recovered()
    }

    /// For a caller that goes on to take the lock, which recovers.
    pub(super) fn project_as_found(&self) -> Result<Project<'a>> {
        Project::open(Location::require(&self.cwd)?, self.disk)
    }
}
