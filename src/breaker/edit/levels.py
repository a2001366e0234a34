"""What init had to make around an entry, so that uninstall can take exactly that away.

It is counted in levels, outwards from the entry: each enclosing list or object, the top-level object, the
file, then folders. The count is kept in the entry, so it needs no state and survives a clone.
"""

from breaker.edit.drafts import Draft
from breaker.store.splice import Document, Where


def missing(draft: Draft, document: Document, where: Where) -> int:
    """How many levels must be made before an entry can go into the container at `where`."""
    inside = sum(not document.has(*where[:length]) for length in range(len(where) + 1))
    return inside if draft.after is not None else inside + 1 + draft.missing_folders


def prune(draft: Draft, where: Where, levels: int) -> None:
    """Take away up to so many levels, from the container at `where` outwards, as far as they are empty."""
    with draft.json() as document:
        for length in range(len(where), -1, -1)[:levels]:
            if document.is_empty(*where[:length]):
                document.remove(*where[:length])
    prune_file(draft, levels - len(where) - 1)


def prune_file(draft: Draft, levels: int) -> None:
    if levels > 0 and draft.after is not None and not draft.after.strip():
        draft.after, draft.spare_folders = None, levels - 1
