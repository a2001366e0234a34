"""Where plugin/launch.sh arrives."""

import os
import sys

from breaker.plugin import bytecode


def main(entry: str, data_folder: str) -> None:
    """`entry` is a harness for its hooks, `mod` or `command` for mod.js, or `python` for the launcher."""
    if entry == "python":
        from breaker.install.runtime import interpreter

        sys.stdout.buffer.write(os.fsencode(interpreter()))
    elif entry == "command":
        from breaker.plugin import commands

        commands.main()
    else:
        bytecode.use(data_folder)
        if entry != "mod" and _stands_down(entry, data_folder):
            sys.stdin.buffer.read()  # or the harness meets a broken pipe
            os._exit(0)
        from breaker import hook

        hook.main("claude" if entry == "mod" else entry, data_folder, str if entry == "codex" else _reword)


def _reword(notice: str) -> str:
    from breaker.plugin.slash import reworded

    return reworded(notice)


def _stands_down(harness: str, data_folder: str) -> bool:
    from breaker.install.plugins import stands_down

    # A Codex started from Claude Code's shell may have inherited that variable.
    launched_in = os.environ.get("CLAUDE_PROJECT_DIR") if harness == "claude" else None
    try:
        return stands_down(harness, launched_in or os.getcwd(), data_folder)
    except Exception:
        return False  # better two hooks than none
