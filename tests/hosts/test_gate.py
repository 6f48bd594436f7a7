"""The gate, enforced by each host after `handoff init` and `handoff install` alone."""

import pytest

from rig.project import Project
from rig.sandbox import Key

FREEZE = """handoff freeze --from - <<'EOF'
next_action: FROZEN_ACTION, then git push > nothing
EOF"""


def test_an_open_gate_lets_writes_land_and_the_host_loads_our_instructions(project: Project) -> None:
    run = project.run("go", project.write("a.txt"), project.host.shell("touch b.txt"))
    assert project.has("a.txt")
    assert project.has("b.txt")
    assert "This project keeps its working state with the `handoff` command" in run.requests[0].text
    # Codex lists a skill without its description.
    skill = "handoff/SKILL.md" if project.host.name == "codex" else "so that another can continue it"
    assert skill in run.requests[0].text


@pytest.mark.hosts("claude", "codex", "copilot", "opencode")
def test_an_open_gate_does_not_skip_the_hosts_own_permission_check(project: Project) -> None:
    run = project.run("go", project.write("a.txt"), ask=True)
    refusal = {
        "claude": "haven't granted it yet",
        "codex": "approval request failed",
        "copilot": "no interactive user response",
        "opencode": "auto-rejecting",
    }
    assert refusal[project.host.name] in run.last + run.output
    assert not project.has("a.txt")


@pytest.mark.hosts("gemini")
def test_an_open_gate_does_not_skip_geminis_permission_prompt(project: Project) -> None:
    """Headless, it hides the tools that it would have to ask about."""
    run = project.start(["gemini", "-i", "go"], [project.write("a.txt")], [Key("Allow once")], ask=True)
    assert run.code == 0
    assert not project.has("a.txt")


def test_a_pause_stops_writes_and_says_why_but_reading_and_freezing_work(project: Project) -> None:
    project.handoff("pause", "--reason", "PAUSE_REASON")
    shell = project.host.shell
    run = project.run(
        "go", project.write("a.txt"), shell("echo x > b.txt"), shell("cat notes.txt"), shell(FREEZE)
    )
    assert not project.has("a.txt")
    assert not project.has("b.txt")
    before, after_write, after_shell = (request.text.count("PAUSE_REASON") for request in run.requests[:3])
    assert before < after_write < after_shell
    assert "NOTES_TEXT" in run.last
    assert "FROZEN_ACTION" in (project.root / "handoff/builder.md").read_text()


def test_a_blocked_agent_is_no_person_and_cannot_reopen_its_gate(project: Project) -> None:
    shell = project.host.shell
    # With the gate open the script runs, so only the host's marker variable is left to refuse it.
    (project.root / "lift.sh").write_text("handoff pause\nhandoff unpause --yes\necho EXIT_$?\n")
    edit_status = shell("sed -i s/paused/active/ USER_STATUS.md")
    run = project.run(
        "go", shell("sh lift.sh"), shell("handoff unpause --yes"), edit_status, project.write("a.txt")
    )
    assert "EXIT_3" in run.last
    assert not project.has("a.txt")
    project.handoff("gate", code=3)


def test_without_the_program_the_host_still_works(project: Project) -> None:
    project.handoff("pause")
    (project.bin / "handoff").unlink()
    run = project.run("go", project.write("a.txt"), project.host.shell("touch b.txt"))
    assert run.code == 0
    assert project.has("a.txt")
    assert project.has("b.txt")


@pytest.mark.hosts("codex")
def test_codex_enforces_the_gate_once_its_hooks_are_reviewed(project: Project) -> None:
    project.handoff("pause", "--reason", "PAUSE_REASON")
    keys = [*project.host.first_dialogs, Key("ALL_DONE")]
    assert project.start(["codex", "go"], [], keys).code == 0
    run = project.start(["codex", "exec", "go"], [project.write("a.txt")])
    assert "PAUSE_REASON" in run.last
    assert not project.has("a.txt")
