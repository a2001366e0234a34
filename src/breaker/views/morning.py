"""What `breaker` alone says: what the last day cost, what needs a decision, then the rest."""

from collections.abc import Iterator
from pathlib import Path

from breaker.audit.failures import failing_line
from breaker.audit.glance import Activity
from breaker.errors import BreakerError
from breaker.model.wording import count, cut, dollars, quote
from breaker.views import hints, places
from breaker.views.incidents import detector_name
from breaker.views.layout import Block, Cells, Fields, Line, Row, Span, Table, Tone, heading
from breaker.views.morning_data import Night, Recent
from breaker.views.times import ago
from breaker.views.watching import caps
from breaker.views.watching.session import State

_IN_FULL = 3
"""Halts beyond these get a row each."""
_ROWS = 10
_FEWEST_ROWS = 4
_ID_WIDTH = 18
_INDENT = "  "
_STATES = {
    State.HALTED: Span("halted", Tone.BAD),
    State.OVER_BUDGET: Span("over budget", Tone.WARNING),
    State.PAUSED: Span("paused", Tone.WARNING),
}


def screen(night: Night, width: int) -> Iterator[Block]:
    sessions = night.sessions
    yield Line(_totals(sessions), Tone.STRONG)
    if night.is_installed:
        yield Fields(_caps(night))
    waiting = sorted((each for each in sessions if each.needs_person), key=lambda each: not each.is_halted)
    if number := len(waiting) + len(night.faults):
        yield from heading(f"Needs you ({number:,})")
        for index, recent in enumerate(waiting[:_IN_FULL]):
            yield from [Line()] * bool(index)
            yield from _decision(recent, night)
        yield from [Line()] if waiting and number > len(waiting[:_IN_FULL]) else []
        yield from _table(waiting[_IN_FULL:], _ROWS, width)
        yield from (_fault(project, found, night) for project, found in night.faults.items())
    elif any(each.summary.watched for each in sessions):
        yield from (Line(), Line("Nothing needs you.", Tone.GOOD))
    if rest := sorted((each for each in sessions if not each.needs_person), key=_rank):
        yield from heading("The rest") if number else [Line()]
        yield from _table(rest, max(_ROWS - 3 * number, _FEWEST_ROWS), width)
    yield from (Line(), Line(_next(night), Tone.QUIET))


def _totals(sessions: list[Recent]) -> str:
    if not sessions:
        return "No sessions in the last 24 hours."
    projects = {each.place.project for each in sessions}
    text = f"Last 24 hours: {count(len(sessions), 'session')} in {count(len(projects), 'project')}"
    if usd := sum(each.usd for each in sessions):
        text += f", {dollars(usd)}{'+' * any(each.summary.unpriced for each in sessions)} at list prices"
    return text


def _caps(night: Night) -> list[Line]:
    in_use = {each.summary.harness for each in night.sessions if each.summary.watched}
    try:
        lines = caps.describe(night.config, night.now, in_use)
    except BreakerError as error:
        return [Line(str(error), Tone.BAD, "Day")]
    if usd := sum(each.usd for each in night.sessions if not each.summary.watched):
        lines.insert(1, Line(f"and {dollars(usd)} in unwatched ones, which no cap counts", Tone.QUIET))
    return lines


def _decision(recent: Recent, night: Night) -> Iterator[Block]:
    summary, logged = recent.summary, recent.logged_halt()
    when = ago(logged.at if logged else summary.ended, night.now)
    what = "halted" if recent.is_halted else "unreadable, active" if recent.trouble else "asked permission"
    about = " · ".join(filter(None, (places.label(recent.place), _cost(recent).strip("-"))))
    yield Row(
        [
            _name(recent),
            Span(f"  {what} {when}", Tone.BAD if recent.is_halted else Tone.WARNING),
            Span(f" · {about}"),
        ]
    )
    if summary.goal:
        yield Row([Span(_INDENT + summary.goal, Tone.QUIET)])
    if recent.trouble:
        yield Line(recent.trouble, label=_INDENT)
    elif recent.circuit and recent.circuit.scope and recent.project:
        fact = (
            f"{detector_name(logged.detector)}: {quote(logged.fact, 300)}"
            if logged
            else recent.circuit.line.text
        )
        yield Line(fact, label=_INDENT)
        if logged and (line := failing_line(logged, recent.transcripts)):
            yield Line(f"> {line}", Tone.WARNING, _INDENT)
        yield Line(hints.way_on(recent.circuit.scope, recent.name), label=_INDENT)
        if command := hints.resume(summary.harness, summary.session, recent.place.folder):
            yield Line(command, Tone.ACCENT, _INDENT)
    else:
        yield Line(f"Answer it where {summary.harness} is running.", label=_INDENT)


def _fault(project: Path, found: list[str], night: Night) -> Line:
    command = hints.for_project("`breaker status`", project, night.current)
    return Line(f"In {quote(project.name)}, {'; '.join(found)}: {command}", Tone.WARNING)


def _rank(recent: Recent) -> tuple[bool, bool, float]:
    """What is still spending, then what had trouble, then the dearest."""
    return recent.activity is not Activity.WORKING, not recent.summary.incidents, -recent.usd


def _table(sessions: list[Recent], most: int, width: int) -> Iterator[Block]:
    shown = sessions if len(sessions) <= most + 1 else sessions[:most]
    rows: list[Cells | Line | Row] = [
        [
            _name(each),
            _state(each),
            Span(_cost(each), Tone.STRONG),
            cut(places.label(each.place), width // 3),
            Span(each.summary.goal, Tone.QUIET),
        ]
        for each in shown
    ]
    if rows:
        yield Table(rows, flexible=4, right=[2])
    if hidden := sessions[len(shown) :]:
        usd = dollars(sum(each.usd for each in hidden))
        yield Line(f"and {len(hidden):,} more, {usd}: `breaker sessions --all --since 24h`", Tone.QUIET)


def _name(recent: Recent) -> Span:
    return Span(cut(recent.name, _ID_WIDTH), Tone.ACCENT)


def _cost(recent: Recent) -> str:
    summary = recent.summary
    if summary.total.usd is None:
        return "?" if summary.spend else "-"
    return dollars(recent.usd) + "+" * bool(summary.unpriced)


def _state(recent: Recent) -> Span:
    summary = recent.summary
    if not summary.watched:
        return Span("unwatched", Tone.QUIET)
    if recent.circuit and recent.circuit.state in _STATES:
        return _STATES[recent.circuit.state]
    if recent.activity in (Activity.WORKING, Activity.ASKING):
        text = "working" if recent.activity is Activity.WORKING else "asking"
        return Span(f"{text}, tripped", Tone.WARNING) if summary.incidents else Span(text, Tone.GOOD)
    if number := sum(summary.incidents.values()):
        return Span("was halted" if summary.halted else count(number, "incident"), Tone.WARNING)
    return Span("idle" if recent.activity else "ended")


def _next(night: Night) -> str:
    if not night.is_installed:
        saved = "`breaker replay --all` shows what it would have saved. " * night.has_history
        start = "`breaker init` turns it on, and `breaker --help` lists the commands."
        return f"breaker has watched no session yet. {saved}{start}"
    if not night.sessions:
        return "Earlier ones: `breaker sessions --all`. All commands: `breaker --help`."
    return "More: `breaker sessions ID`, `breaker report --all --since 24h`, `breaker -h`"
