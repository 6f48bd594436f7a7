//! The resume prompt's budget: a fixed cost however much was frozen, with every cut announced.

use serde::Serialize;
use serde_json::{Value, json};

use super::RESUME;
use crate::model::{Address, Status};
use crate::text;

pub const LIMIT: usize = 8000;
/// Bytes an item and items a list, from generous to bare.
const ALLOWANCES: [(usize, usize); 5] = [(700, 10), (300, 6), (160, 4), (100, 2), (50, 1)];

/// Everything that a prompt may say, uncut.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Prompt {
    pub role: String,
    pub charter: String,
    pub freeze: String,
    pub solo: bool,
    pub allowed: bool,
    /// What an open gate lets the role change.
    pub scope: String,
    pub reasons: Vec<String>,
    pub remedies: Vec<String>,
    pub constraints: Vec<String>,
    pub status_file: String,
    pub board_file: String,
    pub handoff_file: String,
    pub next_action: String,
    pub from: String,
    /// The task, phase and section.
    pub place: String,
    pub note: String,
    pub blockers: Vec<String>,
    pub questions: Vec<String>,
    pub completed: Vec<String>,
    pub decisions: Vec<String>,
    pub verification: String,
    pub other_tasks: Vec<String>,
    /// Records newer than the handoff, and damage.
    pub alerts: Vec<String>,
    pub age: String,
    pub changes: Vec<String>,
    /// What the hooks saw after the last freeze.
    pub unfrozen: Vec<String>,
    pub reading: Vec<String>,
    pub lessons: Vec<String>,
    /// Where the whole text is.
    pub rest: String,
}

/// Cuts every text and list but the verdict and the constraints, and says whether it had to.
fn cut(values: &mut Value, bytes: usize, items: usize) -> bool {
    const WHOLE: [&str; 11] = [
        "role",
        "freeze",
        "scope",
        "reasons",
        "remedies",
        "constraints",
        "verification",
        "rest",
        "status_file",
        "board_file",
        "handoff_file",
    ];
    let mut any = false;
    let mut shorten = |value: &mut Value, bytes: usize| {
        if let Some(long) = value.as_str().filter(|text| text.len() > bytes) {
            *value = text::clip(long, bytes).into();
            any = true;
        }
    };
    let mut dropped = false;
    for (key, value) in
        values.as_object_mut().into_iter().flatten().filter(|(key, _)| !WHOLE.contains(&key.as_str()))
    {
        let (bytes, items) = match key.as_str() {
            "next_action" => (bytes * 5, items),
            "reading" => (bytes.max(300), items * 2 + 3),
            _ => (bytes, items),
        };
        shorten(value, bytes);
        if let Some(list) = value.as_array_mut() {
            let extra = list.len().saturating_sub(items);
            list.truncate(items);
            list.iter_mut().for_each(|item| shorten(item, bytes));
            list.extend((extra > 0).then(|| json!(format!("… and {extra} more"))));
            dropped |= extra > 0;
        }
    }
    any || dropped
}

impl Prompt {
    /// `render` is the resume template, which may be a user's. The address line and the limit are not up to it.
    pub fn fit(&self, address: &Address, render: &dyn Fn(&Value) -> String) -> String {
        let whole = json!(self);
        let attempt = |whole: &Value, (bytes, items), render: &dyn Fn(&Value) -> String| {
            let mut values = whole.clone();
            values["cut"] = cut(&mut values, bytes, items).into();
            format!("{address}\n{}", render(&values))
        };
        let fitting = |whole: &Value, render: &dyn Fn(&Value) -> String| {
            let mut prompts = ALLOWANCES.into_iter().map(|allowance| attempt(whole, allowance, render));
            prompts.find(|prompt| prompt.len() <= LIMIT)
        };
        let built_in = |values: &Value| RESUME.render(values);
        // Cutting an override's output could cut the verdict.
        let without_override = || {
            let notice =
                format!("{} was not used: its prompt is over {LIMIT} bytes.\n", RESUME.override_path());
            fitting(&whole, &|values| built_in(values) + &notice)
        };
        fitting(&whole, render).or_else(without_override).unwrap_or_else(|| {
            let mut values = whole.clone();
            // Only a hand edit gets constraints past their own limit.
            values["constraints"] = json!([format!(
                "They are over the limit of {} bytes, so read all {} in {} before anything else.",
                Status::CONSTRAINT_BYTES,
                self.constraints.len(),
                self.status_file
            )]);
            let prompt = attempt(&values, ALLOWANCES[3], &built_in);
            let notice = format!("\nCut to fit. The rest is in {}.\n", self.rest);
            if prompt.len() <= LIMIT {
                prompt
            } else {
                format!("{}{notice}", text::clip(&prompt, LIMIT.saturating_sub(notice.len())))
            }
        })
    }
}
