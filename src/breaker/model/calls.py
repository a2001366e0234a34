"""A tool call and its result, reduced to what the detectors compare."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from breaker.model.records import UNSAVED

Signals = dict[str, float]
"""By name; see `state.signals`."""


class Kind(StrEnum):
    READ = auto()
    SEARCH = auto()
    EDIT = auto()
    RUN = auto()
    WAIT = auto()
    NOTE = auto()
    """Bookkeeping, such as a to-do list."""
    OTHER = auto()


class Status(StrEnum):
    OK = auto()
    FAILED = auto()
    REFUSED = auto()
    """By a person."""
    CANCELLED = auto()
    """By the harness."""
    BLOCKED = auto()
    """By another hook, or a permission rule."""
    DENIED = auto()
    """By breaker."""


@dataclass(kw_only=True)
class Call:
    """A tool call, reduced to hashes and paths by `describe.calls`."""

    tool: str
    kind: Kind
    key: str
    """Equal for calls that do the same thing."""
    id: str = ""
    """The harness's own id, where it has one."""
    number: int = 0
    """The call's place in the session, from 1. The engine fills it in unless a transcript did."""
    target: str = ""
    """Equal for calls that ask about the same thing, in whatever words and with whatever options."""
    words: int = 0
    """A `sketches.of_words` of its arguments."""
    program: str = ""
    """A short hash of the program that a command runs, or of the name of any other tool."""
    paths: list[str] = field(default_factory=list)
    """The files that it reads or edits."""
    lines: list[int] = field(default_factory=list)
    """The first and last line of a partial read."""
    change: str = ""
    """Set if it changes something, and equal for equal changes. A command can both change and run."""
    reverses: str = ""
    """The `change` that this edit would take back."""
    removes: list[str] = field(default_factory=list)
    adds: list[str] = field(default_factory=list)
    """Short hashes of the first lines that an edit takes out and puts in."""
    spot: str = ""
    """Equal for edits that replace the same line of a file, but for its numbers."""
    blind: bool = False
    """It edits by a command, which does not say that the edit has landed."""
    whole: bool = False
    """It writes its file from scratch."""
    check: bool = False
    """It runs tests, a build or a linter."""
    sleeps: bool = False
    """It waits on purpose."""
    brief: bool = False
    """Its sleep is too short for a failure to have passed."""
    stepwise: bool = False
    """It is normal to send it several times in a row, like a key press."""
    idle: bool = False
    """It does nothing, or only prints its own words."""
    ignored: bool = False
    """It matches an `ignore` pattern."""
    exempt: bool = False
    """It is never denied: it only writes a handoff, or is the harness's own way to stop."""
    label: str = field(default="", metadata=UNSAVED)
    """The command or target, unscrubbed, for messages."""
    prose: list[str] = field(default_factory=list, metadata=UNSAVED)
    """Its arguments that are a query or a brief, which a result may echo."""


@dataclass(kw_only=True)
class Outcome:
    """All false for a call that says nothing of the agent: refused, cancelled or ignored."""

    progress: bool = False
    """It brought a result not seen before, or made a new change."""
    wasted: bool = False
    """It brought nothing, and had no reason to expect otherwise. A call can be neither this nor progress."""
    failed: bool = False
    failed_check: bool = False
    """Tests, a build or a linter failed, whatever the exit code."""
    repeated: bool = False
    """The same call gave the same result, with nothing changed between."""
    reread: bool = False
    """It read what had been read before, with no edit to it between."""
    edited: bool = False
    """A change landed."""
    undid: bool = False
    """An edit took its file back to an earlier state."""
    paged_again: bool = False
    """It is a new page of lines that have all been paged through."""
    signals: Signals = field(default_factory=dict)


@dataclass(kw_only=True)
class Result:
    """What a call brought, reduced to hashes by `describe.results.summarise`."""

    status: Status = Status.OK
    digest: str = ""
    """Equal for results that differ only in noise and in echoed prose. Empty if there was no output."""
    lines: list[int] = field(default_factory=list)
    """A `sketches.of_lines` of the output."""
    shape: str = ""
    """A hash of the line that shows a failure, or of a short output, without its numbers."""
    symptom: str = ""
    """Set if the text shows a failure, whatever the status, and equal for the same failure."""
    excerpt: str = field(default="", metadata=UNSAVED)
    """The most telling line, unscrubbed, for messages."""
    doubtful: bool = False
    """Only words such as "error" suggest the failure: no exit code, and no test's or compiler's verdict."""
    terse: bool = False
    """It is so short that many questions may have this answer."""
    timed: bool = False
    """It reports a duration, which may be the point of it."""
    confirms: bool = False
    """It says that all went well."""
    pending: bool = False
    """It says that work elsewhere is still under way."""
    final: bool = False
    """A poll found its task over."""
    outcome: Outcome | None = field(default=None, metadata=UNSAVED)
    """Set by the engine, once it has compared the result with earlier ones."""
