from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from breaker import session as live
from breaker.audit.incidents import last_halt
from breaker.audit.lookup import find_session, project_with
from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Argument, Caller, Option, complete_session
from breaker.describe.ignore import is_ignored
from breaker.errors import BreakerError
from breaker.model.calls import Call, Kind
from breaker.model.incidents import Action
from breaker.model.records import Json
from breaker.model.wording import quote
from breaker.store import allowed, logs
from breaker.store.allowed import Allowed
from breaker.views.layout import Block, Line, Verbatim

_PATTERN = Argument("PATTERN", "A command or a tool's name; * is any text. By default the call last denied.")
_SESSION = Option("--session", "Use this session's project and denial.", "ID", complete=complete_session)
_RECENT_INCIDENTS = 200


def allow(
    caller: Caller,
    words: Annotated[list[str] | None, _PATTERN] = None,
    show: Annotated[bool, Option("--list", "Show what is allowed.")] = False,
    remove: Annotated[bool, Option("--remove", "Put PATTERN, or the latest, under the rules again.")] = False,
    session: Annotated[str | None, _SESSION] = None,
) -> Iterator[Block]:
    """Exempt a call from the loop rules, and lift its halt. Budgets stay in force.

    Example: breaker allow "kubectl get *"
    """
    project = caller.project if session is None else project_with(session, caller.project)
    whose = caller.session if session is None else find_session(project, session).session
    pattern = " ".join(words or []).strip()
    entries = allowed.load(project)
    if show:
        yield from (Verbatim(entry.text) for entry in entries)
        yield from [] if entries else [Line("Nothing has been allowed in this project.")]
    elif remove:
        if not (gone := [entry for entry in entries if entry.text == pattern] if pattern else entries[-1:]):
            raise BreakerError("That is not among the allowed calls. `breaker allow --list` shows them.")
        allowed.save(project, [entry for entry in entries if entry not in gone])
        yield Line(f"`{quote(gone[0].text)}` is under the loop rules again.")
    else:
        caller.require_person("allow")
        if session is None and all(each["session"] != whose for each in _denials(project, whose)):
            whose = ""  # typed into a fresh session
        yield from _add(project, whose, entries, pattern, caller.now)


def _add(project: Path, session: str, entries: list[Allowed], pattern: str, now: float) -> Iterator[Block]:
    denials = _denials(project, session)
    if pattern:
        new = Allowed(pattern)
        denials = [each for each in denials if is_ignored(Call(kind=Kind.OTHER, **_call(each)), [pattern])]
    elif own := [each for each in denials if session in ("", each["session"])]:
        new = Allowed(_call(own[0])["label"], _call(own[0])["key"])
        denials = [each for each in denials if _call(each)["key"] == new.key]
    else:
        raise BreakerError('No call has been denied for a loop here. Name one: `breaker allow "make *"`.')
    allowed.save(project, [*entries, new])
    yield Line(f"Allowed `{quote(new.text)}` in {quote(project.name)}. Budgets still count it.")
    sessions = dict.fromkeys((each["harness"], each["session"]) for each in denials)
    lifted = [each for each in sessions if live.lift(project, *each, now)]
    if lifted:
        yield Line("Its halt is lifted. Tell the agent to go on.")


def _denials(project: Path, session: str) -> list[Json]:
    """Of loops, newest first. Only those name their call. The session's own may lie further back."""
    recent = list(islice(logs.incidents(project), _RECENT_INCIDENTS))
    if session and (halt := last_halt(project, session)):
        recent.append(halt.entry)
    return [entry for entry in recent if entry.get("action") != Action.WARN and _call(entry)]


def _call(entry: Json) -> Any:
    return entry.get("evidence", {}).get("denied")


COMMAND = Command(allow, Panel.STEER)
