//! `status` and `statusline`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use super::output::{Output, Style, numbered, table};
use crate::error::Result;
use crate::model::{Mode, role};
use crate::ops::status::{Overview, RoleOverview};
use crate::ops::{self, Caller, Context};
use crate::text::{clip, one_line};
use crate::time;
use crate::{environment, hosts};

pub fn status(context: &Context, output: &Output) -> Result<ExitCode> {
    Ok(output.present(&ops::status::status(context)?, |overview| {
        let roles = overview
            .roles
            .iter()
            .filter(|role| overview.team || role.name == overview.next_window || role.age.is_some());
        let rows: Vec<_> = roles.flat_map(|role| role_rows(overview, role)).collect();
        [next_step(overview), table(&rows), footer(context, overview)].join("\n").trim_end().into()
    }))
}

fn short(text: &str, bytes: usize) -> String {
    clip(&one_line(text), bytes).into_owned()
}

fn next_step(overview: &Overview) -> String {
    let (Some(owner), Some(action)) = (&overview.next_owner, &overview.next_action) else {
        return format!(
            "Nothing is frozen yet. To save where the work stands:\n  {}\n",
            Style::Bold.on(if overview.team {
                format!("handoff freeze --role {} --next 'the one next action'", overview.next_window)
            } else {
                "handoff freeze --next 'the one next action'".into()
            })
        );
    };
    let is_request = overview.status == "active" && !overview.requests.is_empty();
    let label = match owner.as_str() {
        role::USER if is_request => format!("The {} asks you:", overview.requests[0].owner),
        role::USER => "Next, for you:".into(),
        role if overview.team || !overview.incidents.is_empty() => {
            format!("Next, for the {role}{}:", if overview.incidents.is_empty() { "" } else { " or you" })
        }
        _ => "Next:".into(),
    };
    let mut text = format!("{} {}\n", Style::Bold.on(label), short(action, 600));
    let is_open = overview
        .roles
        .iter()
        .any(|role| role.name == *owner && role.window.as_ref().is_some_and(|window| !window.ended));
    if is_request {
        text += "  Reply in its window, or run `handoff answer 'your answer'`.\n";
        text.extend(overview.requests.iter().enumerate().skip(1).map(|(index, request)| {
            format!("  Request {}, from {}: {}\n", index + 1, request.owner, short(&request.action, 200))
        }));
    } else if let Some(closed) =
        overview.roles.iter().find(|role| role.name == *owner && !role.allowed && overview.status == "active")
    {
        text += &format!(
            "  It may not act yet: the board says {}. `handoff board allow {owner}` lets it.\n",
            closed.board.as_str()
        );
    } else if owner != role::USER && overview.incidents.is_empty() {
        let new = format!("run `handoff resume {owner} --copy` and paste it");
        text += &if is_open {
            format!("  Go to the {owner} window. For a new one, {new}.\n")
        } else {
            format!("  Open a window, {new}.\n")
        };
    }
    text.extend(overview.incidents.iter().map(|incident| {
        format!(
            "  {} {}\n",
            Style::Bad.on(format!("Incident {}:", incident.id)),
            short(&incident.summary, 200)
        )
    }));
    let after_that = overview.after_that.iter().filter(|_| !is_request);
    text.extend(
        after_that.map(|work| format!("  After that, {}: {}\n", work.owner, short(&work.action, 200))),
    );
    text
}

fn role_rows(overview: &Overview, role: &RoleOverview) -> Vec<Vec<String>> {
    let gate = match overview.status {
        _ if role.allowed && role.mode == Mode::Prep => Style::Good.on("prep"),
        _ if role.allowed => Style::Good.on("open"),
        "active" => Style::Warning.on(role.board.as_str().replace("allowed", "closed")),
        status => Style::Bad.on(status.replace("damaged", "closed")),
    };
    let frozen = role.age.as_ref().map(|age| format!("frozen {age}"));
    let task =
        role.task.as_ref().map(|task| format!("{} {}", Style::Dim.on(&task.id), short(&task.title, 44)));
    let detail = |text: String| vec![format!("  {text}")];
    let mut rows =
        vec![vec![Style::Bold.on(&role.name), gate, frozen.unwrap_or_default(), task.unwrap_or_default()]];
    rows.extend(
        role.blockers
            .iter()
            .take(3)
            .map(|blocker| detail(format!("{} {}", Style::Warning.on("blocked:"), short(blocker, 100)))),
    );
    rows.extend(
        (role.blockers.len() > 3).then(|| detail(format!("and {} more blockers", role.blockers.len() - 3))),
    );
    let questions = role
        .questions
        .iter()
        .filter(|question| overview.requests.iter().all(|request| request.action != **question));
    rows.extend(questions.take(2).map(|question| detail(format!("open question: {}", short(question, 100)))));
    if role.task.is_some() || role.name == overview.next_window {
        rows.extend(role.verified.then(|| detail(Style::Good.on("verified"))));
        rows.extend(role.unverified.iter().map(|why| detail(Style::Dim.on(format!("not verified: {why}")))));
        rows.extend(
            role.changes.iter().map(|change| detail(format!("since the freeze: {}", short(change, 140)))),
        );
    }
    let context = role
        .window
        .as_ref()
        .filter(|window| window.live)
        .and_then(|window| Some((&window.host, window.context?)));
    rows.extend(context.map(|(host, percent)| {
        detail(Style::Dim.on(format!("in {host}, {percent}% of the way to compaction")))
    }));
    rows
}

fn footer(context: &Context, overview: &Overview) -> String {
    let mut text = String::new();
    if !overview.constraints.is_empty() {
        text += &format!("Safety constraints:\n{}\n", numbered(&overview.constraints));
    }
    text.extend(overview.alerts.iter().map(|alert| format!("{} {alert}\n", Style::Warning.on("Attention:"))));
    let host = |host: &ops::install::HostState| match (host.installed, host.seen_firing) {
        (true, Some(at)) => format!("{} seen firing {}", host.name, time::age(context.now - at)),
        (true, None) => format!("{} installed, not seen firing yet", host.name),
        (false, _) => format!("{} not installed here", host.name),
    };
    let hooks = overview.hosts.iter().map(host).collect::<Vec<_>>().join("; ");
    text + &Style::Dim.on(if hooks.is_empty() {
        "No hooks, so the gate is advisory. `handoff install` enforces it.".into()
    } else {
        format!("Hooks: {hooks}.")
    })
}

/// Outside a project, or on any failure, a status bar gets an empty line and no error.
pub fn line(mut caller: Caller, cwd: Option<PathBuf>, output: &Output) -> ExitCode {
    let payload = (!io::stdin().is_terminal())
        .then(|| environment::read_within("stdin", io::stdin().lock(), 1).ok())
        .flatten();
    let input = payload.and_then(|payload| hosts::status_line(&payload));
    if let Some(input) = &input {
        (caller.session, caller.host, caller.person) =
            (Some(input.session.clone()), Some(input.host.name()), false);
    }
    let given = input.as_ref().and_then(|input| environment::folder(Some(input.cwd.as_deref()?)).ok());
    let cwd = given.or(cwd).map_or_else(|| environment::folder(None), Ok);
    let outcome = cwd.and_then(|cwd| {
        ops::statusline::statusline(&environment::context(cwd, caller), input.and_then(|input| input.usage))
    });
    outcome.map_or(ExitCode::SUCCESS, |outcome| {
        output.present(&outcome, |line| {
            let parts = [
                Some(line.role.clone().unwrap_or("no role".into())),
                Some(line.gate.into()),
                Some(line.place.clone()).filter(|place| !place.is_empty()),
                line.context.map(|percent| format!("context {percent}%")),
                Some(line.age.as_ref().map_or("not frozen".into(), |age| format!("frozen {age}"))),
            ];
            parts.into_iter().flatten().collect::<Vec<_>>().join(" | ")
        })
    })
}
