"""Codex's hook payloads, and the replies that it obeys.

Codex discards a whole reply, denial and all, over one key that it does not expect for the event.
"""

from collections.abc import Mapping

from breaker.harnesses import fingerprint
from breaker.harnesses.codex import outcomes, tools
from breaker.harnesses.protocol import Payload
from breaker.model import events
from breaker.model.calls import Call
from breaker.model.incidents import Action
from breaker.model.prompts import prompted
from breaker.model.request import Request
from breaker.model.verdict import Verdict

_MODEL_HEARS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse")
# User and project hooks both run. Other events have a call id, or do no harm twice.
_COUNTED_ONCE = ("SessionStart", "UserPromptSubmit", "Stop", "SubagentStop", "SessionEnd")
# While a goal is active, Codex starts turn after turn, whatever a hook says.
_HOW_TO_STOP = 'End your turn now. If a goal is active, first call update_goal with the status "blocked".'


def parse(payload: Payload, env: Mapping[str, str], now: float) -> Request | None:
    name, agent = payload["hook_event_name"], payload.get("agent_id") or ""
    rollout = payload.get("agent_transcript_path" if name == "SubagentStop" else "transcript_path") or ""
    found = _events(payload, rollout)
    if not found:
        return None
    if isinstance(model := payload.get("model"), str):
        found.insert(0, events.ModelSeen(model=model))  # the window is in the rollout
    for event in found:
        event.at, event.agent = event.at or now, agent
    compaction = outcomes.latest_compaction(rollout) if payload.get("source") == "compact" else ""
    return Request(
        harness="codex",
        session=payload["session_id"],
        # A call's `cwd` is its own, and can be in another project. The hook runs in the session's.
        folder=("tool_name" in payload and env.get("PWD")) or payload["cwd"],
        events=found,
        agent=agent,
        transcripts={agent: rollout} if rollout else {},
        model_hears=name in _MODEL_HEARS,
        headless=name == "UserPromptSubmit" and outcomes.is_headless(rollout),
        id=fingerprint([payload, compaction]) if name in _COUNTED_ONCE else "",
    )


def reply(payload: Payload, verdict: Verdict) -> Payload | None:
    """No reply to a tool hook ends a turn, so a halt there is a denial that holds for every call."""
    name = payload["hook_event_name"]
    output: Payload = {}
    specific: Payload = {}
    context = list(verdict.context)
    reason = f"{verdict.reason} {_HOW_TO_STOP}" if verdict.halt else verdict.reason
    if name == "PreToolUse" and verdict.stops_call:
        specific = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        if payload["tool_use_id"].startswith("exec-"):
            # In code mode a denial is an exception, which a script can swallow.
            context.append(reason)
    elif name == "Stop" and verdict.halt and verdict.restarted and not payload.get("stop_hook_active"):
        # No Stop hook started this turn again, so a goal did. Only the model can end that.
        output = {"decision": "block", "reason": reason}
    elif name in ("UserPromptSubmit", "Stop") and verdict.action == Action.HALT:
        output = {"continue": False, "stopReason": verdict.reason}
    elif verdict.action == Action.HALT:
        context.append(reason)
    if context and name in _MODEL_HEARS:
        specific["additionalContext"] = "\n\n".join(context)
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": name, **specific}
    if verdict.notices:
        output["systemMessage"] = "\n".join(verdict.notices)
    return output or None


def session_of_tool(env: Mapping[str, str]) -> str | None:
    return env.get("CODEX_SESSION_ID") or env.get("CODEX_THREAD_ID")


def _events(payload: Payload, rollout: str) -> list[events.Event]:
    match payload["hook_event_name"]:
        case "PreToolUse" if payload.get("parent_tool_use_id"):
            return []  # a patch inside a shell command, which has been announced already
        case "PreToolUse":
            return [*_unreported(payload, rollout), events.Attempted(call=_call(payload))]
        case "PostToolUse":
            return [_finished(payload, rollout)]
        case "PermissionRequest":
            return [events.Asked()]
        case "Interrupt":
            return [events.Interrupted()]
        case "UserPromptSubmit":
            return [prompted(payload["prompt"], 0, payload.get("agent_id") or "")]
        case "SessionStart" if payload.get("source") == "compact":
            return [events.Compacted()]
        case "SessionStart":
            # No `process`: in the terminal, one daemon runs the hooks of many sessions.
            return [events.Started(source=payload.get("source", "startup"))]
        case "Stop" | "SubagentStop":
            return [
                *_unreported(payload, rollout),
                events.Stopped(said=str(payload.get("last_assistant_message") or "")),
            ]
        case "SessionEnd":
            return [events.Ended(reason=payload.get("reason", ""))]
    return []


def _call(payload: Payload) -> Call:
    call_id = payload.get("parent_tool_use_id") or payload["tool_use_id"]
    return tools.call(payload["tool_name"], payload.get("tool_input") or {}, payload["cwd"], call_id)


def _finished(payload: Payload, rollout: str) -> events.Finished:
    call = _call(payload)
    exit_code = outcomes.exit_code(rollout, call.id) if payload["tool_name"] == "Bash" else None
    return events.Finished(call=call, result=tools.result(call, payload.get("tool_response"), exit_code))


def _unreported(payload: Payload, rollout: str) -> list[events.Event]:
    """The results of patches and MCP calls that failed, for which no hook fires."""
    found: list[events.Event] = []
    lines = outcomes.last_lines(rollout)
    if (failure := outcomes.failed_patch(lines)) and failure[0]:
        at, error = failure
        found.append(
            events.EditsFailed(at=at, result=tools.result(tools.call("apply_patch", "", "", ""), error))
        )
    for item in outcomes.failed_mcp_calls(lines, payload.get("turn_id", "")):
        tool = f"mcp__{item.get('server')}__{item.get('tool')}"
        call = tools.call(tool, item.get("arguments") or {}, payload["cwd"], str(item.get("id")))
        result = tools.result(call, item.get("result") or item.get("error"), exit_code=1)
        found.append(events.Finished(call=call, result=result, looked_up=True))
    return found
