"""What a command takes: who calls it, and its arguments and options."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple, get_args

from breaker import harnesses
from breaker.audit import lookup
from breaker.commands.command import Run
from breaker.errors import BreakerError
from breaker.harnesses import person
from breaker.model.wording import quote
from breaker.store.paths import find_project

Progress = Callable[[int, int], None]


@dataclass
class Caller:
    project: Path
    clock: Callable[[], float]
    width: int
    """The columns that a chart may take."""
    session: str = ""
    """The session into whose prompt a person typed the command; empty in a shell."""
    reading: Callable[[], AbstractContextManager[Progress]] = lambda: nullcontext(lambda done, total: None)
    """Shows how many transcripts have been read, where it can."""

    @cached_property
    def now(self) -> float:
        return self.clock()

    def is_person(self) -> bool:
        """Only a person can type into a prompt, though the harness then starts this process."""
        return bool(self.session) or person.is_person()

    def require_person(self, act: str) -> None:
        """Refuse an agent, and log its attempt at the command `act`."""
        if not self.session:
            person.require(self.project, act)

    def recorded_session(self) -> str | None:
        """The caller's own session, if it has a journal."""
        known = lookup.sessions(self.project, self.session) if self.session else []
        return next((opened.session for opened in known if opened.session == self.session), None)


@dataclass(frozen=True)
class Argument:
    """One of type `list[str]` takes several words."""

    metavar: str
    help: str
    _: KW_ONLY
    complete: Callable[..., Any] | None = None
    may_start_with_dash: bool = False
    free_text: bool = False
    """In a prompt it runs to the end, and may mention an option."""


@dataclass(frozen=True)
class Option:
    """One of type `bool` is a flag, `int` is a count, and `list[str]` can be repeated."""

    name: str
    help: str
    metavar: str | None = None
    _: KW_ONLY
    short: str = ""
    complete: Callable[..., Any] | None = None
    name_optional: bool = False
    """In a prompt, the value will do alone."""
    value_optional: bool = False
    """In a prompt, the name will do alone, and the value is then empty."""
    shell_only: bool = False

    @property
    def names(self) -> list[str]:
        return list(filter(None, (self.name, self.short)))


class Parameter(NamedTuple):
    name: str
    type: Any
    about: Argument | Option
    default: Any

    @property
    def is_number(self) -> bool:
        return self.type in (int, int | None)

    @property
    def is_list(self) -> bool:
        return self.type in (list[str], list[str] | None)


def parameters(run: Run) -> list[Parameter]:
    _caller, *others = inspect.signature(run).parameters.values()
    declared = []
    for each in others:
        kind, about = get_args(each.annotation)
        declared.append(Parameter(each.name, kind, about, each.default))
    return declared


def complete_session(incomplete: str) -> list[str]:
    try:
        ids = [opened.session for opened in lookup.sessions(find_project(Path.cwd()), incomplete)]
    except BreakerError, OSError:
        return []
    # A shell pastes these into its command line, and a journal can come with a cloned repo.
    return [each for each in ids if each.replace("-", "").isalnum()]


def chosen_harnesses(typed: list[str], known: Sequence[str] = harnesses.NAMES) -> list[str]:
    """From the values of `--harness`, each of which may be a list with commas."""
    names = [name.strip().lower() for each in typed for name in each.split(",")]
    for name in names:
        if name not in (*known, "all"):
            raise BreakerError(
                f"There is no harness '{quote(name, 40)}'. Choose from {', '.join(known)} or all."
            )
    return [name for name in known if name in names or "all" in names]


def session_option(*, name_optional: bool = False) -> Option:
    help = "Only this session; a prefix will do."
    return Option("--session", help, "ID", complete=complete_session, name_optional=name_optional)


Session = Annotated[str | None, session_option()]
Since = Annotated[str | None, Option("--since", "Only from then on: 12h, 7d, today or 2026-03-01.", "WHEN")]
Json = Annotated[bool, Option("--json", "Print one line of JSON for each.")]
HARNESS = Option(
    "--harness",
    f"{', '.join(harnesses.NAMES)} or all. Can be repeated.",
    "NAME",
    complete=lambda: [*harnesses.NAMES, "all"],
)
