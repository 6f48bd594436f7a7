//! Codex CLI.

use serde_json::json;

use super::install::{Hooks, Mcp, Setup};
use super::profile::{Moment, Profile, Traits};
use super::tools::Tools;
use super::{Answer, Event, Host, Usage, transcript, wire};
use crate::error::Result;

pub(super) struct Codex;

static PROFILE: Profile = Profile {
    name: "codex",
    title: "Codex CLI",
    program: "codex",
    prompt_flag: None,
    markers: &["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
    session_var: Some("CODEX_SESSION_ID"),
    traits: Traits { context_at_start: true, event_after_compaction: true, unhooked_shell_input: true },
    trust_step: "Start `codex`, trust the project, then trust its hooks when asked to review them.",
    gaps: &[
        "`codex exec` silently skips hooks that nobody has reviewed.",
        "Text typed into a running program fires no hook, so starting a bare shell is denied.",
    ],
    signs: &[".codex"],
    events: &[
        ("SessionStart", Moment::Start),
        ("UserPromptSubmit", Moment::Prompt),
        ("PreToolUse", Moment::BeforeTool),
        ("PostToolUse", Moment::AfterTool),
        ("PreCompact", Moment::BeforeCompaction),
        ("SessionEnd", Moment::End),
    ],
    borrows: &[],
    tools: Tools {
        read: "view_image web_search tool_search update_plan request_user_input* list_mcp_resources \
               list_mcp_resource_templates read_mcp_resource list_agent_models spawn_agent wait_agent \
               send_input send_message followup_task list_agents resume_agent interrupt_agent close_agent \
               multi_agent_v1* get_goal create_goal update_goal goals* message_user*",
        write: "apply_patch",
        shell: "Bash",
        our_prefix: Some("mcp__handoff__"),
    },
    setup: Setup {
        hook_file: ".codex/hooks.json",
        hooks: Hooks::Grouped(
            |call| json!({"type": "command", "command": call.posix(), "timeout": call.seconds}),
        ),
        status_line: false,
        skills: ".agents/skills",
        instructions: &["AGENTS.md"],
        mcp: Mcp::Toml(".codex/config.toml"),
    },
};

impl Host for Codex {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn decode(&self, event: &str, payload: &[u8]) -> Result<Option<Event>> {
        wire::decode(&PROFILE, event, payload, |_, _| ())
    }

    fn encode(&self, event: &str, answer: &Answer) -> String {
        wire::encode(&PROFILE, event, answer)
    }

    /// `token_count` has the window but lags a request; `token_usage_record` is current.
    fn usage(&self, event: &Event, tail: &str) -> Option<Usage> {
        if event.subagent {
            return None;
        }
        let used = transcript::newest_first(tail, &["\"total_tokens\"", "\"compacted\""])
            .take_while(|record| !record.is("type", "compacted"))
            .find_map(|record| {
                let payload = record.object("payload");
                let usage = match record.get("type")? {
                    "token_usage_record" => payload.object("usage"),
                    _ => payload.object("info").object("last_token_usage"),
                };
                usage.number("total_tokens")
            })?;
        let window = transcript::newest_first(tail, &["\"model_context_window\""]).find_map(|record| {
            let payload = record.object("payload");
            payload.object("info").number("model_context_window").or(payload.number("model_context_window"))
        })?;
        // It reports 95% of the model's window and compacts at 90%.
        Usage::new(used, window / 95 * 90)
    }
}
