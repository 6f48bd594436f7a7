use serde::Serialize;

use super::transaction::read;
use super::{Context, Outcome};
use crate::error::Result;
use crate::model::Address;
use crate::text;

#[derive(Debug, Serialize)]
pub struct Addressed {
    pub role: String,
    pub prompt: String,
}

/// Puts an address line above any prompt. Nothing is stored.
pub fn address(context: &Context, role: &str, prompt: &str) -> Result<Outcome<Addressed>> {
    read(context, |state| {
        let role = state.config.role_named(role)?;
        let address = Address { to: role.clone(), project: Some(state.config.project.clone()), freeze: None };
        let prompt = format!("{address}\n{}", text::printable(text::without_bom(prompt)));
        Ok(Addressed { role, prompt: format!("{}\n", prompt.trim_end()) })
    })
}
