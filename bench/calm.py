"""How many calls of real sessions wait for Python: `python -m bench.calm TRANSCRIPT...`.

It also counts the brakes that the background would have let pass, which must be none.
"""

import sys
from collections import Counter

from breaker.detect.calm import is_calm
from breaker.engine.fold import fold
from breaker.harnesses.transcripts import Transcript
from breaker.model.config import resolve
from breaker.model.events import Attempted, Finished, Prompted
from breaker.state.session import Session

CONFIG = resolve({"preset": "unattended"})
BACKGROUND_SECONDS = 0.2


def follow(path: str) -> Counter[str]:
    """A call waits if either of its hooks finds the session not calm, or both tickets out."""
    session, counts, waited = Session(), Counter[str](), set()
    calm = [False, False]  # as of the last two hooks: the earlier one holds while the later is handled
    tickets, previous = [0.0, 0.0], None  # when each was taken
    for event in Transcript(path).events():
        verdict, _ = fold(session, [event], CONFIG)
        if isinstance(event, Attempted | Finished):
            counts["calls"] += isinstance(event, Attempted)
            if isinstance(event, Finished) and isinstance(previous, Finished):
                pass  # the results of one reply share a hook
            elif calm[-1] and abs(event.at - tickets[0]) > BACKGROUND_SECONDS:
                tickets = [tickets[1], event.at]
            else:
                waited.add((event.agent, event.call.number))
                tickets = [0.0, 0.0]
            previous = event
            if verdict.stops_call:
                counts["brakes"] += 1
                counts["late"] += any(calm)
        if isinstance(event, Attempted | Finished | Prompted):
            now = is_calm(session, CONFIG) and not verdict.context
            calm = [now, now] if isinstance(event, Prompted) else [calm[-1], now]
    return counts + Counter(waited=len(waited))


def main(paths: list[str]) -> None:
    total = sum(map(follow, paths), Counter[str]())
    waited, calls = total["waited"], total["calls"]
    print(f"{waited:,} of {calls:,} calls wait for Python ({waited / calls:.1%})")
    print(f"{total['late']:,} of {total['brakes']:,} brakes could come late")


if __name__ == "__main__":
    main(sys.argv[1:])
