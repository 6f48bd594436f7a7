//! `handoff hook HOST EVENT`: a payload on stdin, the host's own answer on stdout, and always exit code 0.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use crate::environment::{self, variable};
use crate::error::{Error, Result};
use crate::hosts::{self, Answer, Event, Host, What};
use crate::ops::{self, Caller};
use crate::store::Location;

const PAYLOAD_MEGABYTES: u64 = 64;
/// A host that times out lets the call through, so the gate answers well before that.
const GATE_PATIENCE: Duration = Duration::from_millis(150);
const PATIENCE: Duration = Duration::from_secs(2);

pub fn run(words: &[&str]) -> ExitCode {
    let mut operands = words.iter().filter(|word| !word.starts_with('-'));
    let output = match (operands.next().and_then(|name| hosts::named(name)), operands.next()) {
        (Some(named), Some(event)) => respond(named, event),
        _ => "{}".into(),
    };
    let _ = io::stdout().write_all(format!("{output}\n").as_bytes());
    ExitCode::SUCCESS
}

fn respond(named: &'static dyn Host, name: &str) -> String {
    let payload = environment::read_within("the hook's payload", io::stdin().lock(), PAYLOAD_MEGABYTES);
    let sender = hosts::sender(named, name, payload.as_deref().unwrap_or_default());
    let host = sender.host;
    let event = guarded(|| host.decode(name, &payload?));
    let answer = match &event {
        Ok(Some(event)) => {
            guarded(|| decide(host, sender.borrowed, event)).unwrap_or_else(|error| match &event.what {
                What::BeforeTool(tool) => ops::hook::failure(Some(tool), &error),
                _ => Answer::Notice(format!("handoff: {}", error.with_hint())),
            })
        }
        Err(error) if host.is_pre_tool(name) && locate(None).is_some() => ops::hook::failure(None, error),
        _ => Answer::Nothing,
    };
    host.encode(name, &answer)
}

/// A panic exits with a code that some hosts take as consent.
fn guarded<T>(step: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(step)).unwrap_or_else(|_| Err(Error::failed("it failed unexpectedly")))
}

/// The project, and the folder that relative paths start from. An agent may have changed to a folder outside it.
fn locate(cwd: Option<&Path>) -> Option<(Location, PathBuf)> {
    let own = environment::folder(None).ok();
    let given =
        cwd.filter(|cwd| Some(*cwd) != own.as_deref()).and_then(|cwd| environment::folder(Some(cwd)).ok());
    let cwd = given.or(own.clone())?;
    let found = Location::find(&cwd);
    let started_in = variable("CLAUDE_PROJECT_DIR")
        .map(PathBuf::from)
        .filter(|dir| *dir != cwd && found.as_ref().is_none_or(|found| found.root != *dir));
    let home = started_in.and_then(|dir| Location::find(&environment::folder(Some(&dir)).ok()?));
    let location = match (home, found) {
        (Some(home), Some(found)) if home.root == found.root => found,
        (home, found) => {
            home.or(found).or_else(|| Location::find(own.as_ref().filter(|own| **own != cwd)?))?
        }
    };
    Some((location, cwd))
}

fn decide(host: &'static dyn Host, borrowed: bool, event: &Event) -> Result<Answer> {
    let (parts, patience) = match &event.what {
        What::BeforeTool(tool) => match ops::hook::is_plain_read(tool) {
            Ok(()) => return Ok(Answer::Nothing),
            Err(parts) => (parts, GATE_PATIENCE),
        },
        _ => (Vec::new(), PATIENCE),
    };
    let Some((location, cwd)) = locate(event.cwd.as_deref()) else { return Ok(Answer::Nothing) };
    let read = |path: &str| Ok(std::fs::read_to_string(location.here.join(path)).ok());
    if borrowed && hosts::is_installed(host, &read) {
        // The same event also comes through this host's own settings.
        return Ok(Answer::Nothing);
    }
    let caller =
        Caller { launch_role: variable("HANDOFF_ROLE"), host: Some(host.name()), ..Caller::default() };
    let mut context = environment::context(cwd, caller);
    context.patience = patience;
    ops::hook::handle(context, location, host, event, parts)
}
