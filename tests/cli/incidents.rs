//! Misdirection incidents.

use crate::support::Project;

/// A team whose builder has been handed work.
fn working() -> Project {
    let project = Project::team();
    project.sh("handoff freeze --role orchestrator --to builder --next 'Write the parser'").ok();
    project
}

fn open(project: &Project, more: &str) -> String {
    project
        .sh(&format!(
            "handoff incident open --intended reviewer --actual builder --summary 'Wrong paste' --json {more}"
        ))
        .ok()
        .field("id")
}

#[test]
fn an_incident_pauses_everyone_until_the_lead_resolves_it() {
    let project = working();
    project.write("src/stray.rs", "");
    project.sh("handoff freeze --role builder --next 'Review the parser'").ok();
    let id = open(&project, "--role builder");
    insta::assert_snapshot!(project.session(&[
        "handoff status",
        "handoff gate --role orchestrator",
        "handoff unpause --yes",
        &format!("handoff incident resolve {id} --adopt --role builder"),
        &format!("handoff incident resolve {id} --correct --role orchestrator"),
        "handoff gate --role builder",
        "cat handoff/CORRECTION.md",
    ]));
    assert!(project.read("handoff/builder.md").contains(&format!("Incident {id}")));
    assert!(project.exists("src/stray.rs"));
}

#[test]
fn a_misdirected_lead_cannot_resolve_its_own_incident() {
    let project = Project::team();
    let id = project
        .sh("handoff incident open --intended builder --actual orchestrator --summary S --json")
        .field("id");
    project.sh(&format!("handoff incident resolve {id} --adopt --role orchestrator")).refused();
    project.sh(&format!("handoff incident resolve {} --adopt --yes", &id[..3])).ok().says("pause is lifted");
    project.sh(&format!("handoff incident resolve {id} --adopt --yes")).exits(1).says("already");
}

#[test]
fn editing_the_status_to_active_does_not_end_an_incident() {
    let project = working();
    open(&project, "");
    project.edit("USER_STATUS.md", "status: paused", "status: active");
    project.sh("handoff gate --role builder").refused().says("incident");
}

#[test]
fn the_pause_lifts_with_the_last_incident_unless_somebody_also_paused() {
    let project = working();
    let resolve = |id: &str| project.sh(&format!("handoff incident resolve {id} --adopt --yes")).ok();
    let (first, second) = (open(&project, ""), open(&project, ""));
    resolve(&first).says("still paused");
    resolve(&second).says("lifted");

    project.edit("USER_STATUS.md", "status: active", "status: paused");
    resolve(&open(&project, "")).says("still paused");
    project.sh("handoff unpause --yes").ok();

    let third = open(&project, "");
    project.sh("handoff pause").ok();
    resolve(&third).says("still paused");
}

#[test]
fn adopting_keeps_the_operations() {
    let project = working();
    project.sh("handoff freeze --role builder --next Stray").ok();
    project.sh(&format!("handoff incident resolve {} --adopt --yes", open(&project, ""))).ok();
    assert_eq!(project.sh("handoff resume builder --json").ok().field("next_action"), "Stray");
}

#[test]
fn correcting_reverses_that_roles_operations_alone_and_loosens_nothing() {
    let project = working();
    project.sh("handoff freeze --role builder --next Stray --blocker 'Stray blocker' --constraint 'New rule' --lesson 'Stray lesson'").ok();
    project.sh("handoff note 'Stray note' --role builder").ok();
    project.sh("handoff task add 'Stray task' --role builder").ok();
    project.sh("handoff prep --role builder").ok();
    project.sh("handoff lesson add 'Sound lesson' --role coach").ok();
    project.sh("handoff task add 'Sound task' --role orchestrator").ok();
    project.sh("handoff board block coach --role orchestrator").ok();
    project
        .sh(&format!("handoff incident resolve {} --correct --yes", open(&project, "")))
        .ok()
        .never_says("Left");

    project
        .sh("handoff resume builder")
        .ok()
        .says("Write the parser")
        .says("New rule")
        .says("Mode: prep")
        .never_says("Stray");
    project.sh("handoff gate --role coach").refused();
    for dir in ["handoff/", "tasks", "knowledge"] {
        assert!(
            project
                .files(dir)
                .iter()
                .all(|(path, text)| path.contains("CORRECTION") || !text.contains("Stray")),
            "{dir}"
        );
    }
    assert!(project.mentions("knowledge", "Sound lesson") && project.mentions("tasks", "Sound task"));
    assert!(
        ["Stray blocker", "Stray note", "Stray task", "Stray lesson"]
            .iter()
            .all(|text| project.mentions("archive", text))
    );
}

#[test]
fn correcting_a_stray_handover_closes_the_receiver_and_does_not_reopen_the_sender() {
    let project = working();
    project.sh("handoff freeze --role builder --to reviewer --next Stray").ok();
    project.sh(&format!("handoff incident resolve {} --correct --yes", open(&project, "--since 2"))).ok();
    project.sh("handoff resume reviewer").refused().never_says("Stray");
    project.sh("handoff resume builder").refused().says("Write the parser");
}

#[test]
fn since_sets_what_is_in_doubt() {
    let project = working();
    project.sh("handoff note Early --role builder").ok();
    project.write("src/early.rs", "");
    project.commit("Early");
    project.wait(chrono::TimeDelta::hours(1));
    project.sh("handoff note Late --role builder").ok();
    project.write("src/late.rs", "");
    for since in ["30m", "HEAD", "2027-01-02T10:30:00Z"] {
        let id = open(&project, &format!("--since {since}"));
        project
            .sh(&format!("handoff incident show {id}"))
            .ok()
            .says("Late")
            .says("src/late.rs")
            .never_says("arly");
    }
    project.sh(&format!("handoff incident show {}", open(&project, ""))).says("Early").says("src/early.rs");
    project
        .sh("handoff incident open --intended coach --actual builder --summary S --since whenever")
        .exits(2);
}

#[test]
fn the_recovery_documents_commands_work_as_written() {
    let project = working();
    let document = project.read("docs/ROLE_MISDIRECTION_RECOVERY.md");
    let command = |start: &str| {
        let rest = &document[document.find(start).unwrap()..];
        rest[..rest.find(['\n', '`']).unwrap()].to_owned()
    };
    let id = project.sh(&(command("handoff incident open") + " --json")).ok().field("id");
    project.sh(&command("handoff incident show").replace("ID", &id)).ok();
    project.sh(&(command("handoff incident resolve").replace("ID", &id) + " --yes")).ok();
    project.sh("handoff gate --role builder").ok();
}
