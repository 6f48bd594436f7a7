//! What the classifier says about a command.

/// One simple command, or one redirect to a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The command after wrappers are peeled, unquoted. Empty for a redirect.
    pub words: Vec<String>,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Read,
    Write {
        targets: Vec<Target>,
        /// False when it also writes things that the text does not show.
        complete: bool,
        reason: &'static str,
    },
    /// Runs code that the text does not show, or is not understood.
    Opaque {
        reason: &'static str,
    },
    /// `git add`, `commit` or `push` in an ordinary form.
    GitSave,
    /// `git merge`, `rebase`, `cherry-pick`, `revert` or `am` with `--abort`.
    GitAbort,
    /// A bare shell or REPL, which would read typed commands.
    Interactive,
    Handoff {
        /// The words after the program. `None` is not known until run time.
        args: Vec<Option<String>>,
        /// Variables set for it, or anywhere earlier in the command.
        env: Vec<(String, Option<String>)>,
        /// Whether `env -i`, `env -u` or `unset` may have removed a variable.
        env_cleared: bool,
        /// Where `cd` put it.
        dir: Option<String>,
    },
}

/// A path that a command changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// Absolute, under `~/`, or relative to the starting directory with any `cd` applied.
    pub path: String,
    /// Whether `path` is a pattern.
    pub glob: bool,
    /// Whether everything below `path` is removed, moved or replaced too.
    pub tree: bool,
}

/// Whether a command begins with all the words of `prefix`. An empty prefix matches nothing.
pub fn starts_with(words: &[String], prefix: &str) -> bool {
    let mut words = words.iter();
    !prefix.trim().is_empty()
        && prefix.split_whitespace().all(|wanted| words.next().is_some_and(|word| word == wanted))
}
