"""A scripted model that speaks Anthropic Messages, OpenAI Responses, OpenAI Chat and Gemini."""

import json
import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]
Reply = Json | list[Json]

PORT = 8787
URL = f"http://127.0.0.1:{PORT}"
SUMMARY = "SCRIPTED_SUMMARY"
SUBAGENT_TASK = "SUBAGENT_TASK"
# Claude Code and Copilot write their transcripts on a short timer, which no real model outruns.
THINKING_SECONDS = 0.3
SIDE_PROMPTS = ("create a detailed summary", "CONTEXT CHECKPOINT COMPACTION", "[SUGGESTION MODE")


@dataclass(frozen=True)
class Step:
    """One answer: a tool call, or without a tool, text that ends the turn."""

    tool: str | None = None
    input: Json | str = ""
    """A string is a freeform call, or the text."""
    namespace: str | None = None
    tokens: int = 1000
    """The prompt size to report."""
    subagent: list["Step"] = field(default_factory=list)
    """What the subagent that this call starts will do."""


@dataclass(frozen=True)
class Request:
    """What the model was sent."""

    text: str
    by_subagent: bool


class Script:
    """Gives the next step to each request that offers tools. Titles and summaries take none."""

    def __init__(self, steps: list[Step]) -> None:
        self.steps = list(steps)
        self.subagent: list[Step] = []
        self.subagent_idle = threading.Event()
        self.subagent_idle.set()
        self.requests: list[Request] = []
        self.side_requests: list[str] = []

    def answer(self, body: Json) -> Step:
        turns = body.get("messages") or body.get("input") or body.get("contents") or []
        text = json.dumps(body, ensure_ascii=False)
        if not body.get("tools") or any(prompt in json.dumps(turns[-2:]) for prompt in SIDE_PROMPTS):
            self.side_requests.append(text)
            return Step(input=f"<summary>{SUMMARY}</summary>")
        prompts = [turn for turn in turns if turn.get("role") == "user"]
        by_subagent = not self.subagent_idle.is_set() and SUBAGENT_TASK in json.dumps(prompts)
        self.requests.append(Request(text, by_subagent))
        if by_subagent and self.subagent:
            return self.subagent.pop(0)
        if by_subagent:
            self.subagent_idle.set()
            # Gemini's subagents end with a tool call.
            return (
                Step("complete_task", {"result": {"response": "done"}})
                if "contents" in body
                else Step(input="done")
            )
        # Codex runs a subagent beside its parent, and would exit before it.
        self.subagent_idle.wait(timeout=40)
        step = self.steps.pop(0) if self.steps else Step(input="ALL_DONE")
        if step.subagent:
            self.subagent = list(step.subagent)
            self.subagent_idle.clear()
        return step


def new_id(kind: str) -> str:
    return f"{kind}_{uuid.uuid4().hex[:12]}"


def anthropic(step: Step, body: Json) -> Reply:
    block: Json = {"type": "text", "text": ""}
    delta: Json = {"type": "text_delta", "text": step.input}
    if step.tool:
        block = {"type": "tool_use", "id": new_id("toolu"), "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.input)}
    usage = {"input_tokens": 10, "cache_read_input_tokens": step.tokens - 10, "output_tokens": 1}
    message = {
        "id": new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "usage": usage,
    }
    if not body.get("stream"):
        return {**message, "content": [{"type": "text", "text": step.input}], "stop_reason": "end_turn"}
    stop = {"stop_reason": "tool_use" if step.tool else "end_turn"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 20}},
        {"type": "message_stop"},
    ]


def responses(step: Step, _body: Json) -> Reply:
    item: Json = {"id": new_id("item"), "status": "completed"}
    call = {"call_id": new_id("call"), "name": step.tool}
    if not step.tool:
        content: list[Json] = [{"type": "output_text", "text": step.input, "annotations": []}]
        item |= {"type": "message", "role": "assistant", "content": content}
    elif isinstance(step.input, str):
        item |= {**call, "type": "custom_tool_call", "input": step.input}
    else:
        item |= {**call, "type": "function_call", "arguments": json.dumps(step.input)}
    if step.namespace:
        item["namespace"] = step.namespace
    usage = {"input_tokens": step.tokens, "output_tokens": 20, "total_tokens": step.tokens + 20}
    head = {"id": new_id("resp"), "object": "response", "output": []}
    done = {**head, "status": "completed", "output": [item], "usage": usage}
    return [
        {"type": "response.created", "response": head},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": done},
    ]


def chat(step: Step, body: Json) -> Reply:
    message: Json = {"role": "assistant", "content": step.input}
    if step.tool:
        function = {"name": step.tool, "arguments": json.dumps(step.input)}
        call = {"index": 0, "id": new_id("call"), "type": "function", "function": function}
        message |= {"content": None, "tool_calls": [call]}
    finish = {"index": 0, "finish_reason": "tool_calls" if step.tool else "stop"}
    head = {"id": new_id("chat"), "created": 1, "model": body["model"], "object": "chat.completion.chunk"}
    usage = {"prompt_tokens": step.tokens, "completion_tokens": 20, "total_tokens": step.tokens + 20}
    if not body.get("stream"):
        return {
            **head,
            "object": "chat.completion",
            "usage": usage,
            "choices": [{**finish, "message": message}],
        }
    return [
        {**head, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {**head, "choices": [{**finish, "delta": {}}], "usage": usage},
    ]


def gemini(step: Step, _body: Json) -> Json:
    part = {"functionCall": {"name": step.tool, "args": step.input}} if step.tool else {"text": step.input}
    usage = {"promptTokenCount": step.tokens, "candidatesTokenCount": 20, "totalTokenCount": step.tokens + 20}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}
    return {"candidates": [candidate], "usageMetadata": usage}


ROUTES: dict[str, Callable[[Step, Json], Reply]] = {
    "/messages": anthropic,
    "/responses": responses,
    "/chat/completions": chat,
    ":generateContent": gemini,
    ":streamGenerateContent": lambda step, body: [gemini(step, body)],
}


def event_stream(events: list[Json]) -> str:
    frames = [
        (f"event: {it['type']}\n" if "type" in it else "") + f"data: {json.dumps(it)}\n\n" for it in events
    ]
    return "".join(frames) + ("data: [DONE]\n\n" if "choices" in events[0] else "")


def serve(script: Script) -> None:
    """Answers on loopback until the process ends."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
            path = self.path.split("?")[0]
            render = next((render for suffix, render in ROUTES.items() if path.endswith(suffix)), None)
            if render:
                time.sleep(THINKING_SECONDS)
                self.send(render(script.answer(body), body))
            elif path.endswith(("count_tokens", "countTokens")):
                self.send({"input_tokens": 1000, "totalTokens": 1000})
            else:
                self.do_GET()

        def do_GET(self) -> None:
            self.send({"error": "not scripted"}, 404)

        def send(self, reply: Reply, status: int = 200) -> None:
            data = (event_stream(reply) if isinstance(reply, list) else json.dumps(reply)).encode()
            self.send_response(status)
            self.send_header(
                "content-type", "text/event-stream" if isinstance(reply, list) else "application/json"
            )
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", PORT), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
