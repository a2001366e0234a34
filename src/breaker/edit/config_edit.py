"""Setting keys in a config file, keeping the rest of it as it was written."""

import os
from pathlib import Path
from typing import Any

from breaker.edit.drafts import Draft, exclusive
from breaker.errors import BreakerError
from breaker.model.config import USER_ONLY
from breaker.store import config, files


def set_keys(project: Path | None, values: dict[str, Any]) -> str:
    """Set dotted keys in the project's config, or with None in the user's. Returns the file's path.

    Only the new values are checked, so that this can mend a bad one.
    """
    config.flatten(values, "Cannot set that")
    if project and (keys := values.keys() & USER_ONLY):
        raise BreakerError(f"{keys.pop()} can be set only in your own config. Add --user.")
    with exclusive():
        draft = open_draft(project)
        edit(draft, values)
        if project:
            files.prepare(project)
        draft.save()
    return draft.path


def unset_key(project: Path | None, key: str) -> bool:
    """Returns whether the file had it. The key is not checked, so that this can remove an unknown one."""
    with exclusive():
        draft = open_draft(project)
        with draft.json() as document:
            for where in (key,), tuple(key.split(".")):
                while document.has(*where):
                    document.remove(*where)
        if changed := draft.changed:
            draft.save()
    return changed


def open_draft(project: Path | None) -> Draft:
    """A file that is gone is begun again from what is in force."""
    path = config.file_of(project)
    if project:
        files.locate(project)
        # A cloned repo could aim the link at any file of the user's.
        if path.is_symlink() and os.path.realpath(path) != os.path.realpath(config.user_file()):
            raise BreakerError(
                f"{path} is a symbolic link, which breaker does not write to. Remove the link."
            )
    draft = Draft(path, mode=0o600)
    if draft.before is None:
        edit(draft, config.last_in_force(project))
    return draft


def edit(draft: Draft, values: dict[str, Any]) -> None:
    with draft.json() as document:
        document.forbid_comments("a config file cannot have comments")
        for key, value in values.items():
            where = tuple(key.split("."))
            if len(where) > 1 and document.has(key):  # written flat, as "budget.softPct"
                document.set((key,), value)
                if not document.has(*where):
                    continue
            document.expect(where[:-1], dict)
            document.set(where, value)
