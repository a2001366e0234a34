"""A whole run: the command once, or round after round until the check passes."""

import json
import signal
import time
from dataclasses import dataclass, field
from pathlib import Path

from breaker.errors import BreakerError
from breaker.features import briefing
from breaker.model.wording import count, dollars
from breaker.run import check, notes, preflight, report, supervisor
from breaker.run.outcome import (
    CANNOT_EXECUTE,
    HALTED_STATUS,
    NOT_FOUND,
    UNPROTECTED_STATUS,
    Limits,
    Outcome,
    Result,
    Round,
    Stop,
    Unprotected,
    Until,
    time_is_up,
)
from breaker.run.prompt_input import RepeatedInput
from breaker.run.supervisor import Supervisor, Tell
from breaker.run.work_tree import WorkTree
from breaker.store.paths import find_checkout

IDLE_ROUNDS = 3
# The agent gets one round to mend a check that cannot start.
UNSTARTED_CHECKS = 2


@dataclass(kw_only=True)
class Run:
    command: list[str]
    project: Path
    limits: Limits
    until: Until | None
    tell: Tell
    rounds: list[Round] = field(default_factory=list)

    def carry_out(self) -> Result:
        """Every ending is a result, and has been told."""
        try:
            for note in preflight.check(self.project, self.limits, time.time()):
                self.tell(note)
            if self.until:
                check.validate(self.until.command)
            with supervisor.opened(self.command, self.limits, self.tell) as agent:
                return self._repeat(agent, self.until) if self.until else self._once(agent)
        except Unprotected as error:
            what = "No further round" if self.rounds else "Nothing"
            reason = f"{what} was started, as the run would be unprotected. {error}"
            result = Result(Outcome.UNPROTECTED, UNPROTECTED_STATUS, reason)
        except BreakerError as error:
            result = Result(Outcome.UNPROTECTED, 1, str(error))
        except OSError as error:
            reason = f"The run failed: {error}. Check the path, its permissions and the free disk space."
            result = Result(Outcome.UNPROTECTED, 1, reason)
        self.tell(result.reason)
        return result

    def _once(self, agent: Supervisor) -> Result:
        done = agent.run(number=1)
        self.rounds.append(done.round)
        for line in done.lines:
            self.tell(line)
        if (number := agent.signals.interruption) and done.round.result.outcome == Outcome.FINISHED:
            return _interrupted(number, status=done.round.result.status)
        return done.round.result

    def _repeat(self, agent: Supervisor, until: Until) -> Result:
        tree, stdin = WorkTree(find_checkout(Path.cwd()).resolve()), RepeatedInput()
        while not (result := self._ending(agent, until)):
            self._play_round(agent, until, tree, stdin)
            self.tell(report.round_line(self.rounds[-1]))
        self.tell(report.summary(result, self.rounds, time.time() - agent.began))
        return result

    def _play_round(self, agent: Supervisor, until: Until, tree: WorkTree, stdin: RepeatedInput) -> None:
        path = agent.folder / "notes.json"
        path.write_text(json.dumps(notes.for_next_round(self.project, until.command, self.rounds)))
        number = len(self.rounds) + 1
        env = {"BREAKER_RUN_UNTIL": "last" if number == until.max_rounds else "1", briefing.NOTES: str(path)}
        with stdin.from_the_start() as given:
            done = agent.run(number, env, given)
        self.rounds.append(this := done.round)
        changed = tree.changes()
        # Also after a halt or at a cap: the work may be done, and the check costs nothing.
        if not (_cannot_go_on(this) or agent.signals.interruption or agent.seconds_left <= 0):
            seconds = min(until.check_seconds, agent.seconds_left)
            this.check = check.run(until.command, seconds, agent.family, agent.signals)
            # What the check writes also changes when the agent runs it. But a formatter rewrites real edits.
            changed -= tree.changes() - {path.resolve() for path in done.edited}
        this.changed = sorted(str(path.relative_to(tree.root)) for path in changed)

    def _ending(self, agent: Supervisor, until: Until) -> Result | None:
        last = self.rounds[-1] if self.rounds else None
        if last and last.check and last.check.status == 0:
            return Result(Outcome.PASSED, 0, "The check passed.")
        if number := agent.signals.interruption:
            return _interrupted(number, status=-number)
        if last and (_cannot_go_on(last) or last.result.outcome == Outcome.BUDGET):
            return last.result
        stop = self._cap_reached(agent) or _lack_of_progress(self.rounds)
        if not stop and len(self.rounds) == until.max_rounds:
            stop = Stop(Outcome.BUDGET, f"The run has used its {count(len(self.rounds), 'round')}.")
        return Result(stop.outcome, HALTED_STATUS, stop.reason) if stop else None

    def _cap_reached(self, agent: Supervisor) -> Stop | None:
        usd, cap = sum(each.usd for each in self.rounds), self.limits.max_usd
        if cap is not None and round(usd - cap, 9) >= 0:
            reason = f"This run has used about {dollars(usd)} of its {dollars(cap)} budget."
            return Stop(Outcome.BUDGET, reason)
        return time_is_up(self.limits) if agent.seconds_left <= 0 else None


def _cannot_go_on(last: Round) -> bool:
    """The agent was unprotected, or never started."""
    return last.result.outcome == Outcome.UNPROTECTED or not last.sessions


def _lack_of_progress(rounds: list[Round]) -> Stop | None:
    checks = [each.check for each in rounds if each.check]
    unstarted = [each for each in checks[-UNSTARTED_CHECKS:] if each.status in (CANNOT_EXECUTE, NOT_FOUND)]
    if len(unstarted) == UNSTARTED_CHECKS:
        reason = f"The check could not start, {UNSTARTED_CHECKS} rounds running. Correct --until."
        return Stop(Outcome.NO_PROGRESS, reason)
    idle = [each for each in rounds[-IDLE_ROUNDS:] if not each.changed]
    # The first of them is compared with the round before it.
    if len(idle) == IDLE_ROUNDS and len({each.fingerprint for each in checks[-IDLE_ROUNDS - 1 :]}) == 1:
        reason = f"Neither the work tree nor the check's result changed in {IDLE_ROUNDS} rounds."
        return Stop(Outcome.NO_PROGRESS, reason)
    return None


def _interrupted(number: int, status: int) -> Result:
    return Result(Outcome.HALTED, status, f"The run was interrupted by {signal.Signals(number).name}.")
