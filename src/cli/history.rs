//! `log`, `show`, `undo` and `repair`.

use std::process::ExitCode;

use super::output::{Output, Style, diff, table};
use crate::error::Result;
use crate::ops::history::Entry;
use crate::ops::{self, Context};
use crate::text;
use crate::time;

fn row(context: &Context, entry: &Entry) -> Vec<String> {
    let to = entry
        .to
        .as_ref()
        .filter(|_| entry.verb != "resolve")
        .map(|to| format!(" to {to}"))
        .unwrap_or_default();
    let age = Style::Dim.on(time::age(context.now - entry.at));
    vec![
        entry.id.to_string(),
        age,
        entry.by.clone(),
        format!("{}{to}", entry.verb),
        text::clip(&entry.summary, 100).into_owned(),
    ]
}

pub fn log(context: &Context, output: &Output, limit: usize) -> Result<ExitCode> {
    Ok(output.present(&ops::history::log(context, limit)?, |entries| match entries.as_slice() {
        [] => "This clone has no history yet.".into(),
        entries => table(&entries.iter().map(|entry| row(context, entry)).collect::<Vec<_>>()),
    }))
}

pub fn show(context: &Context, output: &Output, operation: u64) -> Result<ExitCode> {
    Ok(output.present(&ops::history::show(context, operation)?, |shown| {
        table(&[row(context, &shown.entry)]) + &diff(&shown.changes)
    }))
}

pub fn undo(context: &Context, output: &Output) -> Result<ExitCode> {
    Ok(output.present(&ops::history::undo(context)?, |entry| {
        format!("Took back operation {} ({}: {}).", entry.id, entry.verb, entry.summary)
    }))
}

pub fn repair(context: &Context, output: &Output) -> Result<ExitCode> {
    let outcome = ops::repair::repair(context)?;
    Ok(output.present(&outcome, |done| {
        if done.repaired.is_empty() {
            return outcome.problem.as_ref().map_or("Nothing needs repair.", |_| "").into();
        }
        let mut text = String::new();
        for repair in &done.repaired {
            text += &format!("Rebuilt {} ({})\n", repair.path, repair.fault);
            text.extend(repair.archive.iter().map(|path| format!("  Its earlier text is in {path}\n")));
        }
        let is_agent = context.caller.is_agent();
        let step = |command: &str| {
            if is_agent { "Tell the user.".into() } else { format!("`{command}` lifts that.") }
        };
        text.extend(done.paused.then(|| format!("Work is paused. {}\n", step("handoff unpause"))));
        text.extend((!done.blocked.is_empty()).then(|| {
            format!("The board blocks {}. {}\n", done.blocked.join(", "), step("handoff board allow NAME"))
        }));
        let was_conflict = done.repaired.iter().any(|repair| repair.fault.contains("conflict"));
        text + if was_conflict {
            "To finish the merge, `git add` these files and the archive, then commit."
        } else {
            ""
        }
    }))
}
