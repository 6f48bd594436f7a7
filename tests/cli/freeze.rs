//! `freeze`: what it writes, what carries forward, and handing over.

use serde_json::json;

use crate::support::Project;

#[test]
fn a_handover_closes_the_senders_gate_and_briefs_the_receiver() {
    let project = Project::solo();
    insta::assert_snapshot!(project.session(&[
        "handoff freeze --to reviewer --next 'Review src/main.rs' --completed 'Wrote the parser' \
         --blocker 'No staging login' --constraint 'Never touch the production database' --topic parser",
        "handoff gate --role builder",
        "handoff resume",
        "handoff status",
        "cat USER_STATUS.md handoff/reviewer.md archive/20270102-parser.md",
    ]));
}

#[test]
fn one_freeze_writes_every_file() {
    let project = Project::solo();
    project.write("src/new.rs", "");
    let frozen = project
        .sh("handoff freeze --next Go --decision 'Stream rows' --lesson 'Quote fields' --json")
        .ok()
        .json();
    let task = format!("tasks/{}.md", frozen["task"].as_str().unwrap());
    for path in ["USER_STATUS.md", "handoff/builder.md", "knowledge/LESSONS_LEARNED.md", &task] {
        assert!(frozen["written"].as_array().unwrap().contains(&path.into()), "{path}");
    }
    assert!(project.read(frozen["archive"].as_str().unwrap()).contains("Stream rows"));
    assert!(project.read("USER_STATUS.md").contains("**Files updated:** src/new.rs"));
    assert!(project.read("handoff/builder.md").contains("branch: main"));
}

#[test]
fn a_routine_freeze_pauses_nobody_and_archives_nothing() {
    let project = Project::solo();
    let board = project.read("AGENT_BOARD.md");
    project.sh("handoff freeze --next One --reason context").ok();
    project.sh("handoff freeze --next Two").ok();
    project.sh("handoff gate").ok();
    assert_eq!(project.read("AGENT_BOARD.md"), board);
    assert_eq!((project.files("archive").len(), project.files("tasks").len()), (0, 1));
}

#[test]
fn an_archive_note_is_never_overwritten() {
    let project = Project::solo();
    project.sh("handoff freeze --next One --topic '../Auth: a/b'").ok();
    project.sh("handoff freeze --next Two --topic 'auth a b'").ok();
    assert!(project.read("archive/20270102-auth-a-b.md").contains("One"));
    assert!(project.read("archive/20270102-auth-a-b-2.md").contains("Two"));
}

#[test]
fn values_carry_forward_until_cleared_or_replaced() {
    let project = Project::solo();
    let pointer = || project.sh("handoff resume --json").json()["pointer"].take();
    project.sh("handoff freeze --next One --phase P --section S --note N --read src/main.rs --completed C --blocker A --blocker B --blocker 'Slow CI' --question Q1 --question Q2").ok();
    project.sh("handoff freeze --next Two --blocker a").ok();
    let kept = pointer();
    assert_eq!([&kept["phase"], &kept["active_section"], &kept["resume_note"]], ["P", "S", "N"]);
    assert_eq!(
        (&kept["blockers"], &kept["reading"], &kept["completed"]),
        (&json!(["A", "B", "Slow CI"]), &json!(["src/main.rs"]), &json!([]))
    );

    project
        .sh("handoff freeze --next Three --unblock 1 --unblock 2 --unblock 9 --answered q2 --phase ''")
        .ok()
        .says("no single blocker matches \"9\"");
    let cleared = pointer();
    assert_eq!(
        (&cleared["blockers"], &cleared["questions"], &cleared["phase"]),
        (&json!(["Slow CI"]), &json!(["Q1"]), &json!(""))
    );
    project.sh("handoff freeze --next Four --unblock slow").ok().never_says("Slow CI");
}

#[test]
fn the_template_yaml_and_json_give_the_same_freeze() {
    let forms = [
        "Current phase: Export\nCompleted: Parser\nBlocked: No login\nSafety constraints: No pushing\nNext owner: reviewer\nSingle next action: Fix #12\nFiles updated: none\nResume prompt:\n",
        "phase: Export\ncompleted: [Parser]\nblockers:\n  - No login\nconstraints: No pushing\nto: reviewer\nnext: Fix #12\n",
        r#"{"phase": "Export", "completed": ["Parser"], "blockers": ["No login"], "constraints": ["No pushing"], "to": "reviewer", "next": "Fix #12"}"#,
    ];
    let by_flags = Project::solo().sh("handoff freeze --phase Export --completed Parser --blocker 'No login' --constraint 'No pushing' --to reviewer --next 'Fix #12'").ok();
    for form in forms {
        assert_eq!(
            Project::solo().piped(&["freeze", "--from", "-"], form.as_bytes()).ok().stdout,
            by_flags.stdout,
            "{form}"
        );
    }
    let project = Project::solo();
    project.write("../freeze.yaml", forms[1]);
    project
        .sh("handoff freeze --from ../freeze.yaml --next Instead --blocker More")
        .ok()
        .says("builder: Instead")
        .says("2. More");
}

#[test]
fn a_request_to_the_user_changes_no_permission_and_stays_until_answered() {
    let project = Project::solo();
    let next = || project.sh("handoff status --json").field("next_action");
    project.sh("handoff freeze --to user --next 'Which columns?'").ok();
    project.sh("handoff gate").ok();
    project.sh("handoff freeze --next 'Write tests'").ok().says("Which columns?");
    assert_eq!(next(), "Which columns?");
    project.sh("handoff freeze --next 'Export them' --answered columns").ok().never_says("Open questions");
    assert_eq!(next(), "Export them");

    project.sh("handoff freeze --to user --next 'Ship it?'").ok();
    project.window("w").sh("handoff answer Yes --yes").refused();
    project.sh("handoff answer 'Yes, on Monday' --yes").ok();
    project.sh("handoff resume").ok().says("The user answered: Yes, on Monday");
    assert_eq!(project.sh("handoff status --json").field("next_owner"), "builder");
}

#[test]
fn the_single_next_action_is_the_most_urgent_one() {
    let project = Project::solo();
    let next = || project.sh("handoff status --json").field("next_action");
    project.sh("handoff freeze --to user --next Request").ok();
    project.sh("handoff freeze --next Work").ok();
    project.sh("handoff pause --reason Deploy").ok();
    let id =
        project.sh("handoff incident open --intended coach --actual builder --summary S --json").field("id");
    assert!(next().contains(&id));
    project.sh(&format!("handoff incident resolve {id} --adopt --yes")).ok();
    assert!(next().contains("Deploy"));
    project.edit("USER_STATUS.md", "status: paused", "status: active");
    assert_eq!(next(), "Request");
    project.sh("handoff answer Fine --yes").ok();
    assert_eq!(next(), "Work");
}

#[test]
fn a_closed_gate_saves_the_freeze_but_hands_nothing_over() {
    let project = Project::team();
    project
        .sh("handoff freeze --role builder --to reviewer --next 'Review it'")
        .refused()
        .says("nothing was handed over");
    project.sh("handoff gate --role reviewer").refused();
    project.sh("handoff resume builder").says("The handover to reviewer was refused").says("Review it");
}

#[test]
fn a_handover_never_lifts_blocked_and_the_lead_keeps_its_row() {
    let project = Project::team();
    project.sh("handoff board block reviewer --yes").ok();
    project.sh("handoff freeze --role orchestrator --to reviewer --next Look").ok().says("stays blocked");
    project.sh("handoff gate --role reviewer").refused();
    project.sh("handoff freeze --role ORCHESTRATOR --to Builder --next Build").ok();
    project.sh("handoff gate --role builder").ok();
    project.sh("handoff gate --role orchestrator").ok();
}

#[test]
fn a_second_handover_leads_the_prompt_and_the_first_is_listed_below() {
    let project = Project::team();
    let first = project.sh("handoff freeze --role orchestrator --to builder --next 'Write the parser' --topic Parser --blocker 'No spec' --json").field("task");
    project.sh("handoff freeze --role orchestrator --to builder --next 'Fix the build'").ok();
    let resume = project
        .sh("handoff resume builder --json")
        .ok()
        .says("Parser. Next: Write the parser (blocked: No spec)")
        .json();
    assert_eq!((&resume["next_action"], &resume["blockers"]), (&json!("Fix the build"), &json!([])));
    project
        .sh(&format!("handoff freeze --role builder --task {first} --next 'Back to it'"))
        .ok()
        .says("1. No spec")
        .says("Fix the build");
}

#[test]
fn a_freeze_with_no_role_or_a_wrong_one_is_still_kept() {
    let project = Project::team();
    project.sh("handoff freeze --next 'From nobody'").refused().says("archive/");
    project.sh("handoff resume builder").says("newer than this handoff").says("From nobody");
    project.sh("handoff freeze --role bilder --next 'From a typo'").exits(1).says("Did you mean builder?");
    project
        .sh("handoff freeze --role orchestrator --to bilder --next 'To a typo'")
        .exits(1)
        .says("nothing was handed over");
    assert!(["From nobody", "From a typo", "To a typo"].iter().all(|text| project.mentions("archive", text)));
}

#[test]
fn the_reason_incident_pauses_and_misdirection_opens_an_incident() {
    let project = Project::solo();
    project.sh("handoff freeze --reason incident --next 'Rotate the key'").ok().says("Gate: CLOSED");
    project.sh("handoff unpause --yes").ok();
    project
        .sh("handoff freeze --reason misdirection --next Stop")
        .exits(2)
        .says("--intended")
        .says("Gate: CLOSED");
    let id = project
        .sh("handoff freeze --reason misdirection --intended reviewer --next Stop --json")
        .ok()
        .field("incident");
    assert_eq!(project.sh("handoff status --json").json()["incidents"][0]["id"], id);
}

#[test]
fn a_secret_is_redacted_and_the_warning_does_not_repeat_it() {
    let project = Project::solo();
    let token = ["ghp", "_", &"a1B2c3".repeat(6)].concat();
    project
        .handoff(&["freeze", "--next", &format!("Push with {token}")])
        .ok()
        .says("redacted a secret")
        .never_says(&token);
    assert!(!project.mentions("", &token));
}

#[test]
fn a_constraint_past_the_limit_is_refused_and_the_rest_saved() {
    let project = Project::solo();
    project
        .handoff(&["freeze", "--next", "Go", "--constraint", &"x".repeat(5000), "--constraint", "Short"])
        .refused()
        .says("4 KB");
    let resume = project.sh("handoff resume --json").ok().json();
    assert_eq!((&resume["next_action"], &resume["constraints"]), (&json!("Go"), &json!(["Short"])));
}

#[test]
fn a_pointer_past_its_band_is_warned_of_by_field() {
    let project = Project::solo();
    project
        .sh("handoff freeze --next Go --completed A --blocker B --read src/main.rs --phase C --note D")
        .ok()
        .never_says("warning");
    project
        .handoff(&["freeze", "--next", "Go", "--note", &"long ".repeat(500)])
        .ok()
        .says("Trim resume_note");
}

#[test]
fn a_second_pointer_block_is_refused_not_merged() {
    let project = Project::solo();
    project.sh("handoff freeze --next One").ok();
    project.append("handoff/builder.md", "\n---\nactive_section: x\nnext_action: Stale\n---\n");
    let before = project.read("handoff/builder.md");
    project
        .sh("handoff freeze --next Two")
        .refused()
        .says("a second pointer block")
        .says("handoff/builder.md:");
    assert_eq!(project.read("handoff/builder.md"), before);
    project.sh("handoff resume").says("newer than this handoff").says("Two");
    project.sh("handoff repair").ok();
    project.sh("handoff freeze --next Three").ok().never_says("Attention");
}

#[test]
fn notes_stay_through_a_freeze_until_they_are_rotated() {
    let project = Project::solo();
    project.sh("handoff note 'Streaming was slower'").ok();
    project.append("handoff/builder.md", &"By hand.\n".repeat(200));
    project.sh("handoff freeze --next Go").ok().says("handoff rotate");
    assert!(project.read("handoff/builder.md").contains("Streaming was slower\nBy hand."));
    let archived = project.sh("handoff rotate --json").ok().field("path");
    assert!(project.read(&archived).contains("Streaming was slower\nBy hand."));
    assert!(!project.read("handoff/builder.md").contains("Notes"));
    project.sh("handoff rotate").ok().says("no Notes");
}
