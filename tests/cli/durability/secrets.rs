//! Secrets and prompts reach no file of ours, and the local history stays small.

use handoff::ops;
use serde_json::json;

use super::bench::Bench;
use super::scenarios::{ADD_TASK, CHECKPOINT, INIT, NEXT, PAUSE, ok};
use crate::support::Project;

/// In every secret below, so that one search finds any that leaks, even cut short or in another case.
const CORE: &str = "q7Zx9K";

fn noise(length: usize) -> String {
    CORE.chars().cycle().take(length).collect()
}

fn token() -> String {
    format!("ghp_{}", noise(36))
}

fn private_key() -> String {
    let edge = |edge: &str| format!("-----{edge} RSA PRIVATE {}-----", "KEY");
    [edge("BEGIN"), noise(64), noise(64), noise(30), edge("END")].join("\n")
}

/// One of each common kind.
fn secrets() -> String {
    let (password, key) = (noise(12), noise(90));
    let line = format!("Use {} or sk-ant-api03-{key} at postgres://app:{password}@db.test/shop", token());
    format!("{line} with DB_PASSWORD={password} and\n{}", private_key())
}

#[track_caller]
fn assert_clean(project: &Project, but: &[&str]) {
    for (path, text) in project.files("").into_iter().filter(|(path, _)| !but.contains(&path.as_str())) {
        let all = format!("{path}\n{text}").to_lowercase();
        assert!(!all.contains(&CORE.to_lowercase()), "a secret is in {path}:\n{text}");
    }
}

#[test]
fn no_field_of_a_freeze_keeps_a_secret_filed_or_waiting() {
    let (project, text) = (Project::solo(), secrets());
    let flags = "--next --completed --blocker --constraint --question --decision --lesson --read --unblock \
                 --answered --phase --section --note --topic";
    let args: Vec<_> =
        ["freeze"].into_iter().chain(flags.split(' ').flat_map(|flag| [flag, &text])).collect();
    project.handoff(&args).ok().says("redacted a secret").never_says(CORE);
    project.handoff(&["freeze", "--next", "Go", "--to", &text, "--task", &text]).never_says(CORE);
    assert_clean(&project, &[]);
    project.sh("rm .handoff/local/lock && mkdir .handoff/local/lock").ok();
    project.handoff(&args).says("not filed yet");
    assert!(project.mentions(".handoff/local/pending", "[redacted]"));
    assert_clean(&project, &[]);
}

#[test]
fn no_other_command_keeps_a_secret() {
    let (project, text) = (Project::solo(), secrets());
    let task = project.handoff(&["task", "add", "Export", "--json"]).field("id");
    project.sh("handoff freeze --to user --next 'Which key?'").ok();
    for line in [
        "note @",
        "rotate",
        "lesson add @",
        "answer @",
        "constraint add @",
        "task add @ --next @ --description @",
        &format!("task set {task} --title @ --next @ --description @"),
        "prep --section @",
        "role add docs --charter @",
        "pause --reason @",
        "incident open --intended reviewer --actual builder --summary @",
        "freeze --reason misdirection --intended reviewer --next @",
        "undo",
    ] {
        let args: Vec<_> = line.split(' ').map(|word| if word == "@" { &text } else { word }).collect();
        project.handoff(&[&args, &["--yes"][..]].concat()).ok().never_says(CORE);
        assert_clean(&project, &[]);
    }
}

#[test]
fn a_freeze_from_a_file_keeps_no_secret() {
    let (project, text) = (Project::solo(), secrets());
    let indented = text.replace('\n', "\n  ");
    for source in [
        json!({ "next": text, "blockers": [text], "unknown": text }).to_string(),
        format!("next: |\n  {indented}\nnote: |\n  {indented}\n"),
        format!("Next action: {text}\n"),
        format!("Next action: Go\nBlockers:\n{text}\n"),
        format!(
            "Next action: Go\nFiles updated:\n{text}\nSafety constraints:\n{text}\nCurrent phase: {text}\n"
        ),
        format!("Next action: Go\nCompleted:\n- {indented}\n"),
        format!("{text}\n\nNext action: Go\n"),
    ] {
        project.piped(&["freeze", "--from", "-"], source.as_bytes()).ok().never_says(CORE);
        assert_clean(&project, &[]);
    }
}

#[test]
fn the_items_around_a_key_stay_items() {
    let project = Project::solo();
    let source = format!("Next action: Go\nBlockers:\nNo login\n{0}\nNo data\n{0}\nNo time\n", private_key());
    project.piped(&["freeze", "--from", "-"], source.as_bytes()).ok();
    let blockers = &project.handoff(&["resume", "--json"]).json()["blockers"];
    assert_eq!(*blockers, json!(["No login", "[redacted]", "No data", "No time"]));
}

#[test]
fn an_import_keeps_no_secret() {
    let (project, text) = (Project::solo(), secrets());
    for source in [
        format!("# Handoff\n\n## Next step\n\n{text}\n"),
        format!("Current phase: One\nNext action: Go\nBlockers:\n{text}\nCompleted work:\n{text}\n"),
        format!("# Handoff\n\n## Blockers\n\n- {text}\n\n## Open questions\n\n{}\n", private_key()),
        format!("# Handoff\n\n## Next step\n\nGo\n\n## Blockers\n\n{text}\n\n## Other\n\n{text}\n"),
        format!("# Handoff\n\n## Next step\n\nGo\n\n## Done\n\n```\n{text}\n```\n"),
    ] {
        project.piped(&["import", "-", "--next", "Go on"], source.as_bytes()).ok().never_says(CORE);
        assert_clean(&project, &[]);
    }
}

#[test]
fn a_secret_in_a_mirror_stays_there_alone_through_a_freeze_and_its_undo() {
    let project = Project::solo();
    let mirror = CHECKPOINT.replace("Prose between the regions.", &secrets()) + &secrets();
    project.write("STATE.md", &mirror);
    project.sh("handoff import STATE.md --mirror").ok();
    project.sh("handoff freeze --next Other --section Checkout --phase Two").ok();
    let written = project.read("STATE.md");
    assert!(written.contains("Checkout") && !written.contains(NEXT) && written.contains(&secrets()));
    assert_clean(&project, &["STATE.md"]);
    project.sh("handoff undo --yes").ok();
    assert_eq!(project.read("STATE.md"), mirror);
    assert_clean(&project, &["STATE.md"]);
}

#[test]
fn the_output_of_a_check_keeps_no_secret() {
    let project = Project::solo();
    project.write("../secrets", secrets());
    project.append("handoff.toml", "\n[[checks]]\nname = \"loud\"\nrun = \"cat ../secrets; exit 1\"\n");
    project.sh("handoff done").refused().says("[redacted]").never_says(CORE);
    assert_clean(&project, &[]);
}

#[test]
fn hooks_keep_no_secret_and_no_prompt() {
    let (project, text) = (Project::solo(), secrets());
    let prompt = |address: &str| json!({ "prompt": format!("{address}\nA private thought. {text}") });
    let elsewhere = format!("[handoff to=builder project={}]", token());
    for address in ["", "[handoff to=builder]", "[handoff to=reviewer]", &elsewhere] {
        project.hook("one", "UserPromptSubmit", prompt(address));
    }
    for (tool, input) in [
        ("Bash", json!({ "command": format!("make {text}") })),
        ("Bash", json!({ "command": format!("make {} {}", "x".repeat(175), token()) })),
        ("Write", json!({ "file_path": format!("{}.txt", token()), "content": text })),
    ] {
        for event in ["PreToolUse", "PostToolUse"] {
            project.hook(
                "one",
                event,
                json!({ "tool_name": tool, "tool_input": input, "tool_response": text }),
            );
        }
    }
    project.hook("one", "PreCompact", json!({ "trigger": "auto", "custom_instructions": text }));
    project.hook("one", "SessionEnd", json!({}));
    assert!(project.mentions(".handoff/local/snapshots", "[redacted]"));
    assert!(project.mentions(".handoff/local/history", "a prompt for the reviewer"));
    assert!(!project.mentions("", "private thought"));
    assert_clean(&project, &[]);
}

#[test]
fn commit_hashes_are_left_alone() {
    let project = Project::solo();
    let hash = project.sh("git rev-parse HEAD").ok().stdout.trim().to_owned();
    let text = format!("Revert {hash} (commit: {}), sha256 {hash}{}", &hash[..12], &hash[..24]);
    project.handoff(&["freeze", "--next", &text]).ok().says(&text).never_says("redacted");
}

#[test]
fn history_is_bounded_and_keeps_the_last_write_of_each_state_file() {
    let bench = Bench::new();
    assert!(bench.run(INIT));
    let active = bench.read("USER_STATUS.md");
    assert!(bench.run(PAUSE));
    assert!((0..300).all(|_| bench.run(ADD_TASK)));
    let history = || {
        let files = std::fs::read_dir(bench.root.join(".handoff/local/history")).unwrap();
        files.map(|file| file.unwrap().metadata().unwrap().len()).collect::<Vec<_>>()
    };
    assert!((200..=220).contains(&history().len()), "{} operations", history().len());

    // Old operations of 8 MB each, which would take too long to write for real.
    for id in 280..300 {
        let path = bench.root.join(format!(".handoff/local/history/{id}.json"));
        std::fs::File::create(path).unwrap().set_len(8 << 20).unwrap();
    }
    assert!(
        (0..16).all(|round| bench.run(|context| ok(ops::lesson::add(context, &format!("Lesson n{round}")))))
    );
    assert!(history().iter().sum::<u64>() < 41 << 20);

    bench.write("USER_STATUS.md", &active);
    assert!(!bench.is_gate_open(&bench.disk()));
}
