//! Plain types, with no input or output.

mod address;
mod board;
mod check;
mod config;
mod freeze;
mod incident;
mod layout;
mod pointer;
pub mod role;
mod status;
mod task;

pub use address::Address;
pub use board::{Board, Permission};
pub use check::Check;
pub use config::{Config, ContextWatch, FORMAT, Mirror};
pub use freeze::{FreezeFields, Mode, Reason};
pub use incident::{Incident, Resolution};
pub use layout::{FileKind, Layout};
pub use pointer::{Checked, Pointer};
pub use role::Role;
pub use status::{Action, Status};
pub use task::{Task, TaskStatus};

/// A keyword as people type it: any case, with padding, emphasis or emoji around it, or a comment after it.
pub fn keyword(text: &str) -> String {
    let decoration = |c: char| {
        matches!(c, '*' | '_' | '`' | '"') || c.is_whitespace() || !(c.is_ascii() || c.is_alphanumeric())
    };
    let shortcode = |word: &&str| word.len() > 2 && word.starts_with(':') && word.ends_with(':');
    let words: Vec<_> = text
        .split_whitespace()
        .take_while(|word| !word.starts_with('#'))
        .filter(|word| !shortcode(word))
        .collect();
    words.join(" ").trim_matches(decoration).to_lowercase()
}
