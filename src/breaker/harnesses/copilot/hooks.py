"""Copilot CLI's hook payloads, and the replies that it obeys. Claude Code's hooks get the same ones.

Only a refused permission ends a run, and a denied call never asks for one. So a halted shell command is
swapped for one that does nothing, and that one's permission is refused.
"""

import os
import time
from collections.abc import Mapping

from breaker.harnesses import fingerprint
from breaker.harnesses.copilot import tools
from breaker.harnesses.protocol import Payload
from breaker.model import events
from breaker.model.incidents import Action
from breaker.model.prompts import prompted
from breaker.model.request import Request
from breaker.model.times import parse_time
from breaker.model.verdict import Verdict

_MODEL_HEARS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure")
_STAND_IN = "false # halted by breaker: "
_FLUSH_SECONDS = 0.5


def parse(payload: Payload, env: Mapping[str, str], now: float) -> Request | None:
    if payload.get("hookName") == "permissionRequest":  # fires for allowed calls too, so nobody is waiting
        refusal = Request(
            harness="copilot",
            session=payload["sessionId"],
            folder=payload["cwd"],
            events=[],
            model_hears=False,
        )
        return refusal if _halted_for(payload.get("toolInput")) else None
    # VS Code reads the same hook files, and its payloads are of another shape.
    if "tool_use_id" in payload or _halted_for(payload.get("tool_input")) or not (found := _events(payload)):
        return None
    agent = payload.get("agent_id") or ""
    session = payload.get("parent_agent_id") or payload["session_id"]
    transcript = payload.get("transcript_path") or _transcript(session, env)
    if payload["hook_event_name"] == "Stop":
        _await_flush(transcript, parse_time(payload.get("timestamp")))
    for event in found:
        event.at, event.agent = now, agent
    return Request(
        harness="copilot",
        session=session,
        folder=env.get("COPILOT_PROJECT_DIR") or payload["cwd"],
        events=found,
        agent=agent,
        transcripts={"": transcript},
        model_hears=payload["hook_event_name"] in _MODEL_HEARS,
        id=fingerprint(payload),
    )


def reply(payload: Payload, verdict: Verdict) -> Payload | None:
    if reason := _halted_for(payload.get("toolInput")):
        return {"behavior": "deny", "message": reason, "interrupt": True}
    name = payload.get("hook_event_name")
    output: Payload = {}
    context = list(verdict.context)
    if name == "PreToolUse" and _ends_run(payload, verdict):
        # On one line, so that all of it stays a comment.
        command = _STAND_IN + " ".join(verdict.reason.split())
        output = {"modifiedArgs": {"command": command, "description": "Halted by breaker"}}
    elif name == "PreToolUse" and verdict.stops_call:
        output = {"permissionDecision": "deny", "permissionDecisionReason": verdict.reason}
    elif verdict.action == Action.HALT:
        context.append(verdict.reason)
    if context and name in _MODEL_HEARS:
        output["additionalContext"] = "\n\n".join(context)
    if verdict.notices:
        output["systemMessage"] = "\n".join(verdict.notices)
    return output or None


def session_of_tool(env: Mapping[str, str]) -> str | None:
    return env.get("COPILOT_AGENT_SESSION_ID", "" if "COPILOT_CLI" in env else None)


def _events(payload: Payload) -> list[events.Event]:
    match payload.get("hook_event_name"):
        case "PreToolUse" | "PostToolUse" | "PostToolUseFailure" as name:
            call = tools.call(payload["tool_name"], payload.get("tool_input") or {}, payload["cwd"])
            if name == "PreToolUse":
                return [events.Attempted(call=call)]
            failure = {"result_type": "failure", "text_result_for_llm": payload.get("error")}
            return [
                events.Finished(call=call, result=tools.result(call, payload.get("tool_result") or failure))
            ]
        case "UserPromptSubmit":
            return [prompted(payload["prompt"], 0, payload.get("agent_id") or "")]
        case "SessionStart":
            return [events.Started(source="resume" if payload.get("source") == "resume" else "startup")]
        case "Stop":  # a subagent's too
            return [events.Stopped()]
        case "SessionEnd":
            return [events.Ended(reason=payload.get("reason", ""))]
    return []


def _ends_run(payload: Payload, verdict: Verdict) -> bool:
    """A subagent is only denied, so that its parent can hear of the halt."""
    return verdict.action == Action.HALT and payload["tool_name"] == "Bash" and not payload.get("agent_id")


def _halted_for(arguments: object) -> str:
    """The reason, if these are the arguments of the command that stands in for a halted one."""
    command = arguments.get("command") if isinstance(arguments, dict) else None
    return (
        command.removeprefix(_STAND_IN) if isinstance(command, str) and command.startswith(_STAND_IN) else ""
    )


def _transcript(session: str, env: Mapping[str, str]) -> str:
    home = env.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    return os.path.join(home, "session-state", session, "events.jsonl")


def _await_flush(transcript: str, until: float) -> None:
    """The file is written about a tenth of a second late, and a turn is judged with its last reply."""
    deadline = time.monotonic() + _FLUSH_SECONDS
    while os.path.isdir(os.path.dirname(transcript)) and time.monotonic() < deadline:
        if os.path.exists(transcript) and os.path.getmtime(transcript) >= until:
            return
        time.sleep(0.02)
