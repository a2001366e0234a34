"""The wait that breaker adds to a healthy call of a real harness: `tests/real/offline python -m bench.real`.

Arguments name the harnesses; by default all. With --calls, that many are made and the last 30 are timed.
"""

import argparse
import itertools
import json
import shlex
import statistics
import time
from collections.abc import Callable

from bench.measure import print_machine, scratch_machine
from breaker.harnesses.presence import setup
from breaker.model.events import Finished
from breaker.store import journal, logs
from tests.real import pinned
from tests.real.driver import Program
from tests.real.programs import CLAUDE, CODEX, COPILOT, GEMINI, OPENCODE, PI
from tests.real.steps import Reply, Shell
from tests.support.machine import Machine

TIMED_CALLS = 30
MODEL_SECONDS = 0.3
TOOL_EVENTS = {"gemini": ("BeforeTool", "AfterTool")}
IDLE_SCRIPT = 'JSON.parse(require("fs").readFileSync(0, "utf8"))'
START_IDLE = """import {{ spawnSync }} from "node:child_process";
const idle = () => {{ spawnSync("/bin/sh", ["-c", {command}], {{ input: "{{}}" }}); }};
"""
IDLE_PLUGINS = {
    "opencode": 'export default async () => ({ "tool.execute.before": idle, "tool.execute.after": idle });',
    "pi": 'export default (pi) => { pi.on("tool_call", idle); pi.on("tool_execution_end", idle); };',
}


def no_hooks(machine: Machine, harness: str) -> None:
    pass


def idle_node(machine: Machine, harness: str) -> None:
    (script := machine.root / "idle.js").write_text(IDLE_SCRIPT)
    command = shlex.join([str(pinned.node_folder() / "node"), str(script)])
    (file := machine.root / setup(harness).hooks_file(machine.project)).parent.mkdir(parents=True)
    if harness in IDLE_PLUGINS:
        file.write_text(START_IDLE.format(command=json.dumps(command)) + IDLE_PLUGINS[harness])
        return
    entry = {"hooks": [{"type": "command", "command": command}]}
    if harness == "copilot":
        entry = {"type": "command", "bash": command}
    hooks = {event: [entry] for event in TOOL_EVENTS.get(harness, ("PreToolUse", "PostToolUse"))}
    file.write_text(json.dumps(setup(harness).HEADER | {"hooks": hooks}))


def breaker(machine: Machine, harness: str) -> None:
    machine.breaker("init", "--unattended", "--harness", harness).check_returncode()


def waits(program: Program, install: Callable[[Machine, str], None], calls: int) -> list[float]:
    """From one model reply to the next request, with one trivial command between them."""
    arrivals: list[float] = []

    def step(request: object) -> Reply:
        arrivals.append(time.perf_counter())
        return Reply([Shell(f"basename finding-{len(arrivals)}")], delay=MODEL_SECONDS)

    with scratch_machine() as machine:
        install(machine, program.harness)
        program.run(machine, [step] * calls)
        assert len(arrivals) == calls and not logs.errors(machine.project) and not machine.incidents()
        recorded = (event for path in journal.paths(machine.project) for event in journal.read(path))
        assert sum(isinstance(event, Finished) for event in recorded) == (calls if install is breaker else 0)
    return [later - earlier - MODEL_SECONDS for earlier, later in itertools.pairwise(arrivals[-TIMED_CALLS:])]


def main(names: list[str], calls: int, rounds: int) -> None:
    print_machine()
    print(
        "\n| Per call, ms | No hooks | Two idle Node hooks add | breaker adds | Ratio | Ratio of the means |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for program in CLAUDE, CODEX, GEMINI, COPILOT, OPENCODE, PI:
        if names and program.harness not in names:
            continue
        samples: dict[Callable[[Machine, str], None], list[float]] = {
            no_hooks: [],
            idle_node: [],
            breaker: [],
        }
        for install in [*samples] * rounds:
            samples[install] += waits(program, install, calls)
        bare, node, ours = (statistics.median(times) * 1000 for times in samples.values())
        node, ours = node - bare, ours - bare
        mean_bare, mean_node, mean_ours = map(statistics.mean, samples.values())
        by_mean = (mean_ours - mean_bare) / (mean_node - mean_bare)
        print(f"| {program} | {bare:.0f} | {node:.0f} | {ours:.0f} | {ours / node:.2f} | {by_mean:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--calls", type=int, default=TIMED_CALLS)
    parser.add_argument("--rounds", type=int, default=3)
    main(**vars(parser.parse_args()))
