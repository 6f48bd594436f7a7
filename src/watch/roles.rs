//! The table of roles.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::App;
use super::view::{Lines, heading, short_age};
use crate::columns::{cell, fit};
use crate::model::{Mode, Permission};
use crate::ops::status::RoleOverview;

const GATE: usize = 9;
const CONTEXT: usize = 13;
const FROZEN: usize = 8;
const GAUGE: usize = 6;

/// In at most `height` lines, if that is three or more. The selected role is always among them.
pub(super) fn lines(app: &App, width: usize, height: usize) -> Lines {
    let (roles, room) = (app.roles(), height.saturating_sub(2).max(1));
    let name_width = roles.iter().map(|role| role.name.width()).max().unwrap_or(0).clamp(4, 18) + 2;
    let selected =
        app.selected().and_then(|it| roles.iter().position(|role| role.name == it.name)).unwrap_or(0);
    let first = (selected + 1).saturating_sub(room);
    let name = match roles.len() > room {
        true => format!("Roles {} to {} of {}", first + 1, first + room, roles.len()),
        false => "Roles".into(),
    };
    let labels =
        format!("  {:name_width$}{:GATE$}{:CONTEXT$}{:FROZEN$}task", "role", "gate", "context", "frozen");
    let mut lines = vec![heading(&name, width), labels.dim().into()];
    let blocked = roles.iter().filter(|role| !role.blockers.is_empty()).count();
    let blockers_each = room.saturating_sub(roles.len()).checked_div(blocked).unwrap_or(0).min(3);
    for (index, role) in roles.iter().enumerate().skip(first).take(room) {
        let name = cell(&role.name, name_width - 2);
        let mut row = match index == selected {
            true => vec!["> ".bold(), name.bold().reversed(), "  ".into()],
            false => vec![format!("  {name}  ").into()],
        };
        row.extend([gate(app, role), context(role), frozen(app, role)]);
        row.extend((blockers_each == 0 && !role.blockers.is_empty()).then(|| "blocked: ".yellow()));
        let work = role.task.as_ref().map(|task| &task.title).or(role.next_action.as_ref());
        let room = width.saturating_sub(row.iter().map(Span::width).sum());
        row.extend(work.map(|work| fit(work, room).into()));
        lines.push(row.into());
        lines.extend(blockers(role, blockers_each, width));
    }
    lines
}

fn gate(app: &App, role: &RoleOverview) -> Span<'static> {
    let word = |word: &str| cell(word, GATE);
    match (app.overview.status, role.board) {
        _ if role.allowed => word(if role.mode == Mode::Prep { "prep" } else { "open" }).green(),
        ("paused", _) => word("paused").red(),
        ("active", Permission::Waiting) => word("waiting").yellow(),
        ("active", Permission::Blocked) => word("blocked").red(),
        _ => word("closed").red(),
    }
}

/// How far the role's window is towards compaction.
fn context(role: &RoleOverview) -> Span<'static> {
    let Some(window) = role.window.as_ref().filter(|window| !window.ended) else {
        return cell("no window", CONTEXT).dim();
    };
    let Some(percent) = window.context else { return cell(&window.host, CONTEXT).dim() };
    let filled = ((usize::from(percent) * GAUGE + 50) / 100).min(GAUGE);
    let gauge = cell(&format!("{}{} {percent}%", "█".repeat(filled), "░".repeat(GAUGE - filled)), CONTEXT);
    match percent {
        ..75 => gauge.green(),
        75..90 => gauge.yellow(),
        _ => gauge.red(),
    }
}

fn frozen(app: &App, role: &RoleOverview) -> Span<'static> {
    let age = role.frozen_at.map_or("-".into(), |at| short_age(app.now - at));
    cell(&format!("{age}{}", if role.verified { " ✓" } else { "" }), FROZEN).into()
}

fn blockers(role: &RoleOverview, most: usize, width: usize) -> impl Iterator<Item = Line<'static>> {
    let hidden = role.blockers.len().saturating_sub(most);
    role.blockers.iter().take(most).enumerate().map(move |(index, blocker)| {
        let more = if hidden > 0 && index + 1 == most { format!(" (+{hidden} more)") } else { String::new() };
        let label = "    blocker: ".yellow();
        let room = width.saturating_sub(label.width() + more.len());
        Line::from(vec![label, fit(blocker, room).into(), more.dim()])
    })
}
