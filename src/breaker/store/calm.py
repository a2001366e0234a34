"""The files by which dispatch.sh sends a calm session's hooks to the background, and keeps them in order.

The marker says that the next two events cannot bring a denial. Each event that takes that way holds one of
two tickets until it has been handled. A hook first waits for those that came before it.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

from breaker.store.paths import file_name, user_folder

TICKET = "BREAKER_TICKET"
"""The variable in which a hook in the background gets its ticket's path."""
_PATIENCE_SECONDS = 5
_POLL_SECONDS = 0.004


def folder() -> Path:
    return user_folder() / "calm"


def mark(session: str, config_file: Path) -> None:
    """The marker names the project's config, as a change to that ends the calm."""
    with suppress(OSError):  # it only saves time
        folder().mkdir(0o700, exist_ok=True)
        descriptor = os.open(_marker(session), os.O_WRONLY | os.O_CREAT, 0o600)
        with open(descriptor, "wb") as file:  # never empty meanwhile, for the shell that reads it
            file.write(os.fsencode(config_file) + b"\n")


def unmark(session: str) -> None:
    with suppress(OSError):
        _marker(session).unlink()


def unmark_all() -> None:
    for marker in folder().glob("*"):
        if marker.suffix not in (".1", ".2"):
            marker.unlink(missing_ok=True)


def wait_for_earlier(session: str, ticket: Path | None) -> None:
    """With no ticket, all that are out now are earlier. One that nobody gives back is taken away."""
    own = _issued(ticket) if ticket else None
    tickets = (Path(f"{_marker(session)}.{number}") for number in (1, 2))
    earlier = {each: issued for each in tickets if (issued := _issued(each)) and (not own or issued < own)}
    deadline = time.monotonic() + _PATIENCE_SECONDS
    for each, issued in earlier.items():
        while _issued(each) == issued:
            if time.monotonic() > deadline or time.time() - issued[0] > _PATIENCE_SECONDS:
                each.unlink(missing_ok=True)
            time.sleep(_POLL_SECONDS)


def _issued(ticket: Path) -> tuple[float, str] | None:
    try:
        return ticket.stat().st_mtime, ticket.name
    except OSError:
        return None


def _marker(session: str) -> Path:
    return folder() / file_name(session)
