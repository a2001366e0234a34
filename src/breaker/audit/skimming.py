"""Summing up one transcript with its subagents' files, without running the detectors."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from breaker.harnesses.reader import Detail
from breaker.harnesses.transcripts import NotATranscript, Transcript
from breaker.model.config import Prices
from breaker.model.events import Prompted, Spent
from breaker.model.prompts import is_substantive
from breaker.model.wording import quote
from breaker.spend.summary import Summary, Tally

GOAL_CHARS = 200


@dataclass(kw_only=True)
class Skimmed:
    summary: Summary
    """Its `session` is empty for a file that is no transcript."""
    messages: list[str] = field(default_factory=list)
    """The ids of all messages, copies included."""
    first_at: float = 0.0
    last_at: float = 0.0
    """The times of the first and the last line, which put a fork after its parent."""


def skim(path: str, copied: Iterable[str], prices: Prices, keep_goal: bool) -> Skimmed:
    """`copied` has the ids of the messages to leave out."""
    left_out = set(copied)
    tally, messages = Tally(left_out), set()
    goal, short_goal, last_at = "", "", 0.0
    try:
        transcript = Transcript(path)
        for event in transcript.events(Detail.OUTLINE):
            if event.at > last_at:
                last_at = event.at
            if isinstance(event, Spent) and event.message:
                messages.add(event.message)
            elif keep_goal and not goal and isinstance(event, Prompted) and event.human and not event.agent:
                if is_substantive(event.text):
                    goal = quote(event.text, GOAL_CHARS)
                elif not event.text.lstrip().startswith("/"):
                    short_goal = short_goal or quote(event.text)
            tally.add(event)
    except NotATranscript, OSError:
        return Skimmed(summary=Summary())
    summary = tally.summary(prices)
    summary.goal = goal or short_goal
    summary.calls += sum(message not in left_out for message in transcript.counted.values())
    return Skimmed(summary=summary, messages=sorted(messages), first_at=transcript.first_at, last_at=last_at)
