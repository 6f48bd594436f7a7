//! Keeps the configured mirrors in step with one role's pointer.

use super::Record;
use crate::error::Result;
use crate::mirror::{self, Values};
use crate::model::Pointer;
use crate::ops::state::State;
use crate::time;

type Format = fn(&str, Option<&str>, &Values) -> Result<String>;

pub fn update(state: &mut State, record: &Record, role: &str, pointer: &Pointer) {
    let config = state.config;
    let formats: [(_, Format); 2] =
        [(&config.mirror.pointer, mirror::pointer), (&config.mirror.checkpoint, mirror::checkpoint)];
    for (path, format) in formats {
        let Some(path) = path
            .as_ref()
            .filter(|path| role == config.mirrored_role() && record.source.as_ref() != Some(path))
        else {
            continue;
        };
        // A task that we named ourselves is not a value that we were given.
        let task =
            record.fields.task.as_ref().and_then(|_| state.task(&pointer.task).ok()?).unwrap_or_default();
        let values = Values {
            section: &pointer.active_section,
            phase: &pointer.phase,
            task: &task.title,
            mode: pointer.mode,
            next_action: &pointer.next_action,
            blockers: &pointer.blockers,
            questions: &pointer.questions,
            reading: &pointer.reading,
            files: &record.fields.files[..record.fields.files.len().min(20)],
            note: &pointer.resume_note,
            branch: &pointer.branch,
            date: time::day(record.at),
        };
        let text = state.files.read(path).and_then(|existing| format(path, existing.as_deref(), &values));
        let written = text.and_then(|text| state.files.write(path, text));
        state.tolerate(written);
    }
}
