"""A simulation of the advice by price on recorded sessions: `python -m bench.advice INDEX`.

INDEX is a JSON list of {"file", "group", "repo"}, with files relative to it. Those of the groups claude and
codex are used. Each repository is measured with the `REQUESTS_LEFT` that all the others choose.
"""

import json
import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from breaker.audit.advice import Outcome, Steps, simulate, steps_of
from breaker.detect import price
from breaker.harnesses.reader import Detail
from breaker.harnesses.transcripts import Transcript
from breaker.model.config import Config
from breaker.model.events import Spent
from breaker.spend.prices import cost_of

CANDIDATES = range(10, 32, 2)
MOST_TOLD = 0.25
NEARLY = 0.97
HARNESSES = "claude", "codex"
CONFIG = Config()


@dataclass
class Recorded:
    repo: str
    harness: str
    steps: Steps

    @cached_property
    def usd(self) -> float:
        return sum(cost_of(step, {}) or 0 for step in self.steps if isinstance(step, Spent))

    @cached_property
    def outcomes(self) -> dict[int, Outcome]:
        return {left: simulate(self.steps, CONFIG, left) for left in CANDIDATES}


def read(path: Path) -> Steps:
    return steps_of(Transcript(path).events(Detail.OUTLINE))


def best(sessions: list[Recorded]) -> int:
    """Of the candidates that tell few enough sessions, the smallest that saves nearly the most."""
    saved = {
        left: sum(each.outcomes[left].saved_usd for each in sessions)
        for left in CANDIDATES
        if sum(each.outcomes[left].advice > 0 for each in sessions) <= MOST_TOLD * len(sessions)
    }
    return min(left for left in saved if saved[left] >= NEARLY * max(saved.values()))


def report(name: str, sessions: list[Recorded], outcomes: list[Outcome]) -> None:
    saved = sum(each.saved_usd for each in outcomes) / sum(each.usd for each in sessions)
    told, lost = sum(each.advice > 0 for each in outcomes), sum(each.saved_usd < 0 for each in outcomes)
    after = statistics.median(each.requests_after for each in outcomes if each.requests_after)
    ended = sum(each.advice and not each.requests_after for each in outcomes)
    print(
        f"{name}: saves {saved:.1%}; {told / len(sessions):.1%} told ({told}), of which {lost} lose "
        f"and {ended} end there; the others go on for a median of {after:.0f} requests"
    )


def main(index: Path) -> None:
    entries = [each for each in json.loads(index.read_text()) if each["group"] in HARNESSES]
    sessions = [Recorded(each["repo"], each["group"], read(index.parent / each["file"])) for each in entries]
    repos = {each.repo for each in sessions}
    print(f"{len(sessions)} sessions of {len(repos)} repositories, ${sum(s.usd for s in sessions):,.0f}")
    print(f"The best REQUESTS_LEFT is {best(sessions)}, and the one in use is {price.REQUESTS_LEFT}.")
    left = {repo: best([each for each in sessions if each.repo != repo]) for repo in repos}
    print(f"Without one repository it is {min(left.values())} to {max(left.values())}. With those:")

    def measure(name: str, some: list[Recorded]) -> None:
        report(name, some, [each.outcomes[left[each.repo]] for each in some])

    measure("At a turn's end", sessions)
    for harness in HARNESSES:
        measure(f"  {harness}", [each for each in sessions if each.harness == harness])
    saved: dict[str, float] = defaultdict(float)
    for each in sessions:
        saved[each.repo] += each.outcomes[left[each.repo]].saved_usd
    most = sorted(repos, key=saved.__getitem__)[-3:]
    measure(
        "  without the 3 repositories that save most", [each for each in sessions if each.repo not in most]
    )
    report(
        "In mid-turn", sessions, [simulate(s.steps, CONFIG, left[s.repo], mid_turn=True) for s in sessions]
    )
    ignored = [simulate(each.steps, CONFIG, 0) for each in sessions]
    print(f"Told of an expired cache: {sum(each.expired for each in ignored) / len(sessions):.1%}")
    print(f"Told of repeated misses: {sum(each.missing for each in ignored) / len(sessions):.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
