//! `init`, hosts and templates.

use std::path::Path;
use std::process::ExitCode;

use clap::{Args, Subcommand};

use super::output::{Output, Style, table};
use crate::error::Result;
use crate::ops::doctor::HostReport;
use crate::ops::template::Listed;
use crate::ops::{self, Context};
use crate::time;
use crate::{environment, text};

#[derive(Args)]
pub struct InitArgs {
    /// Start as a team: only the lead is allowed, and every window needs a role
    #[arg(long)]
    team: bool,
    /// Put the Markdown files under this folder
    #[arg(long)]
    dir: Option<String>,
    /// Keep all of it out of git
    #[arg(long)]
    local: bool,
}

#[derive(Subcommand)]
pub enum TemplateAction {
    /// List the templates
    List,
    /// Copy templates to .handoff/templates, to edit them there
    Eject {
        /// By default, all of them
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
    /// Render each of your templates with sample values
    Check,
}

pub fn init(context: &Context, output: &Output, InitArgs { team, dir, local }: InitArgs) -> Result<ExitCode> {
    let outcome = ops::init::init(context, &ops::init::Options { team, dir, local })?;
    Ok(output.present(&outcome, |done| {
        if !done.created {
            let way = if team && !done.team { " `handoff board block unassigned` makes it a team." } else { "" };
            return format!("handoff is set up in {} already, so nothing changed.{way}", done.root);
        }
        let mut text = output.written(&outcome.edits);
        text.extend((context.cwd != Path::new(&done.root)).then(|| format!("The project's root is {}\n", done.root)));
        text.extend(done.checks.iter().map(|found| format!("From {}, `handoff done` will run: {}\n", found.source, found.check.run)));
        text.extend(done.checks.is_empty().then_some("Found no test command. Add [[checks]] to handoff.toml, so that `handoff done` can verify work.\n"));
        let start = match done.team {
            true => ["handoff resume orchestrator --copy", "the first window's prompt"],
            false => ["handoff freeze --next 'one action'", "save where the work stands"],
        };
        let steps = [start, ["handoff install", "enforce the gate in your agent hosts"]];
        format!("{text}\nNext:\n{}", table(&steps.map(|[command, why]| vec![format!("  {}", Style::Bold.on(command)), why.into()])))
    }))
}

pub fn install(context: &Context, output: &Output, hosts: &[String], mcp: bool) -> Result<ExitCode> {
    let outcome = ops::install::install(context, hosts, mcp, &environment::search_path())?;
    Ok(output.present(&outcome, |installed| {
        let written = if outcome.edits.is_empty() {
            "Installed already, so nothing changed.\n".into()
        } else {
            output.written(&outcome.edits)
        };
        let steps: String = installed
            .hosts
            .iter()
            .map(|host| format!("{} {}\n", Style::Bold.on(format!("{}:", host.title)), host.trust_step))
            .collect();
        format!(
            "{written}\n{steps}\nAfter a first prompt there, `handoff doctor` shows whether the hooks fire."
        )
    }))
}

pub fn uninstall(context: &Context, output: &Output, hosts: &[String]) -> Result<ExitCode> {
    let outcome = ops::install::uninstall(context, hosts)?;
    let paths: Vec<_> = outcome.edits.iter().map(|edit| edit.path.as_str()).collect();
    Ok(output.present(&outcome, |_| {
        if paths.is_empty() {
            "Nothing was installed.".into()
        } else {
            format!("Took handoff out of {}", paths.join(", "))
        }
    }))
}

pub fn doctor(context: &Context, output: &Output) -> Result<ExitCode> {
    let host = |host: &HostReport| {
        let state = match (host.installed, host.seen_firing) {
            (false, _) => return format!("{}: not installed\n", host.title),
            (true, None) => {
                format!("{}\n  {}", Style::Warning.on("installed, but not seen firing"), host.trust_step)
            }
            (true, Some(at)) => {
                Style::Good.on(format!("installed, seen firing {}", time::age(context.now - at)))
            }
        };
        format!(
            "{}: {state}\n{}",
            host.title,
            host.not_enforced.iter().map(|gap| format!("  Not enforced: {gap}\n")).collect::<String>()
        )
    };
    Ok(output.present(&ops::doctor::doctor(context, &environment::search_path())?, |found| {
        let mut text: String =
            found.faults.iter().map(|fault| format!("{} {fault}\n", Style::Bad.on("Fault:"))).collect();
        text.extend(found.faults.is_empty().then_some("The files are sound.\n"));
        text.extend(found.notes.iter().map(|note| format!("Note: {note}\n")));
        text += &format!("\n{}", found.hosts.iter().map(host).collect::<String>());
        text + if found.hosts.iter().any(|host| host.installed) {
            ""
        } else {
            "\nWith no hooks the gate is advisory. `handoff install HOST` enforces it."
        }
    }))
}

pub fn template(context: &Context, output: &Output, action: Option<TemplateAction>) -> Result<ExitCode> {
    let paths = |all: &Vec<Listed>| all.iter().filter_map(|listed| listed.path.clone()).collect::<Vec<_>>();
    Ok(match action.unwrap_or(TemplateAction::List) {
        TemplateAction::List => output.present(&ops::template::list(context)?, |all| {
            let source = |listed: &Listed| {
                if listed.path.is_some() { Style::Good.on("yours") } else { Style::Dim.on("built-in") }
            };
            table(
                &all.iter()
                    .map(|listed| {
                        vec![listed.template.name.into(), source(listed), listed.template.purpose.into()]
                    })
                    .collect::<Vec<_>>(),
            )
        }),
        TemplateAction::Eject { names } => {
            output.present(&ops::template::eject(context, &names)?, |all| paths(all).join("\n"))
        }
        TemplateAction::Check => {
            let outcome = ops::template::check(context)?;
            output.present(&outcome, |all| match (&outcome.problem, all.len()) {
                (Some(_), _) => String::new(),
                (None, 0) => {
                    "You have no templates of your own. `handoff template eject NAME` starts one.".into()
                }
                (None, count) => format!("Checked {}: no faults.", text::count(count, "template")),
            })
        }
    })
}
