//! The front matter of `handoff/<role>.md`.

use serde::Deserialize;

use super::document::{self, Document, Entry, OWN_KEYS_LIMIT, REPAIR, list, optional};
use crate::error::{Error, Result};
use crate::model::{Checked, Mode, Pointer, keyword, role};
use crate::{markdown, text, yaml};

const BAND_LINES: usize = 25;
const BAND_BYTES: usize = 2048;

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "active_section", "mode", "own_prep", "next_action", "blockers", "reading", "updated", "resume_note", "phase",
    "task", "from", "questions", "completed", "decisions", "files", "overflow", "freeze", "branch",
    "commit", "work", "checks", "seal",
];

#[derive(Default, Deserialize)]
struct Text(#[serde(deserialize_with = "yaml::text")] String);

#[derive(Default, Deserialize)]
struct Texts(#[serde(deserialize_with = "yaml::texts")] Vec<String>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    active_section: Text,
    mode: Text,
    own_prep: Text,
    next_action: Text,
    blockers: Texts,
    reading: Texts,
    updated: Text,
    resume_note: Text,
    phase: Text,
    task: Text,
    from: Text,
    questions: Texts,
    completed: Texts,
    decisions: Texts,
    files: Texts,
    overflow: Text,
    freeze: Text,
    branch: Text,
    commit: Text,
    work: Text,
    checks: Text,
    seal: Text,
}

pub fn parse(name: &str, text: &str) -> Result<Pointer> {
    let document = Document::parse(name, text)?;
    let stored: Stored = document.fields(KEYS)?;
    refuse_second_block(name, text)?;
    let mode = match keyword(&stored.mode.0).as_str() {
        "prep" => Mode::Prep,
        "build" | "" => Mode::Build,
        word => {
            return Err(
                document.fault("mode", format!("mode is {:?}, not prep or build", text::clip(word, 60)))
            );
        }
    };
    Ok(Pointer {
        active_section: stored.active_section.0,
        mode,
        own_prep: mode == Mode::Prep && keyword(&stored.own_prep.0) == "true",
        next_action: stored.next_action.0,
        blockers: stored.blockers.0,
        reading: stored.reading.0,
        updated: stored.updated.0,
        resume_note: stored.resume_note.0,
        phase: stored.phase.0,
        task: stored.task.0,
        from: role::fold(&stored.from.0),
        questions: stored.questions.0,
        completed: stored.completed.0,
        decisions: stored.decisions.0,
        files: stored.files.0,
        overflow: stored.overflow.0,
        freeze: stored.freeze.0.chars().filter(char::is_ascii_alphanumeric).take(16).collect(),
        branch: stored.branch.0,
        commit: stored.commit.0,
        work: stored.work.0,
        checks: Checked::ALL.into_iter().find(|checked| checked.as_str() == keyword(&stored.checks.0)),
        seal: stored.seal.0,
    })
}

/// Two pointers cannot both be current, and guessing would pass a stale one off as fresh.
fn refuse_second_block(name: &str, text: &str) -> Result<()> {
    let start = document::body_start(text);
    if memchr::memmem::find(&text.as_bytes()[start..], b"\nnext_action:").is_none() {
        return Ok(());
    }
    let mut opened = None;
    for line in markdown::live_lines(&text[start..]) {
        match (line.text, opened) {
            ("---", _) => opened = Some(start + line.start),
            (key, Some(at)) if key.starts_with("next_action:") => {
                let line = text::line_at(text, at);
                return Err(Error::refused(format!("{name}:{line}: a second pointer block")).hint(REPAIR));
            }
            (other, _) if !other.is_empty() && !other.contains(':') && !other.starts_with([' ', '-']) => {
                opened = None
            }
            _ => {}
        }
    }
    Ok(())
}

fn entries(pointer: &Pointer) -> Vec<Entry> {
    let one_line = |items: &[String]| (!items.is_empty()).then(|| yaml::flow_list(items));
    let updated =
        if pointer.updated_at().is_some() { pointer.updated.clone() } else { yaml::scalar(&pointer.updated) };
    vec![
        ("active_section", Some(yaml::scalar(&pointer.active_section))),
        ("mode", Some(pointer.mode.as_str().into())),
        ("own_prep", pointer.own_prep.then(|| "true".into())),
        ("next_action", Some(yaml::scalar(&pointer.next_action))),
        ("blockers", Some(list(&pointer.blockers))),
        ("reading", Some(list(&pointer.reading))),
        ("updated", Some(updated)),
        ("resume_note", Some(yaml::scalar(&pointer.resume_note))),
        ("phase", optional(&pointer.phase)),
        ("task", optional(&pointer.task)),
        ("from", optional(&pointer.from)),
        ("questions", one_line(&pointer.questions)),
        ("completed", one_line(&pointer.completed)),
        ("decisions", one_line(&pointer.decisions)),
        ("files", one_line(&pointer.files)),
        ("overflow", optional(&pointer.overflow)),
        ("freeze", optional(&pointer.freeze)),
        ("branch", optional(&pointer.branch)),
        ("commit", optional(&pointer.commit)),
        ("work", optional(&pointer.work)),
        ("checks", pointer.checks.map(|checked| checked.as_str().into())),
        ("seal", optional(&pointer.seal)),
    ]
}

pub fn update(name: &str, text: &str, pointer: &Pointer) -> Result<String> {
    Document::parse(name, text)?.with_entries(&[], entries(pointer))
}

pub fn fits(pointer: &Pointer) -> bool {
    document::size(&entries(pointer)) <= OWN_KEYS_LIMIT
}

/// Cuts the pointer until it fits. The caller keeps the whole text in the archive.
pub fn shrink(pointer: &mut Pointer) {
    for (bytes, items) in [(4096, 400), (1024, 100), (256, 30), (160, 15), (48, 5)] {
        if fits(pointer) {
            return;
        }
        let Pointer {
            active_section,
            resume_note,
            phase,
            blockers,
            reading,
            questions,
            completed,
            decisions,
            files,
            ..
        } = pointer;
        let lists =
            [blockers, reading, questions, completed, decisions, files].into_iter().flat_map(|list| {
                list.truncate(items);
                list
            });
        for text in lists.chain([active_section, resume_note, phase]) {
            *text = text::clip(text, bytes).into_owned();
        }
        pointer.next_action = text::clip(&pointer.next_action, bytes * 4).into_owned();
    }
}

/// What to trim, once the pointer has grown past the size at which it can be read at a glance.
pub fn past_band(pointer: &Pointer) -> Option<String> {
    let mut entries = entries(pointer);
    let bytes = document::size(&entries);
    let lines: usize =
        entries.iter().filter_map(|entry| Some(entry.1.as_ref()?.matches('\n').count() + 1)).sum();
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.1.as_ref().map_or(0, String::len)));
    (lines > BAND_LINES || bytes > BAND_BYTES).then(|| {
        format!(
            "has {lines} lines and {bytes} bytes, past {BAND_LINES} lines or 2 KB. Trim {} first, then {}",
            entries[0].0, entries[1].0
        )
    })
}
