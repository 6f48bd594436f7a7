//! The gate before a tool call. It spawns nothing, renders nothing and scans no tasks.

use super::Hook;
use crate::error::{Error, Result};
use crate::gate::invocation::{Access, Invocation};
use crate::gate::shell::{self, Effect, Part};
use crate::gate::{Denial, Rule};
use crate::hosts::{Answer, Tool};
use crate::ops::gate::{classify, judge_parts, judge_paths, judge_rewrite};
use crate::ops::state::State;
use crate::ops::window::{self, Claim};
use crate::store::call::Call;
use crate::text;

/// `Ok` for a call that only reads, whatever the project's state. Otherwise the command's parts, if it has any.
pub fn is_plain_read(tool: &Tool) -> Result<(), Vec<Part>> {
    match tool {
        Tool::Read => Ok(()),
        Tool::Shell { command, .. } => {
            let parts = shell::classify(command, &shell::Options::default());
            if parts.iter().all(|part| part.effect == Effect::Read) { Ok(()) } else { Err(parts) }
        }
        _ => Err(Vec::new()),
    }
}

/// The answer when we could not decide. The commands that report or save, and aborting a merge, still pass.
pub fn failure(tool: Option<&Tool>, error: &Error) -> Answer {
    let is_safe = |invocation: Invocation| {
        matches!(invocation.access, Access::Read | Access::Anyone) && invocation.verb != "join"
    };
    let passes = |part: &Part| {
        matches!(part.effect, Effect::Read | Effect::GitAbort)
            || Invocation::of(&part.effect).is_some_and(is_safe)
    };
    match tool.map(is_plain_read) {
        Some(Ok(())) => Answer::Nothing,
        Some(Err(parts)) if !parts.is_empty() && parts.iter().all(passes) => Answer::Nothing,
        _ => Answer::Deny(format!(
            "handoff could not check this call, so it is denied: {}. Reading still works. Tell the user.",
            text::printable(&error.message)
        )),
    }
}

pub(super) fn judge(hook: &Hook, tool: &Tool, parts: Vec<Part>) -> Result<Answer> {
    let state = State::look(hook.context, hook.project);
    let (gate, cwd) = (state.gate(), &hook.context.cwd);
    let (mut denials, invocations) = match tool {
        Tool::Read => Default::default(),
        Tool::Write { paths } if paths.is_empty() => (gate.opaque("a write with no path"), Vec::new()),
        Tool::Write { paths } => (judge_paths(&state, &gate, cwd, paths), Vec::new()),
        Tool::Rewrite { path, old, new } => {
            (judge_rewrite(&state, &gate, cwd, path, old.as_deref(), new), Vec::new())
        }
        Tool::Other { name }
            if state.config.gate.read_tools.iter().any(|glob| fast_glob::glob_match(glob, name)) =>
        {
            Default::default()
        }
        Tool::Other { name } => (gate.opaque(name), Vec::new()),
        Tool::Ours { tool, role } => (Vec::new(), vec![Invocation::of_tool(tool, role.as_deref())]),
        Tool::Shell { command, dir } => {
            let parts =
                if state.config.gate.read_commands.is_empty() { parts } else { classify(&state, command) };
            let base = cwd.join(dir.as_deref().unwrap_or_default());
            let denials = judge_parts(&state, &gate, &base, &parts, hook.host.traits().unhooked_shell_input);
            (denials, parts.iter().filter_map(|part| Invocation::of(&part.effect)).collect())
        }
    };
    let mut joined = None;
    for invocation in &invocations {
        if denials.is_empty() {
            denials = admit(hook, invocation, &state, &mut joined)?;
        }
    }
    Ok(if denials.is_empty() { Answer::Nothing } else { Answer::Deny(explain(&state, &denials)) })
}

/// Checks one of our own commands. A window with no role that names one is asking to join it.
/// `joined` is the state read again after that, for this command and those after it in the call.
fn admit<'a>(
    hook: &Hook<'a>,
    invocation: &Invocation,
    before: &State<'a>,
    joined: &mut Option<State<'a>>,
) -> Result<Vec<Denial>> {
    let Hook { context, project, window, .. } = hook;
    let mut state = joined.as_ref().unwrap_or(before);
    let asked = invocation.claims.first().filter(|role| project.config.roles.contains_key(*role));
    let is_solo_default = state.is_solo() && asked.is_none_or(|role| *role == project.config.default_role);
    let rejoins = state.actor.superseded && invocation.verb == "join" && asked == state.actor.role.as_ref();
    let is_honest = !invocation.disguised && invocation.claims.iter().all(|claim| Some(claim) == asked);
    // Raising the alarm must never depend on getting a role.
    let is_alarm = invocation.access == Access::Anyone
        && ["pause", "incident", "repair"].contains(&invocation.verb.as_str());
    if (state.actor.role.is_none() || rejoins)
        && is_honest
        && !is_alarm
        && !matches!(invocation.access, Access::Read | Access::Person)
    {
        let claim = match (asked, invocation.verb.as_str()) {
            (_, "freeze" | "done") if is_solo_default => Some((&project.config.default_role, Claim::Solo)),
            (Some(role), verb) if verb == "join" || !is_solo_default => Some((role, Claim::Asked)),
            _ => None,
        };
        if let Some((role, claim)) = claim {
            if hook.event.subagent && claim == Claim::Asked {
                return Ok(vec![Denial::not_joinable(
                    role,
                    "a subagent has its parent's role, and the parent has none",
                )]);
            }
            match window::take(context, project, window, role, claim) {
                Err(error) if claim == Claim::Asked => {
                    let saving = if invocation.verb == "freeze" {
                        " Without `--role`, the freeze is saved in the archive."
                    } else {
                        ""
                    };
                    let agent = format!("{}{saving}", error.hint.unwrap_or_default());
                    return Ok(vec![Denial {
                        rule: Rule::Authority,
                        why: error.message,
                        person: agent.clone(),
                        agent,
                    }]);
                }
                _ => state = joined.insert(State::look(context, project)),
            }
        }
    }
    let denials = invocation.objections(&state.gate(), state.actor.role.as_deref());
    let Invocation { verb, role_flag, arguments, .. } = invocation;
    let knows_itself = hook.host.session_var().is_some() && !hook.event.subagent && arguments.is_some();
    if denials.is_empty() && !knows_itself {
        let call = Call::new(hook.host.name(), verb, role_flag.as_deref(), arguments.as_deref());
        // At worst the command then takes its flag at its word, which has just been checked.
        let _ = call.announce(&project.folder, window, context.now);
    }
    Ok(denials)
}

fn explain(state: &State, denials: &[Denial]) -> String {
    let refusal = Denial::refusal(denials, false);
    let role = state.actor.role.as_ref().map(|role| format!(" --role {role}")).unwrap_or_default();
    let still = format!(
        "Do not work around this. You may still read, and save your state with `handoff freeze{role} --next TEXT`."
    );
    text::printable(&format!("handoff denied this: {} {still}", refusal.with_hint())).into_owned()
}
