//! The screen, top to bottom. Colour only repeats what words and marks already say.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::{App, detail, roles};
use crate::columns::{cell, fit, wrap};
use crate::model::role::USER;
use crate::ops::history::Entry;
use crate::ops::status::Overview;
use crate::text;

pub(super) type Lines = Vec<Line<'static>>;

const BOARD_KEYS: [(&str, &str); 6] = [
    ("↑↓", "role"),
    ("c", "copy prompt"),
    ("enter", "open task"),
    ("p", "pause"),
    ("u", "unpause"),
    ("q", "quit"),
];
const DETAIL_KEYS: [(&str, &str); 3] = [("↑↓", "scroll"), ("c", "copy prompt"), ("esc", "back")];

pub fn draw(frame: &mut Frame, app: &mut App, colour: bool) {
    let area = frame.area().inner(ratatui::layout::Margin::new(1, 0));
    let width = usize::from(area.width);
    let footer = footer(app, width);
    let [top, middle, bottom] = Layout::vertical([
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(footer.len() as u16),
    ])
    .areas(area);
    let height = usize::from(middle.height);
    let body =
        if app.detail.is_some() { detail::lines(app, width, height) } else { board(app, width, height) };
    let mut put = |lines: Lines, area: Rect| frame.render_widget(Paragraph::new(lines), area);
    put(vec![title(app, width)], top);
    put(body, middle);
    put(footer, bottom);
    if !colour {
        frame.buffer_mut().content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
    }
}

/// What is urgent gets its room first, and the timeline gets the rest.
fn board(app: &App, width: usize, height: usize) -> Lines {
    let mut lines = next_step(app, width);
    lines.extend(warnings(app, width, (height / 5).max(2)));
    let free = height.saturating_sub(lines.len() + 2);
    let room = free.saturating_sub(app.timeline.len().min(height / 7)).max(free.min(app.roles().len() + 2));
    lines.extend(roles::lines(app, width, room));
    lines.extend((height > lines.len() + 4).then(Line::default));
    lines.push(heading("Timeline", width));
    lines.extend(app.timeline.iter().map(|entry| event(app, entry, width)));
    lines.extend(app.timeline.is_empty().then(|| "Freezes and handovers will show here.".dim().into()));
    lines
}

fn title(app: &App, width: usize) -> Line<'static> {
    let overview = &app.overview;
    let status = if app.fault.is_some() { "stale" } else { overview.status };
    let badge = Span::from(format!(" {} ", status.to_uppercase())).bold().reversed();
    let installed = || overview.hosts.iter().filter(|host| host.installed);
    let firing: Vec<_> =
        installed().filter(|host| host.seen_firing.is_some()).map(|host| host.name).collect();
    let hooks = match (firing.is_empty(), installed().next()) {
        (false, _) => format!("hooks: {}", firing.join(", ")),
        (true, Some(_)) => "hooks not seen firing yet".into(),
        (true, None) => "no hooks: the gate is advisory".into(),
    };
    let room = width.saturating_sub(badge.width() + hooks.len() + 2).max(12);
    let badge = if status == "active" { badge.green() } else { badge.red() };
    Line::from(vec![badge, " ".into(), cell(&app.project, room).bold(), " ".into(), hooks.dim()])
}

pub(super) fn heading(name: &str, width: usize) -> Line<'static> {
    let name = Span::from(fit(name, width)).bold();
    let rule = "─".repeat(width.saturating_sub(name.width() + 1));
    Line::from(vec![name, " ".into(), rule.dim()])
}

/// At most `most` lines; the last takes what it can of the rest.
fn paragraph(text: &str, width: usize, most: usize) -> Vec<String> {
    let mut lines = wrap(&text::one_line(text), width);
    if lines.len() > most {
        let rest = lines.split_off(most - 1).join(" ");
        lines.push(fit(&rest, width));
    }
    lines
}

fn next_step(app: &App, width: usize) -> Lines {
    let overview = &app.overview;
    let (place, step) = directions(app);
    let action = overview.next_action.as_deref().unwrap_or("Nothing is frozen yet.");
    let mut lines = vec![Line::default(), heading(&place, width)];
    lines.extend(paragraph(action, width, 3).into_iter().map(|line| line.bold().cyan().into()));
    lines.extend(paragraph(&step, width, 2).into_iter().map(Line::from));
    let later = overview
        .after_that
        .iter()
        .filter(|_| overview.requests.is_empty())
        .map(|work| format!("After that, {}: {}", work.owner, work.action));
    lines.extend(later.map(|line| fit(&line, width).dim().into()));
    lines.push(Line::default());
    lines
}

/// Where the next action happens, and what the person does to get it going.
fn directions(app: &App) -> (String, String) {
    let Overview { status, team, next_owner, next_window: role, requests, incidents, roles, .. } =
        &app.overview;
    let is_selected = app.selected().is_some_and(|selected| selected.name == *role);
    let copy = if is_selected { "press c".into() } else { format!("select {role}, press c") };
    let is_open =
        roles.iter().any(|it| it.name == *role && it.window.as_ref().is_some_and(|window| !window.ended));
    let for_you = |step: &str| ("Next, for you".into(), step.into());
    match (next_owner.as_deref(), incidents.first(), requests.first()) {
        (_, Some(_), _) => (format!("Next, for you or the {role}"), String::new()),
        (Some(USER), _, _) if *status == "paused" => for_you("Or press u here."),
        (Some(USER), _, Some(request)) if *status == "active" => (
            format!("The {} asks you", request.owner),
            "Reply in its window, or run `handoff answer 'your answer'`.".into(),
        ),
        (Some(USER), _, _) => for_you(""),
        (None, _, _) if !team => for_you("`handoff freeze --next 'one action'` saves where the work stands."),
        _ => (
            if *team { format!("Next, in the {role} window") } else { "Next".into() },
            match is_open {
                true => format!("Go to that window. For a new one, {copy} and paste."),
                false => format!("Open a window, {copy} to copy its prompt, and paste."),
            },
        ),
    }
}

fn warnings(app: &App, width: usize, most: usize) -> Lines {
    let overview = &app.overview;
    let fault = app.fault.iter().map(|fault| format!("The board is out of date: {fault}"));
    let incidents = overview.incidents.iter().map(|it| format!("Incident {}: {}", it.id, it.summary));
    let requests = overview.requests.iter().filter(|it| overview.next_action.as_ref() != Some(&it.action));
    let requests = requests.map(|it| format!("The {} asks: {}", it.owner, it.action));
    let all: Vec<_> = fault.chain(incidents).chain(overview.alerts.iter().cloned()).chain(requests).collect();
    if all.is_empty() {
        return Lines::new();
    }
    let name = match all.len().saturating_sub(most) {
        0 => "Attention".into(),
        more => format!("Attention ({more} more in `handoff status`)"),
    };
    let shown =
        all.iter().take(most).flat_map(|warning| paragraph(warning, width, (most / all.len()).max(1)));
    [heading(&name, width)]
        .into_iter()
        .chain(shown.map(|line| line.red().into()))
        .chain([Line::default()])
        .collect()
}

/// `now`, `5m`, `3h`, `12d`.
pub(super) fn short_age(elapsed: crate::time::Span) -> String {
    match elapsed.num_minutes() {
        ..1 => "now".into(),
        minutes @ 1..120 => format!("{minutes}m"),
        120..2880 => format!("{}h", elapsed.num_hours()),
        _ => format!("{}d", elapsed.num_days()),
    }
}

fn event(app: &App, entry: &Entry, width: usize) -> Line<'static> {
    const WHO: usize = 24;
    let receiver = entry.to.as_ref().filter(|_| ["freeze", "done"].contains(&entry.verb.as_str()));
    let who = match receiver {
        Some(to) => cell(&format!("{} → {to}", entry.by), WHO).cyan(),
        None if entry.verb == "blocked" => cell("wrong paste, stopped", WHO).yellow(),
        None => cell(&format!("{}: {}", entry.by, entry.verb), WHO).into(),
    };
    let age = format!("{:>4}  ", short_age(app.now - entry.at));
    Line::from(vec![age.dim(), who, " ".into(), fit(&entry.summary, width.saturating_sub(WHO + 7)).into()])
}

fn footer(app: &App, width: usize) -> Lines {
    let keys: &[_] = if app.detail.is_some() { &DETAIL_KEYS } else { &BOARD_KEYS };
    let keys = keys.iter().flat_map(|(key, what)| [key.bold(), format!(" {what}  ").dim()]).collect();
    let message = app.message.iter().flat_map(|message| paragraph(message, width, 3));
    message.map(|line| line.yellow().bold().into()).chain([keys]).collect()
}
