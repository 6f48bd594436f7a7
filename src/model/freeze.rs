use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a caller says in a freeze, whether by flags, a file or MCP. `None` and empty mean "not given".
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FreezeFields {
    /// The single next action
    pub next: Option<String>,
    /// Hand over to this role, or ask "user"
    pub to: Option<String>,
    pub phase: Option<String>,
    pub section: Option<String>,
    /// Task id
    pub task: Option<String>,
    pub note: Option<String>,
    /// Names an archive note
    pub topic: Option<String>,
    pub completed: Vec<String>,
    pub blockers: Vec<String>,
    /// Safety rules for every role
    pub constraints: Vec<String>,
    pub questions: Vec<String>,
    pub decisions: Vec<String>,
    pub lessons: Vec<String>,
    /// Paths to read first
    pub reading: Vec<String>,
    /// Files updated, beyond those that git shows
    pub files: Vec<String>,
    /// Blockers to clear, by text or number
    pub unblock: Vec<String>,
    /// Questions to clear, by text or number
    pub answered: Vec<String>,
    pub mode: Option<Mode>,
    pub reason: Option<Reason>,
    /// The role that a misdirected prompt was for
    pub intended: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Prep,
    #[default]
    Build,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Context,
    Phase,
    Reset,
    Incident,
    Misdirection,
}

impl Mode {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Prep => "prep",
            Self::Build => "build",
        }
    }
}

impl FreezeFields {
    /// Every piece of text in the freeze.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let (single, lists) = self.slots();
        single.into_iter().flatten().chain(lists.into_iter().flatten())
    }

    /// Lays `other` over these fields: its values win, and its lists are added.
    pub fn extend(&mut self, mut other: Self) {
        self.mode = other.mode.or(self.mode);
        self.reason = other.reason.or(self.reason);
        let ((single, lists), (other_single, other_lists)) = (self.slots(), other.slots());
        for (slot, given) in single.into_iter().zip(other_single) {
            *slot = given.take().or(slot.take());
        }
        for (list, given) in lists.into_iter().zip(other_lists) {
            list.append(given);
        }
    }

    /// Drops blank list items and the space around each text.
    pub fn tidy(&mut self) {
        for text in self.texts_mut() {
            *text = text.trim().replace("\r\n", "\n");
        }
        for list in self.slots().1 {
            list.retain(|item| !item.is_empty());
        }
        for slot in [&mut self.next, &mut self.to, &mut self.task, &mut self.topic, &mut self.intended] {
            slot.take_if(|text| text.is_empty());
        }
    }

    fn slots(&mut self) -> ([&mut Option<String>; 8], [&mut Vec<String>; 10]) {
        let Self { next, to, phase, section, task, note, topic, intended, .. } = self;
        let Self { completed, blockers, constraints, questions, decisions, .. } = self;
        let Self { lessons, reading, files, unblock, answered, .. } = self;
        (
            [next, to, phase, section, task, note, topic, intended],
            [
                completed,
                blockers,
                constraints,
                questions,
                decisions,
                lessons,
                reading,
                files,
                unblock,
                answered,
            ],
        )
    }
}
