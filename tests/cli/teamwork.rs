//! A team's turn from task to approval, with what each window is told on the way.

use serde_json::json;

use crate::support::Project;

fn next_action(project: &Project, role: &str) -> String {
    project.sh(&format!("handoff resume {role} --json")).field("next_action")
}

#[test]
fn the_documented_turn_ends_by_naming_the_next_task_and_its_role() {
    let project = Project::team();
    let workflow = include_str!("../../docs/workflow.md");
    let turn = workflow.split("A full turn").nth(1).and_then(|rest| rest.split("```").nth(1)).unwrap();
    let mut commands = turn.lines().filter(|line| line.starts_with("handoff "));
    let first =
        project.sh(&format!("{} --description 'RFC 4180' --json", commands.next().unwrap())).ok().field("id");
    let second = project
        .sh(&format!("handoff task add Document --owner builder --after {first} --yes --json"))
        .field("id");
    project.sh(&commands.next().unwrap().replace("k3x9ab", &first)).ok().says(&format!("tasks/{first}.md"));
    commands.for_each(|command| drop(project.sh(command).ok()));

    assert!(next_action(&project, "orchestrator").contains("is closed"));
    let suggestion = project.sh("handoff status --json").field("next_action");
    project.sh(suggestion.split('`').nth(1).unwrap()).ok();
    project.sh("handoff resume builder").ok().says(&second).never_says("Panics");
}

#[test]
fn a_red_check_does_not_leave_the_sender_with_the_receivers_action() {
    let project = Project::solo();
    project.append("handoff.toml", "[[checks]]\nname = \"tests\"\nrun = \"test -e fixed\"\n");
    project.sh("handoff done --to reviewer --next 'Review it'").refused().never_says("paste this");
    project
        .sh("handoff resume")
        .says("Next action: Make the failing checks pass")
        .says("--to reviewer")
        .says("`test -e fixed`")
        .says("--unblock");
}

#[test]
fn an_answer_brings_back_what_the_agent_was_doing() {
    let project = Project::solo();
    project.sh("handoff freeze --next 'Wire the route' --completed Parser").ok();
    project.sh("handoff freeze --to user --next 'Which columns?'").ok().says("--answered");
    project.sh("handoff answer Name --yes").ok();
    project.sh("handoff resume").says("Next action: Wire the route").says("answered: Name").says("- Parser");
    assert!(!project.mentions("tasks", "Wait for the user"));
}

#[test]
fn a_waiting_roles_freeze_does_not_take_the_turn() {
    let project = Project::solo();
    project.sh("handoff freeze --to reviewer --next Review").ok();
    project.sh("handoff freeze --role builder --to user --next 'May I?'").ok();
    project.sh("handoff answer Yes --yes").ok();
    for _ in 0..2 {
        project.sh("handoff freeze --role builder --next 'Wait for the review'").ok();
    }
    assert_eq!(project.sh("handoff resume --json").ok().field("role"), "reviewer");
    assert_eq!(
        (next_action(&project, "builder").as_str(), project.files("tasks").len()),
        ("Wait for the review", 1)
    );
}

#[test]
fn a_handover_keeps_the_receivers_values_that_it_does_not_replace() {
    let project = Project::solo();
    project.sh("handoff freeze --role reviewer --next A --note Mine --section Old --read src/main.rs").ok();
    project
        .sh("handoff freeze --role builder --to reviewer --next B --section New")
        .ok()
        .says("Note: Mine")
        .says("Section: New")
        .says("src/main.rs");
}

#[test]
fn a_handover_says_when_it_makes_a_new_task_and_status_when_the_receiver_is_blocked() {
    let project = Project::team();
    let id = project.sh("handoff task add A --owner builder --yes --json").field("id");
    project.sh("handoff board block builder --yes").ok();
    project
        .sh("handoff freeze --role orchestrator --to builder --next 'Do A'")
        .ok()
        .says(&format!("--task {id}"));
    project.sh("handoff status").says("handoff board allow builder");
}

#[test]
fn status_and_resume_agree_after_either_next_action_is_edited() {
    let project = Project::solo();
    project.sh("handoff freeze --next One").ok();
    project.edit("handoff/builder.md", "next_action: One", "next_action: Two");
    assert_eq!(project.sh("handoff status --json").field("next_action"), "Two");
    project.edit("USER_STATUS.md", "next_action: One", "next_action: Three");
    assert_eq!(project.sh("handoff status --json").field("next_action"), "Three");
    project.sh("handoff resume").says("which comes first: Three");
}

#[test]
fn a_cleared_window_may_ask_only_for_the_role_that_it_had() {
    let project = Project::solo();
    project.hook("w0", "UserPromptSubmit", json!({ "prompt": "[handoff to=reviewer]" }));
    for (old, new) in [("w0", "w1"), ("w1", "w2")] {
        project.hook(old, "SessionEnd", json!({ "reason": "clear" }));
        project.hook(new, "SessionStart", json!({ "source": "clear" }));
    }
    let denial = |command: &str| project.denial("w2", "Bash", json!({ "command": command }));
    assert!(denial("handoff note --role builder hi").is_some());
    let refusal = denial("handoff join builder").unwrap();
    assert_eq!(denial("handoff join reviewer"), None);
    project.sh(refusal.split('`').find(|part| part.contains("incident open")).unwrap()).ok();
}

#[test]
fn a_dry_run_takes_no_role_and_a_solo_agent_cannot_name_itself_lead() {
    let project = Project::solo();
    let denial = |command: &str| project.denial("w", "Bash", json!({ "command": command }));
    assert_eq!(denial("handoff freeze --next x --role coach --dry-run"), None);
    assert_eq!(denial("touch src/a.rs"), None);
    assert!(denial("handoff freeze --role orchestrator --next --dry-run").is_some());
    assert!(denial("handoff hook claude SessionEnd --help").is_some());
    project.edit("handoff.toml", "lead = \"orchestrator\"", "lead = \"builder\"");
    assert!(denial("handoff constraint drop 1").is_some());
}

#[test]
fn a_freeze_on_stdin_that_cannot_be_read_is_kept() {
    for (text, code) in [("{\"next\": \"Go\", \"completed\": [\"Precious\"", 1), ("Completed: Precious\n", 2)]
    {
        let project = Project::solo();
        project.piped(&["freeze", "--from", "-"], text.as_bytes()).exits(code).says("kept in archive/");
        assert!(project.mentions("archive", "Precious"));
        project.sh("handoff resume").says("unread-freeze");
    }
}

#[test]
fn a_correction_can_start_earlier_or_later_than_the_incidents_list() {
    for (since, kept) in [(2, "Good"), (1, "")] {
        let project = Project::solo();
        project.sh("handoff freeze --next Good").ok();
        project.sh("handoff freeze --to coach --next Stray").ok();
        let id = project
            .sh("handoff incident open --intended coach --actual builder --summary S --json")
            .says("operation 3")
            .field("id");
        project.sh(&format!("handoff incident resolve {id} --correct --since {since} --yes")).ok();
        project.sh("handoff resume coach").never_says("Stray");
        assert_eq!(project.sh("handoff resume builder --json").json()["pointer"]["next_action"], kept);
    }
}
