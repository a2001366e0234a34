"""The fields of a line that are read at `Detail.OUTLINE`. A fast parser passes over the others."""

from typing import Any, TypedDict


class _Payload(TypedDict, total=False):
    type: Any
    id: Any
    source: Any
    parent_thread_id: Any
    forked_from_id: Any
    turn_id: Any
    model: Any
    model_context_window: Any
    thread_settings: Any
    info: Any
    usage: Any
    response_id: Any
    action: Any
    message: Any
    item: Any


class Outline(TypedDict, total=False):
    type: Any
    timestamp: Any
    payload: _Payload
