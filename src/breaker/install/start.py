"""The first code that a hook runs: `python -I -S start.py HARNESS`, in a folder made by `runtime.build`.

It imports breaker from one file of bytecode, which saves a search, a check and a read for each module.
"""

from __future__ import annotations

import gc
import marshal
import sys
from _frozen_importlib import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

BUNDLE = f"start.{sys.implementation.cache_tag}.bundle"
LENGTH_BYTES = 4


class Bundle:
    """A finder and loader. The file holds each module's marshalled code, then an index, then its length.

    The index gives each module's source file, offset and size. A hook reads only the modules that it imports.
    """

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.file = open(f"{folder}/{BUNDLE}", "rb", buffering=0)  # noqa: SIM115
        self.file.seek(-LENGTH_BYTES, 2)
        length = int.from_bytes(self.file.read(LENGTH_BYTES))
        self.file.seek(-LENGTH_BYTES - length, 2)
        self.modules: dict[str, tuple[str, int, int]] = marshal.loads(self.file.read(length))

    def find_spec(self, name: str, *_: object, **__: object) -> Any:
        if name not in self.modules:
            return None
        origin = f"{self.folder}/{self.modules[name][0]}"
        spec = ModuleSpec(name, self, origin=origin)  # type: ignore[arg-type]
        spec.has_location = True
        if origin.endswith("/__init__.py"):
            spec.submodule_search_locations = [origin.removesuffix("/__init__.py")]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        _, offset, size = self.modules[module.__name__]
        self.file.seek(offset)
        exec(marshal.loads(self.file.read(size)), vars(module))


def start(folder: str, harness: str) -> None:
    gc.disable()  # the process ends within milliseconds
    try:
        sys.meta_path.insert(0, Bundle(folder))
    except (OSError, EOFError, ValueError):
        sys.path.append(folder)  # another Python, or a damaged bundle: the source is there too

    from breaker.hook import main

    main(harness, folder)


if __name__ == "__main__":
    start(sys.argv[0].rpartition("/")[0], sys.argv[1])
