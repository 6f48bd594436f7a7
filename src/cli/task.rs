use std::process::ExitCode;

use clap::{Args, Subcommand};

use super::output::{Output, Style, table};
use super::text_or_stdin;
use crate::error::Result;
use crate::model::TaskStatus;
use crate::ops::task::{Changes, Filter, Listed, Shown};
use crate::ops::{self, Context};
use crate::text::{clip, one_line};

#[derive(Args)]
pub struct Details {
    /// The role that will do it; `none` for nobody
    #[arg(long, value_name = "ROLE")]
    owner: Option<String>,
    /// A task that must be done first (repeatable)
    #[arg(long, value_name = "ID")]
    after: Vec<String>,
    /// Its next action
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    next: Option<String>,
    /// The text below its front matter; - is stdin
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    description: Option<String>,
}

#[derive(Subcommand)]
pub enum Action {
    /// Add a task
    Add {
        /// What is to be done
        #[arg(allow_hyphen_values = true)]
        title: String,
        #[command(flatten)]
        details: Details,
    },
    /// List the open tasks
    List {
        /// Only those that are not started and wait for nothing
        #[arg(long)]
        ready: bool,
        /// Also those that are done
        #[arg(long)]
        all: bool,
        /// Only this role's
        #[arg(long, value_name = "ROLE")]
        owner: Option<String>,
        /// Only those with this status
        #[arg(long, ignore_case = true)]
        status: Option<TaskStatus>,
    },
    /// Show one task
    Show {
        /// The task's id, or the start of it
        id: String,
    },
    /// Change a task
    Set {
        /// The task's id, or the start of it
        id: String,
        /// A new title
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        title: Option<String>,
        /// A new status
        #[arg(long, ignore_case = true)]
        status: Option<TaskStatus>,
        #[command(flatten)]
        details: Details,
        /// Stop waiting for this task (repeatable)
        #[arg(long, value_name = "ID")]
        not_after: Vec<String>,
    },
    /// Take a ready task; of several callers, exactly one wins
    Claim {
        /// The task's id, or the start of it
        id: String,
    },
    /// Mark a task done, without running the checks
    #[command(alias = "done")]
    Close {
        /// The task's id, or the start of it
        id: String,
    },
}

impl Details {
    fn changes(self, context: &Context) -> Result<Changes> {
        let description = self.description.map(|text| text_or_stdin(context, text)).transpose()?;
        Ok(Changes {
            owner: self.owner,
            after: self.after,
            next: self.next,
            description,
            ..Changes::default()
        })
    }
}

pub fn run(context: &Context, output: &Output, action: Option<Action>) -> Result<ExitCode> {
    let (verb, outcome) = match action.unwrap_or(Action::List {
        ready: false,
        all: false,
        owner: None,
        status: None,
    }) {
        Action::List { ready, all, owner, status } => {
            return Ok(output
                .present(&ops::task::list(context, &Filter { ready, all, owner, status })?, |tasks| {
                    list(tasks)
                }));
        }
        Action::Show { id } => return Ok(output.present(&ops::task::show(context, &id)?, show)),
        Action::Add { title, details } => {
            ("Added", ops::task::add(context, &Changes { title: Some(title), ..details.changes(context)? }))
        }
        Action::Set { id, title, status, details, not_after } => (
            "Changed",
            ops::task::set(context, &id, &Changes { title, status, not_after, ..details.changes(context)? }),
        ),
        Action::Claim { id } => ("Claimed", ops::task::claim(context, &id)),
        Action::Close { id } => ("Closed", ops::task::close(context, &id)),
    };
    Ok(output.present(&outcome?, |Shown { task, .. }| {
        format!("{verb} task {}: {}", task.id, one_line(&task.title))
    }))
}

fn list(tasks: &[Listed]) -> String {
    let row = |Listed { task, ready }: &Listed| {
        let status = match task.status {
            TaskStatus::Todo if *ready => "ready",
            TaskStatus::Todo => "waits",
            status => status.as_str(),
        };
        vec![
            task.id.clone(),
            status.into(),
            task.owner.clone().unwrap_or("-".into()),
            clip(&one_line(&task.title), 120).into_owned(),
        ]
    };
    if tasks.is_empty() {
        "There are no such tasks.".into()
    } else {
        table(&tasks.iter().map(row).collect::<Vec<_>>())
    }
}

fn show(Shown { task, waits_for, description, path }: &Shown) -> String {
    let fields = [
        ("status", task.status.as_str().into()),
        ("owner", task.owner.clone().unwrap_or_default()),
        ("after", task.after.join(", ")),
        ("waits for", waits_for.join(", ")),
        ("next", task.next_action.clone()),
        ("blocked", task.blockers.join("; ")),
        ("file", path.clone()),
    ];
    let rows: Vec<_> = fields
        .into_iter()
        .filter(|field| !field.1.is_empty())
        .map(|(label, value)| vec![Style::Dim.on(label), value])
        .collect();
    format!("{} {}\n{}\n{description}", task.id, Style::Bold.on(&task.title), table(&rows)).trim_end().into()
}
