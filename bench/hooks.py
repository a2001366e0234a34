"""What the agent waits for per tool call, through the command that init installs: `python -m bench.hooks`."""

import json
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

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
from bench.workload import Payload, Worker
from breaker import hook
from breaker.install import runtime
from breaker.store import logs
from tests.support.claude import ClaudeSession
from tests.support.machine import Machine
from tests.support.outside import REPO
from tests.support.plugin import hook_command

NODE = shutil.which("node") or sys.exit("This benchmark needs Node.js on PATH.")
IDLE_SCRIPT = 'JSON.parse(require("fs").readFileSync(0, "utf8"))'
CALLS_PER_SAMPLE = 4  # one of each kind in the workload
LARGE_RESULT = "".join(f"\ncompiling unit {n} of module {n % 97} took {n % 13}ms" for n in range(120_000))[
    :5_000_000
]


def hook_wait(machine: Machine, argv: list[str], payload: Payload) -> float:
    """Afterwards the background is given its time, as a model that thinks would give it."""
    seconds = timed(machine, argv, json.dumps(payload).encode())
    while list(machine.home.glob(".histori/calm/*.[12]")):
        time.sleep(0.005)
    return seconds


class Setting:
    """A project with the hooks installed, and one session in it."""

    def __init__(self, stack: ExitStack, calls: int = 20, megabytes: int = 0, old_sessions: int = 0) -> None:
        self.machine: Machine = stack.enter_context(scratch_machine())
        self.machine.breaker("init", "--unattended").check_returncode()
        self.machine.configure(preset="unattended", budget={"turnCalls": None, "sessionUsd": None})
        self.hooks = json.loads((self.machine.project / ".claude" / "settings.json").read_text())["hooks"]
        for number in range(old_sessions):
            old = ClaudeSession(self.machine, f"old-{number}")
            old.prompt(), old.bash("ls", "a")
        self.session = ClaudeSession(self.machine)
        self.session.prompt()
        self.worker = Worker(
            self.session, lambda payload: stopwatch(lambda: hook.respond("claude", payload, time.time()))
        )
        for _ in range(megabytes * 10):
            self.worker.log_result("earlier", "x" * 100_000)
        for _ in range(calls):
            self.worker.call()
        self.worker.deliver = self.deliver

    def argv(self, event: str) -> list[str]:
        return ["/bin/sh", "-c", self.hooks[event][0]["hooks"][0]["command"]]

    def deliver(self, payload: Payload) -> float:
        return hook_wait(self.machine, self.argv(payload["hook_event_name"]), payload)

    def event(self, name: str, **fields: str) -> Case:
        return lambda: self.deliver(self.session.payload(name, **fields))

    def check(self) -> None:
        """A hook that failed or braked would be fast for the wrong reason."""
        assert not (errors := logs.errors(self.machine.project)), errors
        assert not (incidents := self.machine.incidents()), incidents


def plugin(stack: ExitStack) -> Worker:
    machine = stack.enter_context(scratch_machine())
    machine.env["CLAUDE_PLUGIN_ROOT"] = str(REPO)
    argv = hook_command(REPO)[-3:]
    return Worker(ClaudeSession(machine), lambda payload: hook_wait(machine, argv, payload))


def per_call(worker: Worker, hooks: slice = slice(2), padding: str = "") -> Case:
    return lambda: sum(sum(worker.call(padding)[hooks]) for _ in range(CALLS_PER_SAMPLE)) / CALLS_PER_SAMPLE


def idle_node(machine: Machine) -> Worker:
    (script := machine.root / "idle.js").write_text(IDLE_SCRIPT)
    argv = ["/bin/sh", "-c", shlex.join([NODE, str(script)])]
    return Worker(
        ClaudeSession(machine, "node"), lambda payload: timed(machine, argv, json.dumps(payload).encode())
    )


def main(rounds: int) -> None:
    with ExitStack() as stack:
        short, events, large = Setting(stack), Setting(stack), Setting(stack)
        strict = Setting(stack)
        strict.machine.configure(strict=True, enabled={"D1": False, "D3": False, "D4": False})
        grown = {
            "At call 10,000": Setting(stack, calls=10_000),
            "With a 100 MB transcript": Setting(stack, megabytes=100),
            "With 1,000 old sessions": Setting(stack, old_sessions=1000),
        }
        against_node = {
            "Two idle Node hooks": per_call(idle_node(short.machine)),
            "breaker": per_call(short.worker),
            "breaker, in a session that is not calm": per_call(strict.worker),
            "breaker as a plugin": per_call(plugin(stack)),
        }
        by_size = {name: per_call(setting.worker) for name, setting in grown.items()}
        by_size["With a 5 MB result"] = per_call(large.worker, padding=LARGE_RESULT)
        by_event: dict[str, Case] = {
            "`python -I -S`": lambda: timed(events.machine, [runtime.interpreter(), "-I", "-S", "-c", ""]),
            "PreToolUse": per_call(events.worker, slice(0, 1)),
            "PostToolBatch": per_call(events.worker, slice(1, 2)),
            "UserPromptSubmit": events.event(
                "UserPromptSubmit", prompt="Now do the same for the next module."
            ),
            "SessionStart": events.event("SessionStart", source="startup"),
            "Stop": events.event("Stop"),
        }
        times = medians(against_node | by_size | by_event, rounds)
        for setting in short, strict, events, large, *grown.values():
            setting.check()
        print_machine()
        node_version = subprocess.check_output([NODE, "--version"], text=True).strip()
        print(f"Node.js {node_version}, hooks on {runtime.interpreter()}, medians of {rounds} rounds")
        print_table("Wait per tool call", times, list(against_node))
        print_table("As a session grows", times, ["breaker", *by_size])
        print_table("One hook", times, list(by_event))
        print_memory(grown["At call 10,000"])


def print_memory(setting: Setting) -> None:
    def measure(payload: Payload) -> float:
        shutil.rmtree(setting.machine.home / ".histori/calm")  # so that the hook runs in the foreground
        return peak_megabytes(setting.machine, setting.argv(payload["hook_event_name"]), json.dumps(payload))

    setting.worker.deliver = measure
    usual, largest = max(setting.worker.call()), max(setting.worker.call(LARGE_RESULT))
    print(f"\nPeak memory at call 10,000: {usual:.0f} MB; with a 5 MB result: {largest:.0f} MB")


if __name__ == "__main__":
    main(rounds=int(sys.argv[1]) if sys.argv[1:] else 50)
