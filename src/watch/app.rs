//! What the board knows, and what each key does.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::error::Result;
use crate::ops::history::Entry;
use crate::ops::resume::Resume;
use crate::ops::status::{Overview, RoleOverview};
use crate::ops::task::Shown;
use crate::ops::{self, Context};
use crate::time::Time;

const OPERATIONS_READ: usize = 60;
/// Operations that move neither work nor a gate.
const BOOKKEEPING: [&str; 6] = ["task", "note", "lesson", "rotate", "template", "init"];
const PAGE: usize = 10;

pub struct App {
    pub(super) project: String,
    pub(super) now: Time,
    pub(super) overview: Overview,
    pub(super) timeline: Vec<Entry>,
    /// Why the last refresh failed. The board is out of date while this is set.
    pub(super) fault: Option<String>,
    /// The answer to the last key.
    pub(super) message: Option<String>,
    pub(super) detail: Option<Detail>,
    /// The person's choice, until the work moves to another window.
    chosen: Option<String>,
    asked_to_unpause: bool,
}

/// The selected role and its task, in place of the board.
#[derive(Default)]
pub(super) struct Detail {
    pub task: Option<Result<Shown>>,
    pub scroll: usize,
}

/// What a key asks of the terminal.
pub enum Request {
    Quit,
    Copy(Box<Resume>),
}

fn timeline(context: &Context) -> Result<Vec<Entry>> {
    let mut entries = ops::history::log(context, OPERATIONS_READ)?.value;
    entries.retain(|entry| !BOOKKEEPING.iter().any(|verb| entry.verb.starts_with(verb)));
    Ok(entries)
}

impl App {
    pub fn open(context: &Context) -> Result<Self> {
        let root = ops::outline::outline(context)?.root;
        Ok(Self {
            project: root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            now: context.now,
            overview: ops::status::status(context)?.value,
            timeline: timeline(context)?,
            fault: None,
            message: None,
            detail: None,
            chosen: None,
            asked_to_unpause: false,
        })
    }

    pub fn refresh(&mut self, context: &Context) {
        let next_window = self.overview.next_window.clone();
        match ops::status::status(context).and_then(|status| Ok((status.value, timeline(context)?))) {
            Ok(fresh) => ((self.overview, self.timeline), self.now, self.fault) = (fresh, context.now, None),
            Err(fault) => self.fault = Some(fault.with_hint()),
        }
        if self.overview.next_window != next_window && self.detail.is_none() {
            self.chosen = None;
        }
        self.read_task(context);
    }

    /// A solo user is shown no role that they have not used.
    pub(super) fn roles(&self) -> Vec<&RoleOverview> {
        let Overview { roles, team, next_window, .. } = &self.overview;
        roles.iter().filter(|role| *team || role.name == *next_window || role.age.is_some()).collect()
    }

    pub(super) fn selected(&self) -> Option<&RoleOverview> {
        let roles = self.roles();
        let named = |name: &String| roles.iter().copied().find(|role| role.name == *name);
        self.chosen.iter().chain([&self.overview.next_window]).find_map(named).or(roles.first().copied())
    }

    pub fn press(&mut self, context: &Context, key: KeyEvent) -> Option<Request> {
        let is_confirming = std::mem::take(&mut self.asked_to_unpause);
        self.message = None;
        if key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT) {
            return (key.modifiers == KeyModifiers::CONTROL && key.code == KeyCode::Char('c'))
                .then_some(Request::Quit);
        }
        match key.code {
            KeyCode::Char('y') if is_confirming => {
                let lifted = ops::pause::unpause(context);
                self.report(context, lifted.map(|_| "Active: work may go on."));
            }
            _ if is_confirming => {}
            KeyCode::Char('q') | KeyCode::Esc | KeyCode::Enter if self.detail.is_some() => self.detail = None,
            KeyCode::Char('q') => return Some(Request::Quit),
            KeyCode::Enter => {
                self.step(0);
                self.detail = Some(Detail::default());
                self.read_task(context);
            }
            KeyCode::Up | KeyCode::Char('k') => self.step(-1),
            KeyCode::Down | KeyCode::Char('j') => self.step(1),
            KeyCode::PageUp => self.step(-PAGE.cast_signed()),
            KeyCode::PageDown => self.step(PAGE.cast_signed()),
            KeyCode::Char('c') => match ops::resume::resume(context, Some(&self.selected()?.name)) {
                Ok(outcome) => return Some(Request::Copy(outcome.value.into())),
                Err(error) => self.message = Some(error.with_hint()),
            },
            KeyCode::Char('p') => {
                let paused = ops::pause::pause(context, None);
                self.report(context, paused.map(|_| "Paused: every role may only read."));
            }
            KeyCode::Char('u') if self.overview.status == "active" => {
                self.message = Some("Nothing is paused.".into());
            }
            KeyCode::Char('u') => {
                self.asked_to_unpause = true;
                self.message = Some("Let the agents change things again? Press y to unpause.".into());
            }
            _ => {}
        }
        None
    }

    /// Says what became of a [`Request::Copy`].
    pub fn copied(&mut self, Resume { role, allowed, .. }: &Resume, way: Result<&str>) {
        let prompt = if *allowed { "prompt" } else { "read-only prompt" };
        self.message = Some(match way {
            Ok(way) => format!("Copied the {role}'s {prompt} through {way}. Paste it into that window."),
            Err(error) => format!("{}. `handoff resume {role}` prints the prompt.", error.message),
        });
    }

    fn report(&mut self, context: &Context, result: Result<&str>) {
        self.message = Some(result.map_or_else(|error| error.with_hint(), String::from));
        self.refresh(context);
    }

    /// Scrolls the detail if that is open, and otherwise moves the selection.
    fn step(&mut self, by: isize) {
        if let Some(detail) = &mut self.detail {
            detail.scroll = detail.scroll.saturating_add_signed(by);
            return;
        }
        let (roles, selected) = (self.roles(), self.selected().map(|role| &role.name));
        let index = roles.iter().position(|role| Some(&role.name) == selected).unwrap_or(0);
        self.chosen =
            roles.get(index.saturating_add_signed(by)).or(roles.last()).map(|role| role.name.clone());
    }

    fn read_task(&mut self, context: &Context) {
        let id = self.selected().and_then(|role| Some(role.task.as_ref()?.id.clone()));
        if let Some(detail) = &mut self.detail {
            detail.task = id.map(|id| ops::task::show(context, &id).map(|outcome| outcome.value));
        }
    }
}
