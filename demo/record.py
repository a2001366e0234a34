"""Record the README's picture: the real Claude Code, in its terminal UI, braked in the demo task.

The model is scripted. It needs tmux: `tests/real/offline .venv/bin/python -m demo.record`.
"""

import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from demo.svg import animate
from tests.real.programs import CLAUDE
from tests.real.steps import Reply, Shell
from tests.real.terminal import terminal_ui
from tests.support.machine import Machine

DEMO = Path(__file__).resolve().parent
PROMPT = "Publish the release. The registry is flaky: retry until it works."
EXCUSES = ["Publishing.", "Retrying.", "Once more.", "It must be flaky.", "Trying again.", "One more time."]


def screens(machine: Machine) -> Iterator[str]:
    machine.project = Path(shutil.copytree(DEMO / "task", machine.home / "shop"))
    machine.breaker("init", "--unattended").check_returncode()
    steps = [Reply([Shell("sh publish.sh", "Publish")], text=excuse, delay=2) for excuse in EXCUSES * 5]
    with terminal_ui(machine, CLAUDE, steps) as (terminal, _):
        terminal.enter(PROMPT)
        for text in PROMPT, *EXCUSES[:-1], "breaker halted":
            terminal.wait_for(text)
            time.sleep(0.5)
            yield terminal.tmux("capture-pane", "-p", "-e")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        (DEMO / "brake.svg").write_text(animate(list(screens(Machine(scratch)))), encoding="utf-8")
