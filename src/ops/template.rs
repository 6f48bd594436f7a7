use serde::Serialize;

use super::transaction::{read, write};
use super::{Context, Outcome};
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::model::Layout;
use crate::render::{self, Template};

use super::state::State;

#[derive(Debug, Serialize)]
pub struct Listed {
    #[serde(flatten)]
    pub template: Template,
    /// The user's override, if there is one.
    pub path: Option<String>,
}

fn listed(state: &State, template: Template) -> Listed {
    Listed { template, path: Some(template.override_path()).filter(|path| state.files.exists(path)) }
}

pub fn list(context: &Context) -> Result<Outcome<Vec<Listed>>> {
    read(context, |state| Ok(render::ALL.iter().map(|template| listed(state, *template)).collect()))
}

/// Copies built-in templates out to be edited; with no names, all of them. An override is never replaced.
pub fn eject(context: &Context, names: &[String]) -> Result<Outcome<Vec<Listed>>> {
    let named = names.iter().map(|name| Template::named(name)).collect::<Result<Vec<_>>>()?;
    let templates = if named.is_empty() { render::ALL } else { &named };
    write(context, "template", |state| {
        state.authorise(Gate::closed)?;
        state.describe("ejected");
        for template in templates {
            let path = template.override_path();
            if state.files.exists(&path) {
                state.warn(format!("{path} is there already, and stays as it is"));
            } else {
                state.files.write(&path, template.source.into())?;
            }
        }
        Ok(templates.iter().map(|template| listed(state, *template)).collect())
    })
}

pub(super) fn faults(state: &State) -> Vec<Error> {
    let mut names = state.project.folder.list(Layout::TEMPLATES);
    names.sort();
    let check = |name: &String| {
        let path = format!("{}/{name}", Layout::TEMPLATES);
        let template = render::ALL.iter().find(|template| template.file == name);
        let template = template.ok_or_else(|| {
            Error::at(&path, 1, "no template has this name").hint("See `handoff template list`.")
        })?;
        template.render_source(&state.text(&path)?, &template.sample())
    };
    names.iter().filter(|name| !name.starts_with('.')).filter_map(|name| check(name).err()).collect()
}

/// Renders each override with sample values.
pub fn check(context: &Context) -> Result<Outcome<Vec<Listed>>> {
    let mut faults = read(context, |state| Ok(faults(state)))?.value.into_iter();
    let overrides =
        list(context)?.map(|all| all.into_iter().filter(|listed| listed.path.is_some()).collect());
    Ok(Outcome {
        problem: faults.next(),
        warnings: faults.map(|fault| fault.with_hint()).collect(),
        ..overrides
    })
}
