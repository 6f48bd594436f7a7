//! Tasks and the ready queue.

use std::process::Stdio;

use chrono::TimeDelta;

use crate::support::{PROGRAM, Project};

fn add(project: &Project, arguments: &str) -> String {
    project.sh(&format!("handoff task add {arguments} --json --yes")).ok().field("id")
}

fn titles(project: &Project, filter: &str) -> Vec<String> {
    let tasks = project.sh(&format!("handoff task list --json {filter}")).ok().json();
    tasks.as_array().unwrap().iter().map(|task| task["title"].as_str().unwrap().into()).collect()
}

#[test]
fn a_task_is_ready_once_those_before_it_are_done() {
    let project = Project::solo();
    let first = add(&project, "First");
    let second = add(&project, &format!("Second --after {}", &first[..4]));
    assert_eq!(titles(&project, "--ready"), ["First"]);
    project.sh(&format!("handoff task claim {second}")).refused().says(&format!("waits for {first}"));
    project.sh(&format!("handoff task close {first}")).ok();
    assert_eq!(titles(&project, "--ready"), ["Second"]);
    assert_eq!((titles(&project, "").len(), titles(&project, "--all").len()), (1, 2));
}

#[test]
fn a_cycle_is_refused() {
    let project = Project::solo();
    let a = add(&project, "A");
    let b = add(&project, &format!("B --after {a}"));
    let c = add(&project, &format!("C --after {b}"));
    project.sh(&format!("handoff task set {a} --after {c}")).refused().says("cycle");
    project.sh(&format!("handoff task set {a} --after {a}")).refused();
    project.sh(&format!("handoff task set {b} --not-after {a}")).ok();
    project.sh(&format!("handoff task set {a} --after {c}")).ok();
}

#[test]
fn of_twenty_simultaneous_claims_exactly_one_wins() {
    let project = Project::solo();
    let id = add(&project, "Contested");
    let claim = |_| {
        project
            .command(PROGRAM)
            .args(["task", "claim", &id])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let claims: Vec<_> = (0..20).map(claim).collect();
    let mut codes: Vec<_> =
        claims.into_iter().map(|mut claim| claim.wait().unwrap().code().unwrap()).collect();
    codes.sort_unstable();
    assert_eq!(codes, [[0].as_slice(), &[3; 19]].concat());
    assert_eq!(project.sh("handoff freeze --next Go --json").field("task"), id);
}

#[test]
fn done_takes_the_roles_next_ready_task() {
    let project = Project::solo();
    let current = project.sh("handoff freeze --next Go --json").field("task");
    add(&project, "Theirs --owner reviewer");
    add(&project, "Anyones");
    add(&project, &format!("Mine --owner builder --after {current} --next 'Open src/main.rs'"));
    project.sh("handoff done").ok().says("Next action: Open src/main.rs");
    project.sh("handoff done").ok().says(": Anyones");
    project.sh("handoff done").ok().says("No task is ready");
    assert_eq!(titles(&project, ""), ["Theirs"]);
}

#[test]
fn changing_tasks_needs_an_open_gate_or_a_person_but_notes_and_lessons_do_not() {
    let project = Project::solo();
    project.sh("handoff pause").ok();
    let id = add(&project, "Mine");
    for command in ["add New", &format!("claim {id}"), &format!("set {id} --title X"), &format!("close {id}")]
    {
        project.sh(&format!("handoff task {command}")).refused().says("paused");
    }
    project.sh("handoff note Noted").ok();
    project.sh("handoff lesson add Learnt").ok();
}

#[test]
fn hand_written_tasks_are_picked_up_and_other_files_ignored() {
    let project = Project::solo();
    let text = "---\nStatus: Open\npriority: high # mine\n---\n# Fix login\n\nFree *text*.\n";
    project.write("tasks/fix login.md", text);
    project.write("tasks/README.md", "# Not a task\n");
    project.write("tasks/post.md", "---\ntitle: Nor this\n---\n");
    project.write("tasks/typo.md", "---\ntitle: Typo\nstatus: dnoe\n---\n");
    assert_eq!(titles(&project, "--ready"), ["Fix login"]);
    project.sh("handoff task list").ok().says("tasks/typo.md:3");
    project.sh("handoff task close fix").ok();
    assert_eq!(project.read("tasks/fix login.md"), text.replace("Status: Open", "status: done"));
    project.sh("handoff task show ../USER_STATUS").exits(1);
}

#[test]
fn the_index_never_serves_a_stale_answer() {
    let project = Project::solo();
    // The index keeps only files that changed well before now.
    project.wait(TimeDelta::days(36500));
    (0..40).for_each(|n| project.write(&format!("tasks/t{n:02}.md"), "---\ntitle: Old\nstatus: todo\n---\n"));
    assert_eq!(titles(&project, "").len(), 40);
    assert!(
        project.files(".handoff/local").iter().any(|(path, _)| path.contains("tasks")),
        "the index is in use"
    );

    project.sh("sleep 0.02; cp -p tasks/t00.md ../was").ok();
    project.edit("tasks/t00.md", "Old", "New");
    project.sh("touch -r ../was tasks/t00.md && rm tasks/t01.md").ok();
    let listed = titles(&project, "");
    assert_eq!((listed[0].as_str(), listed.len()), ("New", 39));
    project.sh("for index in .handoff/local/tasks*; do echo garbage > \"$index\"; done").ok();
    assert_eq!(titles(&project, ""), listed);
}

#[test]
fn a_freeze_never_renames_a_task() {
    let project = Project::solo();
    let id = add(&project, "Export");
    project.sh(&format!("handoff freeze --task {id} --next Export")).ok();
    project.sh("handoff freeze --next 'Stream the rows'").ok();
    assert_eq!(titles(&project, ""), ["Export"]);
}

#[test]
fn a_task_saved_with_bare_carriage_returns_is_named_and_not_skipped() {
    let project = Project::solo();
    let id = add(&project, "First");
    let (path, text) = project.files("tasks").into_iter().find(|(path, _)| path.contains(&id)).unwrap();
    project.write(&path, text.replace('\n', "\r"));
    project.sh("handoff task list").says(&id).says("CR alone");
    project.sh("handoff doctor").says("CR alone");
    project.write(&path, text);
    assert_eq!(titles(&project, ""), ["First"]);
}
