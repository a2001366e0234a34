"""What one agent's calls have brought lately."""

from __future__ import annotations

from breaker.lean.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.config import Config
    from breaker.core.events import Finished
    from breaker.core.state import Flight


class Step(Record):
    number: int
    key: str
    digest: str
    failed: bool


class History(Record):
    steps: list[Step] = []

    def record(self, event: Finished, flight: Flight, config: Config) -> bool:
        """Take in a result, and say whether it was progress."""
        call, result = event.call, event.result
        is_new = all(step.digest != result.digest for step in self.steps)
        if call.kind == "edit" and result.status == "ok":
            self.steps = []
        failed = result.status == "failed"
        self.steps.append(Step(number=call.number, key=call.key, digest=result.digest, failed=failed))
        del self.steps[: -config.repeat_window]
        return is_new

    def start_turn(self) -> None:
        """A person has spoken: no earlier call counts against the agent."""
        self.steps = []

    def compacted(self) -> None:
        """The context was compacted. The history stays."""
