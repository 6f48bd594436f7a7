//! Notes, lessons and search.

use std::process::ExitCode;

use clap::Subcommand;

use super::output::{Output, Style};
use super::text_or_stdin;
use crate::error::Result;
use crate::ops::search::Found;
use crate::ops::{self, Context};

#[derive(Subcommand)]
pub enum LessonAction {
    /// Add a lesson, unless it is there already
    Add {
        /// The lesson, or - for stdin
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
}

pub fn note(context: &Context, output: &Output, text: String) -> Result<ExitCode> {
    let outcome = ops::note::note(context, &text_or_stdin(context, text)?)?;
    Ok(output.present(&outcome, |noted| format!("Noted in {}", noted.path.as_deref().unwrap_or_default())))
}

pub fn rotate(context: &Context, output: &Output) -> Result<ExitCode> {
    Ok(output.present(&ops::note::rotate(context)?, |noted| match &noted.path {
        Some(path) => format!("Moved the {}'s Notes to {path}", noted.role),
        None => format!("The {} has no Notes to move.", noted.role),
    }))
}

pub fn lesson(
    context: &Context,
    output: &Output,
    LessonAction::Add { text }: LessonAction,
) -> Result<ExitCode> {
    let outcome = ops::lesson::add(context, &text_or_stdin(context, text)?)?;
    Ok(output.present(&outcome, |learnt| {
        format!("{} {}", if learnt.added { "Added to" } else { "That lesson is already in" }, learnt.path)
    }))
}

pub fn search(context: &Context, output: &Output, words: &[String], limit: usize) -> Result<ExitCode> {
    let entry = |found: &Found| {
        format!(
            "{} {}\n  {}\n",
            Style::Bold.on(found.kind),
            Style::Dim.on(format!("{}:{}", found.path, found.line)),
            found.text
        )
    };
    let outcome = ops::search::search(context, &words.join(" "), limit)?;
    Ok(output.present(&outcome, |all| {
        if all.is_empty() { "Nothing matches.".into() } else { all.iter().map(entry).collect() }
    }))
}
