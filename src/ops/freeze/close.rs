//! `done`: the check walk before a freeze. No lock is held while checks run.

use super::{Draft, Frozen};
use crate::error::Result;
use crate::intake::Intake;
use crate::model::{Check, Checked};
use crate::ops::state::{State, in_repo};
use crate::ops::{Context, Outcome};
use crate::{checks, git, text};

/// How the blocker of a red check starts. The next close clears it.
pub const RED: &str = "Check failed: ";

pub enum Progress<'a> {
    Started(&'a Check),
    Finished(&'a checks::Outcome),
}

pub fn done(context: &Context, said: Intake, progress: &mut dyn FnMut(Progress)) -> Result<Outcome<Frozen>> {
    let mut draft = Draft::new(context, said)?;
    draft.record.closing = true;
    let Some(project) = draft.project.take() else { return draft.keep_unopened() };
    let earlier = draft.earlier(&project);
    let pending = draft.save()?;
    let is_open = !draft.record.imposture && State::look(context, &project).gate().closed().is_empty();
    let mut seen = earlier.observe(&project);
    let mut outcomes = Vec::new();
    if is_open && (context.dry_run || project.config.checks.is_empty()) {
        draft.record.checks = Some(Checked::None);
        draft.warnings.extend(
            project.config.checks.iter().map(|check| format!("a real run would first run `{}`", check.run)),
        );
    } else if is_open {
        for check in &project.config.checks {
            progress(Progress::Started(check));
            let outcome = checks::run(check, &project.location.here);
            progress(Progress::Finished(&outcome));
            outcomes.push(outcome);
        }
        let before = std::mem::replace(&mut seen, earlier.observe(&project)).0;
        let changed = in_repo(&project, |repo| git::tracked_changes(repo, &before, &seen.0));
        if !changed.is_empty() {
            draft.warnings.push(format!("changed while the checks ran: {}", text::some_of(&changed, 5)));
        }
        let red = outcomes.iter().zip(&project.config.checks).filter(|(outcome, _)| !outcome.passed);
        let command = |check: &Check| text::clip(&crate::secrets::redact(&check.run).0, 120).into_owned();
        draft.record.red = red
            .map(|(outcome, check)| {
                format!("{RED}{} ({}): `{}`", outcome.name, outcome.ended, command(check))
            })
            .collect();
        draft.record.checks = Some(match (draft.record.red.is_empty(), changed.is_empty()) {
            (false, _) => Checked::Failed,
            (true, false) => Checked::Outdated,
            (true, true) => Checked::Passed,
        });
    }
    draft.take_in(seen);
    Ok(draft.file(&project, pending, |_| Ok(()))?.map(|frozen| Frozen { checks: outcomes, ..frozen }))
}
