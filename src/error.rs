//! One error type. Its kind picks the exit code, and its hint is the reader's next step.

use std::fmt::Display;

use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Failed,
    Usage,
    Refused,
}

impl Kind {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Failed => 1,
            Self::Usage => 2,
            Self::Refused => 3,
        }
    }
}

/// What callers act on, where the kind does not say enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Conflict,
    NewerFormat,
    /// The disk, a permission or the settings: `repair` cannot mend it.
    NeedsPerson,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: Kind,
    pub message: String,
    pub hint: Option<String>,
    #[serde(skip)]
    pub cause: Option<Cause>,
}

impl Error {
    pub fn failed(message: impl Into<String>) -> Self {
        Self { kind: Kind::Failed, message: message.into(), hint: None, cause: None }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self { kind: Kind::Usage, ..Self::failed(message) }
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self { kind: Kind::Refused, ..Self::failed(message) }
    }

    /// A fault in a file that people edit, as `file:line: problem`.
    pub fn at(file: impl Display, line: usize, problem: impl Display) -> Self {
        Self::failed(format!("{file}:{line}: {problem}"))
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    #[must_use]
    pub fn caused_by(self, cause: Cause) -> Self {
        Self { cause: Some(cause), ..self }
    }

    /// The message and its hint, for places that show one piece of text.
    pub fn with_hint(&self) -> String {
        match &self.hint {
            Some(hint) => format!("{}. {hint}", self.message.trim_end_matches('.')),
            None => self.message.clone(),
        }
    }
}
