//! Roles and their names.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The board's row for windows that have no role.
pub const UNASSIGNED: &str = "unassigned";
/// Stands for the person wherever a role could stand.
pub const USER: &str = "user";

pub const BUILT_IN: [(&str, &str); 4] = [
    ("orchestrator", include_str!("../../roles/orchestrator.toml")),
    ("coach", include_str!("../../roles/coach.toml")),
    ("builder", include_str!("../../roles/builder.toml")),
    ("reviewer", include_str!("../../roles/reviewer.toml")),
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Role {
    /// One line that tells the agent what it is for.
    pub charter: String,
    /// Globs of the project paths that it may write. One that starts with `!` excludes.
    pub write: Vec<String>,
    /// Command prefixes that it may run while it is allowed.
    pub commands: Vec<String>,
}

impl Role {
    pub fn writes_everything(&self) -> bool {
        self.write.iter().any(|glob| glob == "**" || glob == "**/*")
            && !self.write.iter().any(|glob| glob.starts_with('!'))
    }
}

/// A name in its one spelling. Names are case-insensitive.
pub fn fold(name: &str) -> String {
    super::keyword(name)
}

/// A name that is safe as a file name, a table cell and a shell word.
pub fn new_name(name: &str) -> Result<String> {
    let folded = name.trim().to_lowercase();
    let allowed = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let ends_well = folded.starts_with(char::is_alphanumeric) && folded.ends_with(char::is_alphanumeric);
    if !ends_well || !folded.chars().all(allowed) || folded.chars().count() > 40 {
        return Err(Error::usage(format!("{name:?} cannot be a role's name"))
            .hint("Use up to 40 letters and digits, with - or _ between them."));
    }
    if [UNASSIGNED, USER, "correction"].contains(&folded.as_str()) {
        return Err(Error::usage(format!("the name {folded} is reserved")).hint("Choose another name."));
    }
    Ok(folded)
}
