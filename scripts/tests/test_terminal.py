"""The board, the clipboard, completions and the man page, in real terminals and shells."""

import json
import os
import re
import shlex
import signal
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

import board_picture
from scratch import Scratch, Terminal, built, terminal


@pytest.fixture
def project(tmp_path: Path) -> Scratch:
    project = Scratch(tmp_path)
    project.handoff("freeze", "--to", "reviewer", "--next", "Review the export")
    return project


@pytest.fixture
def shell(project: Scratch) -> Iterator[Terminal]:
    # dash, unlike bash, never repairs the terminal after a program.
    with terminal(project, "PS1=ready>", "dash") as opened:
        opened.press("stty -g > ../before; echo EARLIER_$((1+1))", "Enter")
        opened.shows("EARLIER_2")
        yield opened


def watch(shell: Terminal, variables: str = "") -> int:
    """Starts the board, and gives its process id."""
    shell.press(f"sh -c 'echo $$ > ../pid; exec env {variables} handoff watch'", "Enter")
    shell.shows("q quit")
    return int((shell.scratch.folder / "pid").read_text())


def assert_restored(shell: Terminal, code: int) -> None:
    shell.until("the prompt", lambda: shell.screen().rstrip().endswith("ready>"))
    shell.tmux("set-buffer", "code=$?; stty -g | cmp - ../before && echo SAME_$code")
    # If the terminal still marked pastes, the marks would spoil this command.
    shell.tmux("paste-buffer", "-p")
    shell.press("Enter")
    shell.shows(f"SAME_{code}\n")
    assert shell.tmux("display", "-p", "#{alternate_on} #{cursor_flag}") == "0 1\n"
    assert "EARLIER_2" in shell.screen("-S", "-")


@pytest.mark.parametrize("key", ["q", "C-c"])
def test_a_key_that_quits_restores_the_terminal(shell: Terminal, key: str) -> None:
    watch(shell)
    shell.press(key)
    assert_restored(shell, 0)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_restores_the_terminal(shell: Terminal, number: signal.Signals) -> None:
    os.kill(watch(shell), number)
    assert_restored(shell, 128 + number)


def test_a_panic_restores_the_terminal_and_its_message_stays(shell: Terminal) -> None:
    tests = shlex.quote(str(built("test", "--no-run", "--test", "cli")))
    shell.press(f"{tests} --ignored --nocapture panics_with_the_terminal", "Enter")
    shell.shows("1 passed")
    assert_restored(shell, 0)
    assert "\nDELIBERATE_PANIC\n" in shell.screen("-S", "-")


def test_the_board_ends_with_its_terminal(project: Scratch) -> None:
    with terminal(project, "dash") as shell:
        state = Path(f"/proc/{watch(shell)}/status")
        shell.tmux("respawn-pane", "-k", "dash")
        shell.until("it end", lambda: not state.exists() or "(zombie)" in state.read_text())


def test_the_board_follows_commands_hand_edits_and_its_size(project: Scratch, shell: Terminal) -> None:
    watch(shell)
    project.handoff("freeze", "--role", "reviewer", "--to", "builder", "--next", "Fix the quoting")
    shell.shows("Next, in the builder window")
    project.run("sed", "-i", "s/^status: active/status: paused/", "USER_STATUS.md")
    shell.shows("PAUSED")
    shell.press("u", "y")
    shell.shows("ACTIVE")
    shell.tmux("resize-window", "-x", "120", "-y", "30")
    shell.shows("─" * 100)


def test_an_idle_board_reads_and_writes_nothing(shell: Terminal) -> None:
    counters = Path(f"/proc/{watch(shell)}/io")
    time.sleep(1)
    before = counters.read_text()
    time.sleep(3)
    assert counters.read_text() == before


def test_a_paste_into_the_board_presses_no_key(shell: Terminal) -> None:
    watch(shell)
    shell.tmux("set-buffer", "please quit")
    shell.tmux("paste-buffer", "-p")
    shell.press("k")
    shell.shows("> builder")
    assert "ACTIVE" in shell.screen()


@pytest.mark.parametrize(("variables", "is_coloured"), [("", True), ("NO_COLOR=1", False)])
def test_no_color_takes_the_colour_and_leaves_the_emphasis(
    shell: Terminal, variables: str, is_coloured: bool
) -> None:
    watch(shell, variables)
    screen = shell.screen("-e")
    assert bool(re.search(r"\x1b\[[34]8;", screen)) == is_coloured
    assert re.search(r"\x1b\[[0-9;]*7m", screen)


def test_in_tmux_c_puts_the_prompt_in_its_buffer(project: Scratch, shell: Terminal) -> None:
    watch(shell, "SSH_TTY=remote")
    shell.press("c")
    shell.shows("Copied the reviewer's prompt")
    assert shell.tmux("show-buffer") == json.loads(project.handoff("resume", "--json"))["prompt"]


def test_over_ssh_copy_reaches_the_terminal_by_osc_52(project: Scratch, shell: Terminal) -> None:
    shell.tmux("set", "-g", "set-clipboard", "on")
    shell.press("TMUX= SSH_TTY=remote handoff resume --copy > /dev/null", "Enter")
    shell.shows("OSC 52")
    assert shell.tmux("show-buffer") == json.loads(project.handoff("resume", "--json"))["prompt"]


@pytest.mark.parametrize(
    ("command", "setup"),
    [
        ("bash --norc", 'eval "$(handoff completions bash)"'),
        ("zsh -f", "autoload compinit; compinit -u; source <(handoff completions zsh)"),
        ("fish --no-config", "handoff completions fish | source"),
    ],
)
def test_tab_completes_a_role_and_a_task(project: Scratch, command: str, setup: str) -> None:
    task = json.loads(project.handoff("task", "list", "--json"))[0]["id"]
    with terminal(project, *command.split()) as shell:
        shell.press(f"{setup}; printf 'SET%s\\n' UP", "Enter")
        shell.shows("SETUP")
        shell.press("handoff --role rev", "Tab")
        shell.shows("--role reviewer")
        shell.press(f"task show {task[:2]}", "Tab")
        shell.shows(f"task show {task}")


def test_the_man_page_typesets_without_a_warning(project: Scratch) -> None:
    page = project.run("sh", "-c", "handoff man | groff -man -ww -Tascii -P-cbou 2>&1")
    assert "warning" not in page
    assert "handoff incident resolve" in page


def test_the_committed_picture_is_the_real_board(tmp_path: Path) -> None:
    is_current = board_picture.picture(tmp_path) == board_picture.PICTURE.read_text(encoding="utf-8")
    assert is_current, "run scripts/board_picture.py"
