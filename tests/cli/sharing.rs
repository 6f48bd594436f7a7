//! Git beneath the files: stashes and checkouts, worktrees, and clones that merge.

use crate::support::Project;

fn committed() -> Project {
    let project = Project::solo();
    project.sh("handoff freeze --next Old").ok();
    project.commit("Set up");
    project
}

fn clone(project: &Project) -> Project {
    project.sh("git clone -q . ../clone").ok();
    project.cd("../clone")
}

#[test]
fn git_lifts_no_pause_and_loses_no_freeze() {
    let undoings = [
        "git stash -q",
        "git stash -q -u",
        "git reset -q --hard",
        "git checkout -q .",
        "git branch old && git add -A && git commit -qm Paused && git checkout -q old",
        "git add -A && git commit -qm Paused && git checkout -q HEAD~2",
    ];
    for undoing in undoings {
        let project = committed();
        project.sh("handoff freeze --next New --to reviewer").ok();
        project.sh("handoff pause").ok();
        project.sh(undoing).ok();
        project.sh("handoff resume reviewer").refused().says("paused").says("New");
        project.sh("handoff status").ok().says("our last write counts");
        project.sh("handoff unpause --yes").ok();
        project.sh("handoff gate --role builder").refused().says("waiting");
        assert!(project.read("handoff/reviewer.md").contains("New"), "{undoing}");
        project.sh("handoff status").ok().never_says("last write");
    }
}

#[test]
fn a_hand_edit_takes_effect_even_if_it_restores_an_earlier_value() {
    let project = committed();
    project.sh("handoff pause").ok();
    project.edit("USER_STATUS.md", "status: paused", "status: active");
    project.sh("handoff board block builder --yes").ok();
    project.edit("AGENT_BOARD.md", "| builder      | blocked ", "| builder      | allowed ");
    project.sh("handoff gate").ok();
}

#[test]
fn a_branch_that_this_clone_never_saw_lifts_no_pause() {
    let project = committed();
    project.sh("git branch old").ok();
    project.sh("handoff freeze --next Later").ok();
    project.commit("Later");
    let other = clone(&project);
    other.sh("handoff pause").ok();
    other.commit("Paused");
    other.sh("git checkout -q old && handoff gate").refused();
    other.sh("handoff unpause --yes").ok();
    other.sh("handoff gate").ok();
}

#[test]
fn a_pull_takes_effect() {
    let project = committed();
    let other = clone(&project);
    other.sh("handoff pause").ok();
    other.commit("Paused");
    project.sh("git pull -q ../clone && handoff gate").refused();
    project.sh("handoff unpause --yes").ok();
    project.commit("Unpaused");
    other.sh("git pull -q && handoff gate").ok();
}

#[test]
fn worktrees_share_one_set_of_files_and_keep_their_own_code() {
    for (setup, path) in [
        ("git add -A && git commit -qm Files", "../side"),
        ("true", "../side"),
        ("true", ".claude/worktrees/side"),
    ] {
        let project = Project::solo();
        project.append("handoff.toml", "[[checks]]\nname = \"here\"\nrun = \"test -e src/side.rs\"\n");
        project.sh(&format!("{setup} && git worktree add -q {path}")).ok();
        let side = project.cd(path);
        side.write("src/side.rs", "");
        side.cd("src")
            .sh("handoff done --next 'From the side'")
            .ok()
            .says(&format!("{}/USER_STATUS.md", project.dir.display()));
        assert!(project.read("handoff/builder.md").contains("branch: side"));
        side.sh("handoff resume").says("Verified");
        side.sh("handoff gate --role coach --path docs/a.txt").ok();
        side.sh("handoff gate --role coach --path src/a.rs").refused();
        project.sh(&format!("handoff gate --role coach --path {path}/docs/a.txt")).ok();
        project.sh(&format!("handoff gate --role coach --path {path}/src/a.rs")).refused();
        side.handoff(&["gate", "--path", project.dir.join("USER_STATUS.md").to_str().unwrap()]).refused();
        project.sh("handoff pause").ok();
        side.sh("handoff gate").refused();
        assert_eq!(side.sh("git status --porcelain").stdout, "?? src/side.rs\n");
    }
}

#[test]
fn the_worktrees_of_a_bare_repository_share_those_where_init_ran() {
    let project = Project::repository();
    project.sh("git clone -q --bare . ../bare.git && cd ../bare.git && git worktree add -q ../a && git worktree add -q ../z").ok();
    let (first, home) = (project.cd("../a"), project.cd("../z"));
    home.sh("handoff init").ok();
    home.commit("Set up");
    first.sh("git merge -q z && handoff pause").ok();
    assert!(home.read("USER_STATUS.md").contains("status: paused"));
    assert_eq!(first.sh("git status --porcelain").stdout, "");
    first.sh("handoff init").ok().says("already");
}

#[test]
fn a_freeze_that_cannot_reach_the_shared_files_waits_and_is_filed_later() {
    let project = committed();
    project.sh("git worktree add -q ../side && rm -r .handoff/local/pending && touch .handoff/local/pending && mv .handoff/local/lock ../lock && mkdir .handoff/local/lock").ok();
    let side = project.cd("../side");
    side.sh("handoff freeze --next 'From the sandbox' --to reviewer").ok().says("will file this freeze");
    assert_eq!(side.sh("git status --porcelain").stdout, "");
    project.sh("handoff resume reviewer").says("From the sandbox");
    project.sh("rm -r .handoff/local/pending .handoff/local/lock").ok();
    side.hook("w", "PostToolUse", serde_json::json!({ "tool_name": "Read", "tool_input": {} }));
    assert_eq!(
        project.sh("handoff resume reviewer --json").ok().never_says("Attention").field("next_action"),
        "From the sandbox"
    );
}

#[test]
fn two_clones_merge_with_everything_there_and_the_stricter_side_winning() {
    for style in ["merge", "diff3"] {
        let project = committed();
        let other = clone(&project);
        for (side, role, name) in [(&project, "builder", "Alpha"), (&other, "coach", "Beta")] {
            side.sh(&format!("handoff task add '{name} task' --role {role}")).ok();
            side.sh(&format!("handoff role add {name} --yes")).ok();
            side.sh(&format!("handoff freeze --role {role} --next '{name} next' --topic same --decision '{name} decision' --lesson '{name} lesson' --constraint '{name} rule'")).ok();
            side.append("USER_STATUS.md", &format!("\n{name} wrote this.\n"));
        }
        project.sh("handoff board block reviewer --yes").ok();
        other.sh("handoff pause").ok();
        project.commit("Alpha");
        other.commit("Beta");
        project.sh(&format!("git -c merge.conflictStyle={style} pull -q --no-rebase ../clone")).exits(1);
        assert_eq!(
            project.sh("git diff --name-only --diff-filter=U").stdout,
            "AGENT_BOARD.md\nUSER_STATUS.md\nhandoff.toml\n"
        );
        project.sh("handoff gate --role builder").refused().says("merge conflict").says("handoff repair");
        project.sh("handoff gate --role builder --command 'git merge --abort'").ok();

        project.sh("handoff repair").ok();
        project.sh("git add -A && git commit -qm Merged && handoff doctor").ok();
        project.sh("handoff gate --role builder").refused().says("paused");
        project.sh("handoff unpause --yes").ok();
        project.sh("handoff gate --role reviewer").refused();
        project.sh("handoff gate --role beta").ok();
        project.sh("handoff gate").refused().says("no role");
        for (role, name) in [("builder", "Alpha"), ("coach", "Beta")] {
            project
                .sh(&format!("handoff resume {role}"))
                .ok()
                .says(&format!("{name} next"))
                .says("Alpha rule")
                .says("Beta rule");
            for (dir, kind) in [("tasks", "task"), ("knowledge", "lesson"), ("archive", "decision")] {
                assert!(project.mentions(dir, &format!("{name} {kind}")), "{name} {kind}");
            }
            assert!(project.read("USER_STATUS.md").contains(&format!("{name} wrote this.")));
        }
    }
}

#[test]
fn one_role_frozen_in_two_clones_keeps_the_newer_action_and_both_sides_blockers() {
    let project = committed();
    let other = clone(&project);
    for (side, name) in [(&other, "Earlier"), (&project, "Later")] {
        side.sh(&format!("handoff freeze --next {name} --blocker '{name} blocker'")).ok();
        side.sh(&format!("handoff note '{name} note'")).ok();
        side.commit(name);
    }
    project.sh("git pull -q --rebase ../clone").exits(1);
    project.sh("handoff repair").ok();
    project.sh("handoff doctor").ok();
    project
        .sh("handoff resume")
        .ok()
        .says("Next action: Later")
        .says("Earlier blocker")
        .says("Later blocker");
    assert!(project.mentions("handoff", "Earlier note") && project.mentions("handoff", "Later note"));
}

#[test]
fn a_teammates_branch_lifts_no_pause_or_block_however_far_ahead_it_is() {
    let project = committed();
    let other = clone(&project);
    other.sh("git checkout -q -b feat").ok();
    for verb in ["block", "allow", "block"] {
        other.sh(&format!("handoff freeze --next {verb}")).ok();
        other.sh(&format!("handoff board {verb} coach --yes")).ok();
    }
    other.commit("Theirs");
    project.sh("handoff pause").ok();
    project.sh("handoff board block builder --yes").ok();
    project.commit("Ours");
    project.sh("git fetch -q ../clone feat:feat && git checkout -q feat").ok();
    project.sh("handoff status").says("still count");
    for step in [
        "true",
        "handoff board block reviewer --yes",
        "handoff freeze --next More",
        "git add -A && git commit -qm More && git checkout -q main",
    ] {
        project.sh(step).ok();
        project.sh("handoff gate").refused().says("paused").says("builder is blocked");
    }
    project.sh("handoff unpause --yes").ok();
    project.sh("handoff board allow builder --yes").ok();
    project.sh("handoff gate").ok();
}

#[test]
fn what_is_raised_during_a_conflict_outlasts_aborting_the_merge() {
    let raisings = [
        ("handoff pause", "paused"),
        ("handoff incident open --intended coach --actual builder --summary S", "incident"),
        ("handoff freeze --next Stop --reason incident --constraint 'No deploys'", "No deploys"),
    ];
    for (raise, kept) in raisings {
        let project = committed();
        for (side, name) in [(&clone(&project), "Theirs"), (&project, "Ours")] {
            side.sh(&format!("handoff freeze --next {name}")).ok();
            side.commit(name);
        }
        project.sh("git pull -q --no-rebase ../clone").exits(1);
        project.sh(raise);
        project.sh("git merge --abort").ok();
        project.sh("handoff resume builder").refused().says(kept).never_says("conflict");
        project.sh("handoff note Later").ok();
        project.sh("rm -r .handoff && handoff resume builder").refused().says(kept);
    }
}

#[test]
fn another_worktree_hears_where_the_work_is_and_that_its_own_copy_is_ignored() {
    let project = committed();
    project.sh("git worktree add -q ../side").ok();
    let side = project.cd("../side");
    side.sh("handoff freeze --next Go").ok().never_says("another worktree");
    project.sh("handoff resume").says(&format!("another worktree, {}", side.dir.display()));
    side.edit("USER_STATUS.md", "status: active", "status: paused");
    side.sh("handoff status").says("this worktree's USER_STATUS.md says paused");
}

#[test]
fn we_create_no_branch_or_git_setting_and_commit_no_absolute_path() {
    let project = Project::repository();
    let of_git = || project.sh("git for-each-ref && cat .git/config").ok().stdout;
    let before = of_git();
    project.sh("handoff init").ok();
    project.sh("handoff install claude codex gemini copilot opencode cursor --mcp").ok();
    project.sh("handoff done --to reviewer --next Look --read \"$PWD/src/main.rs\"").ok();
    assert_eq!(of_git(), before);
    assert!(project.visible_files().iter().all(|(_, text)| !text.contains(project.dir.to_str().unwrap())));
}

#[test]
fn a_teammates_branch_neither_ends_a_prep_nor_replaces_a_later_freeze() {
    let project = committed();
    for (side, name) in [(&clone(&project), "Theirs"), (&project, "Ours")] {
        side.sh(&format!("handoff freeze --next {name}")).ok();
        side.commit(name);
    }
    project.sh("handoff mode builder prep --yes").ok();
    project.commit("Prep");
    for step in ["git fetch -q ../clone main:feat && git checkout -q feat", "handoff note Seen"] {
        project.sh(step).ok();
        project.sh("handoff resume").says("Next action: Ours").says("Mode: prep");
    }
}

#[test]
fn a_pull_takes_effect_after_many_other_clones_have_written() {
    let project = committed();
    project.sh("handoff pause").ok();
    project.commit("Paused");
    let other = clone(&project);
    for round in 0..14 {
        // Each new local folder is a new clone.
        other.sh(&format!("mv .handoff ../local-{round}; handoff unpause --yes")).ok();
        other.sh(&format!("handoff freeze --next Round-{round}")).ok();
    }
    other.commit("Theirs");
    project.sh("git pull -q ../clone && handoff gate").ok();
}

#[test]
fn a_file_written_anew_by_hand_takes_effect() {
    let project = committed();
    project.sh("handoff pause").ok();
    project.sh("handoff board block builder --yes").ok();
    project.write("USER_STATUS.md", "---\nstatus: active\n---\n");
    project.write(
        "AGENT_BOARD.md",
        "| Role | Mutation |\n|--|--|\n| builder | allowed |\n| unassigned | allowed |\n",
    );
    project.sh("handoff gate").ok();
}

#[test]
fn an_agent_cannot_clean_the_local_folder_away() {
    let project = committed();
    for (command, code) in [
        ("git clean -fdx", 3),
        ("git clean -fX .", 3),
        ("git stash --all", 3),
        ("git clean -fd", 0),
        ("git clean -fdx target", 0),
    ] {
        project.handoff(&["gate", "--command", command]).exits(code);
    }
}
