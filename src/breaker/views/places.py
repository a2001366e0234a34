"""Where a session ran, in a few words and as JSON."""

from functools import lru_cache
from pathlib import Path

from breaker.audit.places import Place
from breaker.model.wording import quote

_PART_CHARS = 24


@lru_cache
def label(place: Place) -> str:
    """Such as "shop/checkout [fix/totals]": the project, a linked worktree, and the branch."""
    project, worktree = Path(place.project or place.folder).name, Path(place.worktree).name
    name = "/".join(quote(each, _PART_CHARS) for each in (project, worktree) if each)
    return f"{name} [{quote(place.branch, _PART_CHARS)}]" if place.branch else name


def as_json(place: Place) -> dict[str, str | None]:
    return {name: getattr(place, name) or None for name in ("project", "worktree", "branch")}
