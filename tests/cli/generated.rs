//! Completions, the manual and the schema; and the two ways that a prompt leaves the program.

use crate::support::Project;

fn assert_current(path: &str, committed: &str, command: &str) {
    let fresh = Project::empty().sh(command).ok().stdout;
    assert!(fresh == committed.replace("\r\n", "\n"), "{path} is out of date: run scripts/generate");
}

#[test]
fn the_committed_reference_is_current() {
    assert_current("docs/cli.md", include_str!("../../docs/cli.md"), "handoff man --markdown");
}

#[test]
fn the_committed_schema_is_current() {
    assert_current(
        "docs/handoff.schema.json",
        include_str!("../../docs/handoff.schema.json"),
        "handoff schema",
    );
}

#[test]
fn the_man_page_has_nested_commands_with_their_options_and_examples() {
    let page = Project::empty().sh("handoff man").ok();
    assert_eq!(page.stdout.matches(".TH ").count(), 1);
    page.says(".SS \"handoff incident resolve\"").says(r"\-\-adopt").says("handoff task claim k3x");
}

/// What bash offers for the last word, through the real completion function.
fn offers(project: &Project, line: &str) -> Vec<String> {
    let script = r#"eval "$(handoff completions bash)"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_TYPE=9
        _clap_complete_handoff handoff "${COMP_WORDS[COMP_CWORD]}"
        printf '%s\n' "${COMPREPLY[@]}""#;
    let mut bash = project.command("bash");
    let run = crate::support::run(bash.args(["-c", script, "bash"]).args(line.split(' ')), b"").ok();
    assert_eq!(run.stderr, "");
    run.stdout.lines().filter(|word| !word.is_empty() && !word.starts_with('-')).map(String::from).collect()
}

#[test]
fn completions_offer_this_projects_roles() {
    let project = Project::solo();
    project.sh("handoff role add builder-2 --like builder --yes").ok();
    for line in ["handoff resume bu", "handoff status --role bu", "handoff board block bu"] {
        assert_eq!(offers(&project, line), ["builder", "builder-2"], "{line}");
    }
    assert_eq!(offers(&project, "handoff freeze --to u"), ["user"]);
    assert_eq!(offers(&project, "handoff install cod"), ["codex"]);
}

#[test]
fn completions_offer_open_tasks_and_incidents() {
    let project = Project::solo();
    let [open, closed] =
        ["One", "Two"].map(|title| project.handoff(&["task", "add", title, "--json"]).field("id"));
    project.handoff(&["task", "close", &closed]).ok();
    project.write("tasks/$(date).md", project.read(&format!("tasks/{open}.md")));
    for line in ["handoff task claim ", "handoff freeze --task ", "handoff task add x --after "] {
        assert_eq!(offers(&project, line), [open.as_str()], "{line}");
    }
    let incident = project.sh("handoff incident open --intended coach --actual builder --summary x --json");
    assert_eq!(offers(&project, "handoff incident resolve "), [incident.field("id")]);
}

#[test]
fn outside_a_project_completions_offer_commands_and_no_error() {
    let project = Project::empty();
    assert_eq!(offers(&project, "handoff fre"), ["freeze"]);
    assert_eq!(offers(&project, "handoff resume "), [""; 0]);
}

/// A frozen project whose PATH holds only these scripts.
fn with_programs(programs: &[(&str, &str)]) -> Project {
    let project = Project::solo();
    project.sh("handoff freeze --next 'Quote \"$HOME\" and `date`'").ok();
    for (name, script) in programs {
        // Written by a child: a file that this process has open cannot be run by another test's.
        let write = r#"mkdir -p ../bin && printf '#!/bin/sh\nPATH=/usr/bin:/bin\n%s\n' "$2" > "../bin/$1" && chmod +x "../bin/$1""#;
        crate::support::run(project.command("sh").args(["-c", write, "sh", name, script]), b"").ok();
    }
    project.env("PATH", project.dir.with_file_name("bin").to_str().unwrap())
}

#[test]
fn copy_gives_the_prompt_to_the_first_clipboard_program_that_works() {
    let project = with_programs(&[("wl-copy", "exit 1"), ("xclip", "cat > ../copied")]);
    let run = project.handoff(&["resume", "--copy"]).ok().says("Copied through xclip");
    assert_eq!(project.read("../copied").trim_end(), run.stdout.trim_end());
}

#[test]
fn over_ssh_copy_leaves_the_servers_clipboard_alone() {
    let project = with_programs(&[("xclip", "cat > ../server"), ("tmux", "cat > ../tmux")]);
    project.env("SSH_TTY", "/dev/pts/0").env("TMUX", "1").handoff(&["resume", "--copy"]).ok();
    assert!(project.read("../tmux").starts_with("[handoff to=builder"));
    assert!(!project.exists("../server"));
}

#[test]
fn with_no_clipboard_copy_fails_but_still_prints_the_prompt() {
    with_programs(&[]).handoff(&["resume", "--copy"]).exits(1).says("[handoff to=builder").says("xclip");
}

#[test]
fn launch_starts_the_host_at_the_root_with_the_role_and_the_whole_prompt() {
    let project = with_programs(&[("claude", r#"printf '%s\n' "$HANDOFF_ROLE" "$PWD" "$#" "$2"; exit 7"#)]);
    let prompt = project.handoff(&["resume", "--json"]).field("prompt");
    let run = project.cd("src").handoff(&["resume", "--launch", "claude"]).exits(7);
    assert_eq!(run.stdout, format!("builder\n{}\n2\n{prompt}\n", project.dir.display()));
}

#[test]
fn launch_is_refused_to_an_agent_and_names_a_missing_host() {
    let project = with_programs(&[("claude", "touch ../started")]);
    project.window("one").handoff(&["resume", "--launch", "claude"]).refused();
    assert!(!project.exists("../started"));
    project.handoff(&["resume", "--launch", "codex"]).exits(1).says("--copy");
}
