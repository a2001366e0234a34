"""Pairing a rollout's calls with their outputs, across polls and code-mode cells."""

import json
import re
from contextlib import suppress
from typing import Any

from breaker.describe.results import text_of
from breaker.harnesses.codex import cells, tools
from breaker.harnesses.reader import Line, forget_oldest
from breaker.model import events
from breaker.model.calls import Call, Kind
from breaker.model.events import Event

_STILL_RUNNING = r'(?m)^(?:Process|Script) running with (?:session|cell) ID (\w+)|"session_id": ?(\d+)'
_HEADER_CHARS = 2000


class Calls:
    def __init__(self) -> None:
        self.cwd = ""
        self._open: dict[str, tuple[Call, str]] = {}
        """By id: each call without an output yet, and the process that it polls."""
        self._running: dict[str, Call] = {}
        """By process: the call that started it. As in the hooks, it gets the result of the last poll."""
        self._cell: events.Attempted | None = None
        """A code-mode cell, held back in case the rollout records the calls inside it."""
        self._cell_had_items = False

    def release(self) -> list[Event]:
        """The cell that was held back, unless the calls inside it stand for it."""
        cell, self._cell = self._cell, None
        return [cell] if cell and not self._cell_had_items else []

    def attempt(self, payload: Line, number: int, at: float) -> list[Event]:
        name, id = str(payload.get("name") or "local_shell"), str(payload["call_id"])
        arguments = _parsed(payload.get("arguments") or payload.get("input") or payload.get("action"))
        is_cell = name == "exec" and isinstance(arguments, str)
        call = cells.call(arguments, self.cwd, id) if is_cell else tools.call(name, arguments, self.cwd, id)
        fields = cells.nested(arguments)[1] if is_cell else arguments if isinstance(arguments, dict) else {}
        call.number = number
        self._open[id] = call, str(fields.get("session_id") or fields.get("cell_id") or "")
        forget_oldest(self._open)
        forget_oldest(self._running)
        found, attempt = self.release(), events.Attempted(at=at, call=call)
        if not is_cell:
            return [*found, attempt]
        self._cell, self._cell_had_items = attempt, False
        return found

    def output(self, payload: Line, at: float) -> list[Event]:
        if not (opened := self._open.pop(payload["call_id"], None)):
            return []
        (call, polled), text = opened, text_of(payload.get("output"))
        if self._cell and self._cell.call is call and self._cell_had_items:
            self._cell_had_items = not text.startswith("Script failed")
            if self._cell_had_items:
                return self.release()
        found = self.release()
        finished = [call]
        if running := re.search(_STILL_RUNNING, text[:_HEADER_CHARS]):
            process = running[1] or running[2]
            if call.kind != Kind.WAIT and not polled:
                self._running[process], finished = call, []
            elif polled in self._running:
                self._running[process] = self._running.pop(polled)
        elif polled in self._running:
            finished.insert(0, self._running.pop(polled))
        return found + [
            events.Finished(at=at, call=each, result=tools.result(each, text)) for each in finished
        ]

    def item(self, item: Line, at: float) -> list[Event]:
        # A cell that also patches or calls other tools is better described by its source.
        if not self._cell or self._cell.call.tool != "Bash" or item.get("type") != "CommandExecution":
            return []
        call = tools.call(
            "Bash",
            {"command": item["command"]},
            str(item.get("cwd") or "").removeprefix("file://"),
            item["id"],
        )
        call.number, self._cell_had_items = self._cell.call.number, True
        result = tools.result(call, item.get("aggregated_output"), item.get("exit_code"))
        return [
            events.Attempted(at=self._cell.at, call=call),
            events.Finished(at=at, call=call, result=result),
        ]


def _parsed(arguments: Any) -> Any:
    if isinstance(arguments, str) and arguments.startswith("{"):
        with suppress(ValueError):
            return json.loads(arguments)
    return arguments
