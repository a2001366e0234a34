"""Across turns and sessions, the same prompt ending the same way with nothing changed is a loop."""

import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from breaker.describe.noise import mask
from breaker.features.context import Context
from breaker.model.calls import Status
from breaker.model.config import Mode
from breaker.model.events import Finished, Incident, Prompted, Rerun, Reset, Started, Stopped
from breaker.model.hashes import digest
from breaker.model.incidents import Action, Scope
from breaker.model.wording import quote
from breaker.state.lap import Lap, Origin
from breaker.store import git, user_store

TIMES = 5
_KIND = "rerun "
_REMEMBERED = 64
_KEPT_SECONDS = 8 * 86400
_RETRY_SECONDS = 3600
"""The cause may lie outside the project, so after this long a stopped prompt gets one more try."""
_SHORT_REPLY = 400


@dataclass
class _Memory:
    """How the last laps of one prompt went."""

    times: int = 0
    usd: float = 0.0
    at: float = 0.0
    ending: str = ""
    tree: str = ""
    failure: str = ""
    hopeless: bool = False
    """They fail, or call no tool. A quiet check may well find something one day."""
    seen: list[str] = field(default_factory=list)


def on_event(context: Context) -> None:
    if context.saw(Reset):
        user_store.drop(_KIND, context.project)
    if not context.request.from_hook or os.environ.get("BREAKER_RUN_UNTIL"):  # rounds have their own rule
        return
    for record in context.records[:]:
        lap = context.checkpoint.lap
        match record:
            case Finished() if record.result.status in (Status.OK, Status.FAILED) and not record.call.ignored:
                lap.add(record.call, record.result)
            case Started():
                context.checkpoint.lap = Lap(origin=Origin.LAUNCH)
            case Prompted(agent="") if record.human or (lap.origin is Origin.RESTART and not lap.calls):
                _begin(context, record)
            case Stopped(agent="") if not context.verdict.halt:
                _end(context, record.said)
            case Incident(agent="", action=Action.HALT, scope=Scope.LOOP):
                _end(context, "")


def _begin(context: Context, prompt: Prompted) -> None:
    last = context.checkpoint.lap
    is_launch = last.origin is Origin.LAUNCH and not last.key and context.request.headless
    origin = Origin.SCHEDULE if not prompt.human else Origin.LAUNCH if is_launch else Origin.PERSON
    # What a machine submits within a session gets a fresh start whenever the person speaks.
    key = digest(mask(prompt.text.strip()) if prompt.human else f"{prompt.text} {_turn(context)}")
    context.checkpoint.lap = Lap(key=key, origin=origin, usd_before=context.session.ledger.budget_usd)
    memory = _load(context, key)
    is_stuck = memory.times >= TIMES and memory.hopeless and context.now - memory.at < _RETRY_SECONDS
    may_stop = origin is not Origin.PERSON and context.config.mode is Mode.BRAKE
    if is_stuck and may_stop and memory.tree == _tree(context):
        context.judge(_rerun(key, memory, stop=True))


def _end(context: Context, said: str) -> None:
    lap, usd = context.checkpoint.lap, context.session.ledger.budget_usd
    context.checkpoint.lap = Lap(key=digest(_turn(context)), origin=Origin.RESTART, usd_before=usd)
    key = lap.key or context.checkpoint.lap.key
    memory = _load(context, key)
    # A model rewords "all done" each time. Samples that someone asks for are only the same word for word.
    by_machine = lap.origin in (Origin.RESTART, Origin.SCHEDULE)
    ending = (
        lap.ending if lap.calls else digest("" if by_machine and len(said) < _SHORT_REPLY else mask(said))
    )
    tree = _tree(context) if memory.times else ""
    if not (ending == memory.ending and memory.tree in ("", tree) and lap.is_old_news(memory.seen)):
        memory.times, memory.usd = int(lap.origin is Origin.RESTART), 0.0  # the turn before it counts too
    memory.times += 1
    memory.usd += max(usd - lap.usd_before, 0)
    memory.at, memory.ending, memory.tree = context.now, ending, tree
    memory.failure, memory.hopeless = lap.failure, bool(lap.failure) or not lap.calls
    memory.seen = list(dict.fromkeys(lap.results + lap.changes + memory.seen))[:_REMEMBERED]
    user_store.put(_KIND + key, context.project, asdict(memory), until=context.now + _KEPT_SECONDS)
    stop = memory.hopeless and lap.origin is Origin.RESTART
    if memory.times == TIMES or (memory.times > TIMES and stop):
        context.judge(_rerun(key, memory, stop=stop))


def _rerun(key: str, memory: _Memory, *, stop: bool) -> Rerun:
    ending = f'in the same failure: "{quote(memory.failure)}"' if memory.failure else "the same way"
    ending = "with no tool call" if memory.hopeless and not memory.failure else ending
    return Rerun(key=key, times=memory.times, usd=memory.usd, ending=ending, stop=stop)


def _load(context: Context, key: str) -> _Memory:
    return _Memory(**user_store.get(_KIND + key, context.project) or {})


def _turn(context: Context) -> str:
    return f"{context.request.session} {context.session.turn}"


def _tree(context: Context) -> str:
    return git.state(Path(context.request.folder))
