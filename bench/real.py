"""The time that breaker adds to each call of a real harness: `tests/real/offline python -m bench.real`."""

import itertools
import statistics
import time

from bench.measure import print_machine, scratch_machine
from breaker.store import journal, logs
from tests.real.driver import Program
from tests.real.programs import CLAUDE, CODEX
from tests.real.steps import Shell

CALLS = 40
ROUNDS = 5


def seconds_per_call(program: Program, hooked: bool) -> list[float]:
    """From one model request to the next, with one `echo` between them."""
    arrivals: list[float] = []

    def step(request: object) -> Shell:
        arrivals.append(time.perf_counter())
        return Shell(f"echo finding {len(arrivals)}")

    with scratch_machine() as machine:
        if hooked:
            machine.breaker("init", "--unattended", "--harness", program.harness).check_returncode()
        program.run(machine, [step] * CALLS)
        assert len(arrivals) == CALLS and not logs.errors(machine.project)
        assert bool(journal.paths(machine.project)) == hooked
    return [later - earlier for earlier, later in itertools.pairwise(arrivals)]


def main() -> None:
    print_machine()
    print("\n| Per call | Without breaker, ms | With breaker, ms | Added, ms |\n|---|--:|--:|--:|")
    for program in CLAUDE, CODEX:
        samples: dict[bool, list[float]] = {False: [], True: []}
        for hooked in [False, True] * ROUNDS:
            samples[hooked] += seconds_per_call(program, hooked)
        bare, with_hooks = (statistics.median(times) * 1000 for times in samples.values())
        print(f"| {program} | {bare:.0f} | {with_hooks:.0f} | {with_hooks - bare:.0f} |")


if __name__ == "__main__":
    main()
