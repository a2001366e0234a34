"""From a run's heartbeats to the decision to end it. It is told the time, and ends nothing itself."""

import os
from collections.abc import Callable

from breaker.features.heartbeat import Beat
from breaker.model.wording import dollars, duration, quote

FIRST_HOOK_SECONDS = 30
# A halted agent may end by itself, and print its result. After a subagent's halt, its parent gets to reply.
GRACE_SECONDS = 5
PARENT_GRACE_SECONDS = 60
NO_HOOKS = "THIS RUN IS NOT PROTECTED: no hook has fired. `breaker doctor` says why."


class Monitor:
    def __init__(
        self, warn: Callable[[str], None], max_usd: float | None, stall_seconds: float | None
    ) -> None:
        self.reason = ""
        """Why the run counts as halted; empty while it does not."""
        self.denial = ""
        """The latest denial."""
        self.sessions: dict[tuple[str, str], Beat] = {}
        """The latest beat of each."""
        self._warn, self._max_usd, self._stall_seconds = warn, max_usd, stall_seconds
        self._clock = self._silent_since = 0.0
        self._deadline = float("inf")
        self._spent: dict[tuple[str, str], float] = {}
        self._sizes: dict[str, int] = {}
        self._warned: set[str] = set()

    @property
    def must_end(self) -> bool:
        return self._clock >= self._deadline

    def hear(self, beat: Beat) -> None:
        key = beat.harness, beat.session
        # A session's first beat holds what it spent before this run, or took over from a cleared session.
        self._spent[key] = self._spent.get(key, 0) + max(beat.usd - self.sessions.get(key, beat).usd, 0)
        self.sessions[key] = beat
        self._silent_since = self._clock
        self._sizes |= {path: 0 for path in beat.transcripts if path not in self._sizes}
        self.denial = beat.denial or self.denial
        if beat.halt:  # a second one means that the agent takes no notice
            self._halt(beat.halt, 0 if self.reason else PARENT_GRACE_SECONDS if beat.agent else GRACE_SECONDS)
        if self._max_usd is not None:
            self._check_spending(beat, self._max_usd)

    def pass_time(self, seconds: float) -> None:
        self._clock += seconds
        if not self.sessions:
            # Without hooks, a tool that runs cannot be told from a model that is silent.
            if self._clock >= FIRST_HOOK_SECONDS:
                self._warn_once(NO_HOOKS)
        elif self._stall_seconds is not None:
            self._check_silence(self._stall_seconds)

    def _check_spending(self, beat: Beat, max_usd: float) -> None:
        """The hook holds each session to the budget. This holds a run of several sessions to it."""
        for model in beat.unpriced:
            self._warn_once(
                f"--max-usd CANNOT COUNT {quote(model)}, which has no price. Set `prices` in the config."
            )
        spent = sum(self._spent.values())
        if len(self._spent) > 1 and spent >= max_usd and beat.running and not beat.resting:
            fact = f"Its {len(self._spent)} sessions have used about {dollars(spent)} of {dollars(max_usd)}."
            self._halt(f"breaker halted this run (D5, budget): {fact}", 0)

    def _check_silence(self, limit: float) -> None:
        sizes = {path: _size(path) for path in self._sizes}
        beats = self.sessions.values()
        awaited = [beat for beat in beats if not beat.resting]
        if sizes != self._sizes or not awaited or any(beat.running for beat in awaited):
            self._sizes, self._silent_since = sizes, self._clock
        elif self._clock - self._silent_since >= limit:
            self._halt(
                f"The run stalled: the model was silent for {duration(limit)}, with no tool running.", 0
            )

    def _halt(self, reason: str, grace: float) -> None:
        self.reason = self.reason or reason
        self._deadline = min(self._deadline, self._clock + grace)

    def _warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self._warn(text)


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except (OSError, ValueError):
        return 0
