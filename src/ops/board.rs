use serde::Serialize;

use super::state::State;
use super::transaction::{read, write};
use super::{Context, Outcome};
use crate::error::Result;
use crate::model::Permission;
use crate::model::role::{self, UNASSIGNED};

#[derive(Debug, Serialize)]
pub struct Rows {
    pub roles: Vec<Row>,
}

#[derive(Debug, Serialize)]
pub struct Row {
    pub name: String,
    pub mutation: Permission,
}

fn rows(state: &State) -> Result<Rows> {
    let board = state.board()?;
    state
        .gate()
        .config_fault
        .iter()
        .for_each(|fault| state.warn(format!("the gate is closed: {}", fault.with_hint())));
    let names = state.config.roles.keys().map(String::as_str).chain([UNASSIGNED]);
    Ok(Rows {
        roles: names.map(|name| Row { name: name.into(), mutation: board.permission(name) }).collect(),
    })
}

pub fn show(context: &Context) -> Result<Outcome<Rows>> {
    read(context, rows)
}

pub fn set(context: &Context, name: &str, permission: Permission) -> Result<Outcome<Rows>> {
    write(context, "board", |state| {
        state.authorise(|gate| gate.not_leading("change the board"))?;
        let name =
            if role::fold(name) == UNASSIGNED { UNASSIGNED.into() } else { state.config.role_named(name)? };
        state.board()?;
        state.describe(&format!("{name} is {}", permission.as_str()));
        state.set_permission(&name, Some(permission))?;
        rows(state)
    })
}
