"""A throwaway git project with `handoff` installed for one host, and a scratch HOME."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from rig import sandbox
from rig.hosts import Host
from rig.model import Step
from rig.sandbox import Job, Key, Run


class Project:
    def __init__(self, scratch: Path, host: Host) -> None:
        self.host = host
        self.root = scratch / "my prøject"
        self.cwd = self.root
        self.home = scratch / "home"
        self.bin = scratch / "bin"
        for folder in (self.root, self.home, self.bin, scratch / "tmp"):
            folder.mkdir()
        (self.bin / "handoff").symlink_to(os.environ["HANDOFF_TEST_BINARY"])
        (self.bin / "node").symlink_to(shutil.which("node") or "node")
        (self.bin / host.name).symlink_to(host.prefix / "node_modules" / host.executable)
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(scratch / "tmp"),
            "PATH": f"{self.bin}:{sandbox.SYSTEM_PATH}",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "SHELL": "/bin/bash",
            "DO_NOT_TRACK": "1",
        }
        # Codex runs hooks in a login shell, which takes PATH from the profile.
        (self.home / ".profile").write_text(f"PATH={self.env['PATH']}\n")
        (self.home / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.invalid\n")
        (self.root / "notes.txt").write_text("NOTES_TEXT\n")
        self.git("init", "-q")
        self.handoff("init")
        self.handoff("install", host.name)
        self.commit()

    def git(self, *args: str) -> str:
        return subprocess.check_output(["git", *args], cwd=self.root, env=self.env, text=True)

    def commit(self) -> None:
        self.git("add", "-A")
        self.git("commit", "-qm", "Work")

    def handoff(self, *args: str, code: int = 0) -> str:
        """Runs a command as a person."""
        done = subprocess.run(
            ["handoff", "--yes", *args], cwd=self.root, env=self.env, capture_output=True, text=True
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    def run(self, prompt: str, *steps: Step, ask: bool = False, resume: bool = False) -> Run:
        """One headless turn, in which the model takes these steps."""
        return self.start([self.host.name, *self.host.headless(prompt, ask, resume)], steps, ask=ask)

    def start(
        self, command: list[str], steps: Sequence[Step], keys: Sequence[Key] = (), ask: bool = False
    ) -> Run:
        env = self.env | self.host.configure(self.home, self.root, ask)
        return sandbox.run(Job(command, self.cwd, env, list(steps), list(keys)))

    def write(self, path: str) -> Step:
        return self.host.write(self.cwd / path)

    def has(self, path: str) -> bool:
        return (self.cwd / path).exists()
