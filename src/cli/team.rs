//! The board, roles and windows.

use std::process::ExitCode;

use clap::Subcommand;

use super::output::{Output, Style, table};
use super::text_or_stdin;
use crate::error::Result;
use crate::model::Permission;
use crate::ops::role::{Listed, NewRole};
use crate::ops::{self, Context};
use crate::text;

#[derive(Subcommand)]
pub enum BoardAction {
    /// Let a role change things (a person or the lead)
    Allow {
        /// A role, or `unassigned`
        #[arg(value_name = "ROLE")]
        name: String,
    },
    /// Make a role read-only; no handover lifts this (a person or the lead)
    Block {
        /// A role, or `unassigned`
        #[arg(value_name = "ROLE")]
        name: String,
    },
}

#[derive(Subcommand)]
pub enum RoleAction {
    /// List the roles
    List,
    /// Add a role and its row on the board (a person or the lead)
    Add {
        /// The new role's name
        #[arg(value_name = "NAME")]
        name: String,
        /// Start from a copy of this role
        #[arg(long, value_name = "ROLE")]
        like: Option<String>,
        /// One line that tells the agent what it is for
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        charter: Option<String>,
        /// Paths that it may write (repeatable)
        #[arg(long, value_name = "GLOB")]
        write: Vec<String>,
        /// A command prefix that it may run (repeatable)
        #[arg(long, value_name = "PREFIX")]
        command: Vec<String>,
    },
    /// Remove a role; its handoff goes to the archive (a person or the lead)
    Remove {
        /// The role to remove
        #[arg(value_name = "ROLE")]
        name: String,
    },
}

pub fn board(context: &Context, output: &Output, action: Option<BoardAction>) -> Result<ExitCode> {
    let outcome = match action {
        None => ops::board::show(context),
        Some(BoardAction::Allow { name }) => ops::board::set(context, &name, Permission::Allowed),
        Some(BoardAction::Block { name }) => ops::board::set(context, &name, Permission::Blocked),
    }?;
    let style = |permission| match permission {
        Permission::Allowed => Style::Good,
        Permission::Waiting => Style::Warning,
        Permission::Blocked => Style::Bad,
    };
    let row = |row: &ops::board::Row| vec![row.name.clone(), style(row.mutation).on(row.mutation.as_str())];
    Ok(output.present(&outcome, |board| table(&board.roles.iter().map(row).collect::<Vec<_>>())))
}

fn scope(role: &Listed) -> String {
    match role.settings.write.as_slice() {
        [] => "writes nothing".into(),
        _ if role.settings.writes_everything() => "writes everything".into(),
        globs => format!("writes {}", globs.join(", ")),
    }
}

pub fn role(context: &Context, output: &Output, action: Option<RoleAction>) -> Result<ExitCode> {
    Ok(match action.unwrap_or(RoleAction::List) {
        RoleAction::List => output.present(&ops::role::list(context)?, |roles| {
            let entry = |role: &Listed| {
                let marks = [(role.lead, "the lead, "), (role.default, "the default, ")]
                    .into_iter()
                    .filter(|mark| mark.0)
                    .map(|mark| mark.1);
                format!(
                    "{} ({}{})\n  {}\n",
                    Style::Bold.on(&role.name),
                    marks.collect::<String>(),
                    scope(role),
                    role.settings.charter
                )
            };
            roles.iter().map(entry).collect()
        }),
        RoleAction::Add { name, like, charter, write, command } => {
            let outcome =
                ops::role::add(context, &NewRole { name, like, charter, write, commands: command })?;
            output.present(&outcome, |role| {
                format!(
                    "Added {0}, which {1}. `handoff resume {0}` prints its first prompt.",
                    role.name,
                    scope(role)
                )
            })
        }
        RoleAction::Remove { name } => output.present(&ops::role::remove(context, &name)?, |removed| {
            format!(
                "Removed {}.{}",
                removed.name,
                removed.archive.iter().map(|path| format!(" Its handoff is in {path}.")).collect::<String>()
            )
        }),
    })
}

pub fn address(context: &Context, output: &Output, role: &str, text: Option<String>) -> Result<ExitCode> {
    let text = text_or_stdin(context, text.unwrap_or_default())?;
    Ok(output.present(&ops::address::address(context, role, &text)?, |addressed| addressed.prompt.clone()))
}

pub fn join(context: &Context, output: &Output, role: &str, freeze: Option<String>) -> Result<ExitCode> {
    Ok(output.present(&ops::window::join(context, role, freeze.as_deref())?, |joined| {
        let role = &joined.role;
        let mut text = format!("This window is the {role}. Pass `--role {role}` to handoff commands.\n");
        text.extend(joined.displaced.iter().map(|window| format!("It took over from {window}, which may now only read.\n")));
        text.extend((!joined.enforced).then_some("No hook has fired here, so the gate is advisory in this window: ask `handoff gate` before you change anything.\n"));
        text.extend(joined.stale.then_some("The pasted prompt is from an older freeze. Ignore it, and follow this current one:\n"));
        text + &match &joined.prompt {
            Some(prompt) => format!("\n{prompt}"),
            None if joined.allowed => "The gate is open.".into(),
            None => format!("The gate is closed, so only read: {}.", joined.reasons.join("; ")),
        }
    }))
}

pub fn release(context: &Context, output: &Output, role: &str) -> Result<ExitCode> {
    Ok(output.present(&ops::window::release(context, role)?, |released| match released.windows {
        0 => format!("No window has the role {}.", released.role),
        windows => format!("Released {} from {}.", released.role, text::count(windows, "window")),
    }))
}
