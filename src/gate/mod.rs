//! The pure decision: may this caller do this now? The CLI, the hooks, MCP and the live board all ask here.

mod denial;
pub mod invocation;
mod paths;
pub mod shell;

pub use denial::{Denial, Rule};
pub use paths::{Place, matches_any};

use crate::error::{Error, Result};
use crate::model::{Board, Config, Layout, Mode, Permission, Status, role};
use shell::{Effect, Part, Target};

/// The facts that a verdict rests on. An `Err` is doubt, and doubt closes the gate.
pub struct Gate<'a> {
    pub config: &'a Config,
    pub layout: &'a Layout,
    pub config_fault: Option<&'a Error>,
    pub status: Result<Status>,
    pub board: Result<Board>,
    /// The role that the caller acts as: its own, or while the project is solo the default one.
    pub role: Option<String>,
    pub mode: Result<Mode>,
    pub superseded: bool,
}

/// What the shell's words cannot tell.
pub struct Shell<'a> {
    pub place: &'a dyn Fn(&Target) -> Place,
    /// Whether a state file holds conflict markers.
    pub conflicted: &'a dyn Fn() -> bool,
    /// The host fires no hook for text typed into a running shell.
    pub unhooked_input: bool,
}

impl Gate<'_> {
    /// Why this caller may change nothing at all. Empty when the gate is open.
    pub fn closed(&self) -> Vec<Denial> {
        let mut denials: Vec<_> = self.config_fault.map(Denial::config).into_iter().collect();
        match &self.status {
            Err(fault) => denials.push(Denial::damaged(fault)),
            Ok(status) => {
                // Incidents come first, since no pause can be lifted before they are resolved.
                denials.extend(status.incidents.iter().take(3).map(|id| Denial::incident(self, id)));
                if status.paused && (status.incidents.is_empty() || status.pause_reason.is_some()) {
                    denials.push(Denial::paused(self.layout, status));
                }
            }
        }
        match (&self.board, &self.role) {
            (Err(fault), _) => denials.push(Denial::damaged(fault)),
            (Ok(_), None) => denials.push(Denial::no_role(self.layout)),
            (Ok(_), Some(role)) if !self.config.roles.contains_key(role) => {
                denials.push(Denial::unknown_role(role))
            }
            (Ok(board), Some(role)) if board.permission(role) != Permission::Allowed => {
                denials.push(Denial::board(self, board, role))
            }
            _ => {}
        }
        if self.superseded {
            denials.push(Denial::superseded(self.role_name()));
        }
        denials
    }

    pub fn role_name(&self) -> &str {
        self.role.as_deref().unwrap_or(role::UNASSIGNED)
    }

    pub fn is_solo(&self) -> bool {
        self.board.as_ref().is_ok_and(Board::is_solo)
    }

    /// A handoff that cannot be read might say `prep`.
    pub fn in_prep(&self) -> bool {
        self.mode != Ok(Mode::Build)
    }

    pub fn settings(&self) -> Option<&role::Role> {
        self.config.roles.get(self.role.as_ref()?)
    }

    fn is_narrow(&self) -> bool {
        self.in_prep() || self.settings().is_some_and(|role| !role.writes_everything())
    }

    /// Writing these files with a file tool.
    pub fn write(&self, places: &[Place]) -> Vec<Denial> {
        let mut denials = self.closed();
        if self.is_solo()
            && !places.is_empty()
            && places.iter().all(|place| place.path.as_deref() == Some(Layout::CONFIG))
        {
            // Whoever may break the settings must be able to mend them.
            denials.retain(|denial| denial.rule != Rule::Config);
        }
        denials.extend(places.iter().flat_map(|place| paths::objections(self, place)));
        Denial::distinct(denials)
    }

    /// Using a tool whose effects we cannot see.
    pub fn opaque(&self, what: &str) -> Vec<Denial> {
        let mut denials = self.closed();
        if self.is_narrow() {
            denials.push(Denial::opaque(self, what, "is not known to only read"));
        }
        denials
    }

    /// Running a shell command. Its `handoff` parts are for [`invocation`] to judge.
    pub fn command(&self, parts: &[Part], shell: &Shell) -> Vec<Denial> {
        let closed = self.closed();
        let checks = std::cell::LazyCell::new(|| {
            let classify =
                |check: &crate::model::Check| shell::classify(&check.run, &shell::Options::default());
            self.config.checks.iter().flat_map(classify).collect::<Vec<_>>()
        });
        let is_check = |part: &Part| checks.contains(part);
        let unseen = |part: &Part, reason: &str| {
            let listed = self.settings().is_some_and(|role| {
                role.commands.iter().any(|prefix| shell::starts_with(&part.words, prefix))
            });
            (self.is_narrow() && !listed && !is_check(part))
                .then(|| Denial::opaque(self, &part.words.join(" "), reason))
        };
        let mut denials = Vec::new();
        let mut mutates = false;
        for part in parts {
            match &part.effect {
                Effect::Read | Effect::Handoff { .. } => continue,
                Effect::GitSave if closed.iter().all(|denial| denial.rule == Rule::Waiting) => continue,
                Effect::GitAbort if (shell.conflicted)() => continue,
                Effect::GitSave => {}
                Effect::Interactive if shell.unhooked_input => {
                    denials.push(Denial::interactive(&part.words.join(" ")))
                }
                Effect::Interactive | Effect::GitAbort => denials.extend(unseen(part, "may change any file")),
                Effect::Opaque { reason } => denials.extend(unseen(part, reason)),
                Effect::Write { targets, complete, reason } => {
                    // Git's own restores are answered by the ledger, and a partial list says too little.
                    let sweeps = *complete && part.words.first().is_none_or(|program| program != "git");
                    for place in targets.iter().map(shell.place) {
                        let objections = paths::objections(
                            self,
                            &Place {
                                tree: place.tree && sweeps,
                                task_front_matter: place.task_front_matter && (sweeps || !place.tree),
                                ..place
                            },
                        );
                        denials.extend(
                            objections
                                .into_iter()
                                .filter(|denial| denial.rule == Rule::ControlPlane || !is_check(part)),
                        );
                    }
                    // What is later written through a new link is not in the text.
                    let is_seen = *complete
                        && !targets.is_empty()
                        && part.words.first().is_none_or(|program| program != "ln");
                    denials.extend(if is_seen { None } else { unseen(part, reason) });
                }
            }
            mutates = true;
        }
        Denial::distinct(if mutates { [closed, denials].concat() } else { denials })
    }

    /// Why this caller may not do what only the lead may: manage the board, roles, modes and constraints.
    pub fn not_leading(&self, what: &str) -> Vec<Denial> {
        // A solo agent may edit the settings, and must not be able to name itself the lead there.
        let is_self_appointed = self.is_solo() && self.config.lead == self.config.default_role;
        if self.role.as_ref() == Some(&self.config.lead) && !is_self_appointed {
            self.closed()
        } else {
            vec![Denial::lead_only(self.config, what)]
        }
    }

    /// The lead resolves incidents while paused, since that is how the pause ends.
    pub fn not_resolving(&self) -> Vec<Denial> {
        let mut denials = self.not_leading("resolve an incident");
        denials.retain(|denial| !matches!(denial.rule, Rule::Paused | Rule::Incident | Rule::Waiting));
        denials
    }
}
