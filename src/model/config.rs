use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Check, Layout, Role, role};
use crate::error::{Error, Result};

/// The version of the stored files that this program writes.
pub const FORMAT: u32 = 1;

/// The settings in `handoff.toml`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "handoff.toml")]
pub struct Config {
    /// The version of the stored files.
    pub format: u32,
    /// A random id that ties prompts to this project.
    pub project: String,
    /// The folder that holds the Markdown files, relative to this file.
    #[serde(default)]
    pub dir: String,
    /// Whether the files are kept out of git.
    #[serde(default)]
    pub local: bool,
    /// The role that manages the board and resolves incidents.
    #[serde(default = "default_lead")]
    pub lead: String,
    /// The role of a window that has none, while the project is solo.
    #[serde(default = "default_role")]
    pub default_role: String,
    /// Files that every resume prompt lists.
    #[serde(default)]
    pub always_read: Vec<String>,
    /// Globs of the paths that may be written in prep mode.
    #[serde(default = "default_planning")]
    pub planning: Vec<String>,
    pub roles: IndexMap<String, Role>,
    #[serde(default)]
    pub checks: Vec<Check>,
    #[serde(default)]
    pub mirror: Mirror,
    #[serde(default)]
    pub gate: KnownReads,
    #[serde(default)]
    pub context: ContextWatch,
}

/// Files in other formats that each freeze of one role also updates.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Mirror {
    /// A file that opens with a seven-field pointer block.
    pub pointer: Option<String>,
    /// A file with STATUS and CHECKPOINT regions.
    pub checkpoint: Option<String>,
    /// The mirrored role, if not the default one.
    pub role: Option<String>,
}

/// Commands and tools that only read, beyond the built-in ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct KnownReads {
    /// Command prefixes, matched on whole words.
    pub read_commands: Vec<String>,
    /// Globs of tool names, as the host spells them.
    pub read_tools: Vec<String>,
}

/// When to tell an agent to freeze, as fractions of the point where its host compacts.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ContextWatch {
    pub first: f64,
    pub last: f64,
}

impl Default for ContextWatch {
    fn default() -> Self {
        Self { first: 0.75, last: 0.9 }
    }
}

fn default_lead() -> String {
    "orchestrator".into()
}

fn default_role() -> String {
    "builder".into()
}

fn default_planning() -> Vec<String> {
    vec!["**/*.md".into(), "docs/**".into()]
}

impl Config {
    pub fn layout(&self) -> Layout {
        Layout::new(&self.dir)
    }

    /// The configured spelling of a role that a caller named.
    pub fn role_named(&self, name: &str) -> Result<String> {
        let folded = role::fold(name);
        if self.roles.contains_key(&folded) {
            return Ok(folded);
        }
        let known: Vec<_> = self.roles.keys().map(String::as_str).collect();
        let near = known.iter().find(|known| strsim::damerau_levenshtein(known, &folded) <= 2);
        let hint = match near {
            Some(near) => format!("Did you mean {near}?"),
            None => format!("The roles are {}.", known.join(", ")),
        };
        Err(Error::failed(format!("there is no role {name:?} in {}", Layout::CONFIG)).hint(hint))
    }

    pub fn mirrored_role(&self) -> &str {
        self.mirror.role.as_deref().unwrap_or(&self.default_role)
    }

    pub fn is_mirror(&self, path: &str) -> bool {
        [&self.mirror.pointer, &self.mirror.checkpoint].into_iter().flatten().any(|mirror| mirror == path)
    }
}
