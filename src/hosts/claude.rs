//! Claude Code.

use serde_json::json;

use super::fields::Fields;
use super::install::{Hooks, Mcp, Setup, stdio_server};
use super::profile::{Events, Moment, Profile, Traits};
use super::tools::Tools;
use super::{Answer, Event, Host, Usage, transcript, wire};
use crate::error::Result;

pub(super) struct Claude;

/// A start whose source is `compact` follows each compaction, and unlike `PostCompact` it carries context.
pub(super) const EVENTS: Events = &[
    ("SessionStart", Moment::Start),
    ("UserPromptSubmit", Moment::Prompt),
    ("PreToolUse", Moment::BeforeTool),
    ("PostToolUse", Moment::AfterTool),
    // A command that exits non-zero fires only this one, and red tests fill a window too.
    ("PostToolUseFailure", Moment::AfterTool),
    ("PreCompact", Moment::BeforeCompaction),
    ("SessionEnd", Moment::End),
];

static PROFILE: Profile = Profile {
    name: "claude",
    title: "Claude Code",
    program: "claude",
    prompt_flag: None,
    markers: &["CLAUDECODE", "CLAUDE_CODE_SESSION_ID"],
    session_var: Some("CLAUDE_CODE_SESSION_ID"),
    traits: Traits { context_at_start: true, event_after_compaction: true, unhooked_shell_input: false },
    trust_step: "Start `claude` in the project's root and accept its trust dialog.",
    gaps: &["Started in a subdirectory, or with --bare or --safe-mode, it runs no project hooks."],
    signs: &[".claude", "CLAUDE.md"],
    events: EVENTS,
    borrows: &[],
    tools: Tools {
        read: "Read Grep Glob LS LSP NotebookRead WebFetch WebSearch ToolSearch Skill Agent Task Workflow \
               ListAgents SendMessage TodoWrite TodoRead TaskCreate TaskUpdate TaskGet TaskList TaskOutput \
               TaskStop BashOutput KillShell AskUserQuestion EnterPlanMode ExitPlanMode ReportFindings \
               ScheduleWakeup CronList McpTaskCheck StructuredOutput ListMcpResourcesTool ReadMcpResourceTool \
               mcp__ide__getDiagnostics",
        write: "Write Edit MultiEdit NotebookEdit",
        shell: "Bash PowerShell Monitor",
        our_prefix: Some("mcp__handoff__"),
    },
    setup: Setup {
        hook_file: ".claude/settings.json",
        hooks: Hooks::Grouped(
            |call| json!({"type": "command", "command": call.posix(), "timeout": call.seconds}),
        ),
        status_line: true,
        skills: ".claude/skills",
        // Creating CLAUDE.md would stop Claude Code from reading AGENTS.md.
        instructions: &["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
        mcp: Mcp::Json { files: &[".mcp.json"], key: "mcpServers", server: stdio_server },
    },
};

impl Host for Claude {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn decode(&self, event: &str, payload: &[u8]) -> Result<Option<Event>> {
        wire::decode(&PROFILE, event, payload, |event, fields| {
            event.window_size = fields.object("context_window").number("context_window_size");
        })
    }

    fn encode(&self, event: &str, answer: &Answer) -> String {
        wire::encode(&PROFILE, event, answer)
    }

    fn usage(&self, event: &Event, tail: &str) -> Option<Usage> {
        let window = event.window_size.filter(|_| !event.subagent)?;
        let used = transcript::newest_first(tail, &["\"input_tokens\"", "\"compact_boundary\""])
            .filter(|record| record.get("isSidechain") != Some(true))
            .take_while(|record| !record.is("subtype", "compact_boundary"))
            .filter(|record| record.is("type", "assistant"))
            .find_map(|record| prompt_tokens(&record.object("message").object("usage")))?;
        Usage::new(used, compacts_at(window, used))
    }
}

/// `None` for zero, which is what the messages that Claude Code makes up itself report.
pub(super) fn prompt_tokens(usage: &Fields) -> Option<u64> {
    let parts = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    Some(parts.iter().filter_map(|key| usage.number(key)).fold(0, u64::saturating_add)).filter(|sum| *sum > 0)
}

/// By default it uses only part of a large window, and keeps room for the summary. No hook is told
/// when it or its user raises that part, so a count that has outgrown one size implies the next.
pub(super) fn compacts_at(window: u64, used: u64) -> u64 {
    const SIZES: [u64; 2] = [400_000, 680_000];
    const RESERVE: u64 = 33_000;
    SIZES.into_iter().find(|size| used <= *size).unwrap_or(window).min(window).saturating_sub(RESERVE)
}
