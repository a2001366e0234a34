"""What the lines of Pi's session files mean."""

from pathlib import Path
from typing import Any

from breaker.describe.results import text_of
from breaker.harnesses.pi import tools
from breaker.harnesses.reader import Detail, Line, Reader, forget_oldest
from breaker.model import events
from breaker.model.calls import Call
from breaker.model.events import Event
from breaker.model.prompts import prompted
from breaker.model.times import parse_time
from breaker.model.tokens import Tokens, token_count


def opening(line: Line, path: Path) -> events.Opened | None:
    match line:
        case {"type": "session", "id": str(session), "cwd": str(folder)}:
            at = parse_time(line.get("timestamp"))
            return events.Opened(at=at, session=session, harness="pi", folder=folder)
    return None


def subagent_files(path: Path) -> dict[str, Path]:
    """None: Pi has no subagents of its own."""
    return {}


class PiReader(Reader):
    def __init__(self, path: Path, detail: Detail, memory: dict[str, Any]) -> None:
        super().__init__(path, detail, memory)
        self._folder = ""
        self._running: dict[str, Call] = {}

    def may_matter(self, raw: bytes) -> bool:
        return b'"usage"' in raw or b'"user"' in raw

    def events(self, line: Line) -> list[Event]:
        found = self._meaning(line)
        for event in found:
            event.at = parse_time(line.get("timestamp"))
        return found

    def _meaning(self, line: Line) -> list[Event]:
        match line:
            case {"type": "session"}:
                self._folder = str(line["cwd"])
            case {"type": "message", "message": {"role": "user", "content": content}}:
                return [prompted(text_of(content), 0)]
            case {"type": "message", "message": {"role": "assistant"} as message}:
                return self._reply(line, message)
            case {"type": "message", "message": {"role": "toolResult"} as message}:
                call = self._running.pop(message["toolCallId"], None)
                ended = [events.Finished(call=call, result=tools.result(call, message))] if call else []
                return [*self._on_the_side(line, message), *ended]
            case {"type": "compaction"} if self.detail is not Detail.SPENDING:
                return [*self._on_the_side(line, line), events.Compacted()]
        return self._on_the_side(line, line)

    def _reply(self, line: Line, message: Line) -> list[Event]:
        blocks = message["content"]
        spent = _spent(line, message["usage"], str(message.get("responseModel") or message["model"]))
        self.memory["model"] = spent.model
        spent.thinking_chars = sum(len(block.get("thinking", "")) for block in blocks)
        spent.said_chars = sum(len(str(block.get("text", block.get("arguments", "")))) for block in blocks)
        found: list[Event] = [spent] if spent.tokens else []
        if self.detail is Detail.SPENDING:
            return found
        for block in blocks:
            if block["type"] == "toolCall":
                id = f"{line['id']} {block['id']}"
                if self.detail is Detail.OUTLINE:
                    self._count(id, spent.message)
                else:
                    found.append(self._attempt(block, id))
        stopped = [events.Stopped()] if message["stopReason"] == "stop" else []
        return [events.ModelSeen(model=spent.model), *found, *stopped]

    def _attempt(self, block: Line, id: str) -> Event:
        call = tools.call(str(block["name"]), block["arguments"], self._folder, id)
        self._running[block["id"]] = call
        forget_oldest(self._running)
        call.number = self.calls = self.calls + 1
        return events.Attempted(call=call)

    def _on_the_side(self, line: Line, holder: Line) -> list[Event]:
        """What a summary, a tool or keeping the cache warm has cost."""
        if not holder.get("usage"):
            return []
        spent = _spent(line, holder["usage"], str(holder.get("model") or self.memory.get("model", "")))
        spent.summed = True
        return [spent]


READER = PiReader


def _spent(line: Line, usage: Line, model: str) -> events.Spent:
    return events.Spent(
        message=f"{line['id']} {line['timestamp']}",  # an id alone is too short to be unique among sessions
        model=model,
        tokens=Tokens(
            input=token_count(usage.get("input")),
            output=token_count(usage.get("output")),
            cache_read=token_count(usage.get("cacheRead")),
            cache_write=token_count(usage.get("cacheWrite")),
            cache_write_1h=token_count(usage.get("cacheWrite1h")),
            thinking=token_count(usage.get("reasoning")),
        ),
    )
