"""Adding, mending and removing breaker's entries in a hooks file, and touching nothing else."""

from collections.abc import Collection
from typing import Any, NamedTuple

from breaker import system
from breaker.edit import levels
from breaker.edit.drafts import Draft
from breaker.errors import BreakerError
from breaker.harnesses.command import LAUNCHER, for_harness
from breaker.harnesses.presence import setup
from breaker.harnesses.setup_protocol import Json
from breaker.store.splice import Document, Where

TAG = "histori-breaker"
_LIST_AND_HOOKS = 2
_MOST_LEVELS = 50


class Found(NamedTuple):
    """One of our handlers in a file."""

    event: str
    group: int
    position: int | None
    """Within the group; None where handlers stand directly in the event's list."""
    shared: bool
    """Whether the group has other handlers."""
    handler: Json

    @property
    def where(self) -> Where:
        """The part that is ours alone."""
        inner = ("hooks", self.position) if self.shared and self.position is not None else ()
        return "hooks", self.event, self.group, *inner

    @property
    def tag(self) -> Json:
        """What init made. If a program has dropped the tag, the likeliest answer."""
        tag = self.handler.get(TAG)
        if isinstance(tag, dict) and type(made := tag.get("levels")) is int and 0 <= made <= _MOST_LEVELS:
            return tag
        return {"levels": _LIST_AND_HOOKS}


def find(document: Document) -> list[Found]:
    found = []
    hooks = document.get("hooks")
    for event, entries in hooks.items() if isinstance(hooks, dict) else ():
        for index, entry in enumerate(entries if isinstance(entries, list) else ()):
            if isinstance(entry, dict) and isinstance(group := entry.get("hooks"), list):
                found += [
                    Found(event, index, position, len(group) > 1, handler)
                    for position, handler in enumerate(group)
                    if _is_ours(handler)
                ]
            elif _is_ours(entry):
                found.append(Found(event, index, None, False, entry))
    return found


def commands(harness: str, *, powershell: bool = False) -> dict[str, str]:
    """By event."""
    return {event: _command(_handler(entry), powershell) for event, entry in _wanted(harness).items()}


def can_brake(document: Document, harness: str) -> bool:
    """Whether the entries without which nothing is braked are there, as some release wrote them."""
    wanted = _wanted(harness)
    core = system.choose(linux=for_harness(harness), windows=f'start.py" {harness} ')
    working = {
        found.event
        for found in find(document)
        if found.event in wanted
        and core in _command(found.handler, system.WINDOWS)
        and not (found.handler.get("async") or found.handler.get("if"))
        and _matcher(document, found) == wanted[found.event].get("matcher")
    }
    return working.issuperset(setup(harness).ESSENTIAL)


def are_current(document: Document, harness: str, without: Collection[str] = ()) -> bool:
    """Whether all entries are as init writes them, but for the tags, which a harness may drop."""

    def kept(handler: Json) -> Json:
        return {key: value for key, value in handler.items() if key != TAG}

    ours = [(found.event, _matcher(document, found), kept(found.handler)) for found in find(document)]
    ours = [entry for entry in ours if entry[0] not in without]  # a teammate's version may know them
    entries = _wanted(harness, without).items()
    wanted = [(event, each.get("matcher"), kept(_handler(each))) for event, each in entries]
    return len(ours) == len(wanted) and all(entry in ours for entry in wanted)


def add(draft: Draft, harness: str, without: Collection[str] = ()) -> None:
    """For all events but `without`. Entries that are there keep their place, on which Codex's trust rests."""
    adapter = setup(harness)
    wanted = _wanted(harness, without)
    with draft.json() as document:
        validate(document, harness)
        outer = _outer_tag(find(document))
        header = {key: value for key, value in adapter.HEADER.items() if not document.has(key)}
        tags: dict[str, Json] = {}
        for event in wanted:
            made = levels.missing(draft, document, ("hooks", event))
            tags[event] = outer | {"levels": made and max(made, outer["levels"])}
            tags[event] |= {"header": True} if header else {}
        for key, value in header.items():
            document.add((), key, value)
        for event, entry in wanted.items():
            while len(ours := [found for found in find(document) if found.event == event]) > 1:
                document.remove(*ours[-1].where)
            if not ours:
                document.add(("hooks", event), None, _tagged(entry, tags[event]))
                continue
            mended = _tagged(entry, ours[0].tag)
            document.set(ours[0].where, _handler(mended) if ours[0].shared else mended)
    _remove(draft, keep=set(wanted))


def remove(draft: Draft, harness: str) -> None:
    with draft.json() as document:
        if not (ours := find(document)):
            return
    _remove(draft, keep=set())
    outer = _outer_tag(ours)
    with draft.json() as document:
        # Hooks that the user has since put into our file need its header.
        inherited = outer["levels"] >= _LIST_AND_HOOKS and document.get("hooks")
        if outer.get("header") and not inherited:
            for key in setup(harness).HEADER:
                document.remove(key)
    levels.prune(draft, ("hooks",), max(outer["levels"] - 1, 0))


def _remove(draft: Draft, keep: set[str]) -> None:
    """Take our handlers from all other events, and the lists that were made for them."""
    with draft.json() as document:
        while ours := [found for found in find(document) if found.event not in keep]:
            last = ours[-1]
            document.remove(*last.where)
            if last.tag["levels"] and document.is_empty("hooks", last.event):
                document.remove("hooks", last.event)


def validate(document: Document, harness: str) -> None:
    """Raises if the harness would ignore the file, or it has no place for our entries."""
    adapter = setup(harness)
    if not adapter.COMMENTS:
        document.forbid_comments(f"{adapter.TITLE} ignores a file that has a comment")
    document.expect(("hooks",), dict)
    for event in _wanted(harness):
        document.expect(("hooks", event), list)
    if objection := adapter.objection(document.get() or {}):
        raise BreakerError(f"{document.name}: {objection}")


def _outer_tag(ours: list[Found]) -> Json:
    """The tag that tells most of what was made around all the entries."""
    tags = [found.tag for found in ours]
    return max(tags, key=lambda tag: (tag["levels"], "header" in tag), default={"levels": 0})


def _is_ours(handler: Any) -> bool:
    """By the command too, as a harness that rewrites its settings may drop the tag."""
    return isinstance(handler, dict) and (TAG in handler or f'"$HOME/{LAUNCHER}"' in _command(handler))


def _wanted(harness: str, without: Collection[str] = ()) -> dict[str, Json]:
    entries = setup(harness).entries(for_harness(harness))
    return {event: entry for event, entry in entries.items() if event not in without}


def _command(handler: Json, powershell: bool = False) -> str:
    own = powershell and (handler.get("commandWindows") or handler.get("powershell"))
    return str(own or handler.get("command") or handler.get("bash"))


def _matcher(document: Document, found: Found) -> Any:
    return document.get("hooks", found.event, found.group, "matcher")


def _handler(entry: Json) -> Json:
    handler: Json = entry["hooks"][0] if "hooks" in entry else entry
    return handler


def _tagged(entry: Json, tag: Json) -> Json:
    handler = _handler(entry) | {TAG: tag}
    return entry | {"hooks": [handler]} if "hooks" in entry else handler
