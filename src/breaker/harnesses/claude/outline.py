"""The fields of a line that are read at `Detail.OUTLINE`. A fast parser passes over the others."""

from typing import Any, TypedDict


class _Block(TypedDict, total=False):
    type: Any
    id: Any
    text: Any


class _Message(TypedDict, total=False):
    id: Any
    model: Any
    usage: Any
    content: list[_Block] | str


class Outline(TypedDict, total=False):
    type: Any
    timestamp: Any
    message: _Message
    isSidechain: Any
    agentId: Any
    isMeta: Any
    isCompactSummary: Any
    turnOrigin: Any
    toolUseResult: Any
