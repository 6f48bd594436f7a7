//! Variables that change what a program runs or writes.

use super::Effect;
use super::args::listed;
use super::simulation::Shell;
use super::state::State;
use super::word::Word;

/// A `*` at one end stands for any text.
const STEERING: &str = "PATH path CDPATH FPATH IFS ENV HOME ZDOTDIR SHELL SHELLOPTS BASH* PS0 PS4 PROMPT_COMMAND \
    EXECIGNORE GLOBIGNORE LD_* DYLD_* GCONV_PATH GIT_* SSH_* XDG_* LESS* MAN* *PAGER *EDITOR VISUAL *BROWSER *ASKPASS \
    *_OPTIONS *_OPTS *OPT *_CONFIG *_CONFIG_PATH *_CONFIG_DIR *_CONFIG_FILE *_HOME *RC KUBECONFIG *_EXTERNAL_DIFF \
    PYTHON* PERL* RUBY* NODE_PATH AWK* RUSTC* RUSTUP_* CARGO_* GOFLAGS GOTOOLCHAIN npm_config_* NPM_CONFIG_* PIP_* \
    SSLKEYLOGFILE TAPE GZIP BZIP2 UNZIP SIMPLE_BACKUP_SUFFIX POSIXLY_CORRECT \
    RANDOM SRANDOM SECONDS LINENO OPTIND HISTCMD";
const HARMLESS: &str = "GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT GIT_AUTHOR_* GIT_COMMITTER_* GIT_CONFIG_NOSYSTEM \
    CARGO_TERM_* PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONIOENCODING PYTHONUTF8 MANWIDTH MANIFEST* *SRC RC \
    PYTHONHASHSEED PYTHONNOUSERSITE PYTHONSAFEPATH PIP_DISABLE_PIP_VERSION_CHECK PIP_NO_* PIP_PROGRESS_BAR CARGO_NET_OFFLINE \
    CARGO_INCREMENTAL GIT_NO_LAZY_FETCH GIT_LFS_SKIP_SMUDGE GIT_LITERAL_PATHSPECS GIT_MERGE_AUTOEDIT LESSCHARSET";
/// The settings of npm that name no program and no file, in either case.
const HARMLESS_NPM: &str = "loglevel color progress fund audit update_notifier yes json unicode offline prefer_offline \
    prefer_online registry depth legacy_peer_deps ignore_scripts fetch_*";
const MAX_VARIABLES: usize = 256;

fn matches(patterns: &str, name: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| {
        match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
            (Some(ending), _) => name.ends_with(ending),
            (_, Some(beginning)) => name.starts_with(beginning),
            _ => name == pattern,
        }
    })
}

pub fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}

/// The name and value in `NAME=VALUE`.
pub fn assignment(word: &Word) -> Option<(&str, Word)> {
    let (name, _) = word.known_prefix().split_once('=')?;
    Some((name, word.tail(name.len() + 1)))
}

/// Arithmetic on `a[$(…)]` runs the substitution.
pub fn runs_in_subscript(text: &str) -> bool {
    text.contains("[$(") || text.contains("[`")
}

fn steers(name: &str, value: Option<&str>) -> bool {
    let idle = value.is_some_and(|value| value.is_empty() || listed("cat true :", value));
    let starts_nothing = idle && matches("*PAGER *EDITOR", name);
    let is_scratch = value.is_some_and(|path| path.starts_with("/tmp/") && !path.contains(".."));
    let is_harmless = matches(HARMLESS, name)
        || name
            .to_ascii_lowercase()
            .strip_prefix("npm_config_")
            .is_some_and(|setting| matches(HARMLESS_NPM, setting) || (setting == "cache" && is_scratch))
        || (matches("XDG_CACHE_HOME PIP_CACHE_DIR", name) && is_scratch);
    value.is_some_and(runs_in_subscript)
        || !is_name(name)
        || (matches(STEERING, name) && !is_harmless && !starts_nothing)
}

impl Shell<'_> {
    pub fn note_variable(&mut self, name: &str, value: Option<&str>) {
        if !self.spend(200) {
            return;
        }
        if steers(name, value) || self.env.len() >= MAX_VARIABLES {
            let reason = "sets a variable that can change what programs run or write";
            let word = Word::literal(&format!("{name}={}", value.unwrap_or("…")));
            self.record(&[word], Effect::Opaque { reason }, &State::default());
        }
        let full = self.env.len() >= MAX_VARIABLES;
        match self.env.iter_mut().find(|(known, _)| known == name) {
            Some((_, earlier)) if earlier.as_deref() != value => *earlier = None,
            None if !full => self.env.push((name.into(), value.map(String::from))),
            _ => {}
        }
    }

    /// Runs a step whose changes to the environment end with it.
    pub fn scoped<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let (count, cleared) = (self.env.len(), self.env_cleared);
        let result = step(self);
        self.env.truncate(count);
        self.env_cleared = cleared;
        result
    }
}
