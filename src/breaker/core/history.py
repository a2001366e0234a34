"""What one agent's calls have brought in this turn."""

from __future__ import annotations

from breaker.core.files import Files
from breaker.core.steps import Outcome, Step
from breaker.lean.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.config import Config
    from breaker.core.events import Call, Finished
    from breaker.core.state import Flight

BARREN_COMPACTIONS = 3

_MAX_STEPS = 40
_MAX_SEEN_CHARS = 13 * 128
_MAX_THINKING_SECONDS = 300


class History(Record):
    files: Files | None = None
    steps: list[Step] = []
    seen: str = ""
    """The digests of the latest results in the context. One string loads faster than a list."""
    forgotten: str = ""
    """Those that compactions took out of it."""
    era: int = 0
    changes: int = 0
    """See `Step`."""

    era_at: int = 0
    progress_at: int = 0
    moved_at: int = 0
    denied_at: int = 0
    """The calls that began the era, last made progress, saw things change (`Step.moved`) and were denied."""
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

    def record(self, event: Finished, flight: Flight, config: Config) -> bool:
        """Take in a result, and say whether it makes up for earlier denials."""
        from breaker.core import evidence, progress

        call, result = event.call, event.result
        if flight.at >= self.last_at:
            self.reply_at = call.number
        seconds = self._clock(event, flight, config)
        if call.ignored or result.status in ("refused", "cancelled"):
            result.outcome = Outcome()
            if call.ignored and (call.change or call.sleeps):
                self.begin_era(call, changed=bool(call.change))
            return False
        if result.status == "failed" and not (result.symptom or result.pending):
            result.symptom, result.confirms = result.digest, False  # flagged after its text was summarised
        step, outcome = progress.assess(self, call, result)
        evidence.track(self, call, result, step)
        result.outcome, step.rejected = outcome, step.failed and not flight.deniable
        self.steps.append(step)
        del self.steps[: -max(_MAX_STEPS, config.repeat_window, config.repeat_count, 3 * config.fail_count)]
        self._count(step, outcome)
        self._count_waste(outcome, seconds, config)
        # While a failure outlasts the edits, one more edit is only another attempt.
        return outcome.progress and not (call.kind == "edit" and self._is_stuck(config))

    def start_turn(self, at: float = 0.0) -> None:
        """A person has spoken: no earlier call counts against the agent."""
        self.__dict__ = vars(History(last_at=at))

    def compacted(self) -> None:
        """Fetching again what a compaction dropped is no waste, until that is all that happens."""
        self.compactions += 1
        self.compactions_since_edit += 1
        if self.compactions < BARREN_COMPACTIONS:
            self.forgotten, self.seen = (self.forgotten + self.seen)[-_MAX_SEEN_CHARS:], ""
            if self.files:
                self.files.paged = {}

    def see(self, digest: str) -> tuple[bool, bool]:
        """Take in a result, and say whether it was in the context already, and whether it is new."""
        if not digest:
            return False, False
        in_context = digest in self.seen
        self.seen = f"{self.seen.replace(' ' + digest, '')} {digest}"[-_MAX_SEEN_CHARS:]
        return in_context, not in_context and digest not in self.forgotten

    def begin_era(self, call: Call, *, changed: bool) -> None:
        self.era, self.era_at = self.era + 1, call.number
        self.changes += changed

    def last(self, call: Call) -> Step | None:
        return next((step for step in reversed(self.steps) if step.key == call.key), None)

    def since(self, step: Step) -> list[Step]:
        """The steps that finished after this one."""
        numbers = [each.number for each in self.steps]
        return self.steps[numbers.index(step.number) + 1 :]

    def met(self, symptom: str) -> list[Step]:
        return [step for step in self.steps if step.symptom == symptom]

    def futile(self, symptom: str) -> list[Step]:
        return [step for step in self.met(symptom) if step.points]

    def still_stands(self, step: Step) -> bool:
        """Whether the agent has no reason to expect another result from this step's call."""
        if step.era != self.era:
            return False
        if (step.for_effect or step.pending) and self.progress_at > step.number:
            return False
        return step.shows_failure or self.moved_at <= step.number

    def has_open_denial(self) -> bool:
        """Whether a call has been denied since the last change or wait."""
        return self.denied_at > self.era_at

    def _is_stuck(self, config: Config) -> bool:
        latest = next((step for step in reversed(self.steps) if step.symptom), None)
        return latest is not None and len(self.futile(latest.symptom)) >= config.fail_count

    def _count(self, step: Step, outcome: Outcome) -> None:
        if outcome.progress:
            self.progress_at, self.waits, self.sweep, self.compactions = step.number, 0, 0, 0
            self.moved_at = step.number if step.moved else self.moved_at
        else:
            self.waits += step.waited
            self.sweep += outcome.swept
        if outcome.edited:
            self.compactions_since_edit = 0

    def _count_waste(self, outcome: Outcome, seconds: float, config: Config) -> None:
        if outcome.wasted or config.strict:
            self.streak = 0 if config.strict and outcome.edited else self.streak + 1
            self.waste += 1
            self.waste_seconds += seconds
        elif outcome.progress:
            self.streak = 0
            self.waste_seconds -= self.waste_seconds / max(self.waste, 1)
            self.waste = max(self.waste - 1, 0)

    def _clock(self, event: Finished, flight: Flight, config: Config) -> float:
        """The time that the call took, with the model's thinking before it. A long gap is idleness."""
        since, self.last_at = self.last_at or flight.at, max(self.last_at, event.at)
        if not config.strict and flight.asked:
            return 0.0
        if not config.strict and flight.at - since > _MAX_THINKING_SECONDS:
            since = flight.at
        return max(event.at - since, 0.0)
