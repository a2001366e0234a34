"""Reducing a tool's result to what the detectors compare."""

from __future__ import annotations

from breaker.core.events import Call, Result
from breaker.lean.digest import digest


def summarise(call: Call, text: str, status: str = "ok") -> Result:
    return Result(status=status, digest=digest(text), excerpt=text[-200:])
