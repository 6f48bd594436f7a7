//! `handoff demo`.

use crate::support::Project;

fn with_own_temporary_folder(project: &Project) -> Project {
    project.sh("mkdir scratch").ok();
    project.env("TMPDIR", project.dir.join("scratch").to_str().unwrap())
}

#[test]
fn the_demo_plays_a_freeze_a_handover_a_blocked_write_a_wrong_paste_and_a_recovery() {
    let played = Project::empty().sh("handoff demo --json").ok().json();
    let said = |scene: usize, kind: &str| -> String {
        let lines = played["scenes"][scene]["lines"].as_array().unwrap().iter();
        lines.filter(|line| line["kind"] == kind).map(|line| line["text"].as_str().unwrap()).collect()
    };
    for (scene, kind, text) in [
        (0, "result", "handoff/builder.md"),
        (1, "result", "Next action: Add the export route"),
        (1, "result", "now the builder.The gate lets it through."),
        (2, "result", "handoff/reviewer.md"),
        (2, "refusal", "builder is waiting"),
        (3, "refusal", "a prompt for the reviewer in the builder window"),
        (3, "result", "now the reviewer"),
        (4, "result", "The project is paused. No role may change anything."),
        (4, "result", "(task add)"),
        (4, "result", "The project is active. Next, for the reviewer: Review the export"),
    ] {
        assert!(said(scene, kind).contains(text), "no {text:?} in {}", played["scenes"][scene]);
    }
}

#[test]
fn the_demo_leaves_nothing_behind_even_when_its_folder_is_inside_a_paused_project() {
    let project = with_own_temporary_folder(&Project::team());
    project.sh("handoff pause").ok();
    let before = project.files("");
    project.sh("handoff demo").ok().says("The gate lets it through.");
    assert_eq!(project.files(""), before);
    assert_eq!(project.dir.join("scratch").read_dir().unwrap().count(), 0);
}

#[test]
fn the_demo_is_the_same_for_an_agent_with_a_role_and_no_git() {
    let project = Project::empty();
    let at_one_time = project.env("HANDOFF_NOW", "2027-01-02T10:00:00Z");
    let lines = |project: &Project| project.handoff(&["demo"]).ok().stdout.lines().count();
    let agent = at_one_time.window("one").env("HANDOFF_ROLE", "reviewer").env("PATH", "");
    agent.handoff(&["demo"]).ok().says("now the builder").says("The project is active");
    assert_eq!(lines(&agent), lines(&at_one_time));
}

#[test]
fn the_demo_fits_eighty_columns() {
    let shown = Project::empty().sh("handoff demo").ok().stdout;
    assert_eq!(shown.lines().find(|line| line.chars().count() > 80), None);
}

#[test]
fn without_a_temporary_folder_the_demo_says_what_to_set() {
    let project = Project::empty();
    project
        .env("TMPDIR", project.dir.join("gone").to_str().unwrap())
        .sh("handoff demo")
        .exits(1)
        .says("TMPDIR");
}
