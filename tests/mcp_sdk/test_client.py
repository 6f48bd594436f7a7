"""`handoff mcp` through the official SDK's client, on the newest protocol and the older handshake."""

import json
from pathlib import Path
from typing import Any

import anyio
import pytest
from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters
from mcp.types import TextContent

from scratch import Scratch

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture
def project(tmp_path: Path) -> Scratch:
    return Scratch(tmp_path)


@pytest.fixture(params=["auto", "legacy"])
def client(project: Scratch, request: pytest.FixtureRequest) -> Client:
    server = StdioServerParameters(
        command=str(project.binary), args=["mcp"], cwd=project.root, env=project.env
    )
    return Client(server, mode=request.param, read_timeout_seconds=60)


async def call(client: Client, tool: str, *, fails: bool = False, **arguments: object) -> dict[str, Any]:
    result = await client.call_tool(tool, arguments)
    [content] = result.content
    assert isinstance(content, TextContent)
    assert result.is_error == fails, content.text
    report: dict[str, Any] = json.loads(content.text)
    return report


async def test_eight_tools_have_valid_schemas(client: Client) -> None:
    async with client:
        tools = (await client.list_tools()).tools
    assert len(tools) == 8
    for tool in tools:
        Draft202012Validator.check_schema(tool.input_schema)
    readers = {tool.name for tool in tools if tool.annotations and tool.annotations.read_only_hint}
    assert readers == {"status", "resume", "gate", "search"}


async def test_a_handover_gives_the_command_lines_prompt_and_closes_the_gate(
    client: Client, project: Scratch
) -> None:
    async with client:
        await call(client, "done", to="reviewer", next="Review the export", lessons=["Quote each field"])
        resumed = await call(client, "resume", role="reviewer")
        assert resumed["prompt"] == json.loads(project.handoff("resume", "--json"))["prompt"]
        assert (await call(client, "status"))["next_owner"] == "reviewer"
        assert not (await call(client, "gate", role="builder", paths=["src/main.rs"]))["allowed"]
        assert "Quote each field" in str(await call(client, "search", words="quote"))
        refusal = await call(client, "task", fails=True, role="builder", action="add", title="More")
        assert refusal["error"]["hint"]
        await call(client, "incident", action="open", intended="coach", actual="builder", summary="Wrong")
    assert json.loads(project.handoff("status", "--json"))["status"] == "paused"


async def test_the_server_answers_while_checks_run(client: Client, project: Scratch) -> None:
    with (project.root / "handoff.toml").open("a") as settings:
        script = "touch ../started; until [ -e ../answered ]; do sleep 0.05; done"
        settings.write(f'\n[[checks]]\nname = "slow"\nrun = "{script}"\ntimeout = 30\n')

    async def close() -> None:
        assert (await call(client, "done", next="Ship"))["verified"]

    async with client, anyio.create_task_group() as group:
        group.start_soon(close)
        while not (project.folder / "started").exists():
            await anyio.sleep(0.05)
        await call(client, "status")
        (project.folder / "answered").touch()
