//! `answer`: the person's reply to a `freeze --to user`.

use serde::Serialize;

use super::transaction::write;
use super::{Context, Outcome, pick};
use crate::error::{Error, Result};
use crate::model::Action;
use crate::text;

#[derive(Debug, Serialize)]
pub struct Answered {
    pub role: String,
    pub request: String,
}

/// `which` names a request by number or text; the oldest by default.
pub fn answer(context: &Context, reply: &str, which: Option<&str>) -> Result<Outcome<Answered>> {
    write(context, "answer", |state| {
        state.require_person("answer a request")?;
        let (mut status, reply) = (state.status()?, state.required("answer", reply)?);
        let texts: Vec<_> = status.requests.iter().map(|request| request.action.clone()).collect();
        let index = pick::item(&texts, which.unwrap_or("1")).ok_or_else(|| {
            Error::failed("there is no such request waiting for you").hint("`handoff status` lists them.")
        })?;
        let Action { owner: role, action: request } = status.requests.remove(index);
        state.describe(&reply);
        if state.config.roles.contains_key(&role) {
            let asked = request.trim_end_matches('…');
            let outcome = format!(
                "You asked: {}\nThe user answered: {}",
                text::clip(&request, 1000),
                text::clip(&reply, 3000)
            );
            let mut pointer = state.replaceable_pointer(&role)?;
            pointer.amend(|pointer| {
                pointer.questions.retain(|question| !question.starts_with(asked));
                if pointer.next_action.contains(asked) {
                    pointer.next_action = format!("Carry on. {outcome}");
                } else {
                    pointer.decisions.push(outcome);
                }
            });
            state.save_pointer(&role, &pointer)?;
            state.append_note(&role, &state.dated_item(&format!("Asked: {request}\nAnswered: {reply}")))?;
            status.work = Some(Action { owner: role.clone(), action: pointer.next_action });
        }
        state.save_status(&status)?;
        Ok(Answered { role, request })
    })
}
