//! Many real processes at once, on the real clock.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::support::{PROGRAM, Project, Run, run};

const WRITERS: usize = 32;
const ROUNDS: usize = 3;

fn handoff(dir: &Path, args: &[&str], stdin: &str) -> Run {
    let mut command = Command::new(PROGRAM);
    command.current_dir(dir).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    run(command.env("HOME", dir).env("GIT_CONFIG_NOSYSTEM", "1").args(args), stdin.as_bytes())
}

fn is_denied(dir: &Path, session: &str) -> bool {
    let payload = json!({
        "session_id": session, "hook_event_name": "PreToolUse", "cwd": dir,
        "tool_name": "Write", "tool_input": { "file_path": dir.join("docs/plan.md"), "content": "" },
    });
    handoff(dir, &["hook", "claude", "PreToolUse"], &payload.to_string()).ok().stdout.contains("deny")
}

/// Repeats `step` until `is_over`, and gives its results.
fn meanwhile<T>(is_over: &AtomicBool, mut step: impl FnMut() -> T) -> Vec<T> {
    let mut results = vec![step()];
    while !is_over.load(Ordering::Relaxed) {
        results.push(step());
        thread::sleep(Duration::from_millis(2));
    }
    results
}

#[test]
fn every_write_of_a_crowd_is_kept_and_no_closed_gate_opens() {
    let project = Project::solo();
    for (session, role) in [("open", "builder"), ("closed", "coach")] {
        project.hook(session, "UserPromptSubmit", json!({ "prompt": format!("[handoff to={role}]") }));
    }
    project.sh("handoff board block coach --yes").ok();
    let (dir, is_over) = (project.dir.as_path(), AtomicBool::new(false));
    let mark = |writer: usize, round: usize| format!("mark{writer}r{round}x");
    let write = |writer: usize| {
        let one = |round| {
            let mark = mark(writer, round);
            let args: &[&str] = match (writer + round) % 3 {
                0 => &["freeze", "--next", &mark, "--topic", &mark, "--blocker", &format!("blocker-{mark}")],
                1 => &["note", &mark],
                _ => &["task", "add", &mark],
            };
            handoff(dir, &[args, &["--role", "builder"]].concat(), "")
        };
        (0..ROUNDS).map(one).collect::<Vec<_>>()
    };
    // As editors save: a new file renamed over the old. Every command reads these two.
    let mut saves = 0;
    let save = || {
        saves += 1;
        for (name, line) in [("AGENT_BOARD.md", "\nsaved"), ("handoff.toml", "# saved")] {
            let text = fs::read_to_string(dir.join(name)).unwrap();
            fs::write(dir.join(".git/swap"), format!("{text}{line} {saves}.\n")).unwrap();
            fs::rename(dir.join(".git/swap"), dir.join(name)).unwrap();
        }
        thread::sleep(Duration::from_millis(30));
    };
    let (runs, open, closed) = thread::scope(|scope| {
        let open = scope.spawn(|| meanwhile(&is_over, || is_denied(dir, "open")));
        let closed = scope.spawn(|| meanwhile(&is_over, || is_denied(dir, "closed")));
        scope.spawn(|| meanwhile(&is_over, save));
        let writers: Vec<_> = (0..WRITERS).map(|writer| scope.spawn(move || write(writer))).collect();
        let runs: Vec<_> = writers.into_iter().map(|writer| writer.join()).collect();
        is_over.store(true, Ordering::Relaxed);
        (runs, open.join().unwrap(), closed.join().unwrap())
    });

    let handoff = project.read("handoff/builder.md");
    let count =
        |dir: &str, text: &str| project.files(dir).iter().filter(|file| file.1.contains(text)).count();
    for (writer, runs) in runs.into_iter().enumerate() {
        for (round, run) in runs.unwrap().into_iter().enumerate() {
            run.ok();
            let mark = mark(writer, round);
            let is_there_once = match (writer + round) % 3 {
                0 => {
                    handoff.contains(&format!("blocker-{mark}"))
                        && count("archive", &format!("# {mark}")) == 1
                }
                1 => handoff.matches(&mark).count() == 1,
                _ => count("tasks", &mark) == 1,
            };
            assert!(is_there_once, "{mark} was acknowledged:\n{handoff}");
        }
    }
    let board = project.read("AGENT_BOARD.md");
    assert!((1..=saves).all(|save| board.contains(&format!("saved {save}."))));
    assert!(closed.iter().all(|denied| *denied), "a write passed a closed gate");
    let wrongly = open.iter().filter(|denied| **denied).count();
    assert!(wrongly * 20 <= open.len(), "an open gate denied {wrongly} of {} calls", open.len());
    let (writes, open, closed) = (WRITERS * ROUNDS, open.len(), closed.len());
    println!(
        "{writes} writes, {saves} saves, {closed} calls at a closed gate, {wrongly} of {open} denied at an open one"
    );
}

#[test]
fn an_acknowledged_pause_holds_at_once_while_others_write() {
    let project = Project::solo();
    let (dir, is_over) = (project.dir.as_path(), AtomicBool::new(false));
    let verdicts = thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| meanwhile(&is_over, || handoff(dir, &["freeze", "--next", "Go on"], "").ok()));
        }
        let round = |_| {
            let paused = handoff(dir, &["pause"], "").code;
            (paused, is_denied(dir, "one"), handoff(dir, &["unpause", "--yes"], "").code)
        };
        let verdicts = scope.spawn(move || (0..10).map(round).collect::<Vec<_>>()).join();
        is_over.store(true, Ordering::Relaxed);
        verdicts.unwrap()
    });
    assert_eq!(verdicts, [(0, true, 0); 10]);
}

#[test]
fn a_hook_answers_while_a_stopped_writer_holds_the_lock() {
    let project = Project::solo();
    let lock = fs::File::open(project.dir.join(".handoff/local/lock")).unwrap();
    lock.lock().unwrap();
    assert!(!is_denied(&project.dir, "one"));
    project.write(".handoff/local/journal", "{");
    assert!(is_denied(&project.dir, "one"));
    lock.unlock().unwrap();
    assert!(!is_denied(&project.dir, "one"));
}

#[test]
fn a_window_that_is_taken_over_while_its_freeze_waits_replaces_no_handoff() {
    let project = Project::solo();
    project.hook("old", "UserPromptSubmit", json!({ "prompt": "[handoff to=builder]" }));
    project.sh("handoff freeze --next 'From the new window'").ok();
    let lock = fs::File::open(project.dir.join(".handoff/local/lock")).unwrap();
    lock.lock().unwrap();
    let mut freeze = project.window("old").command(PROGRAM);
    freeze.args(["freeze", "--next", "From the old window"]);
    let freeze = thread::spawn(move || run(&mut freeze, b""));
    while !project.mentions(".handoff/local/pending", "From the old window") {
        thread::sleep(Duration::from_millis(5));
    }
    // Long enough, as a rule, for it to have reached the lock. The result is the same if it has not.
    thread::sleep(Duration::from_millis(200));
    let windows = project.files(".handoff/local/windows");
    let (binding, _) = windows.iter().find(|(path, _)| path.ends_with(".role")).unwrap();
    project.edit(binding, r#""superseded":false"#, r#""superseded":true"#);
    lock.unlock().unwrap();
    freeze.join().unwrap().refused().says("superseded");
    assert!(project.read("handoff/builder.md").contains("From the new window"));
}
