//! `answer`: the person's reply to a `freeze --to user`.

use serde::Serialize;

use super::transaction::write;
use super::{Context, Outcome, pick};
use crate::error::{Error, Result};
use crate::model::{Action, Pointer, Task};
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
            Error::failed("there is no such request waiting for you").hint("`handoff status` lists those made with `freeze --to user`. Answer any other question in the role's window.")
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
                if pointer
                    .next_action
                    .strip_prefix(Pointer::ASKED)
                    .is_some_and(|rest| rest.starts_with(asked))
                {
                    pointer.next_action =
                        format!("{}\n{outcome}", pointer.action_after_request().unwrap_or("Carry on."));
                } else {
                    pointer.decisions.push(outcome);
                }
            });
            state.save_pointer(&role, &pointer)?;
            if let Some(task) =
                state.task(&pointer.task).ok().flatten().filter(|task| task.is_owned_by(&role))
            {
                state.save_task(&Task { next_action: pointer.next_action.clone(), ..task })?;
            }
            state.append_note(&role, &state.dated_item(&format!("Asked: {request}\nAnswered: {reply}")))?;
            if state.may_take_turn(&role, &status) {
                status.work = Some(Action { owner: role.clone(), action: pointer.next_action });
            }
        }
        state.save_status(&status)?;
        Ok(Answered { role, request })
    })
}
