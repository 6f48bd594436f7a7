//! OpenCode. It has no command hooks, so our plugin passes on each call's `input` and `output`,
//! with `cwd`, `parent`, `source`, `tokens` and `limit` beside them.

use serde_json::json;

use super::fields::Fields;
use super::install::{Hooks, Mcp, Setup};
use super::profile::{Moment, Profile, Traits};
use super::tools::Tools;
use super::{Answer, Event, Host, Source, Usage, What, wire};
use crate::error::Result;

pub(super) struct OpenCode;

static PROFILE: Profile = Profile {
    name: "opencode",
    title: "OpenCode",
    program: "opencode",
    prompt_flag: Some("--prompt"),
    markers: &["OPENCODE", "OPENCODE_SESSION_ID"],
    // Set by the plugin.
    session_var: Some("OPENCODE_SESSION_ID"),
    traits: Traits { context_at_start: true, event_after_compaction: true, unhooked_shell_input: false },
    trust_step: "Restart `opencode`. It loads the plugin without asking.",
    gaps: &[
        "With --pure it loads no plugins.",
        "`opencode run` reports a blocked prompt as a server error; `handoff log` has the reason.",
    ],
    signs: &[".opencode", "opencode.json", "opencode.jsonc"],
    events: &[
        ("session.created", Moment::Start),
        ("chat.message", Moment::Prompt),
        ("tool.execute.before", Moment::BeforeTool),
        ("tool.execute.after", Moment::AfterTool),
        ("experimental.session.compacting", Moment::BeforeCompaction),
        ("session.compacted", Moment::AfterCompaction),
        ("dispose", Moment::End),
    ],
    borrows: &[],
    tools: Tools {
        read: "read glob grep list lsp webfetch websearch codesearch skill task todowrite todoread question \
               plan_enter plan_exit invalid list_mcp_resources list_mcp_resource_templates read_mcp_resource",
        write: "write edit multiedit patch apply_patch",
        shell: "bash",
        our_prefix: Some("handoff_"),
    },
    setup: Setup {
        hook_file: ".opencode/plugins/handoff.js",
        hooks: Hooks::Plugin(include_str!("../../templates/hosts/opencode.js")),
        status_line: false,
        skills: ".agents/skills",
        // It reads CLAUDE.md only while there is no AGENTS.md, so creating one would hide the other.
        instructions: &["AGENTS.md", "CLAUDE.md", "AGENTS.md"],
        mcp: Mcp::Json {
            files: &["opencode.jsonc", "opencode.json"],
            key: "mcp",
            server: || json!({"type": "local", "command": ["handoff", "mcp"]}),
        },
    },
};

impl Host for OpenCode {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn decode(&self, event: &str, payload: &[u8]) -> Result<Option<Event>> {
        let Some(moment) = PROFILE.moment(event) else { return Ok(None) };
        let fields = Fields::parse(payload)?;
        let input = fields.object(if fields.has("properties") { "properties" } else { "input" });
        let tool =
            |holder| -> Result<_> { Ok(PROFILE.tools.call(input.required(&["tool"])?, holder, "args")) };
        let output = fields.object("output");
        let what = match moment {
            Moment::Start if fields.is("source", "resume") => What::Start(Source::Resume),
            Moment::Start => What::Start(Source::Fresh),
            Moment::Prompt => What::Prompt(as_typed(&output)),
            Moment::BeforeTool => What::BeforeTool(tool(&output)?),
            Moment::AfterTool => What::AfterTool(tool(&input)?),
            Moment::BeforeCompaction => What::BeforeCompaction { certain: true },
            Moment::AfterCompaction => What::AfterCompaction,
            Moment::End => What::End,
        };
        let parent = fields.text("parent");
        let limit = fields.object("limit");
        let usage = fields.number("tokens").and_then(|used| Usage::new(used, compacts_at(&limit)?));
        Ok(Some(Event {
            subagent: parent.is_some(),
            usage: usage.filter(|_| parent.is_none()),
            parent,
            cwd: fields.path("cwd"),
            window_size: limit.number("context"),
            ..Event::new(input.required(&["sessionID"])?, what)
        }))
    }

    fn encode(&self, _event: &str, answer: &Answer) -> String {
        match answer {
            Answer::Nothing => return wire::NO_OPINION.into(),
            Answer::Deny(reason) | Answer::BlockPrompt(reason) => json!({"deny": reason}),
            Answer::Context(text) => json!({"context": text}),
            Answer::Notice(text) => json!({"notice": text}),
        }
        .to_string()
    }
}

/// The message without the parts that OpenCode added, and without the quotes that
/// `opencode run` puts around an argument that has a space.
fn as_typed(output: &Fields) -> String {
    let parts = output.objects("parts");
    let typed = parts.iter().filter(|part| part.is("type", "text") && part.get("synthetic") != Some(true));
    let text = typed.filter_map(|part| part.text("text")).collect::<Vec<_>>().join("\n");
    text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(&text).into()
}

/// OpenCode's own rule: the model's limit, less the room that it keeps for an answer.
fn compacts_at(limit: &Fields) -> Option<u64> {
    const LONGEST_ANSWER: u64 = 32_000;
    const INPUT_RESERVE: u64 = 20_000;
    let positive = |key| limit.number(key).filter(|tokens| *tokens > 0);
    let answer = positive("output").map_or(LONGEST_ANSWER, |tokens| tokens.min(LONGEST_ANSWER));
    match positive("input") {
        Some(input) => input.checked_sub(answer.min(INPUT_RESERVE)),
        None => positive("context")?.checked_sub(answer),
    }
}
