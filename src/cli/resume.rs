use std::process::{Command, ExitCode};

use clap::Args;

use super::output::{Output, tell};
use crate::error::{Error, Result};
use crate::gate::Denial;
use crate::hosts::Host;
use crate::ops::resume::Resume;
use crate::ops::{self, Context};
use crate::store::Location;
use crate::{clipboard, platform};

#[derive(Args)]
pub struct ResumeArgs {
    /// By default this window's role, or else the next owner
    #[arg(value_name = "ROLE")]
    name: Option<String>,
    /// Also put the prompt on the clipboard; works over SSH
    #[arg(long)]
    copy: bool,
    /// Start this host in that role, with the prompt
    #[arg(long, value_name = "HOST")]
    launch: Option<String>,
}

pub fn resume(context: &Context, output: &Output, args: ResumeArgs) -> Result<ExitCode> {
    let host = args.launch.as_deref().map(ops::install::host_named).transpose()?;
    let mut outcome = ops::resume::resume(context, args.name.as_deref())?;
    if let Some(host) = host.filter(|_| !context.dry_run) {
        return launch(context, host, &outcome.value);
    }
    let copied = args.copy.then(|| clipboard::copy(&outcome.value.prompt));
    outcome.problem = copied.clone().and_then(Result::err);
    let resume = &outcome.value;
    let code = output.verdict(&outcome, resume.allowed, |resume| resume.prompt.clone());
    copied
        .into_iter()
        .flatten()
        .for_each(|way| tell(&format!("Copied through {way}. Paste it into the {} window.", resume.role)));
    if !resume.allowed && context.caller.person {
        tell(&format!("This prompt is read-only: {}", Denial::refusal(&resume.denials, true).with_hint()));
    }
    Ok(code)
}

fn launch(context: &Context, host: &dyn Host, resume: &Resume) -> Result<ExitCode> {
    if context.caller.is_agent() {
        return Err(Denial::refusal(&[Denial::person_only("launch a window")], false));
    }
    let mut command = Command::new(host.program());
    // Some hosts load no hooks when they start in a subfolder.
    command
        .args(host.launch_args(&resume.prompt))
        .env("HANDOFF_ROLE", &resume.role)
        .current_dir(Location::require(&context.cwd)?.here);
    platform::become_program(&mut command).map_err(|error| {
        Error::failed(format!("cannot start `{}`: {error}", host.program()))
            .hint(format!("Put {} on PATH, or use `--copy`.", host.title()))
    })
}
