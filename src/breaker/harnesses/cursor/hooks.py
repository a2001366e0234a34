"""Cursor's hook payloads, and the replies that it obeys. Claude Code's hooks get the same ones."""

import re
from collections.abc import Mapping

from breaker.harnesses import fingerprint
from breaker.harnesses.arguments import number
from breaker.harnesses.cursor import tools
from breaker.harnesses.protocol import Payload
from breaker.model import events
from breaker.model.incidents import Action
from breaker.model.prompts import prompted
from breaker.model.request import Request
from breaker.model.tokens import Tokens
from breaker.model.verdict import Verdict

_MODEL_HEARS = ("sessionStart", "postToolUse", "postToolUseFailure")
_BEFORE_DRIVE = re.compile("^/(?=[A-Za-z]:/)")  # on Windows, a root is given as /c:/work


def parse(payload: Payload, env: Mapping[str, str], now: float) -> Request | None:
    # A user's hooks run in ~/.cursor, and `cwd` is often empty.
    folder = next(iter(payload.get("workspace_roots") or []), "") or payload.get("cwd")
    folder = _BEFORE_DRIVE.sub("", folder or "")
    if not folder or not (found := _events(payload, payload.get("cwd") or folder)):
        return None
    if model := payload.get("model"):
        found.insert(0, events.ModelSeen(model=str(model), window=number(payload.get("context_window_size"))))
    for event in found:
        event.at = now
    return Request(
        harness="cursor",
        session=payload.get("conversation_id") or payload["session_id"],
        folder=folder,
        events=found,
        model_hears=payload["hook_event_name"] in _MODEL_HEARS,
        id=fingerprint(payload),
    )


def reply(payload: Payload, verdict: Verdict) -> Payload | None:
    """No reply ends a running turn, so a halt is a denial that holds for every call."""
    name = payload["hook_event_name"]
    if name == "preToolUse" and verdict.stops_call:
        # The model is reported to get `user_message`, so that cannot say how to lift the brake.
        return {"permission": "deny", "user_message": verdict.reason, "agent_message": verdict.reason}
    if name == "beforeSubmitPrompt" and verdict.action == Action.HALT:
        return {"continue": False, "user_message": verdict.reason}
    # The result of a denied call says why already.
    is_news = verdict.action == Action.HALT and payload.get("failure_type") != "permission_denied"
    context = [*verdict.context, verdict.reason] if is_news else verdict.context
    return {"additional_context": "\n\n".join(context)} if context and name in _MODEL_HEARS else None


def session_of_tool(env: Mapping[str, str]) -> str | None:
    return "" if "CURSOR_AGENT" in env else None


def _events(payload: Payload, cwd: str) -> list[events.Event]:
    match payload["hook_event_name"]:
        case "postToolUseFailure" if payload.get("is_interrupt"):
            return [events.Interrupted()]
        case "preToolUse" | "postToolUse" | "postToolUseFailure" as name:
            call_id = payload.get("tool_use_id") or ""
            call = tools.call(payload["tool_name"], payload.get("tool_input") or {}, cwd, call_id)
            if name == "preToolUse":
                return [events.Attempted(call=call)]
            if name == "postToolUse":
                return [events.Finished(call=call, result=tools.result(call, payload.get("tool_output")))]
            result = tools.failure(call, payload.get("error_message"), payload.get("failure_type"))
            return [events.Finished(call=call, result=result)]
        case "beforeSubmitPrompt":
            return [prompted(payload["prompt"], 0)]
        case "sessionStart":
            return [events.Started(source="startup")]
        case "preCompact":
            return [events.Compacted()]
        case "stop":
            return [
                *_spent(payload),
                events.Interrupted() if payload.get("status") == "aborted" else events.Stopped(),
            ]
        case "sessionEnd":
            return [events.Ended(reason=payload.get("reason", ""))]
    return []


def _spent(payload: Payload) -> list[events.Event]:
    """A whole turn's tokens, which some versions send. Taking input to include the cache errs low."""
    names = "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"
    input, output, cache_read, cache_write = counts = [number(payload.get(name)) for name in names]
    spent = events.Spent(
        model=str(payload.get("model") or ""),
        tokens=Tokens(
            input=max(input - cache_read - cache_write, 0),
            output=output,
            cache_read=cache_read,
            cache_write=cache_write,
        ),
        summed=True,
    )
    return [spent] if any(counts) else []
