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
