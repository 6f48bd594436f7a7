//! A `handoff` command as a hook sees it, before it runs. The command checks its caller too, but only
//! the hook knows for certain which window that is.

use super::shell::Effect;
use super::{Denial, Gate};
use crate::hosts;
use crate::model::role;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Records or restricts, so it passes a closed gate.
    Anyone,
    OpenGate,
    Lead,
    Resolver,
    Person,
}

#[derive(Clone, Debug)]
pub struct Invocation {
    pub verb: String,
    pub access: Access,
    /// Every role that it claims to be, by flag, variable or `join`.
    pub claims: Vec<String>,
    pub role_flag: Option<String>,
    /// `None` for a tool call, or if a word is not known until run time.
    pub arguments: Option<Vec<String>>,
    /// It changes or hides what the command would take as its caller.
    pub disguised: bool,
}

pub fn access(verb: &str, operand: Option<&str>) -> Access {
    match (verb, operand) {
        ("unpause" | "undo" | "release" | "uninstall" | "answer" | "watch" | "hook" | "mcp", _) => {
            Access::Person
        }
        ("incident", Some("resolve")) => Access::Resolver,
        ("board", Some(_))
        | ("role", Some("add" | "remove"))
        | ("constraint", Some("drop"))
        | ("mode", Some(_)) => Access::Lead,
        ("task", Some("add" | "set" | "claim" | "close" | "done"))
        | ("template", Some("eject"))
        | ("init" | "install", _) => Access::OpenGate,
        ("freeze" | "done" | "import" | "join" | "pause" | "prep" | "note" | "rotate" | "repair", _)
        | ("incident", Some("open"))
        | ("constraint" | "lesson", Some("add")) => Access::Anyone,
        _ => Access::Read,
    }
}

impl Invocation {
    /// A call to our own MCP server, which checks the rest itself.
    pub fn of_tool(tool: &str, role: Option<&str>) -> Self {
        let access = if ["status", "resume", "gate", "search"].contains(&tool) {
            Access::Read
        } else {
            Access::Anyone
        };
        let role_flag = role.map(role::fold);
        Self {
            verb: tool.into(),
            access,
            claims: role_flag.iter().cloned().collect(),
            role_flag,
            arguments: None,
            disguised: false,
        }
    }

    pub fn of(effect: &Effect) -> Option<Self> {
        let Effect::Handoff { args, env, env_cleared, .. } = effect else { return None };
        let (mut operands, mut roles) = (Vec::new(), Vec::new());
        let (mut launches, mut helps, mut rehearses, mut after_flag) = (false, false, false, false);
        let mut words = args.iter().map(Option::as_deref);
        while let Some(word) = words.next() {
            match word {
                Some("--role") => roles.push(words.next().flatten()),
                Some("-C" | "--freeze") => drop(words.next()),
                Some("--help" | "-h") => helps |= !after_flag,
                Some("--dry-run") => rehearses |= !after_flag,
                Some(flag) if flag.starts_with('-') => {
                    roles.extend(flag.strip_prefix("--role=").map(Some));
                    launches |= flag.starts_with("--launch");
                }
                operand => operands.push(operand),
            }
            // The word after a flag may be its value.
            let stands_alone = ["--role", "-C", "--freeze", "--json", "--yes"];
            after_flag = word.is_some_and(|word| word.starts_with('-') && !stands_alone.contains(&word));
        }
        let verb = operands.first().copied().unwrap_or(Some("status"));
        let operand = operands.get(1).copied();
        let branches = ["incident", "board", "role", "constraint", "mode", "task", "template", "join"];
        let hidden = verb.is_none_or(|verb| branches.contains(&verb) && operand == Some(None));
        let verb = verb.unwrap_or_default();
        let access = match access(verb, operand.flatten()) {
            // `hook` takes no notice of flags.
            _ if helps && !hidden && verb != "hook" => Access::Read,
            access if rehearses && !hidden && access != Access::Person => Access::Read,
            _ if launches => Access::Person,
            Access::Read if hidden => Access::Anyone,
            access => access,
        };
        let role_flag = roles.last().copied().flatten().map(role::fold);
        roles
            .extend(env.iter().filter(|(name, _)| name == "HANDOFF_ROLE").map(|(_, value)| value.as_deref()));
        roles.extend(operand.filter(|_| verb == "join"));
        let identifies = |name: &str| {
            name.starts_with("HANDOFF_") && name != "HANDOFF_ROLE"
                || hosts::markers()
                    .chain(hosts::all().iter().filter_map(|host| host.session_var()))
                    .any(|marker| marker == name)
        };
        let disguised =
            hidden || *env_cleared || roles.contains(&None) || env.iter().any(|(name, _)| identifies(name));
        Some(Self {
            verb: verb.into(),
            access,
            claims: roles.into_iter().flatten().map(role::fold).collect(),
            role_flag,
            arguments: args.iter().cloned().collect(),
            disguised,
        })
    }

    /// Why the window behind `gate` may not run this. `bound` is its own role, if it has one.
    pub fn objections(&self, gate: &Gate, bound: Option<&str>) -> Vec<Denial> {
        let own = bound.or(self.claims.first().map(String::as_str)).unwrap_or_default();
        let what = format!("run `handoff {}` that way", self.verb);
        match (self.access, self.claims.iter().find(|claim| *claim != own)) {
            (Access::Read, _) => Vec::new(),
            (Access::Person, _) => vec![Denial::person_only(&what)],
            _ if self.disguised => vec![Denial::disguised()],
            (_, Some(claim)) => vec![Denial::other_role(own, claim)],
            (Access::Anyone, _) => Vec::new(),
            (Access::OpenGate, _) => gate.closed(),
            (Access::Lead, _) => gate.not_leading(&what),
            (Access::Resolver, _) => gate.not_resolving(),
        }
    }
}
