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


class Bundle:
    """A finder and loader. `modules` has each module's file and marshalled code, by name."""

    def __init__(self, folder: str, modules: dict[str, tuple[str, bytes]]) -> None:
        self.folder, self.modules = folder, modules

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
        exec(marshal.loads(self.modules[module.__name__][1]), vars(module))


def start(folder: str, harness: str) -> None:
    gc.disable()  # the process ends within milliseconds
    try:
        with open(f"{folder}/{BUNDLE}", "rb", buffering=0) as file:
            sys.meta_path.insert(0, Bundle(folder, marshal.loads(file.read())))
    except (OSError, EOFError, ValueError):
        sys.path.append(folder)  # another Python, or a damaged bundle: the source is there too

    from breaker.hook import main

    main(harness, folder)


if __name__ == "__main__":
    start(sys.argv[0].rpartition("/")[0], sys.argv[1])
