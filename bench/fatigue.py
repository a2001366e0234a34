"""How often real sessions would be nudged, and what follows: `python -m bench.fatigue TRANSCRIPT...`."""

import sys

from breaker.core import engine, fatigue
from breaker.core.config import Config
from breaker.core.events import Finished
from breaker.core.state import new_session
from breaker.core.transitions import apply
from breaker.harnesses.transcripts import Transcript


def follow(path: str) -> list[tuple[bool, bool]]:
    """For each call of the main agent: whether it failed, and whether a nudge came with its result."""
    session, config, calls = new_session(), Config(), []
    for event in Transcript(path).events(subagents=False):
        engine.fold(session, [event], config)
        if isinstance(event, Finished) and not event.agent and event.result.outcome:
            if reading := fatigue.due(session, config):
                apply(session, fatigue.Nudged(score=reading.score), config)
            calls.append((event.result.outcome.failed, bool(reading)))
    return calls


def main(paths: list[str]) -> None:
    sessions = [follow(path) for path in paths]
    nudged = sum(any(nudge for _, nudge in calls) for calls in sessions)
    print(f"{nudged} of {len(sessions)} sessions nudged ({nudged / len(sessions):.1%})")
    failures: dict[bool, list[bool]] = {True: [], False: []}
    for calls in sessions:
        for number, (failed, _) in enumerate(calls):
            failures[any(nudge for _, nudge in calls[max(number - fatigue.WINDOW, 0) : number])].append(
                failed
            )
    for after_nudge, where in (True, f"in the {fatigue.WINDOW} calls after a nudge"), (False, "elsewhere"):
        failed, total = sum(failures[after_nudge]), len(failures[after_nudge])
        print(f"{failed} of {total} calls failed {where} ({failed / max(total, 1):.1%})")


if __name__ == "__main__":
    main(sys.argv[1:])
