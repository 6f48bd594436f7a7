//! Tells the agent to freeze as compaction nears, once at each threshold.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::json;

use super::Hook;
use super::work::snapshot;
use crate::hosts::{Usage, What};
use crate::ops::state::State;
use crate::ops::statusline::percent;
use crate::render;
use crate::store::windows::Notes;

/// The newest count is nearly always within the first; a large tool result can push it further back.
const TAILS: [u64; 3] = [16 << 10, 128 << 10, 1 << 20];

fn tail(path: &Path, length: u64, bytes: u64) -> Option<String> {
    let mut file = File::open(path).ok()?;
    file.seek(SeekFrom::Start(length.saturating_sub(bytes))).ok()?;
    let mut tail = Vec::with_capacity(bytes.min(length) as usize + 1);
    file.take(bytes).read_to_end(&mut tail).ok()?;
    // The cut seldom splits a character, and the strict check is much the faster.
    Some(String::from_utf8(tail).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
}

/// An unreadable or unknown transcript means silence.
fn usage(hook: &Hook) -> Option<Usage> {
    let Hook { host, event, context, .. } = hook;
    host.usage(event, "").or_else(|| {
        let path = host.transcript(event, context.home.as_deref())?;
        let length = path.metadata().ok().filter(|file| file.is_file())?.len();
        let needed = TAILS.iter().position(|bytes| *bytes >= length).map_or(TAILS.len(), |last| last + 1);
        TAILS[..needed].iter().find_map(|bytes| host.usage(event, &tail(&path, length, *bytes)?))
    })
}

pub fn reset(notes: &mut Notes) {
    (notes.warned, notes.context) = (0, None);
}

/// The warning that is due, if any. Also notes a compaction that the host does not announce.
pub fn watch(hook: &Hook, state: &State, notes: &mut Notes) -> Option<String> {
    let usage = usage(hook)?;
    let percent = percent(usage);
    let before = notes.context.replace(percent).unwrap_or_default();
    if (before >= 40 || notes.warned > 0) && percent < before - before / 4 {
        // Only a compaction shrinks the context so.
        (notes.warned, notes.needs_prompt) = (0, true);
    }
    // No hook will run between the compaction and the next request, but what we say now is kept.
    // Gemini may stay full until a new prompt lets it compact.
    let compacts_next = percent == 100
        && !hook.host.traits().event_after_compaction
        && (before < 100 || matches!(hook.event.what, What::Prompt(_)));
    notes.needs_prompt |= compacts_next;
    let (fraction, thresholds) = (usage.used as f64 / usage.compacts_at as f64, &state.config.context);
    let level = u8::from(fraction >= thresholds.first) + u8::from(fraction >= thresholds.last);
    let is_due = level > notes.warned;
    if is_due || compacts_next {
        snapshot(state, "as compaction neared");
    }
    is_due.then(|| {
        notes.warned = level;
        state
            .render(render::CONTEXT, &json!({ "percent": percent, "last": level == 2, "role": state.role() }))
    })
}
