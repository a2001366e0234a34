"""Pi's extension."""

from collections.abc import Mapping

from breaker.harnesses import transcript_files
from breaker.harnesses.pi import tools
from breaker.harnesses.protocol import Payload
from breaker.harnesses.relay import hooks as relay
from breaker.harnesses.relay.hooks import reply as reply
from breaker.model.request import Request


def parse(payload: Payload, env: Mapping[str, str], now: float) -> Request | None:
    if request := relay.parse("pi", tools, payload, now):
        request.transcripts = transcript_files("pi", payload.get("transcript_path"))
    return request


def session_of_tool(env: Mapping[str, str]) -> str | None:
    return env.get("PI_SESSION_ID", "" if "PI_CODING_AGENT" in env else None)
