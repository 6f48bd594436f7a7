//! Leads a subagent's event to the window that it works for, though hosts name only the nearest parent.

use crate::hosts::{Event, What};
use crate::store::{Folder, local};
use crate::text;

/// Subagents share 4,096 files, so none needs clearing away. One that loses its file leaves its own
/// subagents with no role.
fn slot(session: &str) -> String {
    local(&format!("subagents/{}", &text::digest(session)[..3]))
}

/// The session of the window at the top. A subagent's first event, its task, records the way there.
pub fn top_session(folder: &Folder, event: &Event) -> String {
    let Some(parent) = &event.parent else { return event.session.clone() };
    let recorded: Option<(String, String)> = folder.record(&slot(parent)).ok().flatten();
    let top = recorded.filter(|(subagent, _)| subagent == parent).map_or(parent.clone(), |(_, top)| top);
    if matches!(event.what, What::Prompt(_)) {
        let _ = folder.put_record(&slot(&event.session), &(&event.session, &top), false);
    }
    top
}
