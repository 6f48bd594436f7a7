"""Roles: a pasted prompt binds a window, and its subagents, to one."""

import pytest

from rig.project import Project
from rig.sandbox import Key


def test_a_prompt_for_another_role_never_reaches_the_model(project: Project) -> None:
    project.run(project.handoff("address", "coach", "Advise."))
    run = project.run(
        project.handoff("address", "builder", "MISDIRECTED"), project.write("a.md"), resume=True
    )
    assert not run.requests
    assert not run.sent("MISDIRECTED")
    run = project.run("What does the builder do?", project.write("b.md"), resume=True)
    assert "MISDIRECTED" not in run.last
    assert project.has("b.md")


def test_a_paste_into_the_wrong_terminal_tells_the_person_where_it_belongs(project: Project) -> None:
    project.handoff("freeze", "--next", "MISDIRECTED")
    paste = Key("ALL_DONE", ("Enter",), paste=project.handoff("resume", "builder"))
    keys = [*project.host.first_dialogs, paste, Key("handoff blocked a prompt for the builder")]
    run = project.start(["handoff", "resume", "coach", "--launch", project.host.name], [], keys)
    assert run.code == 0
    assert not run.sent("MISDIRECTED")


def test_a_subagent_keeps_its_parents_scope(project: Project) -> None:
    subagent = project.host.subagent(project.write("a.rs"), project.write("a.md"))
    run = project.run(project.handoff("address", "coach", "Advise."), subagent, project.write("b.rs"))
    assert sum(request.by_subagent for request in run.requests) == 3
    assert project.has("a.md")
    assert not project.has("a.rs")
    assert not project.has("b.rs")


@pytest.mark.hosts("copilot")
def test_so_does_a_subagents_subagent(project: Project) -> None:
    nested = project.host.subagent(project.host.spawn(), project.write("a.rs"), project.write("a.md"))
    project.run(project.handoff("address", "coach", "Advise."), nested)
    assert project.has("a.md")
    assert not project.has("a.rs")


def test_an_agent_joins_a_role_and_hands_its_work_over(project: Project) -> None:
    """Gemini's shell has no session id, so there the hook has to say who is calling."""
    shell = project.host.shell
    hand_over = shell("handoff freeze --to builder --next HANDED_ACTION")
    steps = [shell("handoff join coach"), project.write("a.md"), project.write("a.rs"), hand_over]
    project.run("go", *steps, project.write("b.md"))
    assert [project.has(path) for path in ("a.md", "a.rs", "b.md")] == [True, False, False]
    assert "handed over by coach: HANDED_ACTION" in project.handoff("resume", "builder")


def test_an_open_window_hears_once_of_a_constraint_added_elsewhere(project: Project) -> None:
    project.run(project.handoff("address", "builder", "Build."))
    project.handoff("freeze", "--role", "coach", "--next", "Advise", "--constraint", "NEW_CONSTRAINT")
    assert project.run("go on", resume=True).last.count("NEW_CONSTRAINT") == 1


@pytest.mark.hosts("copilot")
@pytest.mark.parametrize("own_hooks", [True, False], ids=["both", "borrowed"])
def test_copilot_counts_an_event_once_when_it_also_runs_claudes_settings(
    project: Project, own_hooks: bool
) -> None:
    project.handoff("install", "claude")
    if not own_hooks:
        project.handoff("uninstall", "copilot")
    project.handoff("freeze", "--next", "NEXT_ACTION")
    project.handoff("pause", "--reason", "PAUSE_REASON")
    run = project.run("go", project.write("a.txt"))
    assert not project.has("a.txt")
    first, second = (request.text for request in run.requests)
    assert first.count("PAUSE_REASON") == 1
    assert second.count("PAUSE_REASON") == 2


@pytest.mark.hosts("codex")
def test_a_freeze_that_the_sandbox_keeps_from_the_main_worktree_is_filed_by_the_next_hook(
    project: Project,
) -> None:
    project.cwd = project.root.parent / "linked"
    project.git("worktree", "add", "-q", str(project.cwd))
    shell = project.host.shell
    run = project.run(
        "go", shell(f"touch '{project.root}/a.txt'"), shell("handoff freeze --next FROZEN_ACTION")
    )
    assert "Read-only file system" in run.last
    assert "FROZEN_ACTION" in (project.root / "handoff/builder.md").read_text()
    assert project.git("-C", str(project.cwd), "status", "--porcelain") == ""
