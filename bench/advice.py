"""A simulation of the advice by price on recorded sessions: `python -m bench.advice INDEX`.

INDEX is a JSON list of {"file", "group", "repo"}, with files relative to it. Those of the groups claude and
codex are used. The repositories are dealt into two parts: one chooses `REQUESTS_LEFT`, the other measures it.

The advice is always taken where the session went on, and the work is then the same but for its context. That
stays smaller by what the handoff dropped, until the recorded session was compacted.
"""

import json
import sys
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from breaker.detect import price
from breaker.harnesses.reader import Detail
from breaker.harnesses.transcripts import Transcript
from breaker.model.config import Config
from breaker.model.events import Prompted, Spent
from breaker.model.tokens import Tokens
from breaker.spend.prices import cost_of
from breaker.state.session import Session

CANDIDATES = range(10, 62, 2)
MOST_TOLD = 0.25
CONFIG = Config()

Steps = list[Spent | Prompted]


@dataclass
class Outcome:
    saved_usd: float = 0.0
    advice: int = 0
    expired: bool = False
    missing: bool = False


def read(path: Path) -> Steps:
    """The main agent's prompts, and each message once."""
    steps: dict[object, Spent | Prompted] = {}
    for event in Transcript(path).events(Detail.OUTLINE):
        if isinstance(event, Spent):
            first = steps.setdefault(event.message or len(steps), event)
            first.tokens = first.tokens.largest(event.tokens)
        elif isinstance(event, Prompted) and not event.agent:
            steps[len(steps)] = event
    return list(steps.values())


def usd(spent: Spent) -> float:
    return cost_of(spent, {}) or 0.0


def without(tokens: Tokens, dropped: int) -> Tokens:
    """A request's counts with a smaller context. What is dropped was read from the cache, or missed it."""
    read = min(dropped, tokens.cache_read)
    write = min(dropped - read, tokens.cache_write)
    return replace(
        tokens,
        input=max(tokens.input - (dropped - read - write), 0),
        cache_read=tokens.cache_read - read,
        cache_write=tokens.cache_write - write,
        cache_write_1h=max(tokens.cache_write_1h - write, 0),
    )


def simulate(steps: Steps, requests_left: int, *, mid_turn: bool = False) -> Outcome:
    """`mid_turn` hands off after any request, as auto mode does. Otherwise it waits for a turn's end."""
    outcome, session, offer, dropped, recorded = Outcome(), Session(), None, 0, 0

    def advise() -> price.Offer | None:
        if offer or outcome.advice >= price.MAX_ADVICE:
            return offer
        found = price.due(session, CONFIG, requests_left)
        outcome.advice += bool(found)
        return found

    for step in steps:
        if isinstance(step, Prompted):
            offer = advise()
            outcome.expired |= bool(step.human and price.expiry(session.fatigue.requests, {}, step.at))
        elif not (step.agent or step.summed) and step.tokens.prompt:
            if step.tokens.prompt < recorded * 0.7:
                dropped = 0  # compacted: a handoff just before that has saved nothing
            elif offer:
                dropped += offer.context - offer.fresh_context
            if offer:
                outcome.saved_usd -= offer.handoff_usd
            recorded, smaller = step.tokens.prompt, replace(step, tokens=without(step.tokens, dropped))
            outcome.saved_usd += usd(step) - usd(smaller)
            session.fatigue.billed(smaller)
            outcome.missing |= bool(price.early_misses_usd(session.fatigue.requests, {}))
            offer = None
            offer = advise() if mid_turn else None
    advise()
    return outcome


def deal(index: Path) -> tuple[list[Steps], list[Steps]]:
    entries = [each for each in json.loads(index.read_text()) if each["group"] in ("claude", "codex")]
    sizes = Counter(each["repo"] for each in entries)
    choosing = set(sorted(sizes, key=lambda repo: (-sizes[repo], repo))[::2])
    parts: tuple[list[Steps], list[Steps]] = [], []
    for each in entries:
        parts[each["repo"] not in choosing].append(read(index.parent / each["file"]))
    return parts


def report(name: str, sessions: list[Steps], requests_left: int) -> None:
    total = sum(usd(step) for steps in sessions for step in steps if isinstance(step, Spent))
    print(f"{name}: {len(sessions)} sessions, ${total:,.0f}")
    for when, mid_turn in ("at a turn's end", False), ("in mid-turn", True):
        outcomes = [simulate(steps, requests_left, mid_turn=mid_turn) for steps in sessions]
        saved = sum(each.saved_usd for each in outcomes)
        told, lost = sum(each.advice > 0 for each in outcomes), sum(each.saved_usd < 0 for each in outcomes)
        print(f"  {when}: saves {saved / total:.1%}; {told / len(sessions):.1%} told ({told}), {lost} lose")
    ignored = [simulate(steps, 0) for steps in sessions]
    print(f"  told of an expired cache: {sum(each.expired for each in ignored) / len(sessions):.1%}")
    print(f"  told of repeated misses: {sum(each.missing for each in ignored) / len(sessions):.1%}")


def main(index: Path) -> None:
    choosing, measuring = deal(index)
    savings = {}
    for left in CANDIDATES:
        outcomes = [simulate(steps, left) for steps in choosing]
        if sum(each.advice > 0 for each in outcomes) > MOST_TOLD * len(choosing):
            break
        savings[left] = sum(each.saved_usd for each in outcomes)
    best = max(savings, key=savings.__getitem__)
    print(f"The best REQUESTS_LEFT is {best}, and the one in use is {price.REQUESTS_LEFT}.")
    report("The part that chose it", choosing, price.REQUESTS_LEFT)
    report("The other part", measuring, price.REQUESTS_LEFT)
    report("Both", choosing + measuring, price.REQUESTS_LEFT)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
