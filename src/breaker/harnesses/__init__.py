"""One adapter per harness. An adapter is a package whose modules meet `protocol`.

Each module is imported on its own, so that a hook loads nothing of installing or replaying.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from breaker.harnesses.protocol import Hooks, Usage

NAMES = ("claude",)


def hooks(name: str) -> Hooks:
    module: Hooks = part(name, "hooks")
    return module


def usage(name: str) -> Usage:
    module: Usage = part(name, "usage")
    return module


def part(name: str, module: str) -> Any:
    return __import__(f"{__name__}.{name}.{module}", fromlist=["__name__"])
