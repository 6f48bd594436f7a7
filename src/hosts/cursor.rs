//! Cursor, from its documentation and others' recordings: it has not been run.
//! Through Claude Code's settings it sends its own payloads under that host's event names.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::fields::{Fields, mentions};
use super::install::{Hooks, Mcp, Setup, stdio_server};
use super::profile::{Moment, Profile, Traits};
use super::tools::Tools;
use super::{Answer, Event, Host, Usage, claude, wire};
use crate::error::Result;

pub(super) struct Cursor;

static PROFILE: Profile = Profile {
    name: "cursor",
    title: "Cursor",
    program: "cursor-agent",
    prompt_flag: None,
    markers: &["CURSOR_AGENT", "CURSOR_CONVERSATION_ID"],
    session_var: Some("CURSOR_CONVERSATION_ID"),
    // The editor can lose the start's context to a race.
    traits: Traits { context_at_start: false, event_after_compaction: false, unhooked_shell_input: false },
    trust_step: "Open the project in Cursor and trust the workspace.",
    gaps: &[
        "Built from Cursor's documentation and never run against it.",
        "It reports context use only as it compacts, too late for a warning.",
        "Reports differ on whether a prompt hook's context arrives, and it has no event after compaction.",
        "Tab edits cannot be blocked, and `cursor-agent -p` fires no prompt hook.",
        "A subagent's calls may not name their parent; in a team they then count as a window with no role.",
        "MCP calls do not name their server, so a closed gate also denies ours. The commands still work.",
    ],
    signs: &[".cursor", ".cursorrules"],
    events: &[
        ("sessionStart", Moment::Start),
        ("beforeSubmitPrompt", Moment::Prompt),
        ("preToolUse", Moment::BeforeTool),
        ("postToolUse", Moment::AfterTool),
        ("preCompact", Moment::BeforeCompaction),
        ("sessionEnd", Moment::End),
    ],
    borrows: claude::EVENTS,
    tools: Tools {
        read: "Read Grep Glob List LS SemanticSearch ReadLints WebSearch WebFetch Fetch Task TodoWrite \
               AskQuestion CreatePlan SwitchMode Await ListMcpResources FetchMcpResource",
        write: "Write Edit StrReplace ApplyPatch Delete EditNotebook",
        shell: "Shell Bash",
        our_prefix: None,
    },
    setup: Setup {
        hook_file: ".cursor/hooks.json",
        // No `failClosed`: with it, a teammate without a POSIX shell would be locked out.
        hooks: Hooks::Flat(|call| json!({"command": call.posix(), "timeout": call.seconds})),
        status_line: false,
        skills: ".agents/skills",
        instructions: &["AGENTS.md"],
        mcp: Mcp::Json { files: &[".cursor/mcp.json"], key: "mcpServers", server: stdio_server },
    },
};

impl Host for Cursor {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn decode(&self, event: &str, payload: &[u8]) -> Result<Option<Event>> {
        wire::decode(&PROFILE, event, payload, |event, fields| {
            let first_root = || fields.get::<Vec<PathBuf>>("workspace_roots")?.into_iter().next();
            event.cwd = event.cwd.take().or_else(first_root);
            event.parent = fields.text("parent_conversation_id").filter(|parent| *parent != event.session);
            event.subagent = event.parent.is_some();
            event.window_size = fields.number("context_window_size");
            // Only `preCompact` has a count, so it is also the count at which Cursor compacts.
            event.usage = fields.number("context_tokens").and_then(|used| Usage::new(used, used));
        })
    }

    fn encode(&self, event: &str, answer: &Answer) -> String {
        match (PROFILE.moment(event), answer) {
            // Recordings show the model getting `user_message`, the documentation says `agent_message`.
            (Some(Moment::BeforeTool), Answer::Deny(reason)) => {
                json!({"permission": "deny", "user_message": reason, "agent_message": reason})
            }
            (Some(Moment::Prompt), Answer::BlockPrompt(reason)) => {
                json!({"continue": false, "user_message": reason})
            }
            (Some(Moment::Start | Moment::Prompt | Moment::AfterTool), Answer::Context(text)) => {
                json!({"additional_context": text})
            }
            (Some(Moment::BeforeCompaction), Answer::Notice(text)) => json!({"user_message": text}),
            _ => return wire::NO_OPINION.into(),
        }
        .to_string()
    }

    /// Its transcript holds no counts.
    fn transcript(&self, _event: &Event, _home: Option<&Path>) -> Option<PathBuf> {
        None
    }
}

pub(super) fn sent(payload: &[u8]) -> bool {
    mentions(payload, "\"cursor_version\"")
        && Fields::parse(payload).is_ok_and(|fields| fields.has("cursor_version"))
}
