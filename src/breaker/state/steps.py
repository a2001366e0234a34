"""What a call came to, given the calls before it."""

from dataclasses import dataclass, field

from breaker.model.calls import Kind
from breaker.state.files import Edit


@dataclass(kw_only=True)
class Step:
    """What the detectors remember of a finished call. `Call` and `Result` explain the fields they share."""

    number: int
    key: str
    kind: Kind = Kind.RUN
    target: str = ""
    words: int = 0
    program: str = ""
    file: str = ""
    """The `files.file_of` a read or an edit."""
    digest: str = ""
    shape: str = ""
    symptom: str = ""
    line: str = field(default="", compare=False)
    """The failing line of a failure that has come back, scrubbed. A journal does not give it again."""
    changes_and_waits: int = 0
    """Equal for calls with no change and no waiting between them."""
    changes: int = 0
    """Equal for calls with no change between them."""
    failed: bool = False
    rejected: bool = False
    """The harness turned it down before any hook saw it."""
    waited: bool = False
    pending: bool = False
    edit: Edit | None = None
    """For a landed edit: `Files.place`."""
    progress: bool = False
    moved: bool = False
    """A check has stopped failing, or an earlier call has news: not its own edit, nor another failure."""
    routine: bool = False
    """It is a regular look at one thing, such as a status or a known failure, while other work goes on."""
    wasted: bool = False
    stale: bool = False
    """It brought little or nothing new. Unlike a wasted call, it may have been worth a try."""
    retried: bool = False
    """It met a failure again that the agent had seen, and had tried to mend or to get round."""

    @property
    def shows_failure(self) -> bool:
        return self.failed or bool(self.symptom)

    @property
    def is_failed_edit(self) -> bool:
        return self.kind == Kind.EDIT and self.failed and bool(self.file)

    @property
    def is_look(self) -> bool:
        return self.kind in (Kind.READ, Kind.SEARCH)

    @property
    def is_check(self) -> bool:
        """Whether it may have been run to see what an edit did."""
        return self.kind in (Kind.RUN, Kind.OTHER) and not self.waited

    def is_like(self, other: Step) -> bool:
        """Whether the two had the same output, or the same failing line."""
        if self.symptom and other.symptom:
            return self.symptom == other.symptom or bool(self.shape and self.shape == other.shape)
        return bool(self.digest) and self.digest == other.digest
