#!/usr/bin/env python3
"""Makes docs/board.svg: plays a morning's work, runs `handoff watch` in tmux, and draws what it shows.

Needs tmux, and `pip install -r scripts/requirements.txt`.
"""

import json
import tempfile
from html import escape
from itertools import groupby
from pathlib import Path

import pyte

from scratch import CHECKOUT, COLUMNS, ROWS, Scratch, terminal

PICTURE = CHECKOUT / "docs/board.svg"
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 20, 14
BACKGROUND = "#15191f"
PALETTE = {
    "default": "#dde3ea",
    "red": "#ff7b72",
    "green": "#6fd08c",
    "brown": "#e8c15a",
    "cyan": "#6cc8f0",
}


def play(project: Scratch) -> None:
    def at(time: str) -> None:
        project.env |= {"HANDOFF_NOW": f"2027-01-04T{time}:00Z", "HANDOFF_SEED": time.replace(":", "")}

    def send(role: str, name: str, **payload: object) -> None:
        event = {"session_id": role, "cwd": str(project.root), **payload}
        project.run("handoff", "hook", "claude", name, stdin=json.dumps(event))

    def paste(role: str, window: str) -> None:
        send(window, "UserPromptSubmit", prompt=project.handoff("address", role, "Go."))

    def act(role: str, verb: str, *flags: str) -> None:
        project.handoff(verb, "--role", role, *flags)

    at("09:00")
    with (project.root / "handoff.toml").open("a") as settings:
        settings.write('\n[[checks]]\nname = "tests"\nrun = "true"\n')
    project.handoff("install", "claude")
    paste("orchestrator", "orchestrator")
    paste("builder", "builder")
    at("09:05")
    act("orchestrator", "freeze", "--to", "builder", "--next", "Export orders as CSV")
    at("09:20")
    act("orchestrator", "freeze", "--next", "Plan the refunds page", "--blocker", "No access to staging")
    at("09:48")
    act("builder", "freeze", "--next", "Stream the rows", "--completed", "Wrote the encoder")
    at("10:26")
    act("builder", "done", "--to", "reviewer", "--next", "Review the quoting in src/export.rs")
    at("10:28")
    paste("reviewer", "builder")
    at("10:30")
    for role, tokens in (("orchestrator", 52_000), ("builder", 135_000)):
        transcript = project.folder / f"{role}.jsonl"
        reply = {"type": "assistant", "message": {"usage": {"input_tokens": tokens}}}
        transcript.write_text(json.dumps(reply) + "\n")
        size = {"context_window_size": 200_000}
        send(role, "PostToolUse", tool_name="Read", transcript_path=str(transcript), context_window=size)


def capture(project: Scratch) -> pyte.Screen:
    with terminal(project, "handoff", "watch") as board:
        board.shows("q quit")
        shown = board.screen("-e", "-N").rstrip("\n")
    screen = pyte.Screen(COLUMNS, ROWS)
    # pyte keeps no "dim", so it travels as italics, which the board does not use.
    shown = shown.replace("\x1b[2m", "\x1b[3m").replace("\x1b[0;2m", "\x1b[0;3m")
    for index in range(8):
        shown = shown.replace(f"\x1b[38;5;{index}m", f"\x1b[{30 + index}m")
    pyte.Stream(screen).feed(shown.replace("\n", "\r\n"))
    return screen


def draw_row(screen: pyte.Screen, row: int) -> str:
    """Each word is placed and stretched by itself, so columns line up in any font."""
    shapes, x, y = [], MARGIN, MARGIN + row * CELL_HEIGHT
    cells = (screen.buffer[row][column] for column in range(COLUMNS))
    for (style, is_blank), run in groupby(cells, lambda cell: (cell._replace(data=""), cell.data == " ")):
        text = "".join(cell.data for cell in run)
        width, colour = len(text) * CELL_WIDTH, PALETTE[style.fg]
        if style.reverse:
            shapes.append(f'<rect x="{x}" y="{y}" width="{width}" height="{CELL_HEIGHT}" fill="{colour}"/>')
        if not is_blank:
            look = f'fill="{BACKGROUND if style.reverse else colour}"'
            look += ' font-weight="bold"' * style.bold + ' opacity=".6"' * style.italics
            shapes.append(f'<text x="{x}" y="{y + 15}" textLength="{width}" {look}>{escape(text)}</text>')
        x += width
    return "".join(shapes)


def picture(folder: Path) -> str:
    project = Scratch(folder)
    play(project)
    screen = capture(project)
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-size="15" shape-rendering="crispEdges" '
            'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
            "<title>handoff watch: the next action, each role, and a timeline</title>",
            f'<rect width="{width}" height="{height}" rx="8" fill="{BACKGROUND}"/>',
            *filter(None, (draw_row(screen, row) for row in range(ROWS))),
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        PICTURE.write_text(picture(Path(temporary)), encoding="utf-8")
