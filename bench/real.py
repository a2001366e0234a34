"""The wait that breaker adds to a healthy call of a real harness: `tests/real/offline python -m bench.real`.

Arguments name the harnesses; by default these four.
"""

import itertools
import json
import shlex
import statistics
import sys
import time
from collections.abc import Callable

from bench.measure import print_machine, scratch_machine
from breaker.harnesses.presence import setup
from breaker.store import journal, logs
from tests.real import pinned
from tests.real.driver import Program
from tests.real.programs import CLAUDE, CODEX, COPILOT, GEMINI
from tests.real.steps import Reply, Shell
from tests.support.machine import Machine

CALLS = 30
ROUNDS = 3
MODEL_SECONDS = 0.3
TOOL_EVENTS = {"gemini": ("BeforeTool", "AfterTool")}
IDLE_SCRIPT = 'JSON.parse(require("fs").readFileSync(0, "utf8"))'


def no_hooks(machine: Machine, harness: str) -> None:
    pass


def idle_node(machine: Machine, harness: str) -> None:
    (script := machine.root / "idle.js").write_text(IDLE_SCRIPT)
    command = shlex.join([str(pinned.node_folder() / "node"), str(script)])
    entry = {"hooks": [{"type": "command", "command": command}]}
    if harness == "copilot":
        entry = {"type": "command", "bash": command}
    hooks = {event: [entry] for event in TOOL_EVENTS.get(harness, ("PreToolUse", "PostToolUse"))}
    (file := machine.root / setup(harness).hooks_file(machine.project)).parent.mkdir(parents=True)
    file.write_text(json.dumps(setup(harness).HEADER | {"hooks": hooks}))


def breaker(machine: Machine, harness: str) -> None:
    machine.breaker("init", "--unattended", "--harness", harness).check_returncode()


def waits(program: Program, install: Callable[[Machine, str], None]) -> list[float]:
    """From one model reply to the next request, with one trivial command between them."""
    arrivals: list[float] = []

    def step(request: object) -> Reply:
        arrivals.append(time.perf_counter())
        return Reply([Shell(f"basename finding-{len(arrivals)}")], delay=MODEL_SECONDS)

    with scratch_machine() as machine:
        install(machine, program.harness)
        program.run(machine, [step] * CALLS)
        assert len(arrivals) == CALLS and not logs.errors(machine.project) and not machine.incidents()
        assert bool(journal.paths(machine.project)) == (install is breaker)
    return [later - earlier - MODEL_SECONDS for earlier, later in itertools.pairwise(arrivals)]


def main(names: list[str]) -> None:
    print_machine()
    print("\n| Per call, ms | No hooks | Two idle Node hooks add | breaker adds | Ratio |")
    print("|---|--:|--:|--:|--:|")
    for program in CLAUDE, CODEX, GEMINI, COPILOT:
        if names and program.harness not in names:
            continue
        samples: dict[Callable[[Machine, str], None], list[float]] = {
            no_hooks: [],
            idle_node: [],
            breaker: [],
        }
        for install in [*samples] * ROUNDS:
            samples[install] += waits(program, install)
        bare, node, ours = (statistics.median(times) * 1000 for times in samples.values())
        node, ours = node - bare, ours - bare
        print(f"| {program} | {bare:.0f} | {node:.1f} | {ours:.1f} | {ours / node:.2f} |")


if __name__ == "__main__":
    main(sys.argv[1:])
