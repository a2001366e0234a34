"""Regular expressions without importing `re`, which takes longer than all the rest of a hook.

`re` is a compiler, written in Python, for a matcher written in C. The hook keeps the compiler's
output in a cache file and hands it straight to the matcher. Everywhere else this is `re.compile`.
"""

from __future__ import annotations

import _sre  # type: ignore[import-not-found]
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re
    from typing import Any

_cache_file = ""
_programs: dict[str, bytes] = {}
"""Each is marshalled on its own, as most hooks need few of them."""


def pattern(source: str) -> re.Pattern[str]:
    """Compile `source`. Flags go inline; a backslash in a `sub` replacement imports `re`."""
    if _cache_file:
        try:
            if source not in _programs:
                _programs[source] = marshal.dumps(_compile(source))
                _save()
            return _sre.compile(source, *marshal.loads(_programs[source]))  # type: ignore[no-any-return]
        except (ImportError, AttributeError, TypeError, RuntimeError):
            pass  # a later CPython has changed these private parts
    import re

    return re.compile(source)


def use_cache(folder: str) -> None:
    """Keep compiled patterns in `folder`, which only the user may be able to write."""
    global _cache_file
    _cache_file = f"{folder}/patterns-{sys.hexversion:x}.cache"
    try:
        with open(_cache_file, "rb", buffering=0) as file:
            _programs.update(marshal.loads(file.read()))
    except (OSError, EOFError, ValueError, TypeError):
        pass


def _compile(source: str) -> tuple[Any, ...]:
    from re import _compiler, _parser  # type: ignore[attr-defined]

    tree = _parser.parse(source, 0)
    code = [int(word) for word in _compiler._code(tree, 0)]
    numbers = tree.state.groupdict
    names = {number: name for name, number in numbers.items()}
    groups = tree.state.groups
    return int(tree.state.flags), code, groups - 1, numbers, tuple(map(names.get, range(groups)))


def _save() -> None:
    draft = f"{_cache_file}.{os.getpid()}"
    try:
        with open(draft, "wb") as file:
            marshal.dump(_programs, file)
        os.replace(draft, _cache_file)
    except OSError:
        pass
