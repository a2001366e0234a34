"""Summing up one transcript with its subagents' files, without running the detectors."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from breaker import harnesses
from breaker.features.goal import is_substantive
from breaker.harnesses.transcripts import NotATranscript, Transcript
from breaker.model.events import Attempted, Event, Prompted, Spent
from breaker.model.hashes import digest
from breaker.model.records import WRONG_SHAPE
from breaker.model.times import parse_time
from breaker.model.wording import quote
from breaker.spend.summary import Summary, Tally

GOAL_CHARS = 200
_OPENING_LINES = 50
_SKIMMED = ("claude", "codex")
"""The adapters with a `skim` module. The others' transcripts are read in full."""


@dataclass(kw_only=True)
class Skimmed:
    summary: Summary
    """Its `session` is empty for a file that is no transcript."""
    messages: str = ""
    """The hashes of all message ids, copies included, with spaces between."""
    span: list[float] = field(default_factory=list)
    """The times of the first and the last line, which put a fork after its parent."""


def message_hash(spent: Spent) -> str:
    return spent.message and digest(spent.message)


def skim(path: str, copied: str, prices: dict[str, dict[str, float]], keep_goal: bool) -> Skimmed:
    """`copied` has the hashes of the messages to leave out, as in `Skimmed.messages`."""
    tally, messages, calls = Tally(set(copied.split())), set(), set()
    goal, short_goal, last = "", "", 0.0
    try:
        transcript = Transcript(path)
        first = _first_time(transcript.path)
        for event in _events(transcript):
            last = max(last, event.at)
            if isinstance(event, Spent):
                event.message = message_hash(event)
                messages.add(event.message)
            elif isinstance(event, Attempted) and event.call.id:
                if event.call.id in calls:
                    continue  # a subagent's call can be both inline and in its own file
                calls.add(event.call.id)
            elif keep_goal and not goal and isinstance(event, Prompted) and event.human and not event.agent:
                if is_substantive(event.text):
                    goal = quote(event.text, GOAL_CHARS)
                elif not event.text.lstrip().startswith("/"):
                    short_goal = short_goal or quote(event.text)
            tally.add(event)
    except (NotATranscript, OSError):
        return Skimmed(summary=Summary())
    summary = replace(tally.summary(prices), goal=goal or short_goal)
    return Skimmed(summary=summary, messages=" ".join(sorted(messages)), span=[first, last])


def _first_time(path: Path) -> float:
    """A fork's copies keep their times, but a line of its own may come before them."""
    with path.open("rb") as file:
        for line in islice(file, _OPENING_LINES):
            with suppress(*WRONG_SHAPE):
                return parse_time(json.loads(line)["timestamp"])
    return 0.0


def _events(transcript: Transcript) -> Iterator[Event]:
    if transcript.harness not in _SKIMMED:
        yield from transcript.events()
        return
    yield transcript.opened
    for agent, path in {transcript.opened.agent: transcript.path, **transcript.subagent_files()}.items():
        for event in _skim_file(transcript.harness, path):
            event.agent = agent or event.agent
            yield event


def _skim_file(harness: str, path: Path) -> Iterator[Event]:
    skim_line = harnesses.part(harness, "skim").skim
    memory: dict[str, object] = {}
    with path.open("rb", buffering=1 << 18) as file:
        for line in file:
            try:
                yield from skim_line(line, memory)
            except WRONG_SHAPE:
                continue
