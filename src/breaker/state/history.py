"""What one agent's calls have brought in this turn."""

from dataclasses import dataclass, field

from breaker.model.calls import Call
from breaker.state.files import Files
from breaker.state.steps import Step

BARREN_COMPACTIONS = 3

_MAX_SEEN = 128


@dataclass(kw_only=True)
class PendingCall:
    """An attempted call whose result has not arrived."""

    call: Call
    at: float = 0.0
    deniable: bool = True
    denied: bool = False
    errored: bool = False
    asked: bool = False
    """A person was asked for permission meanwhile."""


@dataclass(kw_only=True)
class History:
    files: Files | None = None
    steps: list[Step] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)
    """The digests of the latest results in the context."""
    forgotten: list[str] = field(default_factory=list)
    """Those that compactions took out of it."""
    changes_and_waits: int = 0
    changes: int = 0
    """See `Step`."""

    change_or_wait_at: int = 0
    progress_at: int = 0
    moved_at: int = 0
    denied_at: int = 0
    """The calls that last changed or waited, made progress, saw things change and were denied."""
    reply_at: int = 0
    """The latest call that was sent with all earlier results in view. Those after it share its reply."""
    last_at: float = 0.0

    streak: int = 0
    waits: int = 0
    sweep: int = 0
    compactions: int = 0
    """Wasted calls, waits, pages read again and compactions, each since the last progress."""
    compactions_since_edit: int = 0
    waste: int = 0
    waste_seconds: float = 0.0
    """The turn's wasted calls and their time, less what progress has drained."""

    def compacted(self) -> None:
        """Fetching again what a compaction dropped is no waste, until that is all that happens."""
        self.compactions += 1
        self.compactions_since_edit += 1
        if self.compactions < BARREN_COMPACTIONS:
            self.forgotten, self.seen = (self.forgotten + self.seen)[-_MAX_SEEN:], []
            if self.files:
                self.files.paged = {}

    def see(self, digest: str) -> tuple[bool, bool]:
        """Take in a result, and say whether it was in the context already, and whether it is new."""
        if not digest:
            return False, False
        in_context = digest in self.seen
        self.seen = [*(each for each in self.seen if each != digest), digest][-_MAX_SEEN:]
        return in_context, not in_context and digest not in self.forgotten

    def count_change_or_wait(self, number: int, *, changed: bool) -> None:
        self.changes_and_waits, self.change_or_wait_at = self.changes_and_waits + 1, number
        self.changes += changed

    def last(self, call: Call) -> Step | None:
        return next((step for step in reversed(self.steps) if step.key == call.key), None)

    def since(self, step: Step) -> list[Step]:
        """The steps that finished after this one."""
        numbers = [each.number for each in self.steps]
        return self.steps[numbers.index(step.number) + 1 :]

    def met(self, symptom: str) -> list[Step]:
        return [step for step in self.steps if step.symptom == symptom]

    def without_effect(self, symptom: str) -> list[Step]:
        return [step for step in self.met(symptom) if step.points]

    def still_stands(self, step: Step) -> bool:
        """Whether the agent has no reason to expect another result from this step's call."""
        if step.changes_and_waits != self.changes_and_waits:
            return False
        if (step.for_effect or step.pending) and self.progress_at > step.number:
            return False
        return step.shows_failure or self.moved_at <= step.number

    def has_open_denial(self) -> bool:
        """Whether a call has been denied since the last change or wait."""
        return self.denied_at > self.change_or_wait_at
