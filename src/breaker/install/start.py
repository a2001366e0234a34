"""The first code that a hook runs: `python -I -S start.py HARNESS`, in a folder made by `runtime.build`.

It imports breaker from one file of bytecode, past importlib, whose searching, locking and bookkeeping
take as long as running these small modules does.
"""

from __future__ import annotations

import builtins
import gc
import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
    from typing import Any

BUNDLE = f"start.{sys.implementation.cache_tag}.bundle"
LENGTH_BYTES = 4


class Bundle:
    """The file holds each module's marshalled code, then an index, then the index's length.

    The index gives each module's source file, offset and size. A hook reads only the modules that it imports.
    """

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.file = open(f"{folder}/{BUNDLE}", "rb", buffering=0)  # noqa: SIM115
        self.file.seek(-LENGTH_BYTES, 2)
        length = int.from_bytes(self.file.read(LENGTH_BYTES))
        self.file.seek(-LENGTH_BYTES - length, 2)
        self.modules: dict[str, tuple[str, int, int]] = marshal.loads(self.file.read(length))

    def take_over_imports(self) -> None:
        usual = builtins.__import__

        def bundled(
            name: str,
            globals: Any = None,
            locals: Any = None,
            fromlist: Sequence[str] | None = (),
            level: int = 0,
        ) -> ModuleType:
            if level or name not in self.modules:
                return usual(name, globals, locals, fromlist, level)
            module = sys.modules.get(name) or self._load(name)
            for item in fromlist or ():
                if item not in module.__dict__:  # a submodule
                    builtins.__import__(f"{name}.{item}")
            return module if fromlist else sys.modules[name.partition(".")[0]]

        builtins.__import__ = bundled

    def _load(self, name: str) -> ModuleType:
        package, _, own_name = name.rpartition(".")
        parent = package and (sys.modules.get(package) or self._load(package))
        source, offset, size = self.modules[name]
        module = sys.modules[name] = type(sys)(name)
        module.__file__ = f"{self.folder}/{source}"
        if source.endswith("/__init__.py"):
            module.__path__ = [module.__file__.removesuffix("/__init__.py")]
        try:
            self.file.seek(offset)
            exec(marshal.loads(self.file.read(size)), module.__dict__)
        except BaseException:
            del sys.modules[name]
            raise
        if parent:
            setattr(parent, own_name, module)
        return module


def start(folder: str, harness: str) -> None:
    gc.disable()  # the process ends within milliseconds
    try:
        Bundle(folder).take_over_imports()
    except (OSError, EOFError, ValueError):
        sys.path.append(folder)  # another Python, or a damaged bundle: the source is there too

    from breaker.lean.system import stand_in_for_os

    stand_in_for_os()
    from breaker.hook import main

    main(harness, folder)


if __name__ == "__main__":
    start(sys.argv[0].rpartition("/")[0], sys.argv[1])
