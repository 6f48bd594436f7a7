use serde::Serialize;

use super::role::UNASSIGNED;

/// A `Mutation` cell, ordered from loosest to strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Allowed,
    Waiting,
    Blocked,
}

impl Permission {
    /// Any word that we do not know blocks.
    pub fn from_keyword(word: &str) -> Self {
        match word {
            "allowed" => Self::Allowed,
            "waiting" => Self::Waiting,
            _ => Self::Blocked,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Waiting => "waiting",
            Self::Blocked => "blocked",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Board {
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub role: String,
    /// The cell's word, which may be none of ours.
    pub word: String,
    pub line: usize,
}

impl Board {
    pub fn push(&mut self, role: String, word: String, line: usize) {
        self.rows.push(Row { role, word, line });
    }

    pub fn row(&self, role: &str) -> Option<&Row> {
        self.rows.iter().find(|row| row.role == role)
    }

    pub fn permission(&self, role: &str) -> Permission {
        self.row(role).map_or(Permission::Blocked, |row| Permission::from_keyword(&row.word))
    }

    pub fn is_solo(&self) -> bool {
        self.permission(UNASSIGNED) == Permission::Allowed
    }
}
