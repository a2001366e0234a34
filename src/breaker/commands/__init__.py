"""The commands that work both in a shell and in an agent's prompt. Standard library only.

Each is a module, named in `NAMES`, whose `COMMAND` holds a function. That takes a `Caller` and parameters
annotated with an `Argument` or an `Option`, yields the blocks to show, and has its help as its docstring.
`cli/shared.py` hands it to typer, and `typed.py` runs it from a line of text.
"""

NAMES = (
    "allow",
    "config",
    "goal",
    "handoff",
    "log",
    "mode",
    "pause",
    "report",
    "reset",
    "resume",
    "sessions",
    "share",
    "status",
)
