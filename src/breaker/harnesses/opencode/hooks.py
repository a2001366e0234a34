"""OpenCode's plugin. Sessions are in a database, so each payload brings what was spent since the last."""

from collections.abc import Mapping

from breaker.harnesses.opencode import tools
from breaker.harnesses.protocol import Payload
from breaker.harnesses.relay import hooks as relay
from breaker.harnesses.relay.hooks import reply as reply
from breaker.model.events import Spent
from breaker.model.request import Request
from breaker.model.tokens import Tokens, token_count


def parse(payload: Payload, env: Mapping[str, str], now: float) -> Request | None:
    if request := relay.parse("opencode", tools, payload, now):
        request.events[:0] = [_spent(step, request.session, now) for step in payload.get("spent", [])]
    return request


def session_of_tool(env: Mapping[str, str]) -> str | None:
    return env.get("BREAKER_OPENCODE_SESSION", "" if "OPENCODE_PID" in env else None)


def _spent(step: Payload, session: str, now: float) -> Spent:
    counts = step["tokens"]
    thinking = token_count(counts.get("reasoning"))
    return Spent(
        at=now,
        agent="" if step["session"] == session else str(step["session"]),
        message=str(step["id"]),
        model=str(step["model"]),
        tokens=Tokens(
            input=token_count(counts["input"]),
            output=token_count(counts["output"]) + thinking,
            cache_read=token_count(counts["cache"]["read"]),
            cache_write=token_count(counts["cache"]["write"]),
            thinking=thinking,
        ),
        summed=bool(step.get("summary")),
    )
