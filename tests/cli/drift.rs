//! What changed since the freeze, as the prompt and the status say it.

use chrono::TimeDelta;

use crate::support::Project;

fn frozen() -> Project {
    let project = Project::solo();
    project.write("docs/plan.md", "Plan\n");
    project.write("src/work.rs", "1\n");
    project.sh("handoff freeze --next Go --read docs/plan.md --read src/main.rs").ok();
    project
}

#[test]
fn committing_the_freeze_and_its_work_is_not_drift_here_or_in_a_clone() {
    let project = frozen();
    project.commit("The work and its freeze");
    project.sh("handoff resume").says("nothing has changed");
    project.sh("git clone -q . ../clone").ok();
    project.cd("../clone").sh("handoff resume").ok().says("nothing has changed");
}

#[test]
fn three_later_commits_are_reported() {
    let project = frozen();
    project.commit("The work and its freeze");
    for (path, subject) in [("src/a.rs", "One"), ("docs/plan.md", "Two"), ("src/work.rs", "Three")] {
        project.write(path, "changed\n");
        project.commit(subject);
    }
    project.sh("git checkout -q -b other && rm src/main.rs").ok();
    project.wait(TimeDelta::days(3));
    let prompt = project.sh("handoff resume").ok().stdout;
    insta::assert_snapshot!(prompt.split("\n\n").find(|part| part.starts_with("Since")).unwrap());
    project.sh("handoff status").says("3 commits").says("3 days ago");
}

#[test]
fn a_rewritten_or_missing_commit_is_named() {
    let project = frozen();
    project.sh("git commit -q --amend -m Amended").ok();
    project.sh("handoff resume").ok().says("not in this branch's history");
    project.commit("Later");
    project.sh("git clone -q --depth 1 \"file://$PWD\" ../shallow").ok();
    project.cd("../shallow").sh("handoff resume").ok().says("is not in this clone");
}

#[test]
fn a_detached_head_and_stashed_work_are_named() {
    let project = frozen();
    project.sh("git checkout -q --detach && rm src/work.rs").ok();
    project.sh("handoff resume").ok().says("now on a detached HEAD, frozen on main").says("src/work.rs");
}

#[test]
fn an_unborn_branch_and_its_first_commit_are_not_drift() {
    let project = Project::empty();
    project.write("a.txt", "");
    project.sh("git init -q -b main && handoff init").ok();
    project.sh("handoff freeze --next Go").ok();
    project.sh("handoff resume").says("nothing has changed");
    project.commit("First");
    project.sh("handoff resume").says("nothing has changed");
}

#[test]
fn with_no_git_program_the_prompt_says_that_it_cannot_tell() {
    let project = frozen();
    project.write("docs/plan.md", "Changed\n");
    project
        .env("PATH", "")
        .handoff(&["resume"])
        .ok()
        .says("no git here")
        .says("changed on the reading list: docs/plan.md");
}
