//! What is timed. Cases that add to the project come after those that only read it.

use serde_json::{Value, json};

pub enum Call {
    Program { words: Vec<String>, stdin: Option<Value> },
    Mcp { method: &'static str, params: Value },
}

pub struct Case {
    pub name: String,
    pub call: Call,
    pub folder: &'static str,
    /// Must be in the output.
    pub expected: &'static str,
    /// Untimed shell, before the first run or before each.
    pub once: Option<&'static str>,
    pub each_time: Option<&'static str>,
    /// Multiples of `/bin/true`, for each size.
    pub targets: [Option<f64>; 3],
    /// `None` for a peer, which has no targets.
    pub most_megabytes: Option<f64>,
    pub most_tasks: usize,
    pub most_rounds: usize,
}

impl Case {
    fn new(name: &str, call: Call, expected: &'static str) -> Self {
        let (once, each_time, targets) = Default::default();
        Self {
            name: name.into(),
            call,
            folder: "ours",
            expected,
            once,
            each_time,
            targets,
            most_megabytes: Some(50.0),
            most_tasks: usize::MAX,
            most_rounds: 300,
        }
    }

    fn within(self, targets: [Option<f64>; 3]) -> Self {
        Self { targets, ..self }
    }

    fn once(self, script: &'static str) -> Self {
        Self { once: Some(script), ..self }
    }

    fn after(self, script: &'static str) -> Self {
        Self { each_time: Some(script), ..self }
    }
}

fn program(line: &str, stdin: Option<Value>) -> Call {
    Call::Program { words: line.split(' ').map(String::from).collect(), stdin }
}

fn reads(name: &str, arguments: &str, expected: &'static str) -> Case {
    Case::new(name, program(&format!("handoff {arguments}"), None), expected)
}

/// Few rounds, so that the project keeps about its size.
fn writes(name: &str, arguments: &str, expected: &'static str) -> Case {
    Case { most_rounds: 15, ..reads(name, &format!("{arguments} --yes"), expected) }
}

fn payload(event: &str, mut fields: Value) -> Option<Value> {
    let common = json!({
        "session_id": "bench", "transcript_path": "@SCRATCH/transcript.jsonl", "cwd": "@SCRATCH/ours", "hook_event_name": event,
        "context_window": { "context_window_size": 200_000 },
    });
    fields.as_object_mut()?.extend(common.as_object()?.clone());
    Some(fields)
}

fn hook(name: &str, event: &str, fields: Value, expected: &'static str, target: Option<f64>) -> Case {
    let case =
        Case::new(name, program(&format!("handoff hook claude {event}"), payload(event, fields)), expected);
    Case { most_megabytes: target.map(|_| 10.0).or(case.most_megabytes), ..case.within([target; 3]) }
}

fn peer(name: &str, folder: &'static str, call: Call, expected: &'static str) -> Case {
    Case { folder, most_megabytes: None, most_rounds: 15, ..Case::new(name, call, expected) }
}

fn tool(name: &str, arguments: Value, expected: &'static str) -> Case {
    let call = Call::Mcp { method: "tools/call", params: json!({ "name": name, "arguments": arguments }) };
    Case { most_rounds: 15, ..Case::new(&format!("MCP `{name}`"), call, expected) }
}

fn shell(command: &str) -> Value {
    json!({ "tool_name": "Bash", "tool_input": { "command": command } })
}

fn hooks() -> Vec<Case> {
    let edit = || json!({ "tool_name": "Edit", "tool_input": { "file_path": "@SCRATCH/ours/src/part1/unit1/file1.rs", "old_string": "a", "new_string": "b" } });
    let gate = |name: &str, fields, expected| {
        hook(&format!("pre-tool: {name}"), "PreToolUse", fields, expected, Some(2.0))
    };
    let quiet = |name: &str, event, fields| hook(name, event, fields, "{}", Some(2.5));
    let pipeline = || shell("cd src && cargo test --workspace 2>&1 | tail -n 30 > ../test.log");
    let through = |shell: &str| {
        Case::new(
            &format!("pre-tool: edit, through `{shell} -c`"),
            program(&format!("{shell} -c @HOOK"), payload("PreToolUse", edit())),
            "{}",
        )
    };
    let usage = json!({ "session_id": "bench", "cwd": "@SCRATCH/ours", "context_window": { "context_window_size": 200_000, "current_usage": { "input_tokens": 9000 } } });
    vec![
        gate("read", json!({ "tool_name": "Read", "tool_input": { "file_path": "README.md" } }), "{}"),
        gate("shell read", shell("grep -rn 'fn item' src | head -20"), "{}"),
        gate("edit", edit(), "{}"),
        gate("shell write", pipeline(), "{}"),
        gate("denial", shell("echo x > USER_STATUS.md"), "deny"),
        through("sh"),
        through("bash"),
        peer(
            "*cc-safety-net, shell write*",
            "ours",
            program("cc-safety-net hook --coding-cli", payload("PreToolUse", pipeline())),
            "",
        ),
        quiet("post-tool, 100 MB transcript", "PostToolUse", edit()),
        quiet("prompt, 100 MB transcript", "UserPromptSubmit", json!({ "prompt": "Carry on" })),
        Case {
            most_megabytes: Some(10.0),
            ..Case::new("status line", program("handoff statusline", Some(usage)), "builder")
                .within([Some(2.5); 3])
        },
        hook("session start", "SessionStart", json!({ "source": "startup" }), "frozen", None),
        hook("before compaction, with a snapshot", "PreCompact", json!({ "trigger": "auto" }), "{}", None),
        hook("session end, with a snapshot", "SessionEnd", json!({ "reason": "other" }), "{}", None),
    ]
}

fn reading() -> Vec<Case> {
    vec![
        reads("`resume`", "resume", "nothing has changed").within([Some(7.0), Some(15.0), None]),
        Case {
            folder: "small",
            ..reads("`resume`, in a repository of 100 files", "resume", "nothing has changed")
        },
        peer(
            "*`git status`, which `resume` waits for*",
            "ours",
            program("git --no-optional-locks status --porcelain=v2 -uall -- src", None),
            "file0",
        ),
        peer("*handoff-mcp `session load`*", "mcp", program("handoff-mcp session load", None), "t9"),
        reads("`task list`", "task list", "t00009").within([None, Some(15.0), None]),
        reads("`task list --json`", "task list --json", "t00009").within([None, Some(15.0), None]),
        peer("*handoff-mcp `task list`*", "mcp", program("handoff-mcp task list", None), "t9"),
        Case {
            most_tasks: 1000,
            ..peer(
                "*Backlog.md `task list`*",
                "backlog",
                program("backlog task list --plain", None),
                "TASK-9",
            )
        },
        reads("`status`", "status", "Retry"),
        reads("`gate`", "gate --path src/a.rs", "Allowed"),
        reads("`task show`", "task show t00009", "owner"),
        reads("`search`", "search webhook timeout", "webhook"),
        reads("`board`", "board", "builder"),
        reads("`role list`", "role list", "builder"),
        reads("`address`", "address reviewer Look", "to=reviewer"),
        reads("`incident list`", "incident list", "no incidents"),
        reads("`log`", "log", "freeze"),
        reads("`show`", "show 2", "Retry"),
        reads("`template check`", "template check", "templates"),
        reads("`doctor`", "doctor", "sound"),
        reads("`repair`, with nothing to do", "repair", "Nothing"),
        reads("`init`, again", "init", "already"),
        reads("`completions`", "completions bash", "handoff"),
        Case::new("MCP tool list", Call::Mcp { method: "tools/list", params: json!({}) }, "freeze"),
        tool("status", json!({}), "Retry"),
        tool("resume", json!({}), "Retry"),
        tool("gate", json!({ "paths": ["src/a.rs"] }), "llowed"),
        tool("search", json!({ "words": "webhook timeout" }), "webhook"),
        tool("incident", json!({ "action": "list" }), "result"),
    ]
}

fn writing() -> Vec<Case> {
    const NEW_TASK: &str = "handoff task add New --json | sed -n 's/.*\"id\": *\"\\([^\"]*\\)\".*/\\1/p'";
    const RESOLVE_ALL: &str = "for id in $(handoff incident list | awk '$2 == \"open\" { print $1 }'); do handoff incident resolve $id --adopt --yes; done";
    const NEW_INCIDENT: &str = "handoff incident open --intended coach --actual builder --summary S | awk -F '[ :]' 'NR == 1 { print $2 }'";
    vec![
        writes("`freeze`", "freeze --next Step@ROUND --completed Done@ROUND", "Wrote").within([
            None,
            Some(25.0),
            None,
        ]),
        writes("`task add`", "task add New", "Added").within([Some(5.0); 3]),
        peer(
            "*handoff-mcp `task update`, adding one*",
            "mcp",
            program("handoff-mcp task update --title New --status todo", None),
            "Created",
        ),
        writes("`task set`", "task set t00009 --title Title@ROUND", "Changed"),
        writes("`task claim`", "task claim @PREPARED", "Claimed").after(NEW_TASK),
        writes("`task close`", "task close @PREPARED", "Closed").after(NEW_TASK),
        writes("`done`, with a check that does nothing", "done --next Step@ROUND", "Verified"),
        writes("`import`", "import ../HANDOFF.md", "Wrote")
            .once("printf '# Handoff\\n\\n## Next step\\n\\nRetry the upload\\n' > ../HANDOFF.md"),
        writes("`note`", "note Note@ROUND", "Noted"),
        writes("`rotate`", "rotate", "Moved").after("handoff note Old"),
        writes("`lesson add`", "lesson add Lesson@ROUND", "Added"),
        writes("`constraint add`", "constraint add Rule@ROUND", "Rule"),
        writes("`undo`", "undo", "Took back").after("handoff note Wrong"),
        writes("`answer`", "answer Yes", "Answered").after("handoff freeze --to user --next Question@ROUND"),
        writes("`pause`", "pause", "Paused:").after("handoff unpause --yes"),
        writes("`unpause`", "unpause", "Active:").after("handoff pause"),
        writes("`prep`", "prep", "prep mode").after("handoff mode builder build --yes"),
        writes("`mode`", "mode builder build", "build mode").after("handoff prep"),
        writes("`board block`", "board block coach", "blocked").after("handoff board allow coach --yes"),
        writes("`role add`", "role add extra", "Added").after("handoff role remove extra --yes || true"),
        writes("`join`", "join builder", "This window"),
        writes("`release`", "release builder", "builder"),
        writes("`install`", "install codex", "Wrote").after("handoff uninstall codex --yes"),
        writes("`uninstall`", "uninstall codex", "Took").after("handoff install codex --yes"),
        tool("task", json!({ "action": "add", "title": "New" }), "New"),
        tool("freeze", json!({ "next": "Step @ROUND" }), "written"),
        tool("done", json!({ "next": "Step @ROUND" }), "written"),
        writes("`incident resolve`", "incident resolve @PREPARED --adopt", "Adopted").after(NEW_INCIDENT),
        writes("`incident open`", "incident open --intended coach --actual builder --summary S", "paused")
            .after(RESOLVE_ALL),
    ]
}

pub fn all() -> Vec<Case> {
    [hooks(), reading(), writing()].into_iter().flatten().collect()
}
