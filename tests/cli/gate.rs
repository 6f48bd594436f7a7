//! The gate from the command line: scopes, control files, and who may move it.

use chrono::TimeDelta;

use crate::support::Project;

fn allows(project: &Project, role: &str, flag: &str, what: &str) -> bool {
    let run = project.handoff(&["gate", "--role", role, flag, what]);
    assert!([0, 3].contains(&run.code), "{}", run.stderr);
    run.code == 0
}

#[test]
fn a_role_writes_only_inside_its_scope() {
    let project = Project::solo();
    project.sh("ln -s ../src docs/code && ln -s ../src/new.rs docs/dangling.md && ln -s \"$PWD/src\" ../outside-link").ok();
    let cases = [
        ("builder", "src/main.rs", true),
        ("builder", ".env", true),
        ("coach", "README.md", true),
        ("coach", "docs/a/b.txt", true),
        ("coach", "src/main.rs", false),
        ("coach", "docs/../src/main.rs", false),
        ("coach", "docs/code/main.rs", false),
        ("coach", "docs/dangling.md", false),
        ("coach", "../outside-link/main.rs", false),
        ("reviewer", "README.md", false),
        ("reviewer", "../scratch.txt", true),
    ];
    for (role, path, allowed) in cases {
        assert_eq!(allows(&project, role, "--path", path), allowed, "{role} {path}");
    }
    assert!(!allows(&project.cd("docs"), "coach", "--path", "../src/main.rs"));
}

#[test]
fn no_agent_edits_the_control_plane() {
    let project = Project::solo();
    let task = format!("tasks/{}.md", project.sh("handoff task add Go --json").field("id"));
    project.write("tasks/notes.md", "Somebody else's.\n");
    for path in [
        "USER_STATUS.md",
        "agent_board.md",
        "handoff/builder.md",
        "handoff/CORRECTION.md",
        ".handoff/local/windows/x",
        &task,
    ] {
        assert!(!allows(&project, "builder", "--path", path), "{path}");
    }
    for command in [
        "echo 'status: active' > USER_STATUS.md",
        "sed -i s/a/b/ *.md",
        "rm -rf handoff",
        "cd .handoff && rm -r local",
        "mv AGENT_BOARD.md x",
        "rm -rf .",
    ] {
        assert!(!allows(&project, "builder", "--command", command), "{command}");
    }
    for command in [
        "rm -rf target src/*",
        "git checkout .",
        "git stash",
        "cp a.md docs/",
        "echo x >> tasks/notes.md",
        "cat USER_STATUS.md",
    ] {
        assert!(allows(&project, "builder", "--command", command), "{command}");
    }
}

#[test]
fn settings_are_control_files_only_in_a_team() {
    let (solo, team) = (Project::solo(), Project::team());
    team.sh("handoff board allow builder --yes").ok();
    for path in ["handoff.toml", ".claude/settings.json", ".codex/hooks.json"] {
        assert!(
            allows(&solo, "builder", "--path", path) && !allows(&team, "builder", "--path", path),
            "{path}"
        );
    }
}

#[test]
fn a_closed_gate_passes_only_reads_and_our_own_way_out() {
    let project = Project::solo();
    project.sh("handoff pause").ok();
    let freeze = "handoff freeze --from - <<'EOF'\nnext: git push && rm -rf x\nEOF";
    for command in
        ["rg 'a > b' 2>&1 >/dev/null", "ls rm/", "handoff status", "handoff doctor", "handoff pause", freeze]
    {
        assert!(allows(&project, "builder", "--command", command), "{command}");
    }
    for command in [
        "echo x | tee a",
        "python -c 'x'",
        "git push",
        "handoff status && rm x",
        "handoff unpause --yes",
        "handoff task add X",
        "handoff board allow builder",
    ] {
        assert!(!allows(&project, "builder", "--command", command), "{command}");
    }
}

#[test]
fn a_narrow_role_runs_only_checks_and_its_own_commands() {
    let project = Project::solo();
    project.append("handoff.toml", "[[checks]]\nname = \"all\"\nrun = \"make lint && make test\"\n[gate]\nread_commands = [\"mytool list\"]\n");
    project.sh("handoff role add qa --command 'npm run e2e' --write 'reports/' --write '!reports/final.md' --yes").ok();
    let cases = [
        ("make lint && make test", true),
        ("make test 2>&1 | tail", true),
        ("make test clean", false),
        ("npm run e2e -- --headed > reports/e2e.txt", true),
        ("npm run e2e > src/out.txt", false),
        ("touch reports/final.md", false),
        ("mkdir -p reports", true),
        ("mytool list --all", true),
        ("python x.py", false),
        ("git add -A && git commit -m Done && git push", true),
        ("git reset --hard", false),
    ];
    for (command, allowed) in cases {
        assert_eq!(allows(&project, "qa", "--command", command), allowed, "{command}");
    }
}

#[test]
fn a_waiting_role_may_still_commit_but_a_blocked_one_may_not() {
    let project = Project::solo();
    project.write("src/work.rs", "");
    project.sh("handoff freeze --to reviewer --next Look").ok();
    assert!(allows(&project, "builder", "--command", "git add -A && git commit -m Work && git push"));
    assert!(!allows(&project, "builder", "--command", "git add -A && touch x"));
    project.sh("git add -A && handoff gate --staged --role builder").ok();
    project.sh("handoff gate --staged --role reviewer").refused().says("src/work.rs");
    project.sh("handoff gate --staged").ok();
    project.window("w").sh("handoff gate --staged").refused();
    project.sh("handoff board block builder --yes").ok();
    assert!(!allows(&project, "builder", "--command", "git commit -m Work"));
    project.sh("handoff gate --staged --role builder").refused();
}

#[test]
fn the_verdict_lists_every_reason() {
    let project = Project::solo();
    project.sh("handoff board block coach --yes").ok();
    project.sh("handoff pause").ok();
    let verdict = project.sh("handoff gate --role coach --path src/main.rs --json").refused().json();
    assert_eq!(verdict["rules"], serde_json::json!(["paused", "blocked", "scope"]));
}

#[test]
fn only_a_person_unpauses_and_a_marker_is_never_a_person() {
    let project = Project::solo();
    project.window("w").sh("handoff pause").ok().never_says("unpause");
    project.window("w").sh("handoff gate").refused().never_says("unpause");
    project.sh("handoff unpause").refused().says("--yes");
    for marker in
        ["CLAUDECODE", "GEMINI_CLI", "CODEX_SESSION_ID", "COPILOT_AGENT_SESSION_ID", "CURSOR_CONVERSATION_ID"]
    {
        for command in ["unpause", "undo", "release builder", "uninstall"] {
            project
                .env(marker, "1")
                .sh(&format!("handoff {command} --yes --role orchestrator"))
                .refused()
                .never_says("--yes");
        }
    }
    project.sh("handoff unpause --yes").ok();
    project.sh("handoff gate").ok();
}

#[test]
fn only_a_person_or_an_unpaused_lead_manages() {
    let project = Project::team();
    project.sh("handoff constraint add 'No pushing' --role reviewer").ok();
    let commands = [
        "board allow builder",
        "role add extra",
        "role remove extra",
        "mode builder prep",
        "constraint drop 1",
    ];
    project.sh("handoff pause").ok();
    for command in commands {
        project.sh(&format!("handoff {command} --role orchestrator")).refused().says("paused");
    }
    project.sh("handoff unpause --yes").ok();
    for command in commands {
        project.sh(&format!("handoff {command} --role builder")).refused();
        project.sh(&format!("handoff {command} --role orchestrator")).ok();
    }
    project.sh("handoff board block orchestrator --yes").ok();
    project.sh("handoff board allow orchestrator --role orchestrator").refused();
}

#[test]
fn roles_keep_the_board_and_the_settings_in_step() {
    let project = Project::solo();
    project.append("handoff.toml", "# Mine.\n");
    let (settings, board) = (project.read("handoff.toml"), project.read("AGENT_BOARD.md"));
    project.sh("handoff role add Builder-2 --like builder --yes").ok();
    assert!(allows(&project, "builder-2", "--path", "src/main.rs"));
    project.sh("handoff note 'Keep this' --role builder-2").ok();
    project.sh("handoff role remove builder-2 --yes").ok();
    assert_eq!(project.read("handoff.toml"), settings);
    assert!(project.read("AGENT_BOARD.md").lines().skip(1).eq(board.lines().skip(1)));
    assert!(project.mentions("archive", "Keep this"));
    project.sh("handoff role remove orchestrator --yes").refused();
    for name in ["../x", "a|b", "user", "unassigned", "Correction"] {
        project.handoff(&["role", "add", name, "--yes"]).exits(2);
    }
}

#[test]
fn the_first_use_of_another_role_ends_solo_work() {
    for command in ["join coach", "freeze --role coach --next Go", "freeze --to coach --next Go"] {
        let project = Project::solo();
        project.sh("handoff freeze --role builder --next Go").ok().never_says("team");
        project.sh(&format!("handoff {command}")).ok().says("this is now a team");
        project.sh("handoff gate").refused().says("no role");
    }
}

#[test]
fn a_bound_window_cannot_act_as_another_role() {
    let project = Project::team();
    let window = project.window("w");
    window.sh("handoff join builder").ok().says("advisory");
    for command in [
        "handoff board allow builder --role orchestrator",
        "HANDOFF_ROLE=orchestrator handoff board allow builder",
        "handoff join coach",
    ] {
        window.sh(command).refused().says("this window is the builder");
    }
    window.sh("handoff freeze --role orchestrator --to builder --next 'Open up'").refused();
    window.sh("handoff gate").refused();
    assert!(project.mentions("archive", "Open up"));
}

#[test]
fn join_takes_only_an_idle_role_and_supersedes_its_window() {
    let project = Project::solo();
    let (old, new) = (project.window("old"), project.window("new"));
    new.sh("handoff join orchestrator").refused().says("incident open");
    old.sh("handoff join builder").ok();
    old.sh("handoff freeze --next Current").ok();
    new.sh("handoff join builder").refused().says("last active");
    project.wait(TimeDelta::minutes(10));
    new.sh("handoff join builder").ok().says("took over");
    old.sh("handoff gate").refused().says("superseded");
    old.sh("handoff freeze --next Late").refused().says("archive/");
    assert_eq!(new.sh("handoff resume --json").ok().says("Late").field("next_action"), "Current");
    project.sh("handoff release builder --yes").ok().says("2 windows");
    old.sh("handoff join coach").ok();
}

#[test]
fn without_hooks_a_pasted_prompt_works_for_any_role_and_a_stale_one_is_answered() {
    let project = Project::team();
    project.window("w").sh("handoff join orchestrator --freeze none").ok().never_says("older");
    project.window("w").sh("handoff freeze --next Newer").ok();
    project
        .window("v")
        .sh("handoff join orchestrator --freeze none")
        .ok()
        .says("older freeze")
        .says("Next action: Newer");
}

#[test]
fn globs_and_links_lead_around_nothing_and_other_peoples_files_are_not_ours() {
    let project = Project::solo();
    project.write("tasks/todo.md", "Mine.\n");
    project.write("handoff/README.md", "Mine.\n");
    let commands = ["sed -i s/todo/done/ tasks/*", "sed -i s/todo/done/ tasks/*.md", "rm -rf tasks"];
    assert!(commands.iter().all(|command| allows(&project, "builder", "--command", command)));
    assert!(allows(&project, "builder", "--path", "handoff/README.md"));
    project.sh("handoff task add Ours").ok();
    assert!(commands.iter().all(|command| !allows(&project, "builder", "--command", command)));
    assert!(!allows(&project, "coach", "--command", "ln -s ../src docs/s && echo hi > docs/s/a.rs"));
}
