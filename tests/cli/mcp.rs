//! `handoff mcp`, spoken to in plain JSON-RPC. tests/mcp_sdk has the official client and real hosts.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::{PROGRAM, Project};

struct Client {
    server: Child,
    answers: BufReader<ChildStdout>,
}

impl Client {
    fn start(project: &Project, flags: &[&str]) -> Self {
        let mut command = project.command(PROGRAM);
        let mut server =
            command.arg("mcp").args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { answers: BufReader::new(server.stdout.take().unwrap()), server };
        let about = json!({ "name": "claude-code", "version": "1" });
        client.ask(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about }),
        );
        client.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    fn send(&mut self, message: &Value) {
        self.server.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("not protocol: {line}"))
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, Value> {
        let result = &self.ask("tools/call", json!({ "name": tool, "arguments": arguments }))["result"];
        let report = serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
        if result["isError"] == true { Err(report) } else { Ok(report) }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let ended = self.server.wait().unwrap();
        assert!(ended.success() || std::thread::panicking(), "the server must end cleanly with its input");
    }
}

fn bind(project: &Project, session: &str, role: &str) {
    let prompt = project.handoff(&["address", role, "Go."]).ok().stdout;
    project.hook(session, "UserPromptSubmit", json!({ "prompt": prompt }));
}

#[test]
fn the_tool_list_is_under_six_kilobytes_and_marks_what_only_reads() {
    let list = Client::start(&Project::empty(), &[]).ask("tools/list", json!({}));
    assert!(list.to_string().len() < 6000, "{} bytes", list.to_string().len());
    let tools = list["result"]["tools"].as_array().unwrap();
    let named = |read_only: bool| -> Vec<_> {
        let tools = tools.iter().filter(|tool| tool["annotations"]["readOnlyHint"] == read_only);
        tools.map(|tool| tool["name"].as_str().unwrap()).collect()
    };
    assert_eq!(named(true), ["status", "resume", "gate", "search"]);
    assert_eq!(named(false), ["freeze", "done", "task", "incident"]);
    // Without these, Codex refuses a freeze when nobody is there to approve it.
    assert_eq!(
        tools[2]["annotations"],
        json!({ "readOnlyHint": false, "destructiveHint": false, "openWorldHint": false })
    );
    assert!(tools.iter().all(|tool| tool["inputSchema"]["properties"]["role"]["type"] == "string"));
}

#[test]
fn a_freeze_writes_what_the_command_line_writes() {
    let same = |project: Project| project.env("HANDOFF_NOW", "2027-01-02T11:00:00Z").env("HANDOFF_SEED", "7");
    let (by_tool, by_command) = (same(Project::solo()), same(Project::solo()));
    let next = "Fix #12: `a | b`\n---\n{{ x }}";
    let said = json!({
        "next": next, "to": "reviewer", "completed": ["Parser, lexer"], "blockers": ["No login"],
        "constraints": ["Never deploy"], "decisions": ["CSV"], "reading": ["src/main.rs"], "phase": "One",
    });
    let frozen = Client::start(&by_tool, &[]).call("freeze", said).unwrap();
    let flags = [
        ["--next", next],
        ["--to", "reviewer"],
        ["--completed", "Parser, lexer"],
        ["--blocker", "No login"],
        ["--constraint", "Never deploy"],
        ["--decision", "CSV"],
        ["--read", "src/main.rs"],
        ["--phase", "One"],
    ];
    by_command.handoff(&[&["freeze"], flags.as_flattened()].concat()).ok();
    let files = |project: &Project| {
        Vec::from_iter(
            project.visible_files().into_iter().map(|(path, text)| (path, crate::support::unnamed(&text))),
        )
    };
    assert_eq!(files(&by_tool), files(&by_command));
    assert_eq!(frozen["user_resumes_with"], "handoff resume reviewer --copy");
    assert_eq!(frozen.get("prompt"), None);
}

#[test]
fn a_freeze_that_strays_from_the_schema_loses_no_text() {
    let project = Project::solo();
    let said = json!({ "next_action": "Go on", "blockers": "No login", "mood": "STRAY_TEXT", "note": null });
    let mut client = Client::start(&project, &[]);
    client.call("freeze", said).unwrap();
    assert!(project.mentions("handoff", "STRAY_TEXT"));
    let prompt = client.call("resume", json!({})).unwrap()["prompt"].to_string();
    assert!(prompt.contains("Go on") && prompt.contains("No login"), "{prompt}");
}

#[test]
fn a_call_is_never_a_persons_and_a_refusal_has_a_next_step() {
    let project = Project::solo();
    let mut client = Client::start(&project, &["--yes"]);
    let report = json!({ "action": "open", "intended": "coach", "actual": "builder", "summary": "Wrong" });
    let id = client.call("incident", report).unwrap()["id"].clone();
    for (tool, arguments) in [
        ("incident", json!({ "action": "adopt", "id": id })),
        ("task", json!({ "action": "add", "title": "x" })),
    ] {
        let error = &client.call(tool, arguments).unwrap_err()["error"];
        assert_eq!(error["kind"], "refused");
        assert!(error["hint"].is_string(), "{error}");
    }
    assert_eq!(client.call("gate", json!({})).unwrap()["allowed"], false);
    client.call("freeze", json!({ "next": "SAVED_WHILE_PAUSED" })).unwrap();
    assert!(project.mentions("handoff", "SAVED_WHILE_PAUSED"));
    client.call("incident", json!({ "action": "correct", "id": id, "role": "orchestrator" })).unwrap();
    assert_eq!(client.call("status", json!({})).unwrap()["status"], "active");
}

#[test]
fn a_call_belongs_to_the_window_that_the_hook_announced_not_the_inherited_session() {
    let project = Project::solo();
    bind(&project, "before-clear", "builder");
    let mut client = Client::start(&project.window("before-clear"), &[]);
    project.hook("before-clear", "SessionEnd", json!({ "reason": "clear" }));
    bind(&project, "after-clear", "coach");
    assert_eq!(project.denial("after-clear", "mcp__handoff__freeze", json!({ "next": "Advise" })), None);
    assert_eq!(client.call("freeze", json!({ "next": "Advise" })).unwrap()["role"], "coach");
    assert!(project.denial("after-clear", "mcp__handoff__freeze", json!({ "role": "builder" })).is_some());
}

#[test]
fn two_windows_calls_that_wait_for_permission_are_not_mixed_up() {
    let project = Project::solo();
    let mut client = Client::start(&project, &[]);
    for role in ["coach", "builder"] {
        bind(&project, role, role);
        for arguments in [json!({}), json!({ "role": role })] {
            assert_eq!(project.denial(role, "mcp__handoff__freeze", arguments), None);
        }
    }
    let unnamed = client.call("freeze", json!({ "next": "Advise" })).unwrap_err();
    assert!(unnamed["error"]["hint"].as_str().unwrap().contains("`role`"));
    assert_eq!(client.call("freeze", json!({ "next": "Advise", "role": "coach" })).unwrap()["role"], "coach");
}

#[test]
fn a_server_started_with_a_role_acts_as_no_other() {
    let project = Project::solo();
    let mut client = Client::start(&project, &["--role", "reviewer"]);
    assert_eq!(client.call("gate", json!({ "paths": ["src/main.rs"] })).unwrap()["allowed"], false);
    client.call("task", json!({ "action": "add", "title": "x", "role": "builder" })).unwrap_err();
}

#[test]
fn a_red_check_is_an_error_result_with_its_output() {
    let project = Project::solo();
    project
        .append("handoff.toml", "\n[[checks]]\nname = \"tests\"\nrun = \"cat; echo NOT_PROTOCOL; exit 1\"\n");
    let report = Client::start(&project, &[]).call("done", json!({ "next": "Ship" })).unwrap_err();
    assert_eq!(report["checks"][0]["tail"].as_str().map(str::trim), Some("NOT_PROTOCOL"));
    assert_eq!(report["error"]["kind"], "refused");
}

#[test]
fn tasks_can_be_worked_and_found_and_a_long_list_is_cut_aloud() {
    let project = Project::solo();
    let mut client = Client::start(&project, &[]);
    let id = client.call("task", json!({ "action": "add", "title": "Export CSV" })).unwrap()["id"].clone();
    let file = project.read(&format!("tasks/{}.md", id.as_str().unwrap()));
    assert_eq!(client.call("search", json!({ "words": "csv" })).unwrap()["results"][0]["kind"], "task");
    for (action, status) in [("show", "todo"), ("claim", "doing"), ("close", "done")] {
        assert_eq!(client.call("task", json!({ "action": action, "id": id })).unwrap()["status"], status);
    }
    (0..40).for_each(|number| project.write(&format!("tasks/copy{number}.md"), &file));
    assert_eq!(client.call("task", json!({ "action": "ready" })).unwrap()["tasks"][30], "and 10 more");
}

#[test]
fn bad_calls_are_answered_and_the_server_goes_on() {
    let project = Project::repository();
    let mut client = Client::start(&project, &[]);
    assert!(client.call("status", json!({})).unwrap_err().to_string().contains("handoff init"));
    project.sh("handoff init").ok();
    for (tool, arguments) in [
        ("task", json!({ "action": "burn" })),
        ("task", json!({ "action": "show" })),
        ("gate", json!({ "path": "src/main.rs" })),
        ("status", json!({ "role": 7 })),
        ("freeze", json!({})),
    ] {
        assert_eq!(client.call(tool, arguments).unwrap_err()["error"]["kind"], "usage", "{tool}");
    }
    assert_eq!(client.ask("tools/call", json!({ "name": "unpause" }))["error"]["code"], -32602);
    assert_eq!(client.call("status", json!({})).unwrap()["status"], "active");
}
