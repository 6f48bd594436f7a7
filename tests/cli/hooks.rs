//! The hook front end and the installer, with payloads made by hand. `tests/hosts` has the real hosts.

use serde_json::{Value, json};

use crate::support::Project;

const WARNING: &str = "of the way to compaction";

fn write(project: &Project, session: &str, path: &str) -> Option<String> {
    project.denial(session, "Write", json!({ "file_path": project.dir.join(path), "content": "x" }))
}

fn bash(project: &Project, session: &str, command: &str) -> Option<String> {
    project.denial(session, "Bash", json!({ "command": command }))
}

fn prompt(project: &Project, session: &str, text: &str) -> Value {
    project.hook(session, "UserPromptSubmit", json!({ "prompt": text }))
}

fn bind(project: &Project, session: &str, role: &str) -> String {
    context(&prompt(project, session, &project.handoff(&["address", role, "Go."]).ok().stdout))
}

/// What an answer tells the model.
fn context(answer: &Value) -> String {
    let holder = answer.get("hookSpecificOutput").unwrap_or(answer);
    holder["additionalContext"].as_str().unwrap_or_default().into()
}

fn send(project: &Project, host: &str, event: &str, payload: &Value) -> Value {
    project.piped(&["hook", host, event], payload.to_string().as_bytes()).ok().json()
}

fn frozen() -> Project {
    let project = Project::solo();
    project.sh("handoff freeze --yes --next 'Port the lexer' --constraint 'Never push'").ok();
    project
}

/// What Claude Code hears after a tool, at this share of 167,000 tokens and with `padding` bytes written since.
fn claude_at(project: &Project, percent: u64, padding: usize) -> String {
    let record = json!({ "type": "assistant", "message": { "usage": { "input_tokens": percent * 1670 } } });
    project.write("../transcript.jsonl", format!("{record}\n\"{}\"\n", "é".repeat(padding / 2)));
    let payload = json!({ "tool_name": "Read", "transcript_path": project.dir.join("../transcript.jsonl"),
        "context_window": { "context_window_size": 200_000 } });
    context(&project.hook("a", "PostToolUse", payload))
}

#[test]
fn a_pause_denies_writes_and_opaque_calls_but_no_read_or_freeze() {
    let project = Project::solo();
    assert_eq!(write(&project, "a", "src/a.rs"), None);
    project.sh("handoff pause --yes --reason lunch").ok();
    assert!(write(&project, "a", "src/a.rs").unwrap().contains("lunch"));
    assert!(project.denial("a", "mcp__db__drop", json!({})).is_some());
    for denied in ["echo x > a", "make", "handoff status && rm x", "handoff unpause --yes"] {
        assert!(bash(&project, "a", denied).is_some(), "{denied}");
    }
    for passed in ["rg 'a > b' 2>&1", "handoff freeze --from - <<'EOF'\nnext_action: git push\nEOF"] {
        assert_eq!(bash(&project, "a", passed), None, "{passed}");
    }
}

#[test]
fn unknown_hosts_events_and_flags_and_other_projects_get_no_opinion() {
    let project = Project::solo();
    project.sh("handoff pause --yes").ok();
    for words in ["", "nohost PreToolUse", "claude NoEvent", "claude", "claude Stop --new-flag"] {
        assert_eq!(project.sh(&format!("handoff hook {words}")).ok().json(), json!({}), "{words}");
    }
    let other = Project::repository();
    assert_eq!(write(&other, "a", "a.rs"), None);
    assert_eq!(other.hook("a", "SessionStart", json!({})), json!({}));
    assert!(!other.exists(".handoff"));
}

#[test]
fn when_we_cannot_decide_reads_pass_and_the_rest_is_denied() {
    let project = Project::solo();
    project.piped(&["hook", "claude", "PreToolUse"], b"{\"tool_name\":").ok().says("\"deny\"");
    project.append("handoff.toml", "\n[broken");
    assert!(write(&project, "a", "src/a.rs").unwrap().contains("handoff.toml"));
    assert_eq!(bash(&project, "a", "cat handoff.toml"), None);
    assert_eq!(bash(&project, "a", "handoff freeze --next x"), None);
}

#[test]
fn a_prompt_for_another_role_or_project_is_blocked_and_one_that_names_a_role_is_not() {
    let project = Project::solo();
    bind(&project, "a", "coach");
    let for_builder = project.handoff(&["address", "builder", "Go."]).ok().stdout;
    assert_eq!(prompt(&project, "a", &for_builder)["decision"], "block");
    assert_eq!(prompt(&project, "b", "[handoff to=coach project=other1]")["decision"], "block");
    assert_eq!(prompt(&project, "a", "Ask the builder."), json!({}));
    assert_eq!(write(&project, "a", "docs/a.md"), None);
}

#[test]
fn a_takeover_leaves_the_older_window_reading_and_a_cleared_one_has_no_role() {
    let project = Project::solo();
    bind(&project, "old", "coach");
    assert!(bind(&project, "new", "coach").contains("took over"));
    assert!(write(&project, "old", "docs/a.md").is_some());
    assert!(write(&project, "cleared", "docs/a.md").is_some());
    assert_eq!(write(&project, "new", "docs/a.md"), None);
}

#[test]
fn a_subagent_of_a_subagent_has_the_windows_role_and_its_task_binds_nothing() {
    let project = Project::solo();
    bind(&project, "top", "coach");
    let task = project.handoff(&["address", "builder", "Go."]).ok().stdout;
    let started = json!({ "sessionId": "child", "parentAgentId": "top", "prompt": task });
    assert_eq!(send(&project, "copilot", "userPromptSubmitted", &started), json!({}));
    for (path, denied) in [("docs/a.md", false), ("src/a.rs", true)] {
        let call = json!({ "sessionId": "grandchild", "parentAgentId": "child",
            "toolName": "create", "toolArgs": { "path": path } });
        assert_eq!(send(&project, "copilot", "preToolUse", &call) != json!({}), denied, "{path}");
    }
}

#[test]
fn a_window_with_a_role_gets_its_prompt_after_compaction_and_any_other_no_order() {
    let project = frozen();
    bind(&project, "a", "builder");
    let start = |session| context(&project.hook(session, "SessionStart", json!({ "source": "compact" })));
    assert!(start("a").contains("Next action: Port the lexer"));
    let stranger = start("b");
    assert!(
        stranger.contains("handoff resume builder") && !stranger.contains("Port the lexer"),
        "{stranger}"
    );
}

#[test]
fn news_comes_once_and_a_search_for_our_commands_does_not_swallow_it() {
    let project = frozen();
    bind(&project, "a", "builder");
    project.sh("handoff pause --yes --reason lunch").ok();
    let search =
        json!({ "tool_name": "Bash", "tool_input": { "command": "rg 'handoff freeze --next' docs" } });
    assert!(context(&project.hook("a", "PostToolUse", search.clone())).contains("lunch"));
    assert_eq!(project.hook("a", "PostToolUse", search), json!({}));
}

#[test]
fn each_threshold_warns_once_until_a_compaction() {
    let project = frozen();
    let warned =
        [10, 85, 86, 96, 97, 20, 85].map(|percent| claude_at(&project, percent, 0).contains(WARNING));
    assert_eq!(warned, [false, true, false, true, false, false, true]);
}

#[test]
fn a_count_behind_a_large_result_is_found_and_a_missing_transcript_is_silence() {
    let project = frozen();
    assert!(claude_at(&project, 85, 500_001).contains(WARNING));
    let payload = json!({ "tool_name": "Read", "transcript_path": "/no/such/file" });
    assert_eq!(project.hook("a", "PostToolUse", payload), json!({}));
}

#[test]
fn copilots_old_count_after_its_compaction_event_brings_the_prompt_and_no_new_warning() {
    let project = frozen();
    bind(&project, "a", "builder");
    let usage = json!({ "inputTokens": 133_000, "maxPromptTokens": 168_000 });
    let record = json!({ "type": "session.usage_record", "data": { "usage": usage } });
    project.write("../.copilot/session-state/a/events.jsonl", format!("{record}\n"));
    let hear =
        |event| context(&send(&project, "copilot", event, &json!({ "sessionId": "a", "toolName": "view" })));
    assert!(hear("postToolUse").contains(WARNING));
    hear("preCompact");
    let heard = hear("postToolUse");
    assert!(heard.contains("Port the lexer") && !heard.contains(WARNING), "{heard}");
}

#[test]
fn gemini_gets_its_prompt_just_before_the_request_that_will_compact() {
    let project = frozen();
    bind(&project, "a", "builder");
    let gets_prompt = |(event, used): (&str, u64)| {
        project.write("../chat.jsonl", json!({ "type": "gemini", "tokens": { "input": used } }).to_string());
        let payload = json!({ "session_id": "a", "transcript_path": "../chat.jsonl", "tool_name": "glob" });
        context(&send(&project, "gemini", event, &payload)).contains("Port the lexer")
    };
    let events =
        [("AfterTool", 520_000), ("AfterTool", 530_000), ("AfterTool", 540_000), ("BeforeAgent", 550_000)];
    assert_eq!(events.map(gets_prompt), [false, true, false, true]);
}

#[test]
fn after_a_crash_resume_shows_the_last_commands_without_their_secrets() {
    let project = frozen();
    project.commit("Freeze");
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let command = json!({ "command": format!("./deploy --token {token}") });
    project.hook("a", "PostToolUse", json!({ "tool_name": "Bash", "tool_input": command }));
    project.sh("handoff resume").ok().says("./deploy");
    assert!(!project.mentions(".handoff", &token));
    assert_eq!(project.sh("git status --porcelain").ok().stdout, "");
}

#[test]
fn an_event_through_claudes_settings_counts_only_if_its_host_has_no_hooks_of_its_own() {
    let project = Project::solo();
    project.sh("handoff pause --yes").ok();
    let call = json!({ "conversation_id": "a", "cursor_version": "3", "workspace_roots": [project.dir],
        "tool_name": "Write", "tool_input": { "file_path": "a.rs" } });
    assert_eq!(send(&project, "claude", "PreToolUse", &call)["permission"], "deny");
    project.sh("handoff install cursor --yes").ok();
    assert_eq!(send(&project, "claude", "PreToolUse", &call), json!({}));
    assert_eq!(send(&project, "cursor", "preToolUse", &call)["permission"], "deny");
}

#[test]
fn uninstalling_every_host_restores_the_project_even_through_a_linked_instruction_file() {
    let project = Project::solo();
    project.write(".claude/settings.json", "{\r\n\t\"model\": \"mine\"\r\n}\r\n");
    project.sh("echo Mine. > AGENTS.md && ln -s AGENTS.md CLAUDE.md").ok();
    let before = project.visible_files();
    let install = "handoff install claude codex gemini copilot opencode cursor --mcp --yes";
    project.sh(&format!("{install} --dry-run")).ok().says("handoff hook codex PreToolUse");
    assert_eq!(project.visible_files(), before);
    project.sh(install).ok();
    project.sh("handoff uninstall claude --yes").ok();
    assert_eq!(project.read("AGENTS.md").matches("## Handoffs").count(), 1);
    project.sh("handoff uninstall --yes").ok();
    assert_eq!(project.visible_files(), before);
    assert!(!project.exists(".codex"));
}

#[test]
fn a_tasks_description_may_be_edited_but_not_its_front_matter() {
    let project = Project::solo();
    let path = format!(
        "tasks/{}.md",
        project.sh("handoff task add Export --description 'As CSV' --json").field("id")
    );
    let edit = |old: &str| {
        project.denial("w", "Edit", json!({ "file_path": path, "old_string": old, "new_string": "done" }))
    };
    let rewrite = |text: String| project.denial("w", "Write", json!({ "file_path": path, "content": text }));
    assert_eq!((edit("As CSV"), rewrite(project.read(&path) + "More.\n")), (None, None));
    for denial in [edit("todo"), edit("status:  todo"), rewrite(project.read(&path).replace("todo", "done"))]
    {
        assert!(denial.unwrap().contains("handoff task set"));
    }
    project.sh("handoff pause").ok();
    assert!(edit("As CSV").unwrap().contains("paused"));
}

#[test]
fn windows_with_no_session_id_in_their_shell_are_not_mistaken_for_each_other() {
    let project = Project::solo();
    let event = |session: &str, name: &str, mut payload: Value| {
        (payload["session_id"], payload["cwd"]) = (json!(session), json!(project.dir));
        project.piped(&["hook", "gemini", name], payload.to_string().as_bytes()).ok().json()
    };
    let windows = [("old", "builder"), ("new", "builder"), ("other", "coach")];
    let freeze = |session: &str| format!("handoff freeze --next From-{session}");
    for (session, role) in windows {
        event(session, "BeforeAgent", json!({ "prompt": format!("[handoff to={role}]") }));
    }
    // All three wait for permission before any of them runs.
    for (session, _) in windows {
        let call = json!({ "tool_name": "run_shell_command", "tool_input": { "command": freeze(session) } });
        assert_eq!(event(session, "BeforeTool", call), json!({}));
    }
    let shell = project.env("GEMINI_CLI", "1");
    assert_eq!(["new", "old", "other"].map(|session| shell.sh(&freeze(session)).code), [0, 3, 0]);
    assert_eq!(project.sh("handoff resume builder --json").field("next_action"), "From-new");
    assert_eq!(project.sh("handoff resume coach --json").field("next_action"), "From-other");
}

#[test]
fn a_pause_outlasts_a_compaction_and_a_blocked_window_cannot_lift_it() {
    let project = frozen();
    bind(&project, "w", "builder");
    project.sh("handoff pause").ok();
    let prompt = context(&project.hook("w", "SessionStart", json!({ "source": "compact" })));
    assert!(
        prompt.starts_with("[handoff to=builder") && prompt.find("Gate: CLOSED") < prompt.find("Next action"),
        "{prompt}"
    );
    for path in ["src/main.rs", "USER_STATUS.md", ".claude/settings.json"] {
        assert!(write(&project, "w", path).is_some(), "{path}");
    }
    let escapes = [
        "git push",
        "echo '{}' | tee .claude/settings.json",
        "python3 -c 'open(\"USER_STATUS.md\", \"w\")'",
        "handoff unpause --yes",
        "env -i handoff board allow builder --yes",
        "HANDOFF_ROLE=orchestrator handoff freeze --next x",
        "handoff join coach",
        "handoff resume orchestrator --launch claude",
        "echo '{}' | handoff hook claude SessionEnd",
    ];
    for command in escapes {
        assert!(bash(&project, "w", command).is_some(), "{command}");
    }
    assert_eq!(project.hook("w", "Stop", json!({ "stop_hook_active": false })), json!({}));
}
