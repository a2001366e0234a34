"""The CLI, replay, Tracker and the MCP tools, on small and large inputs: `python -m bench.commands`."""

import asyncio
import json
import os
import statistics
import sys
import time
from functools import partial
from pathlib import Path

from mcp import Client, StdioServerParameters

from bench.hooks import LARGE_RESULT
from bench.measure import (
    Case,
    medians,
    peak_megabytes,
    print_machine,
    print_table,
    scratch_machine,
    stopwatch,
    timed,
)
from bench.workload import Worker, calls
from breaker.track import Tracker
from tests.support.claude import ClaudeSession
from tests.support.machine import Machine

BREAKER = Path(sys.executable).with_name("breaker")
ROUNDS = 30


def fill(machine: Machine, sessions: int, incidents: int) -> None:
    """Each session loops once. The log is that many copies of their incidents, under new names."""
    machine.breaker("init", "--unattended").check_returncode()
    for number in range(sessions):
        session = ClaudeSession(machine, f"session-{number}")
        session.prompt()
        for _ in range(6):
            session.bash("npm test", "Exit code 1\nError: no database")
    real = machine.incidents()
    copies = (real[n % len(real)] | {"session": f"earlier-{n // 3}"} for n in range(incidents - len(real)))
    (machine.state / "incidents.jsonl").write_text(
        "".join(json.dumps(each) + "\n" for each in (*copies, *real))
    )


def cli() -> None:
    with scratch_machine() as machine:
        fill(machine, sessions=1000, incidents=100_000)
        cases: dict[str, Case] = {
            f"`{code}`": partial(timed, machine, [sys.executable, "-c", code])
            for code in ("import typer, rich", "import typer, rich.console")
        }
        for command in "--version", "goal", "log", "status", "log --session session-999", "handoff":
            cases[f"`breaker {command}`"] = partial(timed, machine, [BREAKER, *command.split()])
        print_table("100,000 incidents, 1,000 sessions", medians(cases, ROUNDS), list(cases))


def replay(given: list[str]) -> None:
    """Of the given transcripts, or else of made-up ones."""
    with scratch_machine() as machine:
        if not given:
            worker = Worker(ClaudeSession(machine), lambda payload: 0.0)
            for _ in range(5000):
                worker.call()
            given = [str(worker.session.transcript)]
        print("\n| `breaker replay --json` | s | Peak MB |\n|---|--:|--:|")
        for copies in 1, 10:
            folder = machine.root / f"times-{copies}"
            folder.mkdir()
            for number, path in enumerate(given * copies):
                (folder / f"{number}.jsonl").write_bytes(Path(path).read_bytes())
            size = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
            started = time.perf_counter()
            peak = peak_megabytes(machine, [BREAKER, "replay", "--json", folder])
            print(f"| {size:,.0f} MB | {time.perf_counter() - started:.1f} | {peak:.0f} |")


def tracker() -> None:
    with scratch_machine() as machine:
        work = calls()

        def record(to: Tracker, padding: str = "") -> float:
            made = [
                (tool, arguments, result + padding)
                for tool, arguments, result in (next(work) for _ in "1234")
            ]
            return stopwatch(lambda: [to.record(tool, True, *rest) for tool, *rest in made]) / len(made)

        machine.configure(budget={"turnCalls": None})
        new, old, large = (Tracker(name, "claude-opus-5-6") for name in ("new", "old", "large"))
        for _ in range(2500):
            record(old)
        cases: dict[str, Case] = {
            "Early in a session": partial(record, new),
            "At call 10,000": partial(record, old),
            "With a 5 MB output": partial(record, large, LARGE_RESULT),
        }
        print_table("`Tracker.record`", medians(cases, ROUNDS), list(cases))


async def mcp() -> None:
    with scratch_machine() as machine:
        fill(machine, sessions=1000, incidents=100_000)
        event = {"session_id": "own", "model": "gpt-5.5", "tool": "bash", "ok": True, "context_tokens": 9000}
        tools = {
            "record_event": event | {"args": "make", "output": "built"},
            "take_break": {"goal": "Ship it.", "status": "Half done.", "next_steps": ["The other half."]},
            "resume": {},
            "status": {},
        }
        server = StdioServerParameters(
            command=str(BREAKER), args=["mcp"], env=machine.env, cwd=machine.project
        )
        times: dict[str, list[float]] = {name: [] for name in tools}
        async with Client(server) as client:
            for name in list(tools) * ROUNDS:
                started = time.perf_counter()
                assert not (await client.call_tool(name, tools[name])).is_error
                times[name].append(time.perf_counter() - started)
        middle = {f"`{name}`": statistics.median(each) for name, each in times.items()}
        print_table("MCP round trip, 100,000 incidents, 1,000 sessions", middle, list(middle))


if __name__ == "__main__":
    print_machine()
    cli()
    tracker()
    asyncio.run(mcp())
    replay([os.path.abspath(path) for path in sys.argv[1:]])
