//! Where the project's files are and which windows are open, for the front ends that keep running.

use std::path::PathBuf;

use super::Context;
use crate::error::Result;
use crate::model::Layout;
use crate::store::windows;

pub struct Outline {
    pub root: PathBuf,
    pub layout: Layout,
    /// The roles that open windows of the caller's host have.
    pub open_roles: Vec<String>,
}

pub fn outline(context: &Context) -> Result<Outline> {
    let project = context.project()?;
    let mut open_roles: Vec<_> = windows::holders(&project.folder)
        .into_iter()
        .filter(|holder| !holder.notes.ended && Some(holder.binding.host.as_str()) == context.caller.host)
        .map(|holder| holder.binding.role)
        .collect();
    open_roles.sort_unstable();
    open_roles.dedup();
    Ok(Outline { root: project.location.root.clone(), layout: project.layout.clone(), open_roles })
}
