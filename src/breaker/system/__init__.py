"""All that differs between Linux, macOS and Windows. Nothing else looks at `sys.platform`."""

import sys

WINDOWS = sys.platform == "win32"
MACOS = sys.platform == "darwin"


def choose[Value](*, linux: Value, windows: Value, macos: Value | None = None) -> Value:
    """The value for this system. macOS has Linux's unless it is given its own."""
    return windows if WINDOWS else macos if MACOS and macos is not None else linux
