use std::process::ExitCode;

use clap::{ArgGroup, Subcommand};

use super::output::{Output, Style, table};
use crate::error::Result;
use crate::markdown;
use crate::model::Resolution;
use crate::ops::incident::{Report, Shown};
use crate::ops::{self, Context};

#[derive(Subcommand)]
pub enum Action {
    /// Pause every role, and record what the misdirected one did (anyone)
    Open {
        /// The role that the prompt was for
        #[arg(long, value_name = "ROLE")]
        intended: String,
        /// The role that got it
        #[arg(long, value_name = "ROLE")]
        actual: String,
        /// What happened
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        summary: String,
        /// When it began: an operation, an age such as 30m, a time or a git revision. By default, the role's last handover
        #[arg(long, value_name = "WHEN")]
        since: Option<String>,
    },
    /// List the incidents
    List,
    /// Show what an incident recorded
    Show {
        /// The incident's id, or the start of it
        id: String,
    },
    /// Keep or reverse what was done, and lift the pause (a person or the lead)
    #[command(group = ArgGroup::new("how").required(true))]
    Resolve {
        /// The incident's id, or the start of it
        id: String,
        /// Keep the role's operations
        #[arg(long, group = "how")]
        adopt: bool,
        /// Reverse them; project files are never touched
        #[arg(long, group = "how")]
        correct: bool,
        /// With --correct, take back the role's operations after this one, in place of those listed
        #[arg(long, value_name = "OP", conflicts_with = "adopt")]
        since: Option<u64>,
    },
}

fn describe(shown: &Shown) -> String {
    let text = markdown::unescape(shown.text.trim_start_matches("## ")).replace("**", "");
    let id = &shown.incident.id;
    let steps = format!(
        "\n\nEvery role is paused. The lead or a person runs one of these (see {}):\n  handoff incident resolve {id} --adopt      keeps these operations\n  handoff incident resolve {id} --correct    takes them back; `--since OP` starts after another one",
        shown.recovery
    );
    text + if shown.open { &steps } else { "" }
}

pub fn run(context: &Context, output: &Output, action: Option<Action>) -> Result<ExitCode> {
    Ok(match action.unwrap_or(Action::List) {
        Action::Open { intended, actual, summary, since } => output
            .present(&ops::incident::open(context, &Report { intended, actual, summary, since })?, describe),
        Action::Show { id } => output.present(&ops::incident::show(context, &id)?, describe),
        Action::List => output.present(&ops::incident::list(context)?, |all| {
            let row = |Shown { incident, open, .. }: &Shown| {
                let state = if *open { Style::Bad.on("open") } else { "resolved".into() };
                vec![
                    incident.id.clone(),
                    state,
                    format!("{} got {}'s prompt", incident.actual, incident.intended),
                    incident.summary.clone(),
                ]
            };
            if all.is_empty() {
                "There are no incidents.".into()
            } else {
                table(&all.iter().map(row).collect::<Vec<_>>())
            }
        }),
        Action::Resolve { id, adopt, since, .. } => {
            let outcome = ops::incident::resolve(
                context,
                &id,
                if adopt { Resolution::Adopted } else { Resolution::Corrected },
                since,
            )?;
            output.present(&outcome, |resolved| {
                let effects: String = resolved.effects.iter().map(|effect| format!("- {effect}\n")).collect();
                let now = if resolved.paused {
                    "Work is still paused: see `handoff status`."
                } else {
                    "The pause is lifted."
                };
                format!(
                    "{} incident {}.\n{effects}{now}",
                    if adopt { "Adopted" } else { "Corrected" },
                    resolved.id
                )
            })
        }
    })
}
