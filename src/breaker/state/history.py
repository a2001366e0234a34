"""What one agent's calls have brought in this turn."""

from dataclasses import dataclass, field
from itertools import takewhile

from breaker.model.calls import Call, Kind
from breaker.model.config import Config
from breaker.state.evidence import Evidence
from breaker.state.files import Edit, Files
from breaker.state.steps import Step

BARREN_COMPACTIONS = 3

_MAX_SEEN = 128
_MAX_LINES = 1000
_POLL_GAP = 4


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
    circling: Evidence = field(default_factory=Evidence)
    """That the agent is going over old ground."""
    retrying: Evidence = field(default_factory=Evidence)
    """That its edits are having no effect."""
    steps: list[Step] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)
    """The digests of the latest results in the context."""
    forgotten: list[str] = field(default_factory=list)
    """Those that compactions took out of it."""
    lines: list[int] = field(default_factory=list)
    """The latest of `Result.lines` in the context."""
    changes_and_waits: int = 0
    changes: int = 0
    """See `Step`."""

    change_or_wait_at: int = 0
    progress_at: int = 0
    denied_at: int = 0
    compacted_at: int = 0
    """The calls that last changed or waited, made progress, were denied and came before a compaction."""
    reply_at: int = 0
    """The latest call that was sent with all earlier results in view. Those after it share its reply."""
    last_at: float = 0.0

    streak: int = 0
    waits: int = 0
    sweep: int = 0
    compactions: int = 0
    """Wasted calls, waits, pages read again and compactions, each since the last progress."""
    wait_seconds: float = 0.0
    """The time since the last progress."""
    dead_waits: int = 0
    """Waits since the last sign of life."""
    compactions_since_edit: int = 0
    waste: int = 0
    waste_seconds: float = 0.0
    """The turn's wasted calls and their time, less what progress has drained."""

    def compacted(self) -> None:
        """Fetching again what a compaction dropped is no waste, until that is all that happens."""
        self.compactions += 1
        self.compactions_since_edit += 1
        self.compacted_at = self.steps[-1].number if self.steps else 0
        if self.compactions < BARREN_COMPACTIONS:
            self.forgotten, self.seen = (self.forgotten + self.seen)[-_MAX_SEEN:], []
            self.lines = []
            if self.files:
                self.files.paged = {}

    def see(self, digest: str) -> tuple[bool, bool]:
        """Take in a result, and say whether it was in the context already, and whether it is new."""
        if not digest:
            return False, False
        in_context = digest in self.seen
        if in_context:
            self.seen.remove(digest)
        self.seen.append(digest)
        del self.seen[:-_MAX_SEEN]
        return in_context, not in_context and digest not in self.forgotten

    def see_lines(self, lines: list[int]) -> int:
        """Take in a result's lines, and say how many are new."""
        new = set(lines).difference(self.lines) if lines else set()
        self.lines += sorted(new)
        del self.lines[:-_MAX_LINES]
        return len(new)

    def count_change_or_wait(self, number: int, *, changed: bool) -> None:
        self.changes_and_waits, self.change_or_wait_at = self.changes_and_waits + 1, number
        self.changes += changed

    def last(self, call: Call) -> Step | None:
        for step in reversed(self.steps):
            if step.key == call.key:
                return step
        return None

    def since(self, step: Step) -> list[Step]:
        """The steps that finished after this one."""
        numbers = [each.number for each in self.steps]
        return self.steps[numbers.index(step.number) + 1 :]

    def met(self, symptom: str) -> list[Step]:
        return [step for step in self.steps if step.symptom == symptom]

    def failed_edits(self) -> list[Step]:
        """Since the last change, and the last new look at anything."""
        return [
            step
            for step in self.steps
            if step.is_failed_edit and step.changes == self.changes and step.number >= self.progress_at
        ]

    def repeats(self, call: Call) -> int:
        return sum(step.key == call.key and self.still_stands(step) for step in self.steps)

    def retries(self, symptom: str) -> list[Step]:
        """The attempts that this failure has outlasted, since a call that showed it last came out well."""
        met = self.met(symptom)
        keys = {step.key for step in met}
        well = [step.number for step in self.steps if step.key in keys and not step.shows_failure]
        return [step for step in met if step.retried and step.number > max(well, default=0)]

    def most_retries(self) -> int:
        symptoms = {step.symptom for step in self.steps if step.retried}
        return max((len(self.retries(symptom)) for symptom in symptoms), default=0)

    def is_retry(self, call: Call, symptom: str) -> bool:
        """Whether this call, if it ends in a failure that was met before, is one more attempt at that."""
        met = self.met(symptom)
        if not met or call.kind == Kind.EDIT or (call.sleeps and not call.brief):
            return False
        between = self.since(met[-1])
        if any(step.moved for step in between):
            return False  # the work is getting somewhere, and this failure is not its subject
        if any(step.program == call.program and not step.shows_failure for step in between):
            return False  # the tool works, and some of its targets do not
        if edits := [step.edit for step in between if step.edit]:
            return Edit.REWRITE in edits  # work that moves on from place to place is not about this failure
        is_plain_repeat = any(step.key == call.key and step.changes == self.changes for step in met)
        return not is_plain_repeat and not any(step.waited for step in between)

    def still_stands(self, step: Step) -> bool:
        """Whether the agent has no reason to expect another result from this step's call."""
        if step.changes_and_waits != self.changes_and_waits:
            return False
        # To look again between other work is polling. A failure, though, does not mend itself.
        is_lasting = (step.kind == Kind.EDIT and bool(step.file)) or (step.shows_failure and not step.pending)
        return is_lasting or self.progress_at <= step.number

    def has_only_waited_since(self, step: Step) -> bool:
        return step.changes == self.changes and step.changes_and_waits != self.changes_and_waits

    def is_routine(self, step: Step, before: Step) -> bool:
        """See `Step.routine`. `before` is the last run of the same call."""
        if (before.symptom or before.digest) != (step.symptom or step.digest):
            return False
        between = self.since(before)
        edits = [each.edit for each in between if each.edit]
        if not step.is_look and (Edit.REWRITE in edits or (step.shows_failure and not edits)):
            return bool(edits) and any(each.moved for each in between)
        work = max(sum([each.progress for each in between]), step.changes - before.changes)
        is_regular = len(between) < _POLL_GAP or sum([each.key == step.key for each in self.steps]) > 2
        is_after_edit = any(each.edit and each.progress for each in between)
        return is_regular and (is_after_edit or 2 * work >= len(between) > 0)

    def is_circling_case(self, config: Config) -> bool:
        """Whether the latest call is stale, and enough others are. Plain waste has its own rule first."""
        if not self.steps[-1].stale:
            return False
        stale = [step.wasted for step in self.steps if step.stale]
        return len(stale) > config.no_progress or 3 * stale.count(False) > config.no_progress

    def is_retrying_case(self, config: Config) -> bool:
        """Whether the latest call is one more stale check of edits, with no result having moved meanwhile."""
        if not (self.steps[-1].stale and self.steps[-1].is_check and any(step.edit for step in self.steps)):
            return False
        since_moved = takewhile(lambda step: not step.moved, reversed(self.steps))
        return sum([step.stale and step.is_check for step in since_moved]) >= config.fail_count

    def has_open_denial(self) -> bool:
        """Whether a call has been denied since the last change or wait."""
        return self.denied_at > self.change_or_wait_at
