//! `freeze`, `done` and `import`.

use std::process::ExitCode;

use clap::Args;

use super::output::{Output, Style, table, tell};
use super::read_input;
use crate::error::Result;
use crate::intake::{self, Cited, Intake};
use crate::model::{FreezeFields, Mode, Reason};
use crate::ops::freeze::{Frozen, Progress, read_only_copy};
use crate::ops::{self, Context, Outcome};
use crate::text::{clip, count, one_line};

#[derive(Args)]
pub struct FreezeArgs {
    /// The single next action, concrete enough to start from cold
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    next: Option<String>,
    /// Hand the work to this role, or ask the `user`
    #[arg(long, value_name = "ROLE")]
    to: Option<String>,
    /// What is finished, so that nobody redoes it (repeatable, as are the next six)
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    completed: Vec<String>,
    /// What is in the way; carries forward until --unblock
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    blocker: Vec<String>,
    /// A safety rule for every role; stays until `constraint drop`
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    constraint: Vec<String>,
    /// An open question; carries forward until --answered
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    question: Vec<String>,
    /// What was chosen, and why
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    decision: Vec<String>,
    /// Something that later work should know
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    lesson: Vec<String>,
    /// A file for the next window to read; replaces the earlier list
    #[arg(long, value_name = "PATH")]
    read: Vec<String>,
    /// Clear a blocker, by its text or number, or `all`
    #[arg(long, value_name = "WHICH", allow_hyphen_values = true)]
    unblock: Vec<String>,
    /// Clear a question or a request to the user, by its text or number; alone, all of the role's
    #[arg(long, value_name = "WHICH", num_args = 0..=1, default_missing_value = "all")]
    answered: Vec<String>,
    /// The current phase; carries forward, and '' clears it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    phase: Option<String>,
    /// The piece of work in progress; carries forward
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    section: Option<String>,
    /// One line of context for the prompt; carries forward
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: Option<String>,
    /// The task that this freeze is about, if not the role's current one
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    /// Write an archive note with this name
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    topic: Option<String>,
    /// Why now; `incident` also pauses, and `misdirection` opens an incident
    #[arg(long, ignore_case = true)]
    reason: Option<Reason>,
    /// With `--reason misdirection`, the role that the prompt was for
    #[arg(long, value_name = "ROLE")]
    intended: Option<String>,
    /// Read the freeze from labelled text, YAML or JSON; - is stdin. Flags add to it
    #[arg(long, value_name = "FILE")]
    from: Option<String>,
}

#[derive(Args)]
pub struct DoneArgs {
    #[command(flatten)]
    freeze: FreezeArgs,
    /// The mode to go on in; `build` ends a prep that the role chose
    #[arg(long, ignore_case = true)]
    mode: Option<Mode>,
}

#[derive(Args)]
pub struct ImportArgs {
    /// The file to read, which is never changed; - is stdin
    file: String,
    /// The next action, if the file has no clear one
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    next: Option<String>,
    /// Have later freezes keep the file's pointer block or checkpoint up to date
    #[arg(long)]
    mirror: bool,
}

impl FreezeArgs {
    fn said(self, context: &Context, needs_next: bool, mode: Option<Mode>) -> Result<Intake> {
        let read = |path: &String| {
            let (name, text) = read_input(context, path)?;
            if path == "-" {
                read_only_copy(context, &name, &text, needs_next && self.next.is_none())
            } else {
                intake::read_freeze(&name, &text)
            }
        };
        let mut said = self.from.as_ref().map(read).transpose()?.unwrap_or_default();
        said.fields.extend(FreezeFields {
            next: self.next,
            to: self.to,
            phase: self.phase,
            section: self.section,
            task: self.task,
            note: self.note,
            topic: self.topic,
            completed: self.completed,
            blockers: self.blocker,
            constraints: self.constraint,
            questions: self.question,
            decisions: self.decision,
            lessons: self.lesson,
            reading: self.read,
            files: Vec::new(),
            unblock: self.unblock,
            answered: self.answered,
            mode,
            reason: self.reason,
            intended: self.intended,
        });
        Ok(said)
    }
}

pub fn freeze(context: &Context, output: &Output, args: Box<FreezeArgs>) -> Result<ExitCode> {
    let outcome = ops::freeze::freeze(context, args.said(context, true, None)?)?;
    Ok(output.present(&outcome, |frozen| describe(output, &outcome, frozen)))
}

pub fn done(context: &Context, output: &Output, args: Box<DoneArgs>) -> Result<ExitCode> {
    let outcome =
        ops::freeze::done(context, args.freeze.said(context, false, args.mode)?, &mut |progress| {
            match progress {
                Progress::Started(check) => {
                    tell(&format!("Running {}: {}", check.name, Style::Dim.on(&check.run)))
                }
                Progress::Finished(check) if check.passed => {
                    tell(&format!("  {} in {:.1} s", Style::Good.on("passed"), check.seconds))
                }
                Progress::Finished(check) => {
                    let tail: String = check.tail.lines().map(|line| format!("\n  | {line}")).collect();
                    tell(&format!("  {} ({}){tail}", Style::Bad.on("failed"), check.ended));
                }
            }
        })?;
    Ok(output.present(&outcome, |frozen| describe(output, &outcome, frozen)))
}

fn describe<T>(output: &Output, outcome: &Outcome<T>, frozen: &Frozen) -> String {
    let mut text = output.written(&outcome.edits);
    text.extend(frozen.waiting.iter().map(|path| format!("Saved freeze {} in {path}\n", frozen.freeze)));
    text.extend(frozen.closed.iter().map(|task| format!("Closed task {task}.\n")));
    text.extend(
        frozen
            .incident
            .iter()
            .map(|id| format!("Opened incident {id}. Every role is paused until it is resolved.\n")),
    );
    text.extend(
        frozen
            .request
            .iter()
            .map(|_| "The question now leads `handoff status`, until the user answers it.\n"),
    );
    // After a red check, the thing to read is its output.
    if let Some(resume) = frozen.resume.as_ref().filter(|_| frozen.checks.iter().all(|check| check.passed)) {
        let role = &resume.role;
        let lead_in = match frozen.to {
            Some(_) => format!(
                "Handed over. This prompt is for the {role}'s window (`handoff resume {role} --copy`):"
            ),
            None => format!("To go on in a new window, paste this (`handoff resume {role} --copy`):"),
        };
        text += &format!("{}\n\n{}", Style::Bold.on(lead_in), resume.prompt);
    }
    text
}

pub fn import(context: &Context, output: &Output, args: ImportArgs) -> Result<ExitCode> {
    let (name, text) = read_input(context, &args.file)?;
    let outcome = ops::import::import(
        context,
        &ops::import::Request { name: &name, text: &text, next: args.next, mirror: args.mirror },
    )?;
    let cite = |cited: &[Cited], most: usize| {
        let row = |cited: &Cited| {
            vec![
                format!("  {name}:{}", cited.line),
                Style::Dim.on(cited.doubt.unwrap_or(cited.field)),
                clip(&one_line(&cited.text), 100).into_owned(),
            ]
        };
        let more = (cited.len() > most).then(|| vec![format!("  and {} more", cited.len() - most)]);
        table(&cited.iter().take(most).map(row).chain(more).collect::<Vec<_>>())
    };
    Ok(output.present(&outcome, |import| {
        let mut text = cite(&import.values, 40);
        match &import.frozen {
            None if import.candidates.is_empty() => text += "Next action: none\n",
            None => text += &format!("Next action: unsure. Candidates:\n{}", cite(&import.candidates, 10)),
            Some(frozen) => {
                text.extend((import.unplaced_lines > 0).then(|| {
                    format!(
                        "Kept {} that no field holds in the role's Notes.\n",
                        count(import.unplaced_lines, "line")
                    )
                }));
                text += &describe(output, &outcome, frozen);
            }
        }
        text
    }))
}
