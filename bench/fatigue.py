"""How often real sessions would be nudged, and what follows: `python -m bench.fatigue TRANSCRIPT...`."""

import sys

from breaker.detect import fatigue
from breaker.engine.fold import fold
from breaker.harnesses.transcripts import Transcript
from breaker.model.config import Config
from breaker.model.events import Finished, Nudged
from breaker.state.session import Session
from breaker.state.transitions import apply


def follow(path: str) -> list[tuple[bool, bool]]:
    """For each call of the main agent: whether it failed, and whether a nudge came with its result."""
    session, config, calls = Session(), Config(), []
    for event in Transcript(path).events(subagents=False):
        fold(session, [event], config)
        if isinstance(event, Finished) and not event.agent and event.result.outcome:
            if reading := fatigue.due(session, config):
                apply(session, Nudged(score=reading.score), config)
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
