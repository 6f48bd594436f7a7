//! What a misdirected role may have done: its operations, and the project files changed meanwhile.

use crate::error::{Error, Result};
use crate::git;
use crate::ops::state::{State, in_repo};
use crate::store::history::{self, Operation};
use crate::time::{self, Span, Time};

const FILES_LISTED: usize = 100;

pub struct Extent {
    /// The starting point, in words.
    pub since: String,
    /// Oldest first.
    pub operations: Vec<Operation>,
    pub files: Vec<String>,
}

fn age(text: &str) -> Option<Span> {
    let units = [('m', 60), ('h', 3600), ('d', 86400)];
    units.iter().find_map(|(unit, seconds)| {
        Span::try_seconds(i64::from(text.strip_suffix(*unit)?.parse::<u16>().ok()?) * seconds)
    })
}

pub fn of(state: &State, actual: &str, since: Option<&str>) -> Result<Extent> {
    let here = &state.project.location.here;
    let all: Vec<_> = history::operations(&state.project.folder).collect();
    let numbered = since.and_then(|since| all.iter().find(|operation| since == operation.id.to_string()));
    let time =
        since.and_then(|since| age(since).map(|age| state.context.now - age).or_else(|| since.parse().ok()));
    let is_boundary = |operation: &&Operation| {
        operation
            .to
            .as_ref()
            .is_some_and(|to| to == actual || operation.by == actual && operation.verb != "resolve")
    };
    // Each gives the words, the last operation that is not in doubt, the time, and the commit.
    let (words, after, at, commit): (String, u64, Option<Time>, _) = match (since, numbered, time) {
        (_, Some(operation), _) => {
            (format!("operation {}", operation.id), operation.id, Some(operation.at), None)
        }
        (_, _, Some(time)) => (time::readable(time), 0, Some(time), None),
        (Some(revision), ..) => {
            let unknown = || {
                Error::usage(format!(
                    "--since {revision:?} is not an operation, an age, a time or a git revision"
                ))
            };
            let commit = git::resolve(here, revision)
                .ok_or_else(|| unknown().hint("Try `--since 30m`, or a number from `handoff log`."))?;
            (revision.into(), 0, git::commit_time(here, &commit), Some(commit))
        }
        (None, ..) => match all.iter().find(is_boundary) {
            Some(operation) if operation.verb == "resolve" => {
                ("its last incident".into(), operation.id, Some(operation.at), None)
            }
            Some(operation) => (
                format!("its last handover, operation {}", operation.id),
                operation.id,
                Some(operation.at),
                frozen_commit(state, operation),
            ),
            None => {
                ("the start of the local history".into(), 0, all.last().map(|operation| operation.at), None)
            }
        },
    };
    let commit = commit.or_else(|| git::commit_before(here, at?));
    let mut files = in_repo(state.project, |repo| git::files_since(repo, commit.as_deref()));
    if files.len() > FILES_LISTED {
        let more = files.split_off(FILES_LISTED).len();
        files.push(format!("and {more} more"));
    }
    let mut operations = of_role(all, actual);
    operations.retain(|operation| operation.id > after && at.is_none_or(|at| operation.at >= at));
    Ok(Extent { since: words, operations, files })
}

/// Of operations given newest first, a role's that can be taken back, oldest first.
pub fn of_role(all: Vec<Operation>, role: &str) -> Vec<Operation> {
    let undone: Vec<_> = all.iter().filter_map(|operation| operation.undoes).collect();
    let is_reversible = |operation: &Operation| {
        operation.by == role
            && !operation.changes.is_empty()
            && !undone.contains(&operation.id)
            && !["init", "incident", "resolve", "repair", "join", "undo"].contains(&operation.verb.as_str())
    };
    all.into_iter().rev().filter(is_reversible).collect()
}

pub fn line(operation: &Operation) -> String {
    format!("{} {}: {}", operation.id, operation.verb, operation.summary)
}

fn frozen_commit(state: &State, handover: &Operation) -> Option<String> {
    let path = state.layout.pointer(handover.to.as_ref()?);
    let text = handover.changes.iter().find(|change| change.path == path)?.after.as_ref()?;
    Some(crate::store::pointer::parse(&path, text).ok()?.commit).filter(|commit| !commit.is_empty())
}
