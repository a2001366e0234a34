"""Transcripts in the harnesses' usual folders, as sessions from before breaker left them."""

import itertools
import json
import re
from pathlib import Path

from breaker import harnesses
from breaker.harnesses import fast_json
from breaker.harnesses.reader import Detail
from breaker.model.times import format_time
from breaker.spend import price_table
from breaker.state.fatigue import Curve
from breaker.store import curves
from tests.support.screens import START

_ids = itertools.count(1)


class PastClaude:
    """Each line is ten seconds after the last."""

    def __init__(self, machine, session, folder=None, at=START - 3600, model="claude-opus-5-6"):
        self.session, self.folder, self.at, self.model = session, str(folder or machine.project), at, model
        name = re.sub(r"[^A-Za-z0-9]", "-", self.folder)
        self.path = machine.home / ".claude" / "projects" / name / f"{session}.jsonl"

    def write(self, kind, agent="", **fields):
        self.at += 10
        path = self.path.with_suffix("") / "subagents" / f"agent-{agent}.jsonl" if agent else self.path
        path.parent.mkdir(parents=True, exist_ok=True)
        line = {
            "type": kind,
            "sessionId": self.session,
            "cwd": self.folder,
            "timestamp": format_time(self.at),
        }
        with path.open("a") as file:
            print(
                json.dumps(line | fields | ({"isSidechain": True, "agentId": agent} if agent else {})),
                file=file,
            )
        return self

    def prompt(self, text="Make the importer accept CSV files."):
        return self.write("user", message={"content": text})

    def message(self, command="ls", model=None, input=1000, output=100, cached=0):
        number = next(_ids)
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": "Bash", "input": {"command": command}}
        usage = {"input_tokens": input, "output_tokens": output, "cache_read_input_tokens": cached}
        return {"id": f"msg_{number}", "model": model or self.model, "content": [block], "usage": usage}

    def bash(self, command="ls", result="ok", agent="", **usage):
        message = self.message(command, **usage)
        self.write("assistant", agent, message=message)
        block = {"type": "tool_result", "tool_use_id": message["content"][0]["id"], "content": result}
        return self.write("user", agent, message={"content": [block]})

    def fork(self, machine, session):
        fork = PastClaude(machine, session, self.folder, self.at + 600, self.model)
        fork.path.write_text(self.path.read_text().replace(self.session, session))
        return fork


def past_codex(machine, session, *inputs, parent=None, at=START - 7200):
    """A rollout with one call for each of `inputs`, the input tokens of its response."""
    meta = {"id": session, "cwd": str(machine.project), **({"parent_thread_id": parent} if parent else {})}
    lines = [
        ("session_meta", meta),
        ("turn_context", {"model": "gpt-5.4"}),
        ("event_msg", {"type": "user_message", "message": "Find out why the nightly build is slow."}),
    ]
    for number, tokens in enumerate(inputs):
        call = {
            "call_id": f"c{number}",
            "name": "exec_command",
            "arguments": json.dumps({"cmd": f"make {number}"}),
        }
        lines += [
            ("response_item", {"type": "function_call", **call}),
            ("token_usage_record", {"response_id": f"r{next(_ids)}", "usage": {"input_tokens": tokens}}),
        ]
    path = machine.home / ".codex" / "sessions" / "2026" / "03" / "01" / f"rollout-{session}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    records = (
        {"timestamp": format_time(at + n), "type": kind, "payload": p} for n, (kind, p) in enumerate(lines)
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def undated(screen):
    return screen.replace(price_table.DATE, "YYYY-MM-DD")


def learn(model="claude-opus-5-6", window="200k", knee=12, sessions=6):
    """Counts whose rate is 5 in 100 below bucket `knee`, and 20 from it on."""
    for _ in range(sessions):
        buckets = {str(n): [20, 1 if n < knee else 4] for n in range(1, 19)}
        curves.add([Curve(model=model, window=window, sessions=1, buckets=buckets)])


def read_like_the_hook(harness, *lines, memory=None):
    """Each line gets a new reader, which has only the JSON that the last one left."""
    memory, found = memory or {}, []
    for line in lines:
        reader = harnesses.transcript(harness).READER(Path("unread.jsonl"), Detail.SPENDING, memory)
        found += reader.read(line if isinstance(line, bytes) else json.dumps(line).encode())
        memory = json.loads(json.dumps(memory))
    return found


def read_like_an_audit(harness, *lines):
    """From lines as the harness writes them, of which only some fields are parsed."""
    reader = harnesses.transcript(harness).READER(Path("unread.jsonl"), Detail.OUTLINE, {})
    raw = [json.dumps(line, separators=(",", ":")).encode() for line in lines]
    return reader.read_all(raw, fast_json.parser(reader.outline_fields))
