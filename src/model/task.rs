use serde::{Deserialize, Serialize};

/// The front matter of a task file. Its id is the file's name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    pub id: String,
    pub title: String,
    pub status: TaskStatus,
    pub owner: Option<String>,
    /// Tasks that must be done first.
    pub after: Vec<String>,
    pub next_action: String,
    pub blockers: Vec<String>,
    pub created: String,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum TaskStatus {
    #[value(alias = "active", alias = "in-progress")]
    Doing,
    #[default]
    #[value(alias = "open")]
    Todo,
    Blocked,
    #[value(alias = "closed")]
    Done,
}

impl TaskStatus {
    pub const ALL: [Self; 4] = [Self::Doing, Self::Todo, Self::Blocked, Self::Done];

    /// Ours, or a word that people write for the same thing.
    pub fn from_keyword(word: &str) -> Option<Self> {
        Some(match word.replace(['-', '_', ' '], "").as_str() {
            "todo" | "open" | "new" | "ready" | "pending" | "backlog" => Self::Todo,
            "doing" | "active" | "inprogress" | "wip" | "started" | "claimed" | "review" | "inreview" => {
                Self::Doing
            }
            "blocked" | "waiting" | "onhold" => Self::Blocked,
            "done" | "closed" | "complete" | "completed" | "finished" => Self::Done,
            _ => return None,
        })
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Todo => "todo",
            Self::Doing => "doing",
            Self::Blocked => "blocked",
            Self::Done => "done",
        }
    }
}

impl Task {
    pub fn is_open(&self) -> bool {
        self.status != TaskStatus::Done
    }

    pub fn is_owned_by(&self, role: &str) -> bool {
        self.owner.as_deref() == Some(role)
    }
}
