"""What a call came to, given the calls before it."""

from __future__ import annotations

from breaker.lean.record import Record


class Step(Record):
    """What the detectors remember of a finished call."""

    number: int
    key: str
    kind: str = "run"
    digest: str = ""
    era: int = 0
    """Equal for calls with no change and no waiting between them."""
    changes: int = 0
    """Equal for calls with no change between them."""
    failed: bool = False
    rejected: bool = False
    """The harness turned it down before any hook saw it."""
    waited: bool = False
    wasted: bool = False
    first: bool = False
    """It was a new call, and still brought nothing new."""
    symptom: str = ""
    """The failure, or the output without a verdict, that edits may be meant to change."""
    doubtful: bool = False
    """Its symptom may be no failure at all."""
    futile: bool = False
    """It met an earlier symptom again, after an edit or by another command."""
    rewrites: int = 0
    """For a symptom: `Files.rewrites` at the time."""
    informed: bool = False
    """It was futile, but followed a new finding and edits of new lines."""
    target: str = ""
    """The files of a failed edit."""


class Outcome(Record):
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
    swept: bool = False
    """It is a new page of lines that have all been paged through."""
