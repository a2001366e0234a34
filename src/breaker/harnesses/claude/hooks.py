"""Claude Code's hook payloads, and the replies that it obeys."""

from collections.abc import Mapping
from typing import Any

from breaker.harnesses import transcript_files
from breaker.harnesses.claude import tools
from breaker.harnesses.protocol import Payload
from breaker.model import events
from breaker.model.calls import Call
from breaker.model.incidents import Action
from breaker.model.prompts import fingerprint, prompted
from breaker.model.request import Request
from breaker.model.times import parse_time
from breaker.model.verdict import Verdict
lazy from breaker.harnesses.claude import guard

# Context on Stop would start another model request.
_MODEL_HEARS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUseFailure", "PostToolBatch")
_UNANSWERED = ("PluginReady", "PlanUse")
_PLAN_MINUTES = {"five_hour": 300, "seven_day": 7 * 24 * 60}
_SCHEDULERS = ("CronCreate", "ScheduleWakeup")


def parse(payload: Payload, env: Mapping[str, str], now: float) -> Request | None:
    agent = payload.get("agent_id") or ""
    found = _events(payload, env, now, agent)
    if not found:
        return None
    if isinstance(model := payload.get("model"), str):
        window = (payload.get("context_window") or {}).get("context_window_size") or 0
        found.insert(0, events.ModelSeen(at=now, agent=agent, model=model, window=int(window)))
    return Request(
        harness="claude",
        session=payload["session_id"],
        folder=env.get("CLAUDE_PROJECT_DIR") or payload["cwd"],
        events=found,
        agent=agent,
        transcripts=_transcripts(payload),
        heard=payload["hook_event_name"] not in _UNANSWERED,
        model_hears=payload["hook_event_name"] in _MODEL_HEARS,
        headless=env.get("CLAUDE_CODE_SESSION_ATTENDED") == "0",
    )


def reply(payload: Payload, verdict: Verdict) -> Payload | None:
    name = payload["hook_event_name"]
    output: Payload = {}
    specific: Payload = {}
    if name == "PreToolUse" and verdict.stops_call:
        # Without the denial, a halted call would still run.
        specific = {"permissionDecision": "deny", "permissionDecisionReason": verdict.reason}
    if verdict.action == Action.HALT:
        output |= {"continue": False, "stopReason": verdict.reason}
    if verdict.context and name in _MODEL_HEARS:
        specific["additionalContext"] = "\n\n".join(verdict.context)
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": name, **specific}
    if verdict.notices:
        output["systemMessage"] = "\n".join(verdict.notices)
    if verdict.alert:
        output["terminalSequence"] = f"\x1b]9;{verdict.alert}\x07"
    if name == "ConfigChange":
        output |= {"decision": "block", "reason": verdict.reason or "breaker keeps its hooks."}
    if verdict.restart:
        output["restart"] = verdict.restart
    return output or None


def session_of_tool(env: Mapping[str, str]) -> str | None:
    # The IDE extensions also set CLAUDECODE in the person's own terminal, together with their port.
    is_persons = "CLAUDE_CODE_SSE_PORT" in env and "CLAUDE_CODE_ENTRYPOINT" not in env
    return env.get("CLAUDE_CODE_SESSION_ID", "" if "CLAUDECODE" in env and not is_persons else None)


def _events(payload: Payload, env: Mapping[str, str], now: float, agent: str) -> list[events.Event]:
    match payload["hook_event_name"]:
        case "PreToolUse":
            attempt = events.Attempted(at=now, agent=agent, call=_call(payload, payload), batched=True)
            schedules = [payload.get("tool_input")] if payload["tool_name"] in _SCHEDULERS else []
            return [*_scheduled(schedules, now), attempt]
        case "PostToolBatch":
            return [_finished(entry, payload, now, agent) for entry in payload["tool_calls"]]
        case "PostToolUseFailure" if payload.get("is_interrupt"):
            return [events.Interrupted(at=now, agent=agent)]
        case "PostToolUseFailure":
            return [events.Errored(at=now, agent=agent, call_id=payload["tool_use_id"])]
        case "PermissionRequest":
            return [events.Asked(at=now, agent=agent)]
        case "Interrupt":
            return [events.Interrupted(at=now, agent=agent)]
        case "UserPromptSubmit":
            return [prompted(payload["prompt"], now, agent)]
        case "SessionStart" if payload.get("source") == "compact":
            return [events.Compacted(at=now, agent=agent)]
        case "SessionStart":
            source = payload.get("source", "startup")
            return [events.Started(at=now, source=source, process=env.get("CLAUDE_PID", ""))]
        case "SubagentStop" if payload.get("agent_type") == "":
            return []  # the compaction's summariser
        case "Stop" | "SubagentStop":
            return [
                *_scheduled(payload.get("session_crons") or [], now),
                events.Stopped(at=now, agent=agent, said=str(payload.get("last_assistant_message") or "")),
            ]
        case "SessionEnd":
            return [events.Ended(at=now, reason=payload.get("reason", ""), process=env.get("CLAUDE_PID", ""))]
        case "ConfigChange" if fact := guard.objection(payload):
            return [events.Loosened(at=now, fact=fact)]
        # These come from the plugin's mod.
        case "PluginReady":
            return [events.Restartable(at=now)]
        case "PlanUse":
            windows = [
                events.PlanWindow(
                    minutes=minutes, percent=float(each["percentUsed"]), resets_at=_time(each.get("resetsAt"))
                )
                for each in payload["limits"]
                if (minutes := _PLAN_MINUTES.get(each.get("kind")))
            ]
            return [events.PlanUsed(at=now, windows=windows)]
        case "TurnOver":
            return [events.TurnOver(at=now)]
    return []


def _scheduled(schedules: list[Any], now: float) -> list[events.Event]:
    texts = (each.get("prompt") for each in schedules if isinstance(each, dict))
    return [events.Scheduled(at=now, prompt=fingerprint(text)) for text in texts if isinstance(text, str)]


def _time(value: object) -> float:
    return float(value) if isinstance(value, int | float) else parse_time(value)


def _call(entry: Payload, payload: Payload) -> Call:
    arguments = entry.get("tool_input") or {}
    return tools.call(entry["tool_name"], arguments, payload.get("cwd", ""), entry.get("tool_use_id", ""))


def _finished(entry: Payload, payload: Payload, now: float, agent: str) -> events.Finished:
    call = _call(entry, payload)
    return events.Finished(
        at=now, agent=agent, call=call, result=tools.result(call, entry.get("tool_response"))
    )


def _transcripts(payload: Payload) -> dict[str, str]:
    own = {payload["agent_id"]: path} if (path := payload.get("agent_transcript_path")) else {}
    return transcript_files("claude", payload.get("transcript_path")) | own
