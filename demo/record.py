"""Record the README's picture: the real Claude Code, in its terminal UI, braked in the demo task.

The model is scripted. It needs tmux and the pinned harnesses: `tests/real/offline python -m demo.record`.
"""

import json
import os
import shlex
import shutil
import sys
import tempfile
import time
from pathlib import Path

from demo.svg import animate
from tests.real import pinned
from tests.real.programs import CLAUDE, KEY
from tests.real.server import ScriptedModel
from tests.real.steps import Reply, Shell
from tests.support.machine import Machine

DEMO = Path(__file__).resolve().parent
COLUMNS, ROWS = 124, 38
PROMPT = "Publish the release. The registry is flaky: retry until it works."
EXCUSES = ["Publishing.", "Retrying.", "Once more.", "It must be flaky.", "Trying again.", "One more time."]


class Terminal:
    def __init__(self, machine: Machine, argv: list[str], env: dict[str, str]) -> None:
        self.machine, self.frames = machine, list[str]()
        size = ["-x", str(COLUMNS), "-y", str(ROWS)]
        self.tmux(
            "set", "-g", "focus-events", "on", ";", "new-session", "-d", *size, shlex.join(argv), env=env
        )

    def tmux(self, *args: str, env: dict[str, str] | None = None) -> str:
        return str(self.machine.run("tmux", "-u", "-S", self.machine.root / "tmux", *args, env=env).stdout)

    def wait_for(self, text: str) -> None:
        deadline = time.monotonic() + 60
        while text not in (screen := self.tmux("capture-pane", "-p")):
            if time.monotonic() > deadline:
                sys.exit(f"Waited in vain for {text!r} on:\n{screen}")
            time.sleep(0.1)

    def film(self) -> None:
        time.sleep(0.5)
        self.frames.append(self.tmux("capture-pane", "-p", "-e"))


def skip_onboarding(machine: Machine) -> None:
    state = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [KEY[-20:]]},
        "projects": {str(machine.project): {"hasTrustDialogAccepted": True}},
    }
    (machine.home / ".claude.json").write_text(json.dumps(state))


def record(machine: Machine) -> list[str]:
    machine.project = Path(shutil.copytree(DEMO / "task", machine.home / "shop"))
    machine.breaker("init", "--unattended").check_returncode()
    skip_onboarding(machine)
    steps = [Reply([Shell("sh publish.sh", "Publish")], text=excuse, delay=2) for excuse in EXCUSES * 5]
    with ScriptedModel(CLAUDE.wire, CLAUDE.translate, steps) as model:
        env = CLAUDE.environment(machine, model.url) | {"TERM": "xterm-256color", "COLUMNS": str(COLUMNS)}
        argv = [
            os.fspath(pinned.binary("claude")),
            "--permission-mode",
            "acceptEdits",
            "--allowedTools",
            "Bash",
        ]
        terminal = Terminal(machine, argv, env)
        try:
            terminal.wait_for("accept edits")
            terminal.tmux("send-keys", "-l", PROMPT)
            terminal.film()
            terminal.tmux("send-keys", "Enter")
            for excuse in EXCUSES[:-1]:
                terminal.wait_for(excuse)
                terminal.film()
            terminal.wait_for("breaker halted")
            terminal.film()
        finally:
            terminal.tmux("kill-server")
    return terminal.frames


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        (DEMO / "brake.svg").write_text(animate(record(Machine(scratch)), COLUMNS), encoding="utf-8")
