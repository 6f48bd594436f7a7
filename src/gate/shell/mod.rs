//! Turns a shell command into parts that read, write or are opaque.
//!
//! Syntax and programs are both allow-listed: what is not understood is opaque. `syntax` finds the
//! simple commands, `run` peels their wrappers, and `rules` judges each program's arguments.

mod args;
mod builtins;
mod environment;
mod part;
mod patch;
mod powershell;
mod quoting;
mod rules;
mod run;
mod simulation;
mod state;
mod stream;
mod syntax;
mod target;
#[cfg(test)]
mod tests;
mod word;

pub use part::{Effect, Part, Target, starts_with};
pub use patch::patch_paths;

const MAX_BYTES: usize = 256 * 1024;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The user's own read-only command prefixes, matched on whole words.
    pub read_commands: &'a [String],
}

/// The parts of a command, in the order that they run. There is always at least one.
///
/// A reason completes a sentence whose subject is the command.
pub fn classify(command: &str, options: &Options) -> Vec<Part> {
    let mut shell = simulation::Shell::new(*options);
    if command.len() > MAX_BYTES {
        shell.opaque("is longer than 256 KB");
    } else {
        shell.script(command, &state::State::default(), &stream::Stream::Terminal);
        if quoting::hides_command(command) {
            shell.opaque("has a \\ after which PowerShell would run more commands; use single quotes");
        }
    }
    let parts = shell.finish();
    if parts.iter().any(|part| matches!(part.effect, Effect::Opaque { .. }))
        && powershell::only_reads(command)
    {
        return vec![Part { words: Vec::new(), effect: Effect::Read }];
    }
    parts
}
