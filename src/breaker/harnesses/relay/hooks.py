"""The payloads that the plugins send, and the replies that they obey. Only the tools differ by harness."""

from typing import Any, Protocol

from breaker.harnesses.protocol import Payload
from breaker.model import events
from breaker.model.calls import Call, Result
from breaker.model.prompts import prompted
from breaker.model.request import Request
from breaker.model.verdict import Verdict

_MODEL_HEARS = ("UserPromptSubmit", "PostToolUse")


class Tools(Protocol):
    """An adapter's `tools` module."""

    def call(self, tool: str, arguments: Any, cwd: str, id: str) -> Call: ...

    def result(self, call: Call, response: Any) -> Result: ...


def parse(harness: str, tools: Tools, payload: Payload, now: float) -> Request | None:
    if not (found := _events(tools, payload)):
        return None
    agent = payload.get("agent_id") or ""
    if model := payload.get("model"):
        found.insert(0, events.ModelSeen(model=model["id"], window=int(model.get("window") or 0)))
    for event in found:
        event.at, event.agent = now, agent
    return Request(
        harness=harness,
        session=payload["session_id"],
        folder=payload["cwd"],
        events=found,
        agent=agent,
        context_bytes=1 << 17,
        model_hears=payload["hook_event_name"] in _MODEL_HEARS,
        headless=bool(payload.get("headless")),
    )


def reply(payload: Payload, verdict: Verdict) -> Payload:
    """Never silence, which the plugin would take for a hook that does not work."""
    texts = {
        "reason": verdict.reason if verdict.stops_call else "",
        "context": "\n\n".join(verdict.context),
        "systemMessage": "\n".join(verdict.notices),
    }
    return {"action": verdict.action} | {key: text for key, text in texts.items() if text}


def _events(tools: Tools, payload: Payload) -> list[events.Event]:
    process = str(payload.get("process") or "")
    match payload["hook_event_name"]:
        case "PreToolUse" | "PostToolUse" as name:
            arguments = payload.get("tool_input") or {}
            call = tools.call(payload["tool_name"], arguments, payload["cwd"], payload["tool_use_id"])
            if name == "PreToolUse":
                return [events.Attempted(call=call)]
            return [events.Finished(call=call, result=tools.result(call, payload["tool_response"]))]
        case "PermissionRequest":
            return [events.Asked()]
        case "UserPromptSubmit":
            prompt = prompted(payload["prompt"], 0, payload.get("agent_id") or "")
            prompt.human &= not payload.get("automatic")
            return [prompt]
        case "SessionStart":
            return [events.Started(source=payload["source"], process=process)]
        case "PostCompact":
            return [events.Compacted()]
        case "Interrupt":
            return [events.Interrupted()]
        case "Stop":
            return [events.Stopped(said=payload.get("said") or "")]
        case "SessionEnd":
            return [events.Ended(reason=payload["reason"], process=process)]
    return []
