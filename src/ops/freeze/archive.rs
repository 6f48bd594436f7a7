//! The archive note, which holds a freeze's whole text.

use serde_json::json;

use super::Record;
use super::pointers::Plan;
use crate::model::role::UNASSIGNED;
use crate::ops::state::State;
use crate::time;
use crate::{render, text};

/// With no topic the name ends in the freeze's id, so that two clones never choose the same one.
pub fn path(state: &State, record: &Record) -> String {
    let fields = &record.fields;
    let about = fields.completed.first().or(fields.next.as_ref()).map_or("done", String::as_str);
    let words: Vec<_> =
        about.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(5).collect();
    state.archive_path(
        &fields
            .topic
            .clone()
            .unwrap_or_else(|| format!("{} {}", text::clip(&words.join(" "), 50), record.id)),
    )
}

/// `plan` has what was carried forward; a freeze that was set aside has none.
pub fn note(state: &State, record: &Record, plan: Option<&Plan>, aside: Option<&str>) -> String {
    let fields = &record.fields;
    let pointer = plan.map(|plan| plan.received.as_ref().unwrap_or(&plan.own));
    let next = plan.map(|plan| &plan.next).or(fields.next.as_ref());
    let texts = [
        ("Next action", next),
        ("Meant for", fields.to.as_ref().filter(|_| plan.is_none_or(|plan| plan.to.is_none()))),
        ("Topic", fields.topic.as_ref().filter(|topic| topic.len() > 100 || topic.contains('\n'))),
        (
            "Task",
            plan.and_then(|plan| Some(&plan.closed.as_ref().or(plan.task.as_ref())?.id))
                .or(fields.task.as_ref()),
        ),
        ("Phase", pointer.map(|pointer| &pointer.phase).or(fields.phase.as_ref())),
        ("Section", pointer.map(|pointer| &pointer.active_section).or(fields.section.as_ref())),
        ("Note", pointer.map(|pointer| &pointer.resume_note).or(fields.note.as_ref())),
    ];
    let files = &fields.files[..fields.files.len().min(200)];
    let lists: [(&str, &[String]); 9] = [
        ("Completed", &fields.completed),
        ("Decisions", &fields.decisions),
        ("Blockers", pointer.map_or(&fields.blockers, |pointer| &pointer.blockers)),
        ("Open questions", plan.map_or(&fields.questions, |plan| &plan.own.questions)),
        ("Safety constraints", &fields.constraints),
        ("Lessons", &fields.lessons),
        ("Read first", pointer.map_or(&fields.reading, |pointer| &pointer.reading)),
        ("Files updated", files),
        ("Notes", if plan.is_none() { &record.notes } else { &[] }),
    ];
    let title = fields
        .topic
        .as_ref()
        .or(fields.completed.first())
        .or(next)
        .map_or("Done".into(), |title| text::one_line(title));
    let texts = texts.into_iter().filter_map(|(label, text)| {
        Some(json!({ "label": label, "text": text.filter(|text| !text.is_empty())? }))
    });
    let lists = lists
        .into_iter()
        .filter(|(_, items)| !items.is_empty())
        .map(|(label, items)| json!({ "label": label, "items": items }));
    let values = json!({
        "title": text::clip(&title, 100),
        "role": plan.map(|plan| plan.role.clone()).or_else(|| state.role()).unwrap_or(UNASSIGNED.into()),
        "at": time::readable(record.at),
        "branch": record.work.branch,
        "commit": record.work.commit.as_ref().map(|commit| commit.get(..12)),
        "to": plan.and_then(|plan| plan.to.as_ref()),
        "reason": fields.reason,
        "checks": record.checks,
        "aside": aside,
        "fields": texts.collect::<Vec<_>>(),
        "lists": lists.collect::<Vec<_>>(),
    });
    // The built-in template shows every field, which matters when this is the only copy.
    let is_only_copy = plan.is_none_or(|plan| plan.overflowed);
    if is_only_copy { render::ARCHIVE.render(&values) } else { state.render(render::ARCHIVE, &values) }
}
