"""From a run's heartbeats to what must be ended, and when. It is told the time, and ends nothing itself."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from breaker.features.heartbeat import Beat, Moment
from breaker.model.incidents import Scope
from breaker.model.wording import duration, quote
from breaker.run.launches import ADAPTERS
from breaker.run.outcome import Limits, Outcome, Stop
from breaker.spend.prices import CAUTIOUS_IN_WORDS

# A halted agent may end by itself, and print its result. After a subagent's halt, its parent gets to reply.
GRACE_SECONDS = 5
PARENT_GRACE_SECONDS = 60
# Transcripts are written late.
TRANSCRIPT_SECONDS = 3
# Once one of these caps is spent, no session of the run can go on.
_SHARED = {Scope.RUN, Scope.DAY, Scope.PLAN}


@dataclass
class Session:
    latest: Beat
    process: int | None = None
    """The harness's: the nearest that two hooks in a row descend from."""
    first_call_at: float | None = None
    has_transcript: bool = False
    ended: bool = False

    @property
    def awaits_model(self) -> bool:
        at_rest = self.latest.moment in (Moment.TURN_END, Moment.SESSION_END) or self.latest.paused
        return not at_rest and not self.ended


@dataclass
class Halt:
    beat: Beat
    """The first that told of it, or one that tells of the run's cap."""
    process: int | None
    deadline: float
    turn_ended: bool = False


class Monitor:
    def __init__(self, limits: Limits, tell: Callable[[str], None]) -> None:
        self.stop: Stop | None = None
        self.sessions: dict[str, Session] = {}
        self.halted: dict[str, str] = {}
        """Why, for each session that was."""
        self.spent_budget = ""
        """Why a session was halted, if one was at a budget of its own."""
        self.denial = ""
        """The latest denial."""
        self._limits, self._tell = limits, tell
        self._clock = self._silent_since = 0.0
        self._halts: dict[tuple[str, int | None], Halt] = {}
        self._sizes: dict[str, int] = {}
        self._told: set[str] = set()

    @property
    def has_halts_pending(self) -> bool:
        return bool(self._halts)

    def hear(self, beat: Beat) -> None:
        session = self.sessions.setdefault(beat.session, Session(beat))
        if session.latest is not beat:
            shared = (pid for pid in beat.ancestry if pid in session.latest.ancestry)
            session.process = next(shared, session.process)
        session.latest, session.ended = beat, False
        if beat.moment == Moment.CALL and session.first_call_at is None:
            session.first_call_at = self._clock
        self._silent_since = self._clock
        self._sizes |= {path: 0 for path in beat.transcripts.values() if path not in self._sizes}
        self.denial = beat.denial or self.denial
        if beat.halt:
            self._note_halt(beat, session.process)
        if beat.paused:
            self._tell_once("Nothing is braked while breaker is paused. `breaker resume` ends the pause.")
        for model in beat.unpriced:
            self._tell_once(
                f"{quote(model)} has no known price, so it is counted at {CAUTIOUS_IN_WORDS}. "
                "`breaker config set prices` gives it the right one."
            )

    def pass_time(self, seconds: float) -> None:
        self._clock += seconds
        if self._limits.max_usd is not None:
            self._check_transcripts()
        if self._limits.stall_seconds is not None:
            self._check_silence(self._limits.stall_seconds)

    def take_due(self, is_alive: Callable[[int], bool]) -> list[tuple[int, str]]:
        """The process and id of each halted session that has had its time, unless that stops the run."""
        due = []
        for key, halt in list(self._halts.items()):
            if self._clock < halt.deadline and (halt.process is None or is_alive(halt.process)):
                continue
            del self._halts[key]
            self.sessions[halt.beat.session].ended = True
            if halt.beat.scope in _SHARED:
                self.stop = self.stop or Stop(Outcome.BUDGET, halt.beat.halt)
            elif halt.process is None:  # there is no telling its processes from the others
                self.stop = self.stop or Stop(Outcome.HALTED, halt.beat.halt)
            else:
                due.append((halt.process, halt.beat.session))
        return due

    def finish(self) -> None:
        """Every agent has exited, so there is nothing left to wait for."""
        self._limits = Limits(max_usd=self._limits.max_usd)
        self.pass_time(PARENT_GRACE_SECONDS)

    def _note_halt(self, beat: Beat, process: int | None) -> None:
        self.halted.setdefault(beat.session, beat.halt)
        if beat.scope == Scope.SESSION:
            self.spent_budget = self.spent_budget or beat.halt
        grace = PARENT_GRACE_SECONDS if beat.agent and beat.scope not in _SHARED else GRACE_SECONDS
        new = Halt(beat, process, self._clock + grace)
        halt = self._halts.setdefault((beat.session, process), new)
        if beat.scope in _SHARED and halt.beat.scope not in _SHARED:
            halt.beat = beat
        # It takes no notice if it tries another call, or goes on after the end of its turn.
        goes_on = halt is not new and (beat.moment == Moment.CALL or halt.turn_ended)
        if goes_on and beat.moment != Moment.SESSION_END:
            halt.deadline = self._clock
        halt.deadline = min(halt.deadline, new.deadline)
        halt.turn_ended |= beat.moment == Moment.TURN_END

    def _check_transcripts(self) -> None:
        """Hooks read what was spent from there, and with none they count nothing."""
        for session in self.sessions.values():
            if session.has_transcript or session.first_call_at is None:
                continue
            adapter = ADAPTERS.get(session.latest.harness)
            if adapter and not adapter.NEEDS_TRANSCRIPT:
                continue
            session.has_transcript = any(map(_size, session.latest.transcripts.values()))
            if not session.has_transcript and self._clock - session.first_call_at >= TRANSCRIPT_SECONDS:
                reason = (
                    f"A session of {session.latest.harness} writes no transcript, so --max-usd cannot count "
                    "what it spends. Let it save its sessions, or leave --max-usd out."
                )
                self.stop = self.stop or Stop(Outcome.UNPROTECTED, reason)

    def _check_silence(self, limit: float) -> None:
        sizes = {path: _size(path) for path in self._sizes}
        awaited = [session.latest for session in self.sessions.values() if session.awaits_model]
        if sizes != self._sizes or not awaited or any(beat.running for beat in awaited):
            self._sizes, self._silent_since = sizes, self._clock
        elif self._clock - self._silent_since >= limit:
            reason = f"The run stalled: the model was silent for {duration(limit)}, with no tool running."
            self.stop = self.stop or Stop(Outcome.STALLED, reason)

    def _tell_once(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self._tell(text)


def _size(path: str) -> int:
    try:
        return Path(path).stat().st_size
    except OSError, ValueError:
        return 0
