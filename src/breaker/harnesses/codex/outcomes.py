"""What Codex's hooks leave out and the end of its rollout has: exit codes, and the calls that failed."""

import os
from pathlib import Path
from typing import Any

from breaker.describe.results import text_of
from breaker.harnesses.reader import parse_line
from breaker.model.records import WRONG_SHAPE
from breaker.model.times import parse_time

_NEAR = 1 << 16
_FAR = 1 << 23
_HEAD = 600
"""A record names its type and its item within this many bytes."""
_LATEST_ITEMS = 8
_PATCH_FAILED = "apply_patch verification failed"


def exit_code(rollout: str, call_id: str) -> int | None:
    """None where there is no record: a session that is not saved, or a command that the sandbox stopped."""
    for size in (_NEAR, _FAR):
        for line in _marked(last_lines(rollout, size), b'"item_completed"'):
            if f'"id":"{call_id}"'.encode() in line[:_HEAD] and (item := _payload(line).get("item")):
                return item["exit_code"] if isinstance(item.get("exit_code"), int) else None
    return None


def failed_mcp_calls(lines: list[bytes], turn: str) -> list[dict[str, Any]]:
    """The turn's latest, oldest first."""
    latest = _marked(lines, b'"item_completed"')[:_LATEST_ITEMS]
    found = [_payload(line) for line in latest if b'"McpToolCall"' in line[:_HEAD]]
    items = [payload["item"] for payload in reversed(found) if payload.get("turn_id") == turn]
    return [item for item in items if item.get("status") == "failed"]


def failed_patch(lines: list[bytes]) -> tuple[float, str] | None:
    """The time and the error of the latest one. In code mode, nothing ties it to the call's id."""
    for line in _marked(lines, b'_call_output"')[:_LATEST_ITEMS]:
        if _PATCH_FAILED.encode() in line and (output := _payload(line).get("output")):
            error = _PATCH_FAILED + text_of(output).rpartition(_PATCH_FAILED)[2]
            return parse_time(parse_line(line).get("timestamp")), error
    return None


def is_headless(rollout: str) -> bool:
    try:
        with open(rollout, "rb") as file:
            return _payload(file.readline(_FAR)).get("source") == "exec"
    except OSError:
        return False


def latest_compaction(rollout: str) -> str:
    """Something that differs from one compaction to the next, as their payloads do not."""
    return repr([line[:_HEAD] for line in _marked(last_lines(rollout, _FAR), b'"type":"compacted"')[:1]])


def last_lines(rollout: str, size: int = _NEAR) -> list[bytes]:
    """The whole lines in the last `size` bytes, newest first."""
    path = Path(rollout)
    try:
        if not path.is_file():
            return []
        with path.open("rb", buffering=0) as file:
            start = file.seek(max(file.seek(0, os.SEEK_END) - size, 0))
            lines = file.read().split(b"\n")
    except OSError:
        return []
    return lines[1 if start else 0 : -1][::-1]


def _marked(lines: list[bytes], mark: bytes) -> list[bytes]:
    return [line for line in lines if mark in line[:_HEAD]]


def _payload(line: bytes) -> dict[str, Any]:
    try:
        return dict(parse_line(line)["payload"])
    except WRONG_SHAPE:
        return {}
