"""Runs one command beside the scripted model, in private network, pid and mount namespaces.

Only loopback is up in there, the environment holds only what the job names, and every process
dies with the run.
"""

import os
import pickle
import re
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from rig.model import Request, Script, Step, serve

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
MACHINE_SETTINGS = ("claude-code", "codex", "gemini-cli", "opencode", "github-copilot")
TIMEOUT = 90


@dataclass(frozen=True)
class Key:
    """In a terminal: wait until the screen matches, then paste any text and press these tmux keys."""

    screen: str
    press: tuple[str, ...] = ()
    paste: str = ""


@dataclass(frozen=True)
class Job:
    command: list[str]
    cwd: Path
    env: dict[str, str]
    steps: list[Step]
    keys: list[Key]
    """With any, the command runs in a terminal."""


@dataclass(frozen=True)
class Run:
    code: int
    output: str
    """For a terminal, its last screen."""
    requests: list[Request]
    side_requests: list[str]

    def sent(self, text: str) -> bool:
        """In any request, titles and summaries included."""
        return any(text in sent for sent in [*self.side_requests, *(it.text for it in self.requests)])

    @property
    def last(self) -> str:
        assert self.requests, f"the model was never called:\n{self.output}"
        return self.requests[-1].text


def run(job: Job) -> Run:
    as_root = [] if os.getuid() == 0 else ["--map-root-user"]
    unshare = ["unshare", *as_root, "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    inside = subprocess.run(
        [*unshare, sys.executable, "-B", "-c", "from rig.sandbox import inside; inside()"],
        cwd=Path(__file__).parent.parent,
        env={"PATH": SYSTEM_PATH},
        input=pickle.dumps(job),
        stdout=subprocess.PIPE,
        check=True,
    )
    result: Run = pickle.loads(inside.stdout)
    # Shown when a test fails.
    print(f"$ {job.command}\nexit {result.code}\n{result.output}")
    return result


def inside() -> None:
    job: Job = pickle.load(sys.stdin.buffer)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    up = subprocess.check_output(["ip", "-o", "link", "show", "up"]).splitlines()
    if len(up) != 1:
        sys.exit(f"refusing to run: more than loopback is up in {socket.if_nameindex()}")
    for name in MACHINE_SETTINGS:
        if Path("/etc", name).is_dir():
            subprocess.run(["mount", "-t", "tmpfs", "none", f"/etc/{name}"], check=True)
    script = Script(job.steps)
    serve(script)
    code, output = in_terminal(job) if job.keys else headless(job)
    pickle.dump(Run(code, output, script.requests, script.side_requests), sys.stdout.buffer)


def headless(job: Job) -> tuple[int, str]:
    # A file, since a pipe would stay open as long as any helper process of the host lives.
    log = Path(job.env["TMPDIR"], "output")
    with log.open("w") as file:
        command = ["timeout", "-k", "2", str(TIMEOUT), *job.command]
        code = subprocess.call(
            command, cwd=job.cwd, env=job.env, stdin=subprocess.DEVNULL, stdout=file, stderr=file
        )
    return code, log.read_text(errors="replace")


def in_terminal(job: Job) -> tuple[int, str]:
    def tmux(*args: str) -> str:
        server = ["tmux", "-u", "-f", "/dev/null", "-S", f"{job.env['TMPDIR']}/tmux"]
        return subprocess.check_output([*server, *args], cwd=job.cwd, env=job.env, text=True)

    keep_last_screen = ("set", "-g", "remain-on-exit", "on", ";")
    tmux(*keep_last_screen, "new-session", "-d", "-x", "200", "-y", "150", "env", *job.command)
    deadline = time.monotonic() + TIMEOUT
    screen = ""
    for key in job.keys:
        while not re.search(key.screen, screen := tmux("capture-pane", "-p").rstrip()):
            if time.monotonic() > deadline or "Pane is dead" in screen:
                return 1, f"never saw {key.screen!r} in:\n{screen}"
            time.sleep(0.2)
        if key.paste:
            time.sleep(0.7)
            tmux("set-buffer", "--", key.paste, ";", "paste-buffer", "-p")
        for press in key.press:
            # Hosts take keys that come together for a paste, and ignore those that come with a dialog.
            time.sleep(0.7)
            tmux("send-keys", press)
    return 0, screen
