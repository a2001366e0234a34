"""What a call came to, given the calls before it."""

from dataclasses import dataclass

from breaker.model.calls import Kind
from breaker.state.files import Edit

ATTEMPT_POINTS = 4
"""The `Step.points` of one plain attempt that ends in the same clear failure."""


@dataclass(kw_only=True)
class Step:
    """What the detectors remember of a finished call."""

    number: int
    key: str
    kind: Kind = Kind.RUN
    program: str = ""
    digest: str = ""
    changes_and_waits: int = 0
    """Equal for calls with no change and no waiting between them."""
    changes: int = 0
    """Equal for calls with no change between them."""
    failed: bool = False
    rejected: bool = False
    """The harness turned it down before any hook saw it."""
    waited: bool = False
    for_effect: bool = False
    """It succeeded, and was run for what it does rather than for what it says."""
    pending: bool = False
    """It found work elsewhere still under way."""
    wasted: bool = False
    first: bool = False
    """It was a new call, and still brought nothing new."""
    learned: bool = False
    """It found something new, other than the agent's own edits."""
    moved: bool = False
    """It found something new where it had looked before: things outside are changing."""
    cured: bool = False
    """It is a check that has come out well for the first time, or a call that has stopped failing."""
    edit: Edit | None = None
    """For a landed edit: `Files.place`."""
    symptom: str = ""
    """The failure, or the output without a verdict, that edits may be meant to change."""
    doubt: str = ""
    """Why that may be no failure: only "words" such as error suggest it, or it is any "output" at all."""
    points: int = 0
    """What its symptom, met again, adds to the evidence; see `evidence`."""
    target: str = ""
    """The files of a failed edit."""

    @property
    def shows_failure(self) -> bool:
        return self.failed or (bool(self.symptom) and self.doubt != "output")
