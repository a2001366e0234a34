"""The calls that a person has exempted from a project's loop rules with `breaker allow`."""

from pathlib import Path
from typing import NamedTuple

from breaker.store import user_store

_KIND = "allowed"


class Allowed(NamedTuple):
    text: str
    """A pattern, as in `ignore`. With a `key`, only the call's name, which may be cut or scrubbed."""
    key: str = ""


def load(project: Path) -> list[Allowed]:
    return [Allowed(*each) for each in user_store.get(_KIND, project) or []]


def save(project: Path, allowed: list[Allowed]) -> None:
    user_store.put(_KIND, project, list(dict.fromkeys(allowed)))
