"""How to point each host at the scripted model, and what its tools are called."""

import json
import os
from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path

from rig.model import SUBAGENT_TASK, URL, Step
from rig.sandbox import Key

KEY = "dummy-key"
TASK = {"description": "help", "prompt": SUBAGENT_TASK}


def put(path: Path, contents: object) -> None:
    """Writes a settings file, unless an earlier run left one that the host may have added to."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(contents if isinstance(contents, str) else json.dumps(contents))


class Host(ABC):
    name: str
    executable: str
    """Below its npm prefix's node_modules."""
    compacts_at: int
    """Where handoff expects it to compact."""
    full: int
    """A token count at which it does."""
    shell_tool: str
    mcp_prefix: str
    first_dialogs: tuple[Key, ...] = ()
    """What its terminal program asks before the first prompt."""

    @property
    def prefix(self) -> Path:
        return Path(os.environ["HANDOFF_TEST_HOSTS"], self.name)

    @abstractmethod
    def configure(self, home: Path, project: Path, ask: bool) -> dict[str, str]:
        """Writes the user's settings, with the project trusted, and returns the environment."""

    @abstractmethod
    def headless(self, prompt: str, ask: bool, resume: bool) -> list[str]:
        """With `ask`, the host's own permission prompts stay on."""

    @abstractmethod
    def write(self, path: Path) -> Step: ...

    @abstractmethod
    def spawn(self) -> Step: ...

    def subagent(self, *steps: Step) -> Step:
        return replace(self.spawn(), subagent=list(steps))

    def shell(self, command: str) -> Step:
        return Step(self.shell_tool, {"command": command, "description": "run"})

    def mcp(self, tool: str, **arguments: str) -> Step:
        return Step(self.mcp_prefix + tool, arguments)


class Claude(Host):
    name = "claude"
    executable = "@anthropic-ai/claude-code-linux-x64/claude"
    compacts_at = 367_000
    full = 990_000
    shell_tool = "Bash"
    mcp_prefix = "mcp__handoff__"

    def configure(self, home: Path, project: Path, ask: bool) -> dict[str, str]:
        settings = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY]},
            "projects": {str(project): {"hasTrustDialogAccepted": True}},
        }
        put(home / ".claude.json", settings)
        quiet = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
        return {"ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": KEY, **dict.fromkeys(quiet, "1")}

    def headless(self, prompt: str, ask: bool, resume: bool) -> list[str]:
        allow = [] if ask else ["--allowedTools", "Bash,Write,Agent,mcp__handoff"]
        return [*allow, "--permission-mode", "default", *["--continue"] * resume, "-p", prompt]

    def write(self, path: Path) -> Step:
        return Step("Write", {"file_path": str(path), "content": "hello\n"})

    def spawn(self) -> Step:
        return Step("Agent", {**TASK, "subagent_type": "general-purpose", "run_in_background": False})


class Codex(Host):
    name = "codex"
    executable = ".bin/codex"
    compacts_at = 244_800
    full = 250_000
    first_dialogs = (Key("Trust all", ("2", "Enter")), Key("Use existing model", ("2",)))

    def configure(self, home: Path, project: Path, ask: bool) -> dict[str, str]:
        settings = f"""
            model = "gpt-5.5"
            model_provider = "scripted"
            sandbox_mode = "{"read-only" if ask else "workspace-write"}"
            check_for_update_on_startup = false
            analytics.enabled = false
            feedback.enabled = false
            features.plugins = false
            # Scratch projects are in /tmp, which the sandbox would otherwise leave writable.
            sandbox_workspace_write.exclude_slash_tmp = true

            [model_providers.scripted]
            name = "scripted"
            base_url = "{URL}/v1"
            env_key = "SCRIPTED_KEY"
            wire_api = "responses"

            [projects."{project}"]
            trust_level = "trusted"
        """
        put(home / ".codex/config.toml", settings)
        return {"SCRIPTED_KEY": KEY}

    def headless(self, prompt: str, ask: bool, resume: bool) -> list[str]:
        return ["exec", "--dangerously-bypass-hook-trust", *["resume", "--last"] * resume, prompt]

    def write(self, path: Path) -> Step:
        return Step("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+hello\n*** End Patch\n")

    def spawn(self) -> Step:
        return Step("spawn_agent", {"message": SUBAGENT_TASK}, namespace="multi_agent_v1")

    def shell(self, command: str) -> Step:
        # A login shell would reset PATH.
        return Step("exec_command", {"cmd": command, "login": False})

    def mcp(self, tool: str, **arguments: str) -> Step:
        return Step(tool, arguments, namespace="mcp__handoff")


class Gemini(Host):
    name = "gemini"
    executable = ".bin/gemini"
    compacts_at = 524_288
    full = 530_000
    shell_tool = "run_shell_command"
    mcp_prefix = "mcp_handoff_"

    def configure(self, home: Path, project: Path, ask: bool) -> dict[str, str]:
        settings = {
            "model": {"name": "gemini-2.5-pro"},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        put(home / ".gemini/settings.json", settings)
        put(home / ".gemini/trustedFolders.json", {str(project): "TRUST_FOLDER"})
        return {"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": KEY, "GEMINI_CLI_NO_RELAUNCH": "true"}

    def headless(self, prompt: str, ask: bool, resume: bool) -> list[str]:
        return [
            "--approval-mode",
            "default" if ask else "yolo",
            *["--resume", "latest"] * resume,
            "-p",
            prompt,
        ]

    def write(self, path: Path) -> Step:
        return Step("write_file", {"file_path": str(path), "content": "hello\n"})

    def spawn(self) -> Step:
        return Step("invoke_agent", {"agent_name": "generalist", "prompt": SUBAGENT_TASK})


class Copilot(Host):
    name = "copilot"
    executable = "@github/copilot-linux-x64/copilot"
    compacts_at = 134_400
    full = 140_000
    shell_tool = "bash"
    mcp_prefix = "handoff-"

    def configure(self, home: Path, project: Path, ask: bool) -> dict[str, str]:
        put(home / ".copilot/config.json", {"trustedFolders": [str(project)]})
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
            "COPILOT_PROVIDER_API_KEY": KEY,
            # It unpacks itself there, once.
            "COPILOT_CACHE_HOME": str(self.prefix / "cache"),
        }

    def headless(self, prompt: str, ask: bool, resume: bool) -> list[str]:
        return [*["--allow-all-tools"] * (not ask), *["--continue"] * resume, "-p", prompt]

    def write(self, path: Path) -> Step:
        return Step("create", {"path": str(path), "file_text": "hello\n"})

    def spawn(self) -> Step:
        return Step("task", {**TASK, "agent_type": "general-purpose", "name": "help", "mode": "sync"})


class OpenCode(Host):
    name = "opencode"
    executable = "opencode-linux-x64/bin/opencode"
    compacts_at = 192_000
    full = 193_000
    shell_tool = "bash"
    mcp_prefix = "handoff_"

    def configure(self, home: Path, project: Path, ask: bool) -> dict[str, str]:
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1", "apiKey": KEY},
            "models": {"model": {"limit": {"context": 200_000, "output": 8000}}},
        }
        settings = {
            "model": "scripted/model",
            "enabled_providers": ["scripted"],
            "provider": {"scripted": provider},
            "permission": dict.fromkeys(("edit", "bash"), "ask" if ask else "allow"),
        }
        off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE")
        return {
            "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
            "npm_config_offline": "true",
            **{f"OPENCODE_DISABLE_{feature}": "1" for feature in off},
        }

    def headless(self, prompt: str, ask: bool, resume: bool) -> list[str]:
        return ["run", *["--continue"] * resume, prompt]

    def write(self, path: Path) -> Step:
        return Step("write", {"filePath": str(path), "content": "hello\n"})

    def spawn(self) -> Step:
        return Step("task", {**TASK, "subagent_type": "general"})


HOSTS: dict[str, Host] = {host.name: host for host in (Claude(), Codex(), Gemini(), Copilot(), OpenCode())}
