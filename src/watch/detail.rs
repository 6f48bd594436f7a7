//! One role and its task, with nothing cut.

use ratatui::style::Stylize;
use ratatui::text::Line;

use super::App;
use super::view::{Lines, heading};
use crate::columns::{cell, wrap};
use crate::error::Result;
use crate::ops::status::RoleOverview;
use crate::ops::task::Shown;
use crate::text::clip;

const LABEL: usize = 14;
/// Of a description. The rest is in the task's file.
const BYTES_SHOWN: usize = 64 << 10;

/// The part that is scrolled to. It never scrolls past the end.
pub(super) fn lines(app: &mut App, width: usize, height: usize) -> Lines {
    let (Some(role), Some(detail)) = (app.selected(), &app.detail) else { return Lines::new() };
    let mut lines = [of_role(role, width), of_task(detail.task.as_ref(), width)].concat();
    let scroll = detail.scroll.min(lines.len().saturating_sub(height));
    app.detail.iter_mut().for_each(|detail| detail.scroll = scroll);
    lines.split_off(scroll)
}

fn section(name: &str, fields: Vec<(&str, String)>, width: usize) -> Lines {
    let mut lines = vec![Line::default(), heading(name, width)];
    for (label, value) in fields {
        let parts = wrap(&value, width.saturating_sub(LABEL)).into_iter().enumerate();
        lines.extend(parts.map(|(index, part)| {
            Line::from(vec![cell(if index == 0 { label } else { "" }, LABEL).dim(), part.into()])
        }));
    }
    lines
}

fn of_role(role: &RoleOverview, width: usize) -> Lines {
    let fields = [
        ("next", role.next_action.as_slice()),
        ("gate closed", &role.reasons),
        ("blocker", &role.blockers),
        ("frozen", role.age.as_slice()),
        ("not verified", role.unverified.as_slice()),
        ("since then", &role.changes),
    ];
    let fields = fields.iter().flat_map(|(label, values)| values.iter().map(|value| (*label, value.clone())));
    let verified = role.verified.then(|| ("verified", "the checks passed on this code".into()));
    section(&role.name, fields.chain(verified).collect(), width)
}

fn of_task(task: Option<&Result<Shown>>, width: usize) -> Lines {
    let Shown { task, waits_for, description, path } = match task {
        Some(Ok(shown)) => shown,
        Some(Err(error)) => return section("Task", vec![("unreadable", error.with_hint())], width),
        None => return section("No task", Vec::new(), width),
    };
    let fields = vec![
        ("title", task.title.clone()),
        ("status", task.status.as_str().into()),
        ("owner", task.owner.clone().unwrap_or_default()),
        ("waits for", waits_for.join(", ")),
        ("file", path.clone()),
    ];
    let mut lines = section(&format!("Task {}", task.id), fields, width);
    lines.push(Line::default());
    lines.extend(wrap(&clip(description, BYTES_SHOWN), width).into_iter().map(Line::from));
    lines
}
