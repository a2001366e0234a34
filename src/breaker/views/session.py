"""One session at a glance: what it is doing, its circuit, and its burn against its budgets."""

import os
from collections.abc import Iterator
from itertools import islice

from breaker.core import circuit, detectors, events
from breaker.core.config import Config
from breaker.core.messages import still_halted
from breaker.core.state import Session
from breaker.core.wording import count, dollars, quote, tokens
from breaker.lean.record import Record, decode
from breaker.store import files, journal
from breaker.views.lines import Line, labelled
from breaker.views.log import detector_name
from breaker.views.lookup import header
from breaker.views.times import ago

QUIET_SECONDS = 1800
"""A harness that is killed never says that its session ended. After this long, assume so."""
_LONGEST_CALL_SECONDS = 6 * 3600
_TAIL = 120
_ACTIVITIES: dict[type[events.Event], str] = {
    events.Started: "idle",
    events.Stopped: "idle",
    events.Interrupted: "idle",
    events.Ended: "ended",
    events.Asked: "waiting for permission",
    events.Prompted: "working",
    events.Attempted: "working",
    events.Finished: "working",
}


class Glance(Record):
    harness: str
    id: str
    state: Session
    tail: list[events.Event]
    """The journal's last records, newest first."""
    activity: str
    active_at: float

    def is_running(self, now: float) -> bool:
        in_call = any(not flight.denied for agent in self.state.agents.values() for flight in agent.in_flight)
        patience = _LONGEST_CALL_SECONDS if in_call and self.activity != "idle" else QUIET_SECONDS
        return self.activity != "ended" and now - self.active_at < patience


def glance(path: str, config: Config) -> Glance | None:
    if not (opened := header(path)):
        return None
    tail = list(_tail(path))
    telling = (each for each in tail if type(each) in _ACTIVITIES)
    last = next((each for each in telling if not (each.agent and isinstance(each, events.Stopped))), opened)
    state = journal.peek(path, config)
    activity = _ACTIVITIES.get(type(last), "idle")
    return Glance(
        harness=opened.harness,
        id=opened.session,
        state=state,
        tail=tail,
        activity="idle" if state.halt and activity == "working" else activity,
        active_at=last.at,
    )


def last_activity(path: str) -> float:
    """When a hook last wrote to a journal. `breaker reset` writes to it too, and is no hook."""
    times = (event.at for event in _tail(path) if type(event) in _ACTIVITIES)
    return next(times, 0) or os.path.getmtime(path)


def lately(project: str, config: Config, now: float, seconds: float = _LONGEST_CALL_SECONDS) -> list[Glance]:
    """The sessions whose journals were written in that time, the latest first."""
    found = []
    for path in journal.paths(project):
        try:
            if now - os.path.getmtime(path) > seconds:
                break
            found.append(glance(path, config))
        except FileNotFoundError:
            continue  # pruned meanwhile
    return list(filter(None, found))


def latest(journals: list[str], config: Config) -> Glance | None:
    return next(filter(None, (glance(path, config) for path in journals)), None)


def describe(seen: Glance, name: str, config: Config, now: float) -> list[Line]:
    state = seen.state
    activity = seen.activity if seen.activity == "ended" or seen.is_running(now) else "last heard of"
    when = f"{activity}{', ' if seen.is_running(now) else ' '}{ago(seen.active_at, now)}"
    parts = quote(f"{seen.harness} {name}"), quote(state.model), count(state.calls, "call"), when
    return [
        Line(label="Session", text=" · ".join(filter(None, parts))),
        *labelled("Circuit", [circuit_line(state, config)]),
        *labelled("Burn", _burn(state, config)),
    ]


def is_tripped(state: Session, config: Config) -> bool:
    return circuit_line(state, config).tone != "good"


def circuit_line(state: Session, config: Config) -> Line:
    probe = events.Prompted(human=False)
    if halt := circuit.holding_halt(state, probe, config):
        return Line(text=still_halted(halt)[1].removeprefix("breaker "), tone="bad")
    for _, finding in detectors.run(detectors.BUDGETS, state, probe, config):
        if config.mode == "brake":
            return Line(text=f"over budget, so every call is denied. {finding.fact}", tone="bad")
        return Line(text=f"over budget, which warn mode allows. {finding.fact}", tone="warning")
    if halt := state.halt or state.subagent_halt:
        who = "a subagent was" if halt.agent else "was"
        return Line(text=f"{who} halted at call {halt.call} ({detector_name(halt.detector)})", tone="warning")
    if strikes := max((agent.strikes for agent in state.agents.values()), default=0):
        text = f"{count(strikes, 'denial')} with no progress since; {circuit.STRIKES_TO_HALT} halt the turn"
        return Line(text=text, tone="warning")
    return Line(text="clear", tone="good")


def _burn(state: Session, config: Config) -> list[Line]:
    ledger = state.ledger
    if not ledger.input + ledger.output + ledger.cache_read + ledger.cache_write:
        lines = [Line(text="no token counts from the harness so far", tone="quiet")]
    else:
        lines = [
            *_dollar_lines(state, config),
            _gauge(ledger.budget_tokens, config.session_tokens, "tokens", config),
            _gauge(ledger.turn_tokens, config.turn_tokens, "tokens in this turn", config),
        ]
    calls = f"{state.turn_calls:,}"
    limit = config.turn_calls if config.enabled("D4") else None
    lines.append(_against(calls, state.turn_calls, limit, f"{limit or 0:,}", "calls in this turn", config))
    if ledger.forgiven_tokens:
        before = f"{dollars(ledger.forgiven_usd)} and " if ledger.forgiven_usd else ""
        lines.append(Line(text=f"and {before}{tokens(ledger.forgiven_tokens)} tokens before", tone="quiet"))
    return lines


def _dollar_lines(state: Session, config: Config) -> list[Line]:
    ledger, limit = state.ledger, config.session_usd if config.enabled("D5") else None
    lines = []
    if ledger.usd or not ledger.unpriced:
        used = ledger.budget_usd
        amount = "under $0.01" if 0 < used < 0.005 else dollars(used)
        amount = f"at least {dollars(max(used, 0.01))}" if ledger.unpriced and used >= 0.005 else amount
        lines.append(_against(amount, used, limit, dollars(limit or 0), "at list prices", config))
    if ledger.unpriced:
        models = ", ".join(quote(model) or "an unnamed model" for model in ledger.unpriced)
        text = f"unpriced: {models}. The dollar budget cannot count it; set `prices` in the config."
        lines.append(Line(text=text, tone="warning"))
    return lines


def _gauge(used: int, limit: int | None, unit: str, config: Config) -> Line:
    limit = limit if config.enabled("D5") else None
    return _against(tokens(used), used, limit, tokens(limit or 0), unit, config)


def _against(amount: str, used: float, limit: float | None, most: str, unit: str, config: Config) -> Line:
    if limit is None:
        return Line(text=f"{amount} {unit} (no budget)")
    percent = int(100 * used / limit + 1e-9)
    tone = "bad" if percent >= 100 else "warning" if 0 < config.soft_pct <= percent else ""
    return Line(text=f"{amount} of {most} {unit} ({percent}%)", tone=tone)


def _tail(path: str) -> Iterator[events.Event]:
    for line in islice(files.lines_backwards(path), _TAIL):
        try:
            record = decode(line)
        except (ValueError, TypeError):
            continue
        if isinstance(record, events.Event):
            yield record
