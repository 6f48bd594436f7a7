//! `handoff watch`: the board that a person keeps open beside the agent windows.

mod app;
mod changes;
mod detail;
mod roles;
mod screen;
mod view;

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use ratatui::crossterm::event::{self, Event, KeyEventKind};

pub use app::{App, Request};
pub use changes::Changes;
pub use screen::Screen;
pub use view::draw;

use crate::error::{Error, Result};
use crate::ops::{self, Context};
use crate::platform::HeldSignals;
use crate::{clipboard, environment};

/// How long a signal or a change may go unnoticed. It also makes one refresh of a burst of writes.
const GLANCE: Duration = Duration::from_millis(200);
/// Ages are in minutes.
const AGEING: Duration = Duration::from_secs(60);
/// Where the system gives no notice of changes.
const POLLING: Duration = Duration::from_secs(2);
/// No key is read while a write waits for the lock.
const PATIENCE: Duration = Duration::from_secs(3);

pub fn run(start: &Context) -> Result<()> {
    let app = App::open(start)?;
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Error::usage("the live board needs a terminal").hint("Use `handoff status` here."));
    }
    // Declared first, so that a signal takes effect only once the terminal is restored.
    let signals = HeldSignals::hold();
    Screen::enter().and_then(|mut screen| show(start, app, &mut screen, &signals)).map_err(|error| {
        Error::failed(format!("the terminal failed: {error}")).hint("Use `handoff status` here.")
    })
}

fn show(start: &Context, mut app: App, screen: &mut Screen, signals: &HeldSignals) -> io::Result<()> {
    let context = || {
        let mut context = environment::context(start.cwd.clone(), start.caller.clone());
        context.patience = PATIENCE;
        context
    };
    let colour = environment::variable("NO_COLOR").is_none();
    let mut changes = Changes::default();
    let mut due = Instant::now();
    while !signals.arrived() {
        let is_stale = changes.take() || Instant::now() >= due;
        if is_stale {
            // Watch first and read second, so that no write falls between the two.
            let is_watched = ops::outline::outline(&context()).is_ok_and(|outline| changes.follow(&outline));
            app.refresh(&context());
            due = Instant::now() + if is_watched { AGEING } else { POLLING };
            screen.terminal.draw(|frame| draw(frame, &mut app, colour))?;
        }
        if !event::poll(GLANCE)? {
            continue;
        }
        if let Event::Key(key) = event::read()?
            && key.kind == KeyEventKind::Press
        {
            match app.press(&context(), key) {
                Some(Request::Quit) => break,
                Some(Request::Copy(resume)) => app.copied(&resume, clipboard::copy(&resume.prompt)),
                None => {}
            }
        }
        screen.terminal.draw(|frame| draw(frame, &mut app, colour))?;
    }
    Ok(())
}
