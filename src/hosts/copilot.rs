//! GitHub Copilot CLI. Through Claude Code's settings it sends that host's event, field and tool
//! names with its own arguments, and still wants its own answers.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::fields::{Fields, mentions};
use super::install::{Hooks, Mcp, Setup, stdio_server};
use super::profile::{Moment, Profile, Traits};
use super::tools::Tools;
use super::{Answer, Event, Host, Usage, claude, transcript, wire};
use crate::error::Result;

pub(super) struct Copilot;

const TRANSCRIPT: &str = "events.jsonl";

static PROFILE: Profile = Profile {
    name: "copilot",
    title: "Copilot CLI",
    program: "copilot",
    prompt_flag: Some("--interactive"),
    markers: &["COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"],
    session_var: Some("COPILOT_AGENT_SESSION_ID"),
    traits: Traits { context_at_start: true, event_after_compaction: false, unhooked_shell_input: false },
    trust_step: "Start `copilot` in the project and trust the folder for future sessions.",
    gaps: &["In a folder that is not trusted, `copilot -p` silently skips hooks."],
    signs: &[".github/copilot-instructions.md", ".github/copilot", ".github/hooks"],
    events: &[
        ("sessionStart", Moment::Start),
        ("userPromptSubmitted", Moment::Prompt),
        ("preToolUse", Moment::BeforeTool),
        ("postToolUse", Moment::AfterTool),
        ("preCompact", Moment::BeforeCompaction),
        ("sessionEnd", Moment::End),
    ],
    borrows: claude::EVENTS,
    tools: Tools {
        read: "view glob grep rg web_fetch web_search fetch_copilot_cli_documentation tool_search_tool skill \
               ask_user report_intent update_todo sql session_store_sql exit_plan_mode task_complete task \
               list_agents read_agent write_agent list_bash read_bash stop_bash list_powershell \
               read_powershell stop_powershell github-mcp-server-get_* github-mcp-server-list_* \
               github-mcp-server-search_* Read Glob Grep WebFetch WebSearch Skill AskUserQuestion TodoWrite \
               Agent Task",
        write: "create edit apply_patch str_replace_editor Write Edit",
        shell: "bash powershell Bash",
        our_prefix: Some("handoff-"),
    },
    setup: Setup {
        hook_file: ".github/hooks/handoff.json",
        hooks: Hooks::Flat(
            |call| json!({"type": "command", "bash": call.posix(), "powershell": call.powershell(), "timeoutSec": call.seconds}),
        ),
        status_line: false,
        skills: ".agents/skills",
        instructions: &["AGENTS.md"],
        mcp: Mcp::Json { files: &[".mcp.json"], key: "mcpServers", server: stdio_server },
    },
};

impl Host for Copilot {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn decode(&self, event: &str, payload: &[u8]) -> Result<Option<Event>> {
        wire::decode(&PROFILE, event, payload, |event, fields| {
            event.parent = fields.first_text(&["parentAgentId", "parent_agent_id"]);
            event.subagent |= event.parent.is_some();
        })
    }

    fn encode(&self, event: &str, answer: &Answer) -> String {
        match answer {
            Answer::Deny(reason) if self.is_pre_tool(event) => {
                json!({"permissionDecision": "deny", "permissionDecisionReason": reason}).to_string()
            }
            Answer::Context(text) => json!({"additionalContext": text}).to_string(),
            Answer::BlockPrompt(_) => wire::encode(&PROFILE, event, answer),
            _ => wire::NO_OPINION.into(),
        }
    }

    fn usage(&self, event: &Event, tail: &str) -> Option<Usage> {
        let record =
            transcript::newest_first(tail, &["\"session.usage_record\"", "\"session.compaction_complete\""])
                .filter(|record| !record.has("agentId"))
                .take_while(|record| !record.is("type", "session.compaction_complete"))
                .find(|record| record.is("type", "session.usage_record"))
                .filter(|_| !event.subagent)?;
        let usage = record.object("data").object("usage");
        Usage::new(usage.number("inputTokens")?, compacts_at(usage.number("maxPromptTokens")?))
    }

    /// Tool events name no transcript.
    fn transcript(&self, event: &Event, home: Option<&Path>) -> Option<PathBuf> {
        let plain_id = event.session.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        let usual = || Some(home?.join(".copilot/session-state").join(&event.session).join(TRANSCRIPT));
        event.transcript.clone().or_else(usual).filter(|_| plain_id && !event.subagent)
    }
}

pub(super) fn compacts_at(prompt_limit: u64) -> u64 {
    prompt_limit / 5 * 4
}

/// Claude Code sends no `timestamp`. Should it ever, its transcript's name still tells them apart.
pub(super) fn sent(payload: &[u8]) -> bool {
    mentions(payload, "\"timestamp\"")
        && Fields::parse(payload).is_ok_and(|fields| {
            fields.has("timestamp")
                && fields.path("transcript_path").is_none_or(|path| path.ends_with(TRANSCRIPT))
        })
}
