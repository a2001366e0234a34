"""What `init` and `uninstall` share: their options, and showing the files that they change."""

import difflib
from pathlib import Path
from typing import Annotated

import typer

from breaker.cli.output import say, show_verbatim
from breaker.edit.drafts import Draft

User = Annotated[
    bool, typer.Option("--user", help="Your own settings, for every project, not this project's.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the diff and write nothing.")]

_DIFF_TONES = {"+": "good", "-": "bad", "@": "accent"}


def short(path: str | Path) -> str:
    for folder, label in ((Path.cwd(), ""), (Path.home(), "~/")):
        if Path(path).is_relative_to(folder):
            return label + str(Path(path).relative_to(folder))
    return str(path)


def show_saved(changes: list[Draft]) -> None:
    for change in changes:
        verb = "Created" if change.before is None else "Removed" if change.after is None else "Updated"
        say(f"{verb} {short(change.path)}")


def show_diff(changes: list[Draft]) -> None:
    for change in changes:
        texts = change.before, change.after
        old, new = ((text or "").splitlines() for text in texts)
        old_name, new_name = ("/dev/null" if text is None else short(change.path) for text in texts)
        # No context lines: settings often hold keys, and this output ends up in logs.
        for line in difflib.unified_diff(old, new, old_name, new_name, lineterm="", n=0):
            show_verbatim(line, _DIFF_TONES.get(line[:1], ""))
    say("Dry run: nothing was written." if changes else "Dry run: no settings would change.")
