"""Gemini CLI's hook payloads, and the replies that it obeys.

Calls have no ids, and those of a subagent look like the main agent's.
"""

from collections.abc import Mapping

from breaker.harnesses import transcript_files
from breaker.harnesses.gemini import tools
from breaker.harnesses.protocol import Payload
from breaker.model import events
from breaker.model.events import Restartable
from breaker.model.incidents import Action
from breaker.model.prompts import prompted
from breaker.model.request import Request
from breaker.model.verdict import Verdict

# Context on SessionStart is lost after a /clear, and becomes part of the prompt in a headless run.
_MODEL_HEARS = ("BeforeAgent", "AfterTool")


def parse(payload: Payload, env: Mapping[str, str], now: float) -> Request | None:
    found = _events(payload)
    if not found:
        return None
    for event in found:
        event.at = now
    return Request(
        harness="gemini",
        session=payload["session_id"],
        folder=payload["cwd"],
        events=found,
        transcripts=transcript_files("gemini", payload.get("transcript_path")),
        context_bytes=1 << 16,
        model_hears=payload["hook_event_name"] in _MODEL_HEARS,
    )


def reply(payload: Payload, verdict: Verdict) -> Payload | None:
    name = payload["hook_event_name"]
    output: Payload = {}
    context = "\n\n".join(verdict.context) if name in _MODEL_HEARS else ""
    if name == "BeforeTool" and verdict.stops_call:
        output = {"decision": "deny", "reason": verdict.reason}
    elif name == "AfterAgent" and verdict.restart and verdict.action != Action.HALT:
        specific = {"hookEventName": name, "clearContext": True}
        output = {"decision": "deny", "reason": verdict.restart, "hookSpecificOutput": specific}
    elif context and name == "AfterTool" and (error := payload["tool_response"].get("error")):
        # Context is dropped from a result that is an error, but the error can be reworded.
        output = {"decision": "deny", "reason": f"{error.get('message', '')}\n\n{context}"}
    elif context:
        output = {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}
    if verdict.action == Action.HALT:
        output |= {"continue": False, "stopReason": verdict.reason}
    if verdict.notices:
        output["systemMessage"] = "\n".join(verdict.notices)
    return output or None


def session_of_tool(env: Mapping[str, str]) -> str | None:
    return "" if "GEMINI_CLI" in env else None


def _events(payload: Payload) -> list[events.Event]:
    match payload["hook_event_name"]:
        case "BeforeTool" | "AfterTool" as name:
            call = tools.call(payload["tool_name"], payload.get("tool_input") or {}, payload["cwd"])
            if name == "BeforeTool":
                return [events.Attempted(call=call)]
            return [events.Finished(call=call, result=tools.result(call, payload["tool_response"]))]
        case "Notification" if payload.get("notification_type") == "ToolPermission":
            return [events.Asked()]
        case "BeforeAgent":
            return [Restartable(in_place=True), prompted(_typed(payload["prompt"]), 0)]
        case "SessionStart":
            return [
                events.Started(source=payload.get("source", "startup")),
                Restartable(in_place=True),
            ]
        case "AfterAgent":
            return [events.Stopped(said=str(payload.get("prompt_response") or ""))]
        case "SessionEnd":
            return [events.Ended(reason=payload.get("reason", ""))]
    return []


def _typed(prompt: str) -> str:
    """Without what other hooks put in front of a headless run's prompt."""
    return prompt.partition("</hook_context>")[2].lstrip() if prompt.startswith("<hook_context>") else prompt
