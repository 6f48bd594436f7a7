//! Gemini CLI.

use serde_json::json;

use super::install::{Hooks, Mcp, Setup, stdio_server};
use super::profile::{Moment, Profile, Traits};
use super::tools::Tools;
use super::{Answer, Event, Host, Usage, What, transcript, wire};
use crate::error::Result;

pub(super) struct Gemini;

/// Half of the window, which no payload or record gives.
const COMPACTS_AT: u64 = 1_048_576 / 2;

static PROFILE: Profile = Profile {
    name: "gemini",
    title: "Gemini CLI",
    program: "gemini",
    prompt_flag: Some("--prompt-interactive"),
    markers: &["GEMINI_CLI"],
    session_var: None,
    // It drops the start's context after /clear.
    traits: Traits { context_at_start: false, event_after_compaction: false, unhooked_shell_input: false },
    trust_step: "Start `gemini` in the project's root and trust the folder.",
    gaps: &[
        "Started in a subdirectory, it runs no project hooks.",
        "A subagent's calls look like its parent's, so it may get a message that was meant for the parent.",
        "It does not say when it compacts: we assume its default, half of a 1,048,576-token window.",
    ],
    signs: &[".gemini", "GEMINI.md"],
    events: &[
        ("SessionStart", Moment::Start),
        ("BeforeAgent", Moment::Prompt),
        ("BeforeTool", Moment::BeforeTool),
        ("AfterTool", Moment::AfterTool),
        ("PreCompress", Moment::BeforeCompaction),
        ("SessionEnd", Moment::End),
    ],
    borrows: &[],
    tools: Tools {
        read: "read_file read_many_files list_directory glob grep_search google_web_search web_fetch \
               get_internal_docs list_mcp_resources read_mcp_resource list_background_processes \
               read_background_output activate_skill ask_user enter_plan_mode exit_plan_mode write_todos \
               update_topic tracker_* invoke_agent complete_task",
        write: "write_file replace",
        shell: "run_shell_command",
        our_prefix: Some("mcp_handoff_"),
    },
    setup: Setup {
        hook_file: ".gemini/settings.json",
        hooks: Hooks::Grouped(
            |call| json!({"type": "command", "name": "handoff", "command": call.posix(), "timeout": call.seconds * 1000}),
        ),
        status_line: false,
        skills: ".agents/skills",
        instructions: &["GEMINI.md"],
        mcp: Mcp::Json { files: &[".gemini/settings.json"], key: "mcpServers", server: stdio_server },
    },
};

impl Host for Gemini {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn decode(&self, event: &str, payload: &[u8]) -> Result<Option<Event>> {
        wire::decode(&PROFILE, event, payload, |event, fields| match &mut event.what {
            // The automatic trigger fires before every request to the model.
            What::BeforeCompaction { certain } => *certain = fields.is("trigger", "manual"),
            What::Prompt(prompt) => *prompt = as_typed(prompt).into(),
            _ => {}
        })
    }

    fn encode(&self, event: &str, answer: &Answer) -> String {
        match answer {
            Answer::Deny(reason) if self.is_pre_tool(event) => {
                json!({"decision": "deny", "reason": reason}).to_string()
            }
            _ => wire::encode(&PROFILE, event, answer),
        }
    }

    fn usage(&self, _event: &Event, tail: &str) -> Option<Usage> {
        let used = transcript::newest_first(tail, &["\"tokens\""])
            .filter(|record| record.is("type", "gemini"))
            .find_map(|record| record.object("tokens").number("input"))?;
        Usage::new(used, COMPACTS_AT)
    }
}

/// A headless run puts the start hooks' context before the prompt.
fn as_typed(prompt: &str) -> &str {
    let after_context =
        prompt.strip_prefix("<hook_context>").and_then(|rest| rest.split_once("</hook_context>"));
    after_context.map_or(prompt, |(_, typed)| typed.trim_start())
}
