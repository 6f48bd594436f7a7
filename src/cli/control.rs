//! The gate, and the commands that move it: pauses, constraints and modes.

use std::process::ExitCode;

use clap::{Args, Subcommand};

use super::output::{Output, Style, numbered};
use super::text_or_stdin;
use crate::error::Result;
use crate::model::Mode;
use crate::ops::gate::Question;
use crate::ops::mode::ModeSet;
use crate::ops::{self, Context};

#[derive(Args)]
#[group(multiple = false)]
pub struct GateArgs {
    /// May it write this file? (repeatable)
    #[arg(long)]
    path: Vec<String>,
    /// May it run this shell command? - is stdin
    #[arg(long, allow_hyphen_values = true)]
    command: Option<String>,
    /// May it commit what is staged? Suits a pre-commit hook
    #[arg(long)]
    staged: bool,
}

#[derive(Args)]
pub struct AnswerArgs {
    /// Your answer, which leads the role's next prompt
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// Which request, by number or text; by default the oldest
    #[arg(long, value_name = "WHICH")]
    request: Option<String>,
}

#[derive(Subcommand)]
pub enum ConstraintAction {
    /// List the constraints
    List,
    /// Add a constraint (anyone)
    Add {
        /// The rule
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Drop a constraint (a person or the lead)
    Drop {
        /// Its number or text
        #[arg(allow_hyphen_values = true)]
        which: String,
    },
}

pub fn gate(context: &Context, output: &Output, args: GateArgs) -> Result<ExitCode> {
    let question = match args.command {
        Some(command) => Question::Command(text_or_stdin(context, command)?),
        None if args.staged => Question::Staged,
        None if args.path.is_empty() => Question::Any,
        None => Question::Paths(args.path),
    };
    let outcome = ops::gate::gate(context, &question)?;
    Ok(output.verdict(&outcome, outcome.value.allowed, |verdict| {
        let word = if verdict.allowed { Style::Good.on("Allowed") } else { Style::Bad.on("Blocked") };
        let reasons =
            verdict.reasons.iter().zip(&verdict.next_steps).map(|(why, step)| format!("- {why}\n  {step}\n"));
        format!(
            "{word} for {}.\n{}",
            verdict.role.as_deref().unwrap_or("a window with no role"),
            reasons.collect::<String>()
        )
    }))
}

pub fn pause(context: &Context, output: &Output, reason: Option<String>) -> Result<ExitCode> {
    let outcome = ops::pause::pause(context, reason.as_deref())?;
    let way_out =
        if context.caller.is_agent() { "Only the user can lift it." } else { "`handoff unpause` lifts it." };
    Ok(output.present(&outcome, |paused| {
        format!(
            "{}: every role may only read. {way_out}",
            if paused.changed { "Paused" } else { "Paused already" }
        )
    }))
}

pub fn unpause(context: &Context, output: &Output) -> Result<ExitCode> {
    let outcome = ops::pause::unpause(context)?;
    Ok(output.present(&outcome, |paused| {
        if paused.changed { "Active: work may go on." } else { "Active already." }.into()
    }))
}

pub fn answer(context: &Context, output: &Output, args: AnswerArgs) -> Result<ExitCode> {
    let outcome = ops::answer::answer(context, &args.text, args.request.as_deref())?;
    Ok(output.present(&outcome, |answered| {
        format!("Answered. It is in the {0}'s prompt: `handoff resume {0}`.", answered.role)
    }))
}

pub fn constraint(context: &Context, output: &Output, action: Option<ConstraintAction>) -> Result<ExitCode> {
    let lead_in = if matches!(action, Some(ConstraintAction::Drop { .. })) { "Dropped it. " } else { "" };
    let outcome = match action.unwrap_or(ConstraintAction::List) {
        ConstraintAction::List => ops::constraint::list(context),
        ConstraintAction::Add { text } => ops::constraint::add(context, &text),
        ConstraintAction::Drop { which } => ops::constraint::drop(context, &which),
    }?;
    Ok(output.present(&outcome, |all| {
        if all.constraints.is_empty() {
            format!("{lead_in}There are no safety constraints.")
        } else {
            format!("{lead_in}In force:\n{}", numbered(&all.constraints))
        }
    }))
}

fn describe_mode(set: &ModeSet) -> String {
    match set.mode {
        Mode::Prep => {
            format!("The {} is in prep mode, and may change only {}.", set.role, set.planning.join(", "))
        }
        Mode::Build => format!("The {} is in build mode.", set.role),
    }
}

pub fn prep(context: &Context, output: &Output, section: Option<String>) -> Result<ExitCode> {
    let outcome = ops::mode::prep(context, section.as_deref())?;
    Ok(output.present(&outcome, |set| {
        format!(
            "{}\n`handoff done --role {} --mode build --next TEXT` ends it.",
            describe_mode(set),
            set.role
        )
    }))
}

pub fn mode(context: &Context, output: &Output, role: &str, mode: Mode) -> Result<ExitCode> {
    Ok(output.present(&ops::mode::set(context, role, mode)?, describe_mode))
}
