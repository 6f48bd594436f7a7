//! What a role's handoff does not tell: newer freezes that are not in it, and work that no freeze describes.

use super::freeze::{self, SetAside};
use super::state::State;
use crate::gate::shell::{self, Effect};
use crate::model::role::UNASSIGNED;
use crate::store::trail::{self, Did};
use crate::text::{self, clip, one_line, some_of};
use crate::time::{self, Time};

/// Freezes that are newer than the pointer, but not in it.
pub(super) fn newer_records(state: &State, role: &str, since: Option<Time>) -> Vec<String> {
    let is_newer = |at: Time| since.is_none_or(|since| at >= since);
    let line = |path: &str, next: &str| {
        format!(
            "a freeze newer than this handoff is in {path}. Its next action: {}",
            clip(&one_line(next), 300)
        )
    };
    let aside = [role, UNASSIGNED]
        .into_iter()
        .filter_map(|role| state.project.folder.record::<SetAside>(&SetAside::path_for(role)).ok()?);
    let aside = aside
        .filter(|aside| is_newer(aside.at) && state.files.exists(&aside.path))
        .map(|aside| line(&state.cite(&aside.path), &aside.next));
    // A command that writes has just filed every record that can be.
    let waiting = if state.operation.verb.is_empty() {
        freeze::waiting(state.context, state.project)
    } else {
        Vec::new()
    };
    let concerns = |record: &freeze::Record| {
        record.role.is_none()
            || [&record.role, &record.fields.to].iter().any(|named| named.as_deref() == Some(role))
    };
    let waiting =
        waiting.iter().rev().filter(|(_, _, record)| concerns(record) && is_newer(record.at)).take(2);
    let waiting = waiting.map(|(folder, id, record)| {
        line(
            &crate::store::pending::location(folder, id),
            record.fields.next.as_deref().unwrap_or("none given"),
        )
    });
    aside.chain(waiting).collect()
}

/// What the hooks saw the role do after its last freeze, if any of it was work.
pub(super) fn since_freeze(state: &State, role: &str, since: Option<Time>) -> Vec<String> {
    let folder = &state.project.folder;
    let is_later = |at: Time| since.is_none_or(|since| at > since);
    let is_work = |command: &str| {
        shell::classify(command, &shell::Options::default())
            .iter()
            .any(|part| !matches!(part.effect, Effect::Read | Effect::GitSave | Effect::Handoff { .. }))
    };
    let (mut files, mut commands, mut worked) = (Vec::new(), Vec::new(), false);
    for step in trail::steps(folder, role).into_iter().rev().filter(|step| is_later(step.at)) {
        match step.did {
            Did::Wrote(path) if !files.contains(&path) => files.push(path),
            Did::Ran(command) if commands.len() < 3 || !worked => {
                worked = worked || is_work(&command);
                commands.push(format!("`{}`", clip(&command, 80)));
            }
            _ => {}
        }
    }
    let snapshot = trail::last_snapshot(folder, role).filter(|snapshot| is_later(snapshot.at));
    if !worked && files.is_empty() && (since.is_some() || snapshot.is_none()) {
        return Vec::new();
    }
    commands.truncate(3);
    let snapshot = snapshot.map(|snapshot| {
        let branch = snapshot.branch.map(|branch| format!(" on {branch}")).unwrap_or_default();
        let age = time::age(state.context.now - snapshot.at);
        format!(
            "snapshot {} ({age}){branch}, with {} uncommitted",
            snapshot.when,
            text::count(snapshot.uncommitted.len(), "file")
        )
    });
    let files = (!files.is_empty()).then(|| format!("files touched: {}", some_of(&files, 6)));
    let commands =
        (!commands.is_empty()).then(|| format!("last commands, newest first: {}", commands.join(", ")));
    [snapshot, files, commands].into_iter().flatten().collect()
}
