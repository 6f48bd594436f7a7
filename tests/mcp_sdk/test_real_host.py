"""`install --mcp` in Claude Code, which runs offline against a scripted model."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest

from rig.hosts import HOSTS
from rig.project import Project
from scratch import program


@pytest.fixture
def project(monkeypatch: pytest.MonkeyPatch) -> Iterator[Project]:
    monkeypatch.setenv("HANDOFF_TEST_BINARY", str(program()))
    # Not pytest's tmp_path: the host puts sockets in there, whose paths must be short.
    folder = Path(tempfile.mkdtemp(prefix="handoff-"))
    project = Project(folder, HOSTS["claude"])
    project.handoff("install", "claude", "--mcp")
    yield project
    shutil.rmtree(folder, ignore_errors=True)


def test_a_bound_window_acts_as_its_own_role_and_no_other(project: Project) -> None:
    tool = project.host.mcp
    run = project.run(
        project.handoff("address", "coach", "Advise."),
        tool("freeze", role="builder", next="AS_THE_BUILDER"),
        tool("task", role="orchestrator", action="add", title="AS_THE_LEAD"),
        tool("freeze", next="AS_ITSELF"),
    )
    assert run.last.count("handoff denied this") == 2
    assert "handoff resume coach --copy" in run.last
    assert "AS_ITSELF" in (project.root / "handoff/coach.md").read_text()
    written = "".join(path.read_text() for path in project.root.rglob("*.md"))
    assert "AS_THE_" not in written


def test_a_window_whose_gate_is_closed_may_freeze_but_not_change_tasks(project: Project) -> None:
    project.handoff("board", "block", "coach")
    tool = project.host.mcp
    run = project.run(
        project.handoff("address", "coach", "Advise."),
        tool("task", action="add", title="WHILE_BLOCKED"),
        tool("freeze", next="STILL_SAVED"),
    )
    assert "refused" in run.last
    assert "WHILE_BLOCKED" not in project.handoff("task", "list", "--all")
    assert "STILL_SAVED" in (project.root / "handoff/coach.md").read_text()
