//! The codecs against payloads and transcript records that the real hosts produced.

use std::fs;

use serde_json::{Value, json};

use super::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/payloads");

fn host(name: &str) -> &'static dyn Host {
    named(name).unwrap()
}

fn fixture(path: &str) -> String {
    fs::read_to_string(format!("{FIXTURES}/{path}")).unwrap()
}

/// A fixture is `HOST/EVENT[.detail].json`.
fn recorded(path: &str) -> Event {
    let (name, file) = path.split_once('/').unwrap();
    let file = file.trim_start_matches("via-claude-settings.");
    let profile = host(name).profile();
    let mut events = profile.events.iter().chain(profile.borrows);
    let (event, _) = events.find(|(event, _)| format!("{file}.").starts_with(&format!("{event}."))).unwrap();
    host(name).decode(event, fixture(&format!("{path}.json")).as_bytes()).unwrap().unwrap()
}

fn decoded(name: &str, event: &str, payload: &Value) -> Event {
    host(name).decode(event, payload.to_string().as_bytes()).unwrap().unwrap()
}

fn tool(name: &str, tool: &str, input: Value) -> Tool {
    let event =
        host(name).profile().events.iter().find(|(event, _)| host(name).is_pre_tool(event)).unwrap().0;
    let payload = json!({"session_id": "s", "tool_name": tool, "tool_input": input,
        "input": {"sessionID": "s", "tool": tool}, "output": {"args": input}});
    let What::BeforeTool(tool) = decoded(name, event, &payload).what else { panic!("not a tool") };
    tool
}

fn write(paths: &[&str]) -> Tool {
    Tool::Write { paths: paths.iter().map(ToString::to_string).collect() }
}

#[test]
fn every_file_tool_and_patch_shape_names_its_path() {
    for (path, written) in [
        ("claude/PreToolUse.Write", "/project/ok.txt"),
        ("claude/PreToolUse.Edit", "/project/ok.txt"),
        ("codex/PreToolUse.apply_patch", "ok.txt"),
        ("codex/PreToolUse.apply_patch.from-shell", "heredoc.txt"),
        ("gemini/BeforeTool.write_file", "/project/ok.txt"),
        ("gemini/BeforeTool.replace", "/project/ok.txt"),
        ("copilot/preToolUse.create", "/project/ok.txt"),
        ("copilot/preToolUse.edit", "/project/ok.txt"),
        ("copilot/preToolUse.apply_patch", "ok.txt"),
        ("copilot/via-claude-settings.PreToolUse.Write", "/project/a.txt"),
        ("copilot/via-claude-settings.PreToolUse.Edit", "ok.txt"),
        ("opencode/tool.execute.before.write", "/project/ok.txt"),
        ("opencode/tool.execute.before.edit", "/project/ok.txt"),
        ("opencode/tool.execute.before.apply_patch", "ok.txt"),
    ] {
        assert_eq!(recorded(path).what, What::BeforeTool(write(&[written])), "{path}");
    }
    assert_eq!(recorded("opencode/tool.execute.after.apply_patch").what, What::AfterTool(write(&["ok.txt"])));
    assert_eq!(tool("claude", "NotebookEdit", json!({"notebook_path": "n.ipynb"})), write(&["n.ipynb"]));
    assert_eq!(tool("copilot", "create", json!("{\"path\": \"a\"}")), write(&["a"]));
}

#[test]
fn a_call_whose_arguments_cannot_be_read_is_never_a_read() {
    assert_eq!(tool("claude", "Write", json!({"file_path": 7})), write(&[]));
    assert_eq!(tool("cursor", "Delete", Value::Null), write(&[]));
    assert_eq!(tool("claude", "Write", json!({"file_path": "a", "path": "b"})), write(&["a", "b"]));
    assert_eq!(tool("codex", "Bash", json!({"command": ["rm"]})), Tool::Other { name: "Bash".into() });
}

#[test]
fn shells_give_their_command_and_folder() {
    for path in [
        "claude/PreToolUse.Bash",
        "codex/PreToolUse.Bash",
        "gemini/BeforeTool.run_shell_command",
        "copilot/preToolUse.bash",
        "opencode/tool.execute.before.bash",
    ] {
        let What::BeforeTool(Tool::Shell { command, dir: None }) = recorded(path).what else {
            panic!("{path}")
        };
        assert!(command.starts_with("env | grep"), "{path}");
    }
    for (name, shell, key) in [("gemini", "run_shell_command", "dir_path"), ("opencode", "bash", "workdir")] {
        let expected = Tool::Shell { command: "ls".into(), dir: Some("sub".into()) };
        assert_eq!(tool(name, shell, json!({"command": "ls", key: "sub"})), expected);
    }
}

#[test]
fn starting_a_subagent_is_a_read_and_its_calls_lead_back_to_the_parent() {
    for path in [
        "claude/PreToolUse.Agent",
        "codex/PreToolUse.spawn_agent",
        "gemini/BeforeTool.invoke_agent",
        "copilot/preToolUse.task",
        "opencode/tool.execute.before.task",
    ] {
        assert_eq!((recorded(path).what, recorded(path).subagent), (What::BeforeTool(Tool::Read), false));
    }
    for (spawn, call) in [
        ("claude/PreToolUse.Agent", "claude/PreToolUse.Bash.in-subagent"),
        ("codex/PreToolUse.spawn_agent", "codex/PreToolUse.Bash.in-subagent"),
        ("copilot/preToolUse.task", "copilot/preToolUse.bash.in-subagent"),
    ] {
        let call = recorded(call);
        assert!(call.subagent);
        assert_eq!(call.parent.unwrap_or(call.session), recorded(spawn).session);
    }
}

#[test]
fn only_our_servers_own_tools_are_ours() {
    for (name, prefix) in [
        ("claude", "mcp__handoff__"),
        ("codex", "mcp__handoff__"),
        ("gemini", "mcp_handoff_"),
        ("copilot", "handoff-"),
        ("opencode", "handoff_"),
    ] {
        let ours = Tool::Ours { tool: "freeze".into(), role: Some("coach".into()) };
        assert_eq!(tool(name, &format!("{prefix}freeze"), json!({"role": "coach"})), ours);
        let other = format!("{prefix}other_freeze");
        assert_eq!(tool(name, &other, json!({})), Tool::Other { name: other });
    }
}

#[test]
fn session_events_keep_their_meaning() {
    for (path, what) in [
        ("claude/SessionStart.compact", What::Start(Source::Compact)),
        ("codex/SessionStart.clear", What::Start(Source::Clear)),
        ("copilot/sessionStart.new", What::Start(Source::Fresh)),
        ("gemini/SessionStart.resume", What::Start(Source::Resume)),
        ("gemini/PreCompress.auto", What::BeforeCompaction { certain: false }),
        ("gemini/PreCompress.manual", What::BeforeCompaction { certain: true }),
        ("copilot/preCompact.auto", What::BeforeCompaction { certain: true }),
        ("opencode/session.compacted", What::AfterCompaction),
        ("claude/SessionEnd.other", What::End),
    ] {
        assert_eq!(recorded(path).what, what, "{path}");
    }
}

#[test]
fn a_prompt_is_what_was_typed_without_what_the_host_added() {
    for path in ["claude/UserPromptSubmit", "gemini/BeforeAgent", "opencode/chat.message"] {
        assert_eq!(recorded(path).what, What::Prompt("go".into()), "{path}");
    }
    let parts =
        json!([{"type": "text", "text": "\"a b\""}, {"type": "text", "text": "c", "synthetic": true}]);
    let payload = json!({"input": {"sessionID": "s"}, "output": {"parts": parts}});
    assert_eq!(decoded("opencode", "chat.message", &payload).what, What::Prompt("a b".into()));
}

#[test]
fn byte_order_marks_change_nothing_and_garbage_is_an_error_only_for_known_events() {
    let clean = fixture("claude/PreToolUse.Write.json");
    for marks in ["\u{feff}", "\u{feff}\u{feff}"] {
        let event = host("claude").decode("PreToolUse", format!("{marks}{clean}").as_bytes());
        assert_eq!(event, Ok(Some(recorded("claude/PreToolUse.Write"))));
    }
    for host in all() {
        assert_eq!(host.decode("NoSuchEvent", b"garbage"), Ok(None));
        for (event, _) in host.profile().events {
            for garbage in [&b""[..], b"[]", b"{}", b"{\"a\":", b"\xff"] {
                assert!(host.decode(event, garbage).is_err(), "{} {event}", host.name());
            }
        }
    }
}

#[test]
fn a_borrower_of_claudes_settings_is_told_apart_and_answered_in_its_own_words() {
    let from = |payload: &str| {
        let sender = sender(host("claude"), "PreToolUse", payload.as_bytes());
        (sender.host.name(), sender.borrowed)
    };
    assert_eq!(from(&fixture("claude/PreToolUse.Write.json")), ("claude", false));
    assert_eq!(from(r#"{"tool_input": {"timestamp": 1, "cursor_version": "1"}}"#), ("claude", false));
    assert_eq!(from(r#"{"timestamp": 1, "transcript_path": "/p/s.jsonl"}"#), ("claude", false));
    assert_eq!(from(&fixture("copilot/via-claude-settings.PreToolUse.Write.json")), ("copilot", true));
    assert_eq!(from("\u{feff}{\"cursor_version\": \"3\"}"), ("cursor", true));
    assert!(!sender(host("gemini"), "BeforeAgent", fixture("gemini/BeforeAgent.json").as_bytes()).borrowed);
    let context = Answer::Context("c".into());
    assert_eq!(host("copilot").encode("SessionStart", &context), r#"{"additionalContext":"c"}"#);
    assert_eq!(host("cursor").encode("PostToolUse", &context), r#"{"additional_context":"c"}"#);
}

#[test]
fn cursor_falls_back_on_its_workspace_root() {
    let payload =
        json!({"conversation_id": "c", "cwd": "", "workspace_roots": ["/p"], "transcript_path": null});
    let event = decoded("cursor", "sessionStart", &payload);
    assert_eq!((event.session.as_str(), event.cwd), ("c", Some("/p".into())));
}

#[test]
fn denials_have_each_hosts_exact_shape_and_no_answer_allows() {
    let nested = json!({"hookSpecificOutput":
        {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "r"}});
    for (name, event, expected) in [
        ("claude", "PreToolUse", nested.clone()),
        ("codex", "PreToolUse", nested),
        ("gemini", "BeforeTool", json!({"decision": "deny", "reason": "r"})),
        ("copilot", "preToolUse", json!({"permissionDecision": "deny", "permissionDecisionReason": "r"})),
        ("opencode", "tool.execute.before", json!({"deny": "r"})),
        ("cursor", "preToolUse", json!({"permission": "deny", "user_message": "r", "agent_message": "r"})),
    ] {
        assert_eq!(host(name).encode(event, &Answer::Deny("r".into())), expected.to_string());
        assert_eq!(host(name).encode(event, &Answer::Nothing), "{}");
    }
}

/// The recorded transcript's lines that hold a word.
fn records(name: &str, word: &str) -> String {
    let all = fixture(&format!("{name}/transcript-shapes.jsonl"));
    let found: String = all.split_inclusive('\n').filter(|line| line.contains(word)).collect();
    assert!(!found.is_empty(), "{name} {word}");
    found
}

fn usage(name: &str, tail: &str) -> Option<(u64, u64)> {
    let event = Event { window_size: Some(200_000), ..Event::new("s".into(), What::End) };
    host(name).usage(&event, tail).map(|usage| (usage.used, usage.compacts_at))
}

#[test]
fn usage_is_the_newest_whole_count_since_the_last_compaction() {
    for (name, count, compaction, expected) in [
        ("claude", "\"type\": \"assistant\"", Some("compact_boundary"), (1000, 167_000)),
        ("codex", "\"token_count\"", Some("\"compacted\""), (1020, 244_800)),
        ("gemini", "\"tokens\"", None, (1000, 524_288)),
        ("copilot", "session.usage_record", Some("compaction_complete"), (1000, 134_400)),
    ] {
        let count = records(name, count);
        let older = count.replace("1000", "5000").replace("1020", "5020").replace("990", "4990");
        let cut = format!("{}{older}{count}{}", &older[9..], &older[..older.len() - 9]);
        assert_eq!(usage(name, &cut), Some(expected), "{name}");
        assert_eq!(usage(name, "not a transcript\n"), None);
        if let Some(compaction) = compaction.map(|word| records(name, word)) {
            assert_eq!(usage(name, &format!("{count}{compaction}")), None, "{name}");
            assert_eq!(usage(name, &format!("{older}{compaction}{count}")), Some(expected), "{name}");
        }
    }
}

#[test]
fn a_claude_window_that_outgrows_the_default_size_is_measured_against_the_next() {
    let points = [50_000, 400_000, 410_000, 700_000].map(|used| claude::compacts_at(1_000_000, used));
    assert_eq!(points, [367_000, 367_000, 647_000, 967_000]);
}

#[test]
fn a_subagents_counts_are_not_the_windows() {
    let claude = records("claude", "\"type\": \"assistant\"");
    assert_eq!(usage("claude", &claude.replace("\"isSidechain\": false", "\"isSidechain\": true")), None);
    let copilot = records("copilot", "session.usage_record");
    assert_eq!(usage("copilot", &copilot.replacen('{', "{\"agentId\": \"a\", ", 1)), None);
    assert_eq!(host("codex").transcript(&recorded("codex/PreToolUse.Bash.in-subagent"), None), None);
}

#[test]
fn opencode_compacts_where_the_answer_would_no_longer_fit() {
    for (limit, compacts_at) in [
        (json!({"context": 200_000, "output": 8000}), Some(192_000)),
        (json!({"context": 200_000, "output": 64_000}), Some(168_000)),
        (json!({"context": 400_000, "input": 272_000, "output": 128_000}), Some(252_000)),
        (json!({"context": 0, "output": 0}), None),
    ] {
        let payload = json!({"input": {"sessionID": "s", "tool": "read"}, "tokens": 5, "limit": limit});
        let event = decoded("opencode", "tool.execute.after", &payload);
        assert_eq!(host("opencode").usage(&event, "").map(|usage| usage.compacts_at), compacts_at);
    }
}

#[test]
fn copilots_transcript_is_found_from_a_plain_session_id_only() {
    let find =
        |id: &str| host("copilot").transcript(&Event::new(id.into(), What::End), Some(Path::new("/h")));
    assert_eq!(find("a-1"), Some("/h/.copilot/session-state/a-1/events.jsonl".into()));
    assert_eq!(find("../a"), None);
}

#[test]
fn a_status_line_payload_gives_its_host_and_usage() {
    for (name, compacts_at) in [("claude", 367_000), ("copilot", 134_400)] {
        let input = status_line(fixture(&format!("{name}/statusLine.json")).as_bytes()).unwrap();
        assert_eq!((input.host.name(), input.usage), (name, Some(Usage { used: 50_000, compacts_at })));
    }
    assert!(status_line(b"").is_none());
}
