//! `init`, and what every command has in common.

use crate::support::Project;

#[test]
fn init_freeze_and_resume_need_no_other_flag() {
    let project = Project::repository();
    insta::assert_snapshot!(project.session(&[
        "handoff init",
        "handoff freeze --next 'Add the CSV route'",
        "handoff resume",
        "handoff",
        "cat USER_STATUS.md AGENT_BOARD.md",
    ]));
    assert!(project.sh("handoff resume").ok().stdout.len() < 2048);
}

#[test]
fn init_twice_changes_nothing() {
    let project = Project::solo();
    let before = project.files("");
    project.cd("src").sh("handoff init --team").ok().says("already");
    assert_eq!(project.files(""), before);
}

#[test]
fn init_sets_up_the_main_worktree_but_never_the_home_folder_by_accident() {
    let project = Project::repository();
    project.sh("git worktree add -q ../side").ok();
    project.cd("../side/src").sh("handoff init").ok().says("root is");
    assert!(project.exists("handoff.toml"));

    let project = Project::empty();
    project.sh("git init -q ~ && GIT_CEILING_DIRECTORIES= handoff init").ok();
    assert!(project.exists("handoff.toml"));
}

#[test]
fn somebody_elses_status_is_never_overwritten() {
    let project = Project::repository();
    project.write("USER_STATUS.md", "# User statuses\n\nOnline or away.\n");
    let before = project.files("");
    project.sh("handoff init").exits(1).says("USER_STATUS.md").says("--dir");
    assert_eq!(project.files(""), before);

    project.sh("handoff init --dir docs/agents").ok();
    project.sh("handoff freeze --next Go --topic start").ok().says("docs/agents/handoff/builder.md");
    assert_eq!(project.read("USER_STATUS.md"), "# User statuses\n\nOnline or away.\n");
    assert!(project.exists("docs/agents/archive/20270102-start.md"));
}

#[test]
fn a_dir_outside_the_project_is_refused() {
    let project = Project::repository();
    for dir in ["../out", "/tmp/out", ".git/x", "a/../../b"] {
        project.handoff(&["init", "--dir", dir]).exits(2);
    }
    assert!(!project.exists("handoff.toml"));
}

#[test]
fn a_local_project_never_shows_in_git() {
    let project = Project::repository();
    project.write("AGENTS.md", "Tracked.\n");
    project.commit("Instructions");
    project.sh("handoff init --local").ok();
    project.sh("handoff freeze --next Go --completed Started --lesson 'Start early'").ok();
    project.sh("handoff incident open --intended coach --actual builder --summary Oops").ok();
    project.sh("handoff install claude --yes").ok();
    assert_eq!(project.sh("git status --porcelain").stdout, "");
}

#[test]
fn a_team_starts_with_only_the_lead_allowed() {
    let project = Project::team();
    project.sh("handoff gate --role orchestrator").ok();
    project.sh("handoff gate --role builder").refused().says("waiting");
    project.sh("handoff gate").refused().says("no role");
    assert_eq!(project.sh("handoff resume --json").ok().field("role"), "orchestrator");
}

#[test]
fn init_proposes_checks_and_says_which() {
    let project = Project::repository();
    project.write("Cargo.toml", "[package]\nname = \"x\"\n");
    project.write("package.json", r#"{"scripts": {"test": "vitest run"}}"#);
    project.sh("handoff init").ok().says("From Cargo.toml").says("cargo test").says("npm test");
    assert!(project.read("handoff.toml").contains("run = \"cargo test\""));
}

#[test]
fn commands_work_from_a_subfolder_and_without_git() {
    let project = Project::empty();
    project.write("src/deep/lib.rs", "");
    project.sh("handoff init").ok();
    project.cd("src/deep").sh("handoff freeze --next Go --read lib.rs").ok();
    project.sh("handoff -C src resume").ok().says("src/deep/lib.rs").says("no git");
}

#[test]
fn outside_a_project_the_error_says_what_to_run() {
    let run = Project::empty().sh("handoff status --json").exits(1).says("handoff init");
    assert_eq!(run.json()["error"]["kind"], "failed");
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let project = Project::repository();
    project.sh("handoff init --dry-run").ok().says("+status: active");
    assert!(!project.exists(".handoff") && !project.exists("handoff.toml"));
    project.sh("handoff init").ok();
    let before = project.files("");
    for command in [
        "freeze --next Go --to reviewer",
        "pause",
        "done",
        "note Hm",
        "task add Go",
        "role add x",
        "prep",
        "install claude",
    ] {
        project
            .sh(&format!("handoff {command} --dry-run --yes"))
            .ok()
            .says("+++ b/")
            .says("nothing was written");
    }
    assert_eq!(project.files(""), before);
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let project = Project::empty();
    let help = project.sh("handoff --help").ok().stdout;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.len() > 30);
    for command in commands.into_iter().filter(|command| *command != "help") {
        project.handoff(&[command, "--help"]).ok().says("Example").says(&format!("handoff {command}"));
    }
}

#[test]
fn usage_errors_exit_2_and_pipes_get_no_colour() {
    let project = Project::solo();
    project.sh("handoff frieze").exits(2);
    project.sh("handoff freeze").exits(2).says("--next");
    project.sh("handoff freeze --next '  '").exits(2);
    project.sh("handoff gate --role bilder").exits(1).says("Did you mean builder?").never_says("\x1b");
    project.sh("handoff status").ok().never_says("\x1b").never_says("\u{fdd0}");
    assert_eq!(project.sh("handoff resume | true").ok().stderr, "");
}

#[test]
fn files_of_format_1_open_whole() {
    let project = Project::empty();
    project.sh(&format!("cp -R '{}/tests/fixtures/format-1/.' .", env!("CARGO_MANIFEST_DIR"))).ok();
    project.sh("handoff doctor").ok();
    let status = project.sh("handoff status --json").ok().json();
    assert_eq!((&status["status"], &status["next_owner"]), (&"active".into(), &"user".into()));
    assert_eq!(status["next_action"], "May old ids be dropped?");
    let resume = project.sh("handoff resume reviewer --json").ok().json();
    assert_eq!(resume["next_action"], "Review the CSV route");
    assert_eq!(resume["blockers"][0], "No staging login");
    assert_eq!(resume["constraints"][0], "Never touch the production database");
    assert!(resume["verification"].as_str().unwrap().contains("the checks passed"), "the seal still holds");
    project.sh("handoff resume builder").refused().says("waiting");
    project.sh("handoff incident list").ok().says("resolved").says("Wrong paste");
    assert_eq!(project.sh("handoff task list --all --json").json().as_array().unwrap().len(), 3);
    project.sh("handoff search quote").ok().says("Quote every CSV field");
    project.sh("handoff freeze --role reviewer --next Go").ok().never_says("hand edit");
}

#[test]
fn a_newer_format_is_refused_and_the_freeze_kept() {
    let project = Project::solo();
    project.edit("handoff.toml", "format = 1", "format = 2");
    project.sh("handoff status").exits(1).says("handoff.toml:1: format 2 is newer").says("Upgrade");
    project.sh("handoff freeze --next 'Keep me'").exits(1).says("saved");
    project.edit("handoff.toml", "format = 2", "format = 1");
    project.sh("handoff resume").ok().says("Keep me");
}
