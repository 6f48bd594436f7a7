//! Finds the item that a user means, by its number, its text or the start of its id.

use crate::error::{Error, Result};
use crate::rank::same_text;
use crate::text;

/// The index of an item named by its whole text, its number from 1, or a part that only it has.
pub fn item(items: &[String], wanted: &str) -> Option<usize> {
    let by_number = || {
        wanted
            .trim()
            .parse::<usize>()
            .ok()
            .map(|number| number.checked_sub(1).filter(|index| *index < items.len()))
    };
    let by_part = || {
        let part = wanted.trim().to_lowercase();
        let mut having =
            (0..items.len()).filter(|index| !part.is_empty() && items[*index].to_lowercase().contains(&part));
        having.next().filter(|_| having.next().is_none())
    };
    items.iter().position(|item| same_text(item, wanted)).or_else(|| by_number().unwrap_or_else(by_part))
}

/// Adds what is not there yet.
pub fn add_new(items: &mut Vec<String>, new: &[String]) {
    let key = |text: &String| text::one_line(text).trim_end_matches('.').to_lowercase();
    let mut known: std::collections::HashSet<_> = items.iter().map(key).collect();
    items.extend(new.iter().filter(|item| known.insert(key(item))).cloned());
}

/// The one id that starts with `prefix`.
pub fn id(noun: &str, ids: impl Iterator<Item = String>, prefix: &str) -> Result<String> {
    let wanted = prefix.trim().to_lowercase();
    let mut found: Vec<_> =
        ids.filter(|id| !wanted.is_empty() && id.to_lowercase().starts_with(&wanted)).collect();
    found.sort();
    found.dedup();
    match found.iter().position(|id| id.len() == wanted.len()).or((found.len() == 1).then_some(0)) {
        Some(index) => Ok(found.swap_remove(index)),
        None if found.is_empty() => Err(Error::failed(format!("there is no {noun} {prefix:?}"))
            .hint(format!("See `handoff {noun} list`."))),
        None => Err(Error::failed(format!("{prefix:?} could be {}", text::some_of(&found, 5)))
            .hint("Give more of the id.")),
    }
}
