use serde::Serialize;

use super::transaction::{read, write};
use super::{Context, Outcome};
use crate::error::{Error, Result};
use crate::model::{Layout, Permission, Role, role};
use crate::{store, text};

#[derive(Debug, Serialize)]
pub struct Listed {
    pub name: String,
    #[serde(flatten)]
    pub settings: Role,
    pub lead: bool,
    pub default: bool,
}

#[derive(Default)]
pub struct NewRole {
    pub name: String,
    /// A role to copy.
    pub like: Option<String>,
    pub charter: Option<String>,
    pub write: Vec<String>,
    pub commands: Vec<String>,
}

pub fn list(context: &Context) -> Result<Outcome<Vec<Listed>>> {
    read(context, |state| {
        let config = state.config;
        let listed = |(name, settings): (&String, &Role)| Listed {
            name: name.clone(),
            settings: settings.clone(),
            lead: *name == config.lead,
            default: *name == config.default_role,
        };
        Ok(config.roles.iter().map(listed).collect())
    })
}

pub fn add(context: &Context, new: &NewRole) -> Result<Outcome<Listed>> {
    write(context, "role", |state| {
        state.authorise(|gate| gate.not_leading("change the roles"))?;
        let name = role::new_name(&new.name)?;
        let text = state.text(Layout::CONFIG)?;
        let config = store::config::parse(&text)?;
        if config.roles.contains_key(&name) {
            return Err(Error::failed(format!("there is already a role {name}"))
                .hint(format!("Edit [roles.{name}] in {}.", Layout::CONFIG)));
        }
        let mut settings = match &new.like {
            Some(like) => config.roles[&config.role_named(like)?].clone(),
            None => Role::default(),
        };
        new.charter.iter().for_each(|charter| settings.charter = text::one_line(&state.redact(charter)));
        for (list, given) in [(&mut settings.write, &new.write), (&mut settings.commands, &new.commands)] {
            if !given.is_empty() {
                *list = given.iter().map(|item| state.redact(item)).collect();
            }
        }
        state.board()?;
        state.describe(&format!("added {name}"));
        state.files.write(Layout::CONFIG, store::config::with_role(&text, &name, Some(&settings))?)?;
        state.set_permission(&name, Some(Permission::Allowed))?;
        Ok(Listed { name, settings, lead: false, default: false })
    })
}

#[derive(Debug, Serialize)]
pub struct Removed {
    pub name: String,
    /// Where its handoff went.
    pub archive: Option<String>,
}

pub fn remove(context: &Context, name: &str) -> Result<Outcome<Removed>> {
    write(context, "role", |state| {
        state.authorise(|gate| gate.not_leading("change the roles"))?;
        let config = state.config;
        let name = config.role_named(name)?;
        let uses = [
            ("lead", config.lead.as_str()),
            ("default_role", &config.default_role),
            ("[mirror] role", config.mirrored_role()),
        ];
        if let Some((key, _)) = uses.iter().find(|(_, role)| *role == name) {
            return Err(Error::refused(format!("{name} is the {key} in {}", Layout::CONFIG))
                .hint("Name another role there first."));
        }
        state.board()?;
        state.describe(&format!("removed {name}"));
        let settings = store::config::with_role(&state.text(Layout::CONFIG)?, &name, None)?;
        state.files.write(Layout::CONFIG, settings)?;
        state.set_permission(&name, None)?;
        let path = state.layout.pointer(&name);
        let archive = state
            .files
            .read(&path)?
            .map(|text| state.keep_verbatim(&format!("Last handoff of {name}"), &path, &text))
            .transpose()?;
        state.files.plan(&path, None)?;
        let owned = state.tasks(Some(&name)).tasks.iter().filter(|task| task.is_open()).count();
        if owned > 0 {
            state.warn(format!(
                "{name} still owns {}; `handoff task set ID --owner ROLE` passes one on",
                text::count(owned, "open task")
            ));
        }
        Ok(Removed { name, archive })
    })
}
