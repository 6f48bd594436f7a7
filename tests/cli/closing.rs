//! `done`, what counts as verified, and prep mode.

use crate::support::Project;

fn checked(run: &str) -> Project {
    let project = Project::solo();
    project.append("handoff.toml", &format!("[[checks]]\nname = \"tests\"\nrun = {run:?}\ntimeout = 2\n"));
    project
}

fn verification(project: &Project) -> String {
    project.sh("handoff resume builder --json").field("verification")
}

#[test]
fn a_red_check_refuses_the_close_and_the_next_green_one_clears_it() {
    let project = checked("cat fixed");
    let task = project.sh("handoff freeze --next Build --blocker Unrelated --json").field("task");
    project
        .sh("handoff done --to reviewer --next Review")
        .refused()
        .says("Running tests")
        .says("No such file")
        .says("Check failed: tests (exit 1)");
    project.sh("handoff gate").ok();
    assert_eq!(project.sh(&format!("handoff task show {task} --json")).field("status"), "doing");
    assert_eq!(verification(&project), "Not verified: a check failed.");

    project.write("fixed", "");
    project
        .sh("handoff done --next 'Next thing'")
        .ok()
        .says("Closed task")
        .says("Unrelated")
        .never_says("Check failed");
    assert_eq!(project.sh(&format!("handoff task show {task} --json")).field("status"), "done");
    assert!(verification(&project).starts_with("Verified"));
}

#[test]
fn a_green_close_passes_the_task_on_as_verified() {
    let project = checked("true");
    let task = project.sh("handoff freeze --next Build --json").field("task");
    project.sh("handoff done --to reviewer").ok();
    project.sh("handoff resume reviewer").ok().says("Verified").says(&task);
    assert_eq!(project.sh(&format!("handoff task show {task} --json")).field("owner"), "reviewer");
}

#[test]
fn verified_means_verified_now() {
    let project = checked("true");
    project.write("src/work.rs", "1");
    project.sh("handoff done --next Go").ok();
    project.commit("The work and its freeze");
    project.sh("handoff note 'Not an edit'").ok();
    assert!(verification(&project).starts_with("Verified"));
    project.write("src/work.rs", "2");
    assert!(verification(&project).contains("the code has changed"));
    project.sh("handoff status").says("not verified: the code has changed");
    project.write("src/work.rs", "1");
    assert!(verification(&project).starts_with("Verified"));
    project.edit("handoff/builder.md", "next_action: Go", "next_action: Ship");
    assert!(verification(&project).contains("edited by hand"));
    project.sh("handoff freeze --next Go").ok();
    assert!(verification(&project).contains("plain freeze"));
}

#[test]
fn a_red_pointer_cannot_be_edited_into_a_verified_one() {
    let project = checked("false");
    project.sh("handoff done").refused();
    project.edit("handoff/builder.md", "checks: failed", "checks: passed");
    assert!(verification(&project).contains("edited by hand"));
}

#[test]
fn no_checks_or_code_that_changed_under_them_is_not_verified() {
    let project = Project::solo();
    project.sh("handoff done").ok().says("no checks are configured");
    checked("echo >> src/main.rs")
        .sh("handoff done")
        .ok()
        .says("Not verified: files changed while the checks ran");
}

#[test]
fn checks_run_only_behind_an_open_gate_and_hold_no_lock() {
    let project = checked("handoff note 'From the check'");
    project.sh("handoff pause").ok();
    project.sh("handoff done --next Kept").refused().says("paused").never_says("Running");
    assert_eq!(project.sh("handoff resume --json").field("next_action"), "Kept");
    project.sh("handoff unpause --yes").ok();
    project.sh("handoff done").ok();
    assert!(project.mentions("handoff", "From the check"));
}

#[test]
fn a_pause_during_the_checks_stops_the_handover() {
    let project = checked("handoff pause");
    project.sh("handoff done --to reviewer --next Review").refused();
    assert!(!project.exists("handoff/reviewer.md"));
}

#[test]
fn a_check_that_hangs_is_ended_and_its_output_redacted() {
    let project = checked("printf 'postgres://app:%s@db/x\\n' hunter2hunter2; sleep 60");
    project.sh("handoff done").refused().says("timed out").says("postgres://app:[redacted]@db");
}

#[test]
fn a_close_that_is_killed_keeps_its_text() {
    let project = checked("kill -9 $PPID");
    assert_ne!(project.sh("handoff done --to reviewer --next 'Keep me'").code, 0);
    project.sh("handoff resume builder").says("Keep me");
    project.sh("handoff note Later").ok();
    project.sh("handoff resume builder").ok().says("with this next action: Keep me");
}

#[test]
fn prep_narrows_the_gate_until_done_ends_it() {
    let project = checked("test -e docs/plan.md");
    project.sh("handoff prep --section docs/orders").ok();
    project.sh("handoff gate --path docs/plan.md").ok();
    project.sh("handoff gate --command 'npm install'").refused();
    project.sh("handoff freeze --next Plan").ok().says("Section: docs/orders");
    project.piped(&["freeze", "--from", "-"], b"next: Build\nmode: build\n").ok();
    project.sh("handoff gate --path src/main.rs").refused().says("mode: prep");
    // Were it to stay in prep, it could not make the check pass.
    project.sh("handoff done --mode build --next Build").refused().says("Check failed");
    project.sh("handoff gate --path src/main.rs").ok();
}

#[test]
fn an_imposed_prep_is_not_the_roles_to_end() {
    for impose in
        ["handoff mode builder prep --yes", "sed -i.bak 's/^mode: build/mode: Prep/' handoff/builder.md"]
    {
        let project = Project::solo();
        project.sh("handoff freeze --next Plan").ok();
        project.sh(impose).ok();
        project.sh("handoff prep").ok();
        project.sh("handoff done --mode build").refused().says("stays in prep");
        project.sh("handoff mode builder build").refused();
        project.sh("handoff gate --path src/main.rs").refused();
        project.sh("handoff mode builder build --yes").ok();
        project.sh("handoff gate --path src/main.rs").ok();
    }
}
