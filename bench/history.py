"""The views on a small history and on a large one: `python -m bench.history`."""

import os
import sys
import time
import uuid
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from bench.measure import medians, peak_megabytes, print_machine, scratch_machine, timed
from breaker.store import journal
from tests.support.claude import ClaudeSession
from tests.support.history import PastClaude
from tests.support.machine import Machine
from tests.support.screens import loop

BREAKER = Path(sys.executable).with_name("breaker")
SIZES = 20, 5000
COMMANDS = "--version", "", "status", "log --all", "watch --once --all", "reset"
ROUNDS = 7
DAYS = 25


def fill(machine: Machine, sessions: int) -> None:
    """Sessions with a transcript each, spread over `DAYS` up to now. Every tenth is halted for a loop."""
    machine.configure(preset="unattended")
    now = time.time()
    for number in range(sessions):
        id, at = str(uuid.uuid4()), now - (sessions - number - 1) / sessions * DAYS * 86400 - 60
        prompt = f"Mend part {number} of the importer."
        agent = ClaudeSession(machine, id, clock=lambda at=at: at)
        agent.transcript = PastClaude(machine, id, at=at - 30).prompt(prompt).bash().path
        agent.prompt(prompt)
        loop(agent, 1 if number % 10 else 6)
        for path in agent.transcript, journal.path_of(machine.project, "claude", id):
            os.utime(path, (at, at))


def main() -> None:
    with ExitStack() as stack:
        machines = []
        for size in SIZES:
            machines.append(stack.enter_context(scratch_machine()))
            fill(machines[-1], size)
        print(f"\n| | {' | '.join(f'{size:,} sessions: ms | MB' for size in SIZES)} |")
        print("|---|" + "--:|" * 2 * len(SIZES))
        for command in COMMANDS:
            argv = [BREAKER, *command.split()]
            times = medians({str(each.root): partial(timed, each, argv) for each in machines}, ROUNDS)
            cells = (
                f"{times[str(each.root)] * 1000:.0f} | {peak_megabytes(each, argv):.0f}" for each in machines
            )
            print(f"| `{f'breaker {command}'.strip()}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    print_machine()
    main()
