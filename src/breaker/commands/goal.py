from collections.abc import Iterator
from typing import Annotated

from breaker.audit.lookup import find_session
from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Argument, Caller, Option, Session
from breaker.errors import BreakerError
from breaker.features.goal import INJECTED_CHARS
from breaker.store import limits
from breaker.store.goals import MAX_CHARS, Goals
from breaker.views import goal as view
from breaker.views.layout import Aside, Block, Line, Tone, Verbatim

_TEXT = Argument("TEXT", "Pin this goal for every session.", free_text=True)


def goal(
    caller: Caller,
    words: Annotated[list[str] | None, _TEXT] = None,
    clear: Annotated[bool, Option("--clear", "Forget all goals and start afresh.")] = False,
    session: Session = None,
) -> Iterator[Block]:
    """Show, pin or clear the goal that agents are reminded of.

    Example: breaker goal "Make the importer accept CSV files"
    """
    if bool(words) + clear + (session is not None) > 1:
        raise BreakerError("Give one of a text to pin, --clear, or --session to show that session's goal.")
    if clear:
        caller.require_person("goal --clear")
        text, note = "", _clear(caller)
    elif words:
        caller.require_person("goal")
        text, note = _pin(caller, " ".join(words))
    else:
        whose = find_session(caller.project, session).session if session else caller.session
        text, note = view.describe(caller.project, caller.now, whose)
    if text:
        yield Verbatim(text)
    yield Aside(note.sentences, Tone.QUIET) if text else note


def _pin(caller: Caller, text: str) -> tuple[str, Line]:
    """The text as it was stored, without secrets, and what follows from it."""
    if not text.strip():
        raise BreakerError(
            "The goal is empty. Give its text, or remove the goal with `breaker goal --clear`."
        )
    if len(text) > MAX_CHARS:
        raise BreakerError(f"The goal is over the limit of {MAX_CHARS:,} characters. Shorten it.")
    if not limits.load(caller.project).config.anchor_enabled:
        raise BreakerError(f"No agent would be given this goal. {view.ANCHOR_OFF.sentences}")
    with Goals(caller.project) as goals:
        pinned = goals.pin(text, caller.now)
    note = "Pinned for every session of this project, until `breaker goal --clear`."
    if len(pinned.text) > INJECTED_CHARS:
        note += f" Agents are given its first {INJECTED_CHARS:,} characters."
    return pinned.text, Line(note)


def _clear(caller: Caller) -> Line:
    if not view.has_file(caller.project):
        return Line("There is no goal to clear.")
    with Goals(caller.project) as goals:
        goals.clear()
    return Line("Goal cleared. Each session's next real prompt becomes its goal.")


COMMAND = Command(goal, Panel.STEER)
