//! What each hook event does. Hooks run no checks, and write only local files unless a role is first used.

mod before_tool;
mod briefing;
mod context_watch;
mod lineage;
mod prompt;
mod session;
mod work;

pub use before_tool::{failure, is_plain_read};

use super::Context;
use super::window::{self, Claim};
use crate::error::Result;
use crate::hosts::{Answer, Event, Host, What};
use crate::store::windows::WindowId;
use crate::store::{Location, Project};

/// One event in one window. A subagent's events belong to its parent's window.
struct Hook<'a> {
    context: &'a Context<'a>,
    project: &'a Project<'a>,
    host: &'a dyn Host,
    event: &'a Event,
    window: WindowId,
}

/// `parts` is the classified command of a shell tool, if [`is_plain_read`] has parsed it already.
pub fn handle(
    mut context: Context,
    location: Location,
    host: &dyn Host,
    event: &Event,
    parts: Vec<crate::gate::shell::Part>,
) -> Result<Answer> {
    let project = Project::open(location, context.disk)?;
    let window = WindowId::of(context.caller.session.insert(lineage::top_session(&project.folder, event)));
    let hook = Hook { context: &context, project: &project, host, event, window };
    hook.bind_launch_role();
    match &event.what {
        What::BeforeTool(tool) => before_tool::judge(&hook, tool, parts),
        what => session::follow(&hook, what),
    }
}

impl Hook<'_> {
    fn bind_launch_role(&self) {
        let Some(Ok(role)) =
            self.context.caller.launch_role.as_deref().map(|role| self.project.config.role_named(role))
        else {
            return;
        };
        if !self.event.subagent
            && self.event.what != What::End
            && self.window.binding(&self.project.folder).is_none()
        {
            // Until this succeeds the variable alone gives the role.
            let _ = window::take(self.context, self.project, &self.window, &role, Claim::Given);
        }
    }
}
