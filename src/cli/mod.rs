//! The command line: read the arguments, call one operation, present its result.

mod args;
mod completions;
mod control;
mod demo;
mod freeze;
mod history;
mod incident;
mod memory;
mod output;
mod reference;
mod resume;
mod setup;
mod status;
mod task;
mod team;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::environment;
use crate::error::{Error, Result};
use crate::ops::Context;
use args::{Cli, Command};
use output::Output;

pub(crate) const INPUT_MEGABYTES: u64 = 4;
const INPUT_LINES: usize = 250_000;

pub fn run(args: Vec<OsString>) -> ExitCode {
    if completions::answer(&args) {
        return ExitCode::SUCCESS;
    }
    let arguments = args.iter().skip(1).map(|arg| arg.to_str().map(String::from)).collect();
    let matches = Cli::command().get_matches_from(args);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let output = Output { json: cli.json, dry_run: cli.dry_run };
    let caller = environment::caller(matches.subcommand_name().unwrap_or("status"), cli.role, cli.yes);
    let caller = crate::ops::Caller { arguments, ..caller };
    let run = |cwd| {
        let mut context = environment::context(cwd, caller);
        context.dry_run = cli.dry_run;
        dispatch(&context, &output, cli.command.unwrap_or(Command::Status))
    };
    environment::folder(cli.directory.as_deref()).and_then(run).unwrap_or_else(|error| output.fail(&error))
}

/// `handoff statusline` with no other argument, as a host runs it.
pub fn statusline() -> ExitCode {
    let output = Output { json: false, dry_run: false };
    status::line(environment::caller("", None, false), None, &output)
}

fn dispatch(context: &Context, output: &Output, command: Command) -> Result<ExitCode> {
    match command {
        Command::Init(args) => setup::init(context, output, args),
        Command::Freeze(args) => freeze::freeze(context, output, args),
        Command::Done(args) => freeze::done(context, output, args),
        Command::Resume(args) => resume::resume(context, output, args),
        Command::Status => status::status(context, output),
        Command::Gate(args) => control::gate(context, output, args),
        Command::Pause { reason } => control::pause(context, output, reason),
        Command::Unpause => control::unpause(context, output),
        Command::Answer(args) => control::answer(context, output, args),
        Command::Constraint { action } => control::constraint(context, output, action),
        Command::Prep { section } => control::prep(context, output, section),
        Command::Mode { name, mode } => control::mode(context, output, &name, mode),
        Command::Board { action } => team::board(context, output, action),
        Command::Role { action } => team::role(context, output, action),
        Command::Address { name, text } => team::address(context, output, &name, text),
        Command::Join { name, freeze } => team::join(context, output, &name, freeze),
        Command::Release { name } => team::release(context, output, &name),
        Command::Incident { action } => incident::run(context, output, action),
        Command::Task { action } => task::run(context, output, action),
        Command::Note { text } => memory::note(context, output, text),
        Command::Rotate => memory::rotate(context, output),
        Command::Lesson { action } => memory::lesson(context, output, action),
        Command::Search { words, limit } => memory::search(context, output, &words, limit),
        Command::Import(args) => freeze::import(context, output, args),
        Command::Log { limit } => history::log(context, output, limit),
        Command::Show { operation } => history::show(context, output, operation),
        Command::Undo => history::undo(context, output),
        Command::Repair => history::repair(context, output),
        Command::Install { hosts, mcp } => setup::install(context, output, &hosts, mcp),
        Command::Uninstall { hosts } => setup::uninstall(context, output, &hosts),
        Command::Doctor => setup::doctor(context, output),
        Command::Template { action } => setup::template(context, output, action),
        Command::Statusline => Ok(status::line(context.caller.clone(), Some(context.cwd.clone()), output)),
        Command::Watch if output.json || output.dry_run => {
            Err(Error::usage("the live board has no --json or --dry-run").hint("Use `handoff status`."))
        }
        Command::Watch => crate::watch::run(context).map(|()| ExitCode::SUCCESS),
        // Its errors are never JSON, since stdout belongs to the protocol.
        Command::Mcp => Ok(crate::mcp::run(context)
            .map_or_else(|error| Output { json: false, ..*output }.fail(&error), |()| ExitCode::SUCCESS)),
        Command::Demo => demo::demo(output),
        Command::Completions { shell } => completions::script(&shell),
        Command::Man { markdown } => reference::manual(markdown),
        Command::Schema => Ok(reference::schema()),
        Command::Hook { host, event } => Ok(crate::hook::run(&[&host, &event])),
    }
}

/// For generated files, which hold no user's text. A closed pipe is a quiet success.
fn write_raw(bytes: &[u8]) -> ExitCode {
    let _ = io::stdout().write_all(bytes);
    ExitCode::SUCCESS
}

/// A file's name and text; `-` is stdin.
fn read_input(context: &Context, path: &str) -> Result<(String, String)> {
    let name = if path == "-" { "stdin" } else { path };
    let bytes = if path == "-" {
        environment::read_within(name, io::stdin().lock(), INPUT_MEGABYTES)?
    } else {
        let file = File::open(context.cwd.join(path))
            .map_err(|error| Error::failed(format!("cannot read {path}: {error}")).hint("Check the path."))?;
        environment::read_within(name, file, INPUT_MEGABYTES)?
    };
    if memchr::memchr_iter(b'\n', &bytes).count() > INPUT_LINES {
        return Err(Error::failed(format!("{name} is over the limit of {INPUT_LINES} lines"))
            .hint("Give a shorter text."));
    }
    Ok((name.into(), crate::text::decode(name, bytes)?))
}

/// Text given as an argument, or with `-` on stdin.
fn text_or_stdin(context: &Context, text: String) -> Result<String> {
    if text == "-" { Ok(read_input(context, "-")?.1) } else { Ok(text) }
}
