//! Why a line that might be the next action was not taken.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Aside,
    Done,
    Elsewhere,
    Hedged,
    NoAction,
    NoHandoff,
    Options,
    Rival,
    Routine,
    Stale,
    TooLong,
    Unordered,
}

impl Doubt {
    pub fn why(self) -> &'static str {
        match self {
            Self::Aside => "its label may be about something else",
            Self::Done => "the file also says that it is done",
            Self::Elsewhere => "it points to other text",
            Self::Hedged => "it is undecided or has a condition",
            Self::NoAction => "it asks for no work",
            Self::NoHandoff => "the file looks like a form or a manual",
            Self::Options => "it is one option of several",
            Self::Rival => "another line says otherwise",
            Self::Routine => "it may be how any session starts",
            Self::Stale => "it may be out of date",
            Self::TooLong => "it is too long for one action",
            Self::Unordered => "nothing says that it comes first",
        }
    }
}

/// The first doubt that was raised.
#[derive(Clone, Copy, Debug, Default)]
pub struct Doubts(pub Option<Doubt>);

impl Doubts {
    pub fn raise(&mut self, doubt: Doubt, holds: bool) {
        self.0 = self.0.or(holds.then_some(doubt));
    }

    pub fn are_none(self) -> bool {
        self.0.is_none()
    }
}
