//! The man page and the Markdown reference, from the commands' own help; and the schema of `handoff.toml`.

use std::io;
use std::process::ExitCode;

use clap::{Arg, Command, CommandFactory};
use clap_mangen::Man;
use schemars::generate::SchemaSettings;

use super::args::Cli;
use super::write_raw;
use crate::error::{Error, Result};
use crate::model::Config;

pub fn schema() -> ExitCode {
    // Draft 7 is the newest that TOML editors all read.
    let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Config>();
    write_raw(format!("{:#}\n", schema.as_value()).as_bytes())
}

pub fn manual(as_markdown: bool) -> Result<ExitCode> {
    let root = Cli::command().disable_help_subcommand(true);
    let page = if as_markdown { Ok(markdown(root)) } else { roff(root) };
    let page = page.map_err(|error| Error::failed(format!("cannot make the manual: {error}")))?;
    Ok(write_raw(page.as_bytes()))
}

/// Every command below `parent`, depth first, with its full name and without the global options.
fn descendants(parent: &Command) -> Vec<Command> {
    let family = |child: &Command| {
        let name = format!("{} {}", full_name(parent), child.get_name());
        let child = child.clone().bin_name(name).disable_help_flag(true).disable_help_subcommand(true);
        let below = descendants(&child);
        [child].into_iter().chain(below)
    };
    parent.get_subcommands().flat_map(family).collect()
}

fn full_name(command: &Command) -> &str {
    command.get_bin_name().unwrap_or(command.get_name())
}

fn usage(command: &Command) -> String {
    command.clone().render_usage().to_string().replace("Usage: ", "")
}

/// One page for all commands, so that installing it is one file.
fn roff(root: Command) -> io::Result<String> {
    type Section = fn(&Man, &mut dyn io::Write) -> io::Result<()>;
    // Each section comes with a heading and a preamble of its own.
    let body = |man: &Man, section: Section| -> io::Result<String> {
        let mut bytes = Vec::new();
        section(man, &mut bytes)?;
        let is_body = |line: &&str| ![".SH", ".ie", ".el"].iter().any(|start| line.starts_with(start));
        Ok(String::from_utf8_lossy(&bytes).split_inclusive('\n').filter(is_body).collect())
    };
    let synopsis = |command: &Command| format!(".B {}\n", usage(command).replace('-', "\\-"));
    let examples = |command: &Command, man: &Man| match command.get_after_help() {
        Some(_) => body(man, Man::render_extra_section).map(|text| format!(".PP\n.nf\n{text}.fi\n")),
        None => Ok(String::new()),
    };
    // The date is blank so that the page is the same whenever it is made.
    let (man, mut start) = (Man::new(root.clone()).date(" "), Vec::new());
    for section in [Man::render_title, Man::render_name_section] {
        section(&man, &mut start)?;
    }
    let mut page = String::from_utf8_lossy(&start).into_owned();
    page += &format!(".SH SYNOPSIS\n{}{}", synopsis(&root), examples(&root, &man)?);
    page += &format!(".SH OPTIONS\n{}.SH COMMANDS\n", body(&man, Man::render_options_section)?);
    for command in descendants(&root) {
        let man = Man::new(command.clone());
        page += &format!(".SS \"{}\"\n", full_name(&command));
        page += &body(&man, Man::render_description_section)?;
        page += &format!(".PP\n{}", synopsis(&command));
        page += &(body(&man, Man::render_options_section)? + &examples(&command, &man)?);
    }
    Ok(page)
}

fn markdown(root: Command) -> String {
    let mut page = String::from("# Command reference\n\n");
    page += "Generated from the program's own help by `handoff man --markdown`.\n\n| Command | Does |\n|---|---|\n";
    page.extend(root.get_subcommands().map(|command| {
        format!(
            "| [`{0}`](#handoff-{0}) | {1} |\n",
            command.get_name(),
            command.get_about().unwrap_or_default()
        )
    }));
    let commands = descendants(&root);
    page.extend([root.disable_help_flag(true)].into_iter().chain(commands).map(entry));
    page
}

fn entry(mut command: Command) -> String {
    let usage = usage(&command);
    command.build();
    let name = full_name(&command);
    let level = if name.matches(' ').count() > 1 { "###" } else { "##" };
    let mut text =
        format!("\n{level} {name}\n\n{}.\n\n```\n{usage}\n```\n", command.get_about().unwrap_or_default());
    let rows: String = command.get_arguments().map(row).collect();
    text.extend((!rows.is_empty()).then(|| format!("\n| Argument | Meaning |\n|---|---|\n{rows}")));
    text.extend(command.get_after_help().map(|examples| format!("\n```\n{examples}\n```\n")));
    text
}

fn row(arg: &Arg) -> String {
    let mut meaning = arg.get_help().unwrap_or_default().to_string();
    if arg.get_action().takes_values() {
        let values: Vec<_> =
            arg.get_possible_values().iter().map(|value| format!("`{}`", value.get_name())).collect();
        meaning.extend((!values.is_empty()).then(|| format!(". One of {}", values.join(", "))));
        meaning
            .extend(arg.get_default_values().iter().map(|value| format!(". By default {}", value.display())));
    }
    let short = arg.get_long().and(arg.get_short()).map(|short| format!("-{short}, ")).unwrap_or_default();
    format!("| `{short}{arg}` | {} |\n", meaning.replace('|', "\\|"))
}
