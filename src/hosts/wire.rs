//! The payload and answer shapes that began with Claude Code and that most hosts share.

use serde_json::json;

use super::fields::Fields;
use super::profile::{Moment, Profile};
use super::{Answer, Event, Source, What};
use crate::error::Result;

pub(super) const NO_OPINION: &str = "{}";

/// Decodes the shared fields, then lets the host add what is its own.
pub(super) fn decode(
    profile: &Profile,
    event: &str,
    payload: &[u8],
    refine: impl FnOnce(&mut Event, &Fields),
) -> Result<Option<Event>> {
    let Some(moment) = profile.moment(event) else { return Ok(None) };
    let fields = Fields::parse(payload)?;
    let tool = || -> Result<_> {
        let name = fields.required(&["tool_name", "toolName"])?;
        Ok(profile.tools.call(name, &fields, if fields.has("toolArgs") { "toolArgs" } else { "tool_input" }))
    };
    let what = match moment {
        Moment::Start => What::Start(match fields.get("source") {
            Some("clear") => Source::Clear,
            Some("resume") => Source::Resume,
            Some("compact") => Source::Compact,
            _ => Source::Fresh,
        }),
        Moment::Prompt => What::Prompt(fields.text("prompt").unwrap_or_default()),
        Moment::BeforeTool => What::BeforeTool(tool()?),
        Moment::AfterTool => What::AfterTool(tool()?),
        Moment::BeforeCompaction => What::BeforeCompaction { certain: true },
        Moment::AfterCompaction => What::AfterCompaction,
        Moment::End => What::End,
    };
    let mut event = Event {
        subagent: fields.has("agent_id"),
        cwd: fields.path("cwd"),
        transcript: fields.first_text(&["transcript_path", "transcriptPath"]).map(Into::into),
        ..Event::new(fields.required(&["session_id", "sessionId", "conversation_id"])?, what)
    };
    refine(&mut event, &fields);
    Ok(Some(event))
}

/// Codex discards an answer with one key that it does not know, so each holds nothing extra.
pub(super) fn encode(profile: &Profile, event: &str, answer: &Answer) -> String {
    match (profile.moment(event), answer) {
        (Some(Moment::BeforeTool), Answer::Deny(reason)) => json!({"hookSpecificOutput": {
            "hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": reason,
        }}),
        (Some(Moment::Prompt), Answer::BlockPrompt(reason)) => json!({"decision": "block", "reason": reason}),
        (
            Some(Moment::Start | Moment::Prompt | Moment::BeforeTool | Moment::AfterTool),
            Answer::Context(text),
        ) => {
            json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}})
        }
        (Some(moment), Answer::Notice(text)) if moment != Moment::End => json!({"systemMessage": text}),
        _ => return NO_OPINION.into(),
    }
    .to_string()
}
