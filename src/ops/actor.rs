//! Settles which role a caller has: its window's binding outranks anything that it says.

use super::Context;
use crate::gate::Denial;
use crate::model::role;
use crate::store::Project;
use crate::store::call::Call;
use crate::store::windows::WindowId;

#[derive(Clone, Debug, Default)]
pub struct Actor {
    /// `None` for a caller with no role of its own.
    pub role: Option<String>,
    pub window: Option<WindowId>,
    pub bound: bool,
    pub superseded: bool,
    pub person: bool,
    /// It claimed a role that is not its own.
    pub imposture: Option<Denial>,
}

impl Actor {
    pub fn of(context: &Context, project: &Project) -> Self {
        let (caller, folder) = (&context.caller, &project.folder);
        let flag = caller.role.as_deref().map(role::fold);
        let launched = caller.launch_role.as_deref().map(role::fold);
        if caller.person {
            return Self { role: flag.or(launched), person: true, ..Self::default() };
        }
        let own = caller.session.as_deref().map(WindowId::of);
        let announced = || {
            Call::new(caller.host?, &caller.verb, flag.as_deref(), caller.arguments.as_deref())
                .window(folder, context.now)
        };
        let is_known = |window: &WindowId| {
            caller.verb.is_empty() || window.notes(folder).is_some() || window.binding(folder).is_some()
        };
        let window = own.clone().filter(is_known).or_else(announced).or(own);
        let binding = window.as_ref().and_then(|window| window.binding(folder));
        let (bound, superseded) =
            (binding.is_some(), binding.as_ref().is_some_and(|binding| binding.superseded));
        let own_role = binding.map(|binding| binding.role).or(launched.clone());
        let imposture = match &own_role {
            Some(own) => [&flag, &launched]
                .into_iter()
                .flatten()
                .find(|claim| *claim != own)
                .map(|claim| Denial::other_role(own, claim)),
            // Where hooks fire, the lead is always bound.
            None if flag.as_ref() == Some(&project.config.lead)
                && window.as_ref().is_some_and(|window| window.notes(folder).is_some()) =>
            {
                Some(Denial::not_joinable(&project.config.lead, "it is the lead's"))
            }
            None => None,
        };
        Self { role: own_role.or(flag), window, bound, superseded, person: false, imposture }
    }
}
