//! Plain types, with no input or output.

mod check;
mod freeze;

pub use check::Check;
pub use freeze::{FreezeFields, Mode, Reason};
