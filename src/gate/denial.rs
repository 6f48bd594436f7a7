//! Every way to be refused, in words: the rule, the file, and a next step for whoever was refused.

use std::collections::HashSet;

use serde::Serialize;

use super::Gate;
use crate::error::{Cause, Error};
use crate::model::role::UNASSIGNED;
use crate::model::{Board, Config, FileKind, Layout, Permission, Role, Status};
use crate::text::{clip, one_line, some_of};

const REPAIR: &str = "Run `handoff repair`, then tell the user.";
const ASK: &str = "Tell the user, and wait.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    Config,
    Damaged,
    Paused,
    Incident,
    NoRole,
    Waiting,
    Blocked,
    Superseded,
    Scope,
    Prep,
    Opaque,
    ControlPlane,
    Authority,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Denial {
    pub rule: Rule,
    pub why: String,
    /// What an agent may do about it. This never names the off switch.
    pub agent: String,
    /// What a person can do about it.
    pub person: String,
}

fn brief(text: &str) -> String {
    clip(&one_line(text), 200).into_owned()
}

impl Denial {
    fn new(rule: Rule, why: impl Into<String>, agent: impl Into<String>, person: impl Into<String>) -> Self {
        Self { rule, why: why.into(), agent: agent.into(), person: person.into() }
    }

    fn for_both(rule: Rule, why: impl Into<String>, step: &str) -> Self {
        Self::new(rule, why, step, step)
    }

    pub fn step(&self, person: bool) -> &str {
        if person { &self.person } else { &self.agent }
    }

    /// Each reason once, and few enough to read.
    pub fn distinct(mut denials: Vec<Self>) -> Vec<Self> {
        let mut seen = HashSet::new();
        denials.retain(|denial| seen.len() < 8 && seen.insert(denial.why.clone()));
        denials
    }

    /// One error that lists them all.
    pub fn refusal(denials: &[Self], person: bool) -> Error {
        // Advice about a path is no use while the gate is closed, nor advice about scope for a control file.
        let urgency = |denial: &Self| match denial.rule {
            Rule::Scope | Rule::Prep | Rule::Opaque => 0,
            Rule::ControlPlane | Rule::Authority => 1,
            _ => 2,
        };
        let most = denials.iter().map(urgency).max();
        let mut steps: Vec<_> = denials
            .iter()
            .filter(|denial| Some(urgency(denial)) == most)
            .map(|denial| denial.step(person))
            .collect();
        steps.dedup();
        let reasons: Vec<_> = denials.iter().map(|denial| denial.why.as_str()).collect();
        Error::refused(reasons.join("; ")).hint(steps.join(" "))
    }

    pub(super) fn config(fault: &Error) -> Self {
        Self { rule: Rule::Config, ..Self::damaged(&fault.clone().caused_by(Cause::NeedsPerson)) }
    }

    pub fn damaged(fault: &Error) -> Self {
        let hint = fault.hint.as_deref().unwrap_or("Mend it.");
        let needs_person = fault.cause == Some(Cause::NeedsPerson);
        let (agent, person) = match (hint.contains("handoff repair"), needs_person) {
            (true, _) => (REPAIR, hint.into()),
            (false, false) => (REPAIR, format!("{hint} Or run `handoff repair`.")),
            (false, true) => (ASK, hint.into()),
        };
        Self::new(Rule::Damaged, brief(&fault.message), agent, person)
    }

    pub(super) fn paused(layout: &Layout, status: &Status) -> Self {
        let reason = status.pause_reason.as_deref().filter(|reason| !reason.is_empty());
        let reason = reason.map(|reason| format!(" ({})", brief(reason))).unwrap_or_default();
        let why = format!("{} says status: paused{reason}", layout.status());
        Self::new(
            Rule::Paused,
            why,
            "Only the user can lift a pause: tell them, and wait.",
            "Run `handoff unpause`.",
        )
    }

    pub(super) fn incident(gate: &Gate, id: &str) -> Self {
        let (id, lead) = (clip(id, 40), &gate.config.lead);
        let resolve = format!(
            "Read `handoff incident show {id}`, then run `handoff incident resolve {id} --adopt` or `--correct`"
        );
        let agent = if gate.role.as_ref() == Some(lead) {
            format!("{resolve}, with `--role {lead}`.")
        } else {
            format!("The {lead} or the user resolves it: tell the user, and wait.")
        };
        let why = format!("work is paused: incident {id} is open in {}", gate.layout.status());
        Self::new(Rule::Incident, why, agent, format!("{resolve}."))
    }

    pub fn no_role(layout: &Layout) -> Self {
        Self::new(
            Rule::NoRole,
            format!("the caller has no role, and {} does not allow unassigned", layout.board()),
            "Ask the user to paste this window's resume prompt here. If they have named your role, run `handoff join ROLE`.",
            "Add `--role ROLE`. An agent's window gets its role from the pasted output of `handoff resume ROLE`.",
        )
    }

    pub(super) fn unknown_role(role: &str) -> Self {
        let why = format!("there is no role {:?} in {}", brief(role), Layout::CONFIG);
        Self::new(Rule::Blocked, why, ASK, "See `handoff role list`.")
    }

    pub(super) fn board(gate: &Gate, board: &Board, role: &str) -> Self {
        let (file, lead) = (gate.layout.board(), &gate.config.lead);
        let why = match board.row(role) {
            None => format!("{file} has no row for {role}"),
            Some(row) if ["waiting", "blocked"].contains(&row.word.as_str()) => {
                format!("{file}:{} says {role} is {}", row.line, row.word)
            }
            Some(row) => {
                format!("{file}:{} says {:?} for {role}, which is not `allowed`", row.line, brief(&row.word))
            }
        };
        let person = format!("Run `handoff board allow {role}`.");
        if board.permission(role) == Permission::Waiting {
            Self::new(
                Rule::Waiting,
                why,
                "Wait until work is handed to you. You may still commit and push finished work.",
                person,
            )
        } else if role == lead {
            Self::new(Rule::Blocked, why, ASK, person)
        } else {
            Self::new(Rule::Blocked, why, format!("Ask the user or the {lead}, and wait."), person)
        }
    }

    pub fn superseded(role: &str) -> Self {
        Self::new(
            Rule::Superseded,
            format!("this window is superseded: a newer one has taken over as {role}"),
            format!(
                "Stop. Anything unsaved goes to the archive with `handoff freeze --role {role} --next TEXT`."
            ),
            format!(
                "Use the newer window, or paste the output of `handoff resume {role}` here to take the role back."
            ),
        )
    }

    pub(super) fn scope(gate: &Gate, settings: &Role, path: &str) -> Self {
        let role = gate.role_name();
        let scope = if settings.write.is_empty() {
            "no files".into()
        } else {
            format!("only {}", some_of(&settings.write, 6))
        };
        let why = format!(
            "{} is outside the scope of {role}, which writes {scope} ({})",
            brief(path),
            Layout::CONFIG
        );
        Self::new(
            Rule::Scope,
            why,
            hand_over(gate),
            format!("Use another role, or widen `write` under [roles.{role}]."),
        )
    }

    pub(super) fn prep(gate: &Gate, path: &str) -> Self {
        if let Err(fault) = &gate.mode {
            let why = format!(
                "only planning files may change while the mode cannot be read: {}",
                brief(&fault.message)
            );
            return Self::new(Rule::Prep, why, "Run `handoff repair`.", Self::damaged(fault).person);
        }
        let role = gate.role_name();
        Self::new(
            Rule::Prep,
            format!(
                "{} says mode: prep, and {} is not a planning path ({})",
                gate.layout.pointer(role),
                brief(path),
                some_of(&gate.config.planning, 6)
            ),
            format!(
                "Finish the plan. If you chose prep, `handoff done --role {role} --mode build --next TEXT` ends it; if not, ask the user."
            ),
            format!("Run `handoff mode {role} build`."),
        )
    }

    pub(super) fn opaque(gate: &Gate, what: &str, reason: &str) -> Self {
        let role = gate.role_name();
        let limit = if gate.in_prep() {
            format!("is in prep mode ({})", gate.layout.pointer(role))
        } else {
            format!("has a narrow scope ({})", Layout::CONFIG)
        };
        let checks = gate.config.checks.iter().map(|check| &check.run);
        let runnable: Vec<_> = checks
            .chain(gate.settings().into_iter().flat_map(|role| &role.commands))
            .map(|run| format!("`{run}`"))
            .collect();
        let may =
            if runnable.is_empty() { String::new() } else { format!(" and run {}", some_of(&runnable, 5)) };
        Self::new(
            Rule::Opaque,
            format!("`{}` {reason}, and {role} {limit}", clip(&one_line(what), 80)),
            format!("You may read{may}. {}", hand_over(gate)),
            format!(
                "Add it to `commands` under [roles.{role}], or if it only reads, to [gate] in {}.",
                Layout::CONFIG
            ),
        )
    }

    pub(super) fn interactive(what: &str) -> Self {
        let why = format!(
            "`{}` starts an interactive session, whose input this host does not show to the gate",
            brief(what)
        );
        Self::for_both(Rule::Opaque, why, "Run each command on its own.")
    }

    pub(super) fn control_plane(gate: &Gate, path: &str, kind: FileKind) -> Self {
        let role = gate.role_name();
        let agent = match kind {
            FileKind::Task => {
                format!("Use `handoff task set --role {role}`, which also takes `--description`.")
            }
            FileKind::Pointer | FileKind::Status => {
                format!("Use `handoff freeze --role {role}` or `handoff note --role {role}`.")
            }
            FileKind::Local => "Name the paths that you mean, so that it is left alone.".into(),
            _ => "Ask the user to make the change.".into(),
        };
        let why = format!("{} is a control file, which agents do not edit directly", brief(path));
        Self::new(Rule::ControlPlane, why, agent, "Edit it yourself, outside the agent's window.")
    }

    pub fn lead_only(config: &Config, what: &str) -> Self {
        let why = format!("only a person or the {} ({}) may {what}", config.lead, Layout::CONFIG);
        Self::new(
            Rule::Authority,
            why,
            format!("Ask the user or the {}.", config.lead),
            "Run it in a terminal, or add `--yes`.",
        )
    }

    pub fn person_only(what: &str) -> Self {
        Self::new(
            Rule::Authority,
            format!("only a person may {what}"),
            "Ask the user to do it in their own terminal.",
            "Run it in a terminal, or add `--yes`.",
        )
    }

    pub fn other_role(bound: &str, claimed: &str) -> Self {
        let why = format!("this window is the {bound}, and cannot act as {}", brief(claimed));
        let step = format!(
            "Use `--role {bound}`. If you were given another role's prompt, stop; {}",
            report(bound, claimed)
        );
        Self::for_both(Rule::Authority, why, &step)
    }

    /// A role that this window may not take for itself.
    pub fn not_joinable(role: &str, why: &str) -> Self {
        let agent = format!(
            "Stop, and ask the user to paste the {role}'s resume prompt here if this window is meant to be it; {}",
            report(UNASSIGNED, role)
        );
        let person = format!(
            "Paste the output of `handoff resume {role}` into the window, or run `handoff release {role}`."
        );
        Self::new(Rule::Authority, format!("this window cannot take the role {role}: {why}"), agent, person)
    }

    pub fn disguised() -> Self {
        let why = "this `handoff` command hides who runs it, by a changed environment or a word that is only known at run time";
        Self::for_both(Rule::Authority, why, "Run it plainly, with the subcommand and role spelt out.")
    }
}

fn hand_over(gate: &Gate) -> String {
    let (role, default) = (gate.role_name(), &gate.config.default_role);
    if role == default {
        return "For anything else, ask the user.".into();
    }
    format!("Hand other work over with `handoff freeze --role {role} --to {default} --next TEXT`.")
}

fn report(actual: &str, intended: &str) -> String {
    format!(
        "if you have already acted on it, run `handoff incident open --intended {} --actual {actual} --summary TEXT`.",
        brief(intended)
    )
}
