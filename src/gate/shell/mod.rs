//! Turns a shell command into parts that read, write or are opaque.

mod part;
mod patch;

pub use part::{Effect, Part, Target, starts_with};
pub use patch::patch_paths;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The user's own read-only command prefixes, matched on whole words.
    pub read_commands: &'a [String],
}

pub fn classify(command: &str, _options: &Options) -> Vec<Part> {
    let words = command.split_whitespace().map(String::from).collect();
    vec![Part { words, effect: Effect::Opaque { reason: "is not a known read-only command" } }]
}
