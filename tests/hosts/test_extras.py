"""What `install` and `resume` set up besides the hooks."""

import pytest

from rig.model import Step
from rig.project import Project
from rig.sandbox import Key


def test_resume_launches_the_host_in_its_role_with_the_prompt(project: Project) -> None:
    project.handoff("freeze", "--role", "coach", "--next", "NEXT_ACTION")
    keys = [*project.host.first_dialogs, Key("ALL_DONE")]
    command = ["handoff", "resume", "coach", "--launch", project.host.name]
    run = project.start(command, [project.write("a.rs")], keys)
    assert "Next action: NEXT_ACTION" in run.requests[0].text
    assert "handoff denied this" in run.last
    assert not project.has("a.rs")


@pytest.mark.hosts("claude")
def test_the_status_line_shows_the_role_the_gate_and_the_context(project: Project) -> None:
    answer = Step(input="ALL_DONE", tokens=project.host.compacts_at // 2)
    prompt = project.handoff("address", "coach", "Advise.")
    assert project.start(["claude", prompt], [answer], [Key(r"coach.*open.*50%")]).code == 0


def test_our_mcp_server_freezes_while_paused_but_only_as_the_windows_role(project: Project) -> None:
    project.handoff("install", project.host.name, "--mcp")
    if project.host.name == "codex":
        # As the other hosts' flags do. Nobody is there to approve the call.
        with (project.root / ".codex/config.toml").open("a") as config:
            config.write('default_tools_approval_mode = "approve"\n')
    project.handoff("pause")
    as_other = project.host.mcp("freeze", role="builder", next="OTHERS_ACTION")
    as_itself = project.host.mcp("freeze", next="FROZEN_ACTION")
    run = project.run(project.handoff("address", "coach", "Advise."), as_other, as_itself)
    assert "handoff denied this" in run.last
    assert "FROZEN_ACTION" in (project.root / "handoff/coach.md").read_text()
    assert "OTHERS_ACTION" not in (project.root / "USER_STATUS.md").read_text()
