use crate::time::Time;
use serde::{Deserialize, Serialize};

/// A prompt that one role acted on although it was meant for another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Incident {
    pub id: String,
    pub intended: String,
    pub actual: String,
    pub summary: String,
    pub opened: Time,
    /// The actual role's operations that are in doubt, by their number in the local history.
    pub operations: Vec<u64>,
    pub resolution: Option<Resolution>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Resolution {
    Adopted,
    Corrected,
}
