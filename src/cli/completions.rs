//! Shell completions. The shell asks the program each time, so role names and ids are the project's own.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, CommandFactory};
use clap_complete::env::Shells;
use clap_complete::{ArgValueCandidates, CompleteEnv, CompletionCandidate};

use super::args::Cli;
use super::write_raw;
use crate::error::{Error, Result};
use crate::ops::task::Filter;
use crate::ops::{self, Caller, Context};
use crate::{columns, environment, hosts};

/// Set by the shell's completion function.
const VARIABLE: &str = "HANDOFF_COMPLETE";

/// Words, each with what it stands for.
type Source = fn(&Context) -> Result<Vec<(String, String)>>;

pub fn shells() -> PossibleValuesParser {
    PossibleValuesParser::new(Shells::builtins().names())
}

pub fn script(shell: &str) -> Result<ExitCode> {
    let mut script = Vec::new();
    Shells::builtins()
        .completer(shell)
        .and_then(|shell| {
            shell.write_registration(VARIABLE, "handoff", "handoff", "handoff", &mut script).ok()
        })
        .ok_or_else(|| Error::usage(format!("there are no completions for {shell}")))?;
    Ok(write_raw(&script))
}

/// Answers the shell, if that is who is calling.
pub fn answer(args: &[OsString]) -> bool {
    let command = || with_candidates(Cli::command(), "");
    let cwd = environment::folder(None).ok();
    CompleteEnv::with_factory(command).var(VARIABLE).try_complete(args, cwd.as_deref()).unwrap_or(true)
}

fn with_candidates(command: Command, parent: &str) -> Command {
    let name = command.get_name().to_owned();
    let complete = |arg: Arg| match source(parent, &arg) {
        Some(source) => arg.add(ArgValueCandidates::new(move || candidates(source).unwrap_or_default())),
        None => arg,
    };
    command.mut_args(complete).mut_subcommands(|subcommand| with_candidates(subcommand, &name))
}

fn source(parent: &str, arg: &Arg) -> Option<Source> {
    Some(match (arg.get_value_names()?.first()?.as_str(), arg.get_id().as_str()) {
        ("ROLE", "to") => {
            |context| Ok([roles(context)?, vec![("user".into(), "Ask the person".into())]].concat())
        }
        ("ROLE", _) => roles,
        ("HOST", _) => {
            |_| Ok(hosts::all().iter().map(|host| (host.name().into(), host.title().into())).collect())
        }
        ("ID", _) if parent == "incident" => incidents,
        ("ID", name) if name != "freeze" => tasks,
        _ => return None,
    })
}

fn roles(context: &Context) -> Result<Vec<(String, String)>> {
    Ok(ops::role::list(context)?.value.into_iter().map(|role| (role.name, role.settings.charter)).collect())
}

fn tasks(context: &Context) -> Result<Vec<(String, String)>> {
    let open = ops::task::list(context, &Filter::default())?.value;
    Ok(open.into_iter().map(|listed| (listed.task.id, listed.task.title)).collect())
}

fn incidents(context: &Context) -> Result<Vec<(String, String)>> {
    let all = ops::incident::list(context)?.value;
    Ok(all.into_iter().map(|shown| (shown.incident.id, shown.incident.summary)).collect())
}

fn candidates(source: Source) -> Result<Vec<CompletionCandidate>> {
    let directory = std::env::args_os().skip_while(|word| word != "-C").nth(1);
    let cwd = environment::folder(directory.as_ref().map(Path::new))?;
    // An id is a file's name, which came with a clone, and some shells insert a candidate unquoted.
    let is_plain = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    let found = source(&environment::context(cwd, Caller::default()))?.into_iter();
    Ok(found
        .filter(|(word, _)| is_plain(word))
        .map(|(word, help)| CompletionCandidate::new(word).help(Some(columns::fit(&help, 60).into())))
        .collect())
}
