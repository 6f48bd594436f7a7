//! `log`, `show` and `undo`.

use crate::support::Project;

#[test]
fn every_write_is_an_operation_that_can_be_read() {
    let project = Project::solo();
    let id = project.sh("handoff freeze --next Look --to reviewer --json").json()["operation"].take();
    project.sh("handoff task add Later --yes").ok();
    let log = project.sh("handoff log --json").ok().json();
    let verbs: Vec<_> = log.as_array().unwrap().iter().map(|entry| entry["verb"].as_str().unwrap()).collect();
    assert_eq!(verbs, ["task add", "freeze", "init"]);
    project
        .sh(&format!("handoff show {id}"))
        .ok()
        .says("freeze to reviewer")
        .says("+| builder      | waiting");
    project.sh("handoff show 99").exits(1);
}

#[test]
fn undo_restores_the_bytes_one_operation_at_a_time() {
    let project = Project::solo();
    let mut states = Vec::new();
    for command in [
        "freeze --next One --lesson A",
        "lesson add B",
        "task add T",
        "freeze --next Two --to reviewer",
        "role add extra",
        "pause",
    ] {
        states.push(project.visible_files());
        project.sh(&format!("handoff {command} --yes")).ok();
    }
    while let Some(state) = states.pop() {
        project.sh("handoff undo --yes").ok();
        assert_eq!(project.visible_files(), state);
        project.sh("handoff status").ok().never_says("git put back");
    }
    project.sh("handoff undo --yes").exits(1).says("nothing to undo");
    project.sh("handoff gate").ok();
}

#[test]
fn undo_refuses_when_a_file_was_edited_since() {
    let project = Project::solo();
    project.sh("handoff freeze --next One").ok();
    project.append("handoff/builder.md", "By hand.\n");
    let before = project.visible_files();
    project.sh("handoff undo --yes").refused().says("handoff/builder.md was edited");
    assert_eq!(project.visible_files(), before);
}

#[test]
fn deleting_the_local_folder_loses_only_history() {
    let project = Project::solo();
    project.sh("handoff freeze --next One --blocker B --reason incident").ok();
    let prompt = project.sh("handoff resume").refused().stdout;
    project.sh("rm -r .handoff && handoff log").ok().says("no history");
    assert_eq!(project.sh("handoff resume").refused().stdout, prompt);
}
