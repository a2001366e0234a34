"""Where plugin/launch.sh arrives."""

import os
import sys
from pathlib import Path

from breaker import hook
from breaker.entry import answer
from breaker.install import plugins
from breaker.plugin.slash import reworded
lazy from breaker.plugin import commands  # hooks need no views


def main(entry: str) -> None:
    """`entry` is a harness for its hooks, or `mod` or `command` for mod.js."""
    if entry == "command":
        commands.main()
    elif entry != "mod" and _stands_down(entry):
        sys.stdin.buffer.read()  # or the harness meets a broken pipe
    else:
        hook.main(
            "claude" if entry == "mod" else entry, hook.Voice(str if entry == "codex" else reworded, answer)
        )


def _stands_down(harness: str) -> bool:
    # A Codex started from Claude Code's shell may have inherited that variable.
    launched_in = os.environ.get("CLAUDE_PROJECT_DIR") if harness == "claude" else None
    try:
        return plugins.stands_down(harness, Path(launched_in or Path.cwd()))
    except Exception:
        return False  # better two hooks than none
