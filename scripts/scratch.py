"""A throwaway project with a cleared environment, and a terminal in it."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
COLUMNS, ROWS = 80, 24
PATIENCE_SECONDS = 30


@cache
def built(*arguments: str) -> Path:
    """The last executable that `cargo ARGUMENTS` builds."""
    command = ["cargo", *arguments, "--locked", "--quiet", "--message-format=json-render-diagnostics"]
    messages = map(json.loads, subprocess.check_output(command, cwd=CHECKOUT).splitlines())
    return Path([message["executable"] for message in messages if message.get("executable")][-1])


def program() -> Path:
    return built("build", "--bin", "handoff")


class Scratch:
    def __init__(self, folder: Path, binary: Path | None = None) -> None:
        self.folder = folder
        self.binary = binary or program()
        self.root = folder / "orders"
        self.root.mkdir()
        self.env = {
            "HOME": str(folder),
            "PATH": f"{self.binary.parent}:/usr/local/bin:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        (folder / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.invalid\n")
        self.run("git", "init", "-q", "-b", "main")
        self.run("git", "commit", "-q", "--allow-empty", "-m", "Start")
        self.handoff("init")

    def run(self, *command: str, stdin: str = "") -> str:
        done = subprocess.run(
            command, cwd=self.root, env=self.env, input=stdin, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def handoff(self, *arguments: str) -> str:
        """Runs a command as a person."""
        return self.run("handoff", "--yes", *arguments)


class Terminal:
    """A tmux server of its own, with one pane."""

    def __init__(self, scratch: Scratch) -> None:
        self.scratch = scratch

    def tmux(self, *arguments: str) -> str:
        return self.scratch.run("tmux", "-u", "-f", "/dev/null", "-S", "../tmux", *arguments)

    def press(self, *keys: str) -> None:
        self.tmux("send-keys", *keys)

    def screen(self, *flags: str) -> str:
        return self.tmux("capture-pane", "-p", *flags)

    def until(self, what: str, holds: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds():
            assert time.monotonic() < deadline, f"never saw {what}:\n{self.screen()}"
            time.sleep(0.05)

    def shows(self, text: str) -> None:
        self.until(repr(text), lambda: text in self.screen())


@contextmanager
def terminal(scratch: Scratch, *command: str) -> Iterator[Terminal]:
    opened = Terminal(scratch)
    opened.tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), "env", *command)
    try:
        yield opened
    finally:
        opened.tmux("kill-server")
