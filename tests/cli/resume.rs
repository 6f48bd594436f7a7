//! The resume prompt.

use crate::support::Project;

#[test]
fn a_hand_edit_of_the_status_or_one_cell_makes_resume_read_only() {
    let project = Project::solo();
    project.sh("handoff freeze --next 'Add the CSV route'").ok();
    insta::assert_snapshot!(project.session(&[
        "sed -i.bak 's/^status: active/status: paused/' USER_STATUS.md && rm *.bak && handoff resume",
        "sed -i.bak 's/^status: paused/status: active/' USER_STATUS.md && rm *.bak && handoff gate",
        "sed -i.bak '/^| builder/s/allowed/blocked/' AGENT_BOARD.md && rm *.bak && handoff resume",
    ]));
}

#[test]
fn resume_is_repeatable_and_changes_nothing() {
    let project = Project::solo();
    project.sh("handoff freeze --next Go --to reviewer").ok();
    let before = project.files("");
    assert_eq!(project.sh("handoff resume").ok().stdout, project.sh("handoff resume").ok().stdout);
    assert_eq!(project.files(""), before);
}

#[test]
fn the_prompt_keeps_finished_work_apart_and_in_order() {
    let project = Project::solo();
    project.sh("handoff freeze --next 'Quote CSV' --constraint Rule --blocker Stuck --completed Finished --lesson 'Quote CSV fields twice'").ok();
    let prompt = project.sh("handoff resume").ok().stdout;
    let parts = [
        "[handoff to=builder",
        "handoff join builder",
        "Gate: OPEN",
        "Rule",
        "Next action: Quote CSV",
        "Stuck",
        "do not redo:\n- Finished",
        "Not verified",
        "Since the freeze",
        "Read these",
        "fields twice",
        "handoff freeze --role builder",
    ];
    assert!(
        parts.map(|part| prompt.find(part).unwrap_or_else(|| panic!("{part} in {prompt}"))).is_sorted(),
        "{prompt}"
    );
}

#[test]
fn the_reading_list_has_only_files_that_exist() {
    let project = Project::solo();
    project.write("GUIDE.md", "");
    project.edit("handoff.toml", "always_read = []", "always_read = [\"GUIDE.md\", \"GONE.md\"]");
    project.sh("handoff freeze --next Go --read src/main.rs --read later.rs").ok();
    project
        .sh("handoff resume")
        .ok()
        .says("open them: USER_STATUS.md, AGENT_BOARD.md, handoff/builder.md, GUIDE.md, src/main.rs\n");
}

#[test]
fn with_no_freeze_resume_says_so_and_shows_what_is_uncommitted() {
    let project = Project::solo();
    project.write("src/half-done.rs", "");
    project.sh("handoff resume").ok().says("No freeze has been saved").says("src/half-done.rs");
    assert!(project.sh("handoff resume --json").json()["next_action"].is_null());
}

#[test]
fn resume_is_for_the_windows_own_role_and_else_the_next_owner() {
    let project = Project::solo();
    project.window("w").sh("handoff join builder").ok();
    project.window("w").sh("handoff freeze --to reviewer --next Look").ok();
    assert_eq!(project.window("w").sh("handoff resume --json").refused().field("role"), "builder");
    assert_eq!(project.sh("handoff resume --json").ok().field("role"), "reviewer");
}

#[test]
fn any_prompt_can_be_addressed() {
    let project = Project::solo();
    let prompt = project.piped(&["address", "Reviewer", "-"], b"Check the {{ errors }}\n").ok().stdout;
    assert!(
        prompt.starts_with("[handoff to=reviewer project=")
            && prompt.ends_with("]\nCheck the {{ errors }}\n"),
        "{prompt}"
    );
}
