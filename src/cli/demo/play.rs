//! The story. Only the actions are scripted: each result is what an operation or the hook answered.

use super::stage::{Kind, Stage, YOU};
use crate::error::Result;
use crate::hosts::{Answer, Tool, What};
use crate::intake::Intake;
use crate::model::{FreezeFields, Resolution};
use crate::ops::{self, Outcome};

const FIRST: &str = "window 1";
const BUILDER: &str = "window 2";
const REVIEWER: &str = "window 3";
const COACH: &str = "window 4";
const SOURCE: &str = "src/export.rs";

pub fn play(stage: &mut Stage) -> Result<()> {
    ops::init::init(&stage.caller(YOU), &ops::init::Options::default())?;

    stage.scene("An agent is running out of context, so it freezes its work");
    let (done, next) = ("Wrote the CSV parser", "Add the export route");
    stage.note(Kind::Action, FIRST, format!("$ handoff freeze --completed '{done}' --next '{next}'"));
    let fields = FreezeFields { completed: vec![done.into()], next: Some(next.into()), ..Default::default() };
    freeze(stage, FIRST, fields)?;

    stage.scene("A new window goes on from one short prompt");
    stage.note(Kind::Action, YOU, "$ handoff resume --copy");
    let prompt = ops::resume::resume(&stage.caller(YOU), None)?.value.prompt;
    stage.note(Kind::Result, YOU, excerpt(&prompt, &[next, done]));
    paste(stage, BUILDER, "You paste it here.", &prompt)?;
    edit(stage, BUILDER)?;

    stage.scene("The builder hands over to a reviewer, and may no longer write");
    let next = "Review the export";
    stage.note(Kind::Action, BUILDER, format!("$ handoff freeze --to reviewer --next '{next}'"));
    let fields = FreezeFields { to: Some("reviewer".into()), next: Some(next.into()), ..Default::default() };
    let prompt = freeze(stage, BUILDER, fields)?;
    edit(stage, BUILDER)?;

    stage.scene("A prompt in the wrong window is stopped before the agent sees it");
    paste(stage, BUILDER, "You paste the reviewer's prompt here by mistake.", &prompt)?;
    paste(stage, REVIEWER, "You paste it into a new window.", &prompt)?;

    stage.scene("A wrong prompt that does get through can be taken back");
    recover(stage)
}

fn recover(stage: &mut Stage) -> Result<()> {
    let prompt = ops::address::address(&stage.caller(YOU), "coach", "Advise me.")?.value.prompt;
    stage.hook(COACH, What::Prompt(prompt))?;
    let title = "Rewrite the parser";
    stage.note(Kind::Action, COACH, "You give the coach an order meant for the builder. It obeys.");
    stage.note(Kind::Action, COACH, format!("$ handoff task add '{title}'"));
    let task = ops::task::Changes { title: Some(title.into()), ..Default::default() };
    let added = ops::task::add(&stage.caller(COACH), &task)?;
    written(stage, COACH, &added);

    stage.note(
        Kind::Action,
        YOU,
        "$ handoff incident open --intended builder --actual coach --summary 'Wrong window'",
    );
    let report = ops::incident::Report {
        intended: "builder".into(),
        actual: "coach".into(),
        summary: "Wrong window".into(),
        since: None,
    };
    let id = ops::incident::open(&stage.caller(YOU), &report)?.value.incident.id;
    standing(stage)?;

    stage.note(Kind::Action, YOU, format!("$ handoff incident resolve {id} --correct"));
    let resolved = ops::incident::resolve(&stage.caller(YOU), &id, Resolution::Corrected, None)?.value;
    stage.note(Kind::Result, YOU, resolved.effects.join("\n"));
    standing(stage)
}

/// Gives the prompt for whoever has the work now.
fn freeze(stage: &mut Stage, window: &'static str, fields: FreezeFields) -> Result<String> {
    let outcome = ops::freeze::freeze(&stage.caller(window), Intake { fields, ..Intake::default() })?;
    written(stage, window, &outcome);
    outcome.problem.map_or(Ok(outcome.value.prompt.unwrap_or_default()), Err)
}

fn written<T>(stage: &mut Stage, who: &'static str, outcome: &Outcome<T>) {
    let paths = outcome.edits.iter().map(|edit| edit.path.as_str()).filter(|path| path.ends_with(".md"));
    stage.note(Kind::Result, who, format!("Wrote {}", paths.collect::<Vec<_>>().join(", ")));
}

/// The address line, and each line that mentions one of `topics`; a list item comes with its label.
fn excerpt(prompt: &str, topics: &[&str]) -> String {
    let lines: Vec<_> = prompt.lines().collect();
    let about = lines.windows(2).filter(|pair| topics.iter().any(|topic| pair[1].contains(topic)));
    let about = about.flat_map(|pair| &pair[usize::from(!pair[1].starts_with("- "))..]);
    let shown: Vec<_> = lines.first().into_iter().chain(about).copied().collect();
    format!("{}\n(and the rules and files to read: {} bytes in all)", shown.join("\n"), prompt.len())
}

fn paste(stage: &mut Stage, window: &'static str, action: &str, prompt: &str) -> Result<()> {
    stage.note(Kind::Action, window, action);
    match stage.hook(window, What::Prompt(prompt.into()))? {
        Answer::BlockPrompt(why) => stage.note(Kind::Refusal, window, why),
        _ => {
            let verdict = ops::gate::gate(&stage.caller(window), &ops::gate::Question::Any)?.value;
            let role = verdict.role.unwrap_or("window with no role".into());
            stage.note(Kind::Result, window, format!("This window is now the {role}."));
        }
    }
    Ok(())
}

fn edit(stage: &mut Stage, window: &'static str) -> Result<()> {
    stage.note(Kind::Action, window, format!("The agent goes to edit {SOURCE}."));
    match stage.hook(window, What::BeforeTool(Tool::Write { paths: vec![SOURCE.into()] }))? {
        Answer::Deny(why) => stage.note(Kind::Refusal, window, why),
        _ => stage.note(Kind::Result, window, "The gate lets it through."),
    }
    Ok(())
}

fn standing(stage: &mut Stage) -> Result<()> {
    let overview = ops::status::status(&stage.caller(YOU))?.value;
    let text = match overview.roles.iter().any(|role| role.allowed) {
        true => {
            format!("Next, for the {}: {}", overview.next_window, overview.next_action.unwrap_or_default())
        }
        false => "No role may change anything.".into(),
    };
    stage.note(Kind::Result, YOU, format!("The project is {}. {text}", overview.status));
    Ok(())
}
