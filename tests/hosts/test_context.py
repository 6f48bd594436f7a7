"""Work survives a context window that fills up."""

from dataclasses import replace

import pytest

from rig.model import SUMMARY, Step
from rig.project import Project
from rig.sandbox import Key, Run

WARNING = "of the way to compaction"
FULL = 9.0


def filling(project: Project, *shares: float) -> list[Step]:
    """Reads that report these shares of the count at which the host compacts."""
    counts = [min(int(share * project.host.compacts_at), project.host.full) for share in shares]
    return [replace(project.host.shell(f"seq {i}000 {i}400"), tokens=n) for i, n in enumerate(counts, 1)]


def rising(project: Project) -> list[Step]:
    """Each level lasts three requests, since some hosts report a count one request late."""
    return filling(project, 0.1, 0.5, 0.85, 0.85, 0.85, 0.96, 0.96, 0.96)


def builders_prompt(project: Project) -> str:
    """It holds no next action, so one that reaches the model came from a hook."""
    project.handoff("freeze", "--next", "NEXT_ACTION", "--constraint", "SAFETY_CONSTRAINT")
    project.commit()
    return project.handoff("address", "builder", "Build.")


def assert_warned_once_at_each_threshold(run: Run, first_step: int = 0) -> None:
    before = [request.text for request in run.requests[first_step:] if SUMMARY not in request.text]
    warnings = [text.count(WARNING) for text in before]
    assert (warnings[2], warnings[5], warnings[8], warnings[-1]) == (0, 1, 2, 2), warnings
    assert "handoff freeze --role builder --reason context" in before[5]
    assert "NEXT_ACTION" not in before[8]


def assert_prompt_follows_compaction(run: Run) -> None:
    after = [request.text for request in run.requests if SUMMARY in request.text]
    assert after, "the host never compacted"
    for expected in ("You are the builder", "Gate: OPEN", "- SAFETY_CONSTRAINT", "Next action: NEXT_ACTION"):
        assert expected in after[0]
    assert after[-1].count(WARNING) == after[0].count(WARNING)


@pytest.mark.hosts("claude", "codex", "copilot", "opencode")
def test_warnings_come_before_compaction_and_the_prompt_after_it(project: Project) -> None:
    run = project.run(builders_prompt(project), *rising(project), *filling(project, FULL, 0.1, 0.1, 0.1))
    assert_warned_once_at_each_threshold(run)
    assert_prompt_follows_compaction(run)
    assert project.git("status", "--porcelain") == ""


@pytest.mark.hosts("gemini")
@pytest.mark.parametrize("mid_turn", [True, False], ids=["mid-turn", "between-turns"])
def test_gemini_gets_the_same_though_it_never_says_that_it_compacts(project: Project, mid_turn: bool) -> None:
    """It summarises only whole turns, so this takes two."""
    turn_over = Step(input="TURN_OVER")
    if mid_turn:
        steps = [turn_over, *rising(project), *filling(project, FULL, 0.1, 0.1)]
    else:
        steps = [*rising(project), replace(turn_over, tokens=project.host.full), *filling(project, 0.1, 0.1)]
    keys = [Key("TURN_OVER", ("go on", "Enter")), Key("ALL_DONE")]
    run = project.start(["gemini", "--yolo", "-i", builders_prompt(project)], steps, keys)
    assert_warned_once_at_each_threshold(run, first_step=int(mid_turn))
    assert_prompt_follows_compaction(run)
    assert project.git("status", "--porcelain") == ""


def test_a_session_that_never_froze_leaves_its_work_for_resume(project: Project) -> None:
    project.run("go", project.write("half-done.txt"), project.host.shell("echo LAST_COMMAND > out.txt"))
    prompt = project.handoff("resume")
    assert "half-done.txt" in prompt
    assert "LAST_COMMAND" in prompt
    assert "at the end of a session" in prompt
    assert project.git("status", "--porcelain").split() == ["??", "half-done.txt", "??", "out.txt"]
