"""A stand-in for `os`, whose import is a sixth of what a hook adds to Python's start.

`os` is mostly the built-in `posix` under another name. The time goes into the few parts written in Python,
so those are imported when one of them is first used.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def stand_in_for_os() -> None:
    """Only for a hook's own process: `environ` becomes a plain copy."""
    if "os" in sys.modules or sys.platform == "win32":
        return
    import posix

    def from_real_os(name: str) -> Any:
        if sys.modules["os"] is stand_in:
            del sys.modules["os"]
        return getattr(__import__("os"), name)

    codec = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
    environ = {name.decode(*codec): value.decode(*codec) for name, value in posix.environ.items()}
    stand_in = sys.modules["os"] = type(sys)("os")
    names = stand_in.__dict__
    names |= posix.__dict__
    names |= {"__name__": "os", "__getattr__": from_real_os, "environ": environ, "sep": "/", "SEEK_END": 2}
    names["path"] = __import__("posixpath")
