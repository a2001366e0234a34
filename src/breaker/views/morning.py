"""What `breaker` alone says: what the last day cost, what needs a decision, then the rest."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from breaker.audit.failures import failing_line
from breaker.audit.glance import Activity
from breaker.audit.incidents import Logged
from breaker.errors import BreakerError
from breaker.model.incidents import Scope
from breaker.model.wording import count, cut, dollars, quote
from breaker.views import hints, places
from breaker.views.incidents import detector_name
from breaker.views.layout import Block, Cells, Fields, Line, Row, Span, Table, Tone, heading
from breaker.views.morning_data import Night, Recent
from breaker.views.times import ago
from breaker.views.watching import caps
from breaker.views.watching.session import SHARED_SCOPES, State


class _Layout(NamedTuple):
    in_full: int
    """Halts beyond these get a row each."""
    rows: int
    """Of each list."""
    roomy: bool = False


_LAYOUTS = _Layout(3, 10, roomy=True), _Layout(3, 4), _Layout(3, 1), _Layout(2, 1), _Layout(1, 1)
_FEWEST_ROWS = 4
_ID_WIDTH = 18
_INDENT = "  "
_CAPS = {Scope.DAY: "the day's cap", Scope.PLAN: "the cap on the plan's use"}
_STATES = {
    State.OVER_BUDGET: Span("over budget", Tone.WARNING),
    State.PAUSED: Span("paused", Tone.WARNING),
}


def screens(night: Night, width: int) -> Iterator[list[Block]]:
    """The whole of it, then ever shorter ones for a low window."""
    waiting = sorted(
        (each for each in night.sessions if each.needs_person), key=lambda each: not each.stopped_by
    )
    # Once for all layouts, as a failing line is read from the transcript.
    details = [list(_details(recent)) for recent in waiting[: _LAYOUTS[0].in_full]]
    for layout in _LAYOUTS:
        yield list(_screen(night, waiting, details, width, layout))


def _screen(
    night: Night, waiting: list[Recent], details: list[list[Line]], width: int, layout: _Layout
) -> Iterator[Block]:
    sessions, in_full, others = night.sessions, waiting[: layout.in_full], waiting[layout.in_full :]
    yield Line(_totals(_unfolded(sessions)), Tone.STRONG)
    if night.is_installed:
        yield Fields(_caps(night))
    if number := len(waiting) + len(night.unfinished) + len(night.faults):
        yield from heading(f"Needs you ({number:,})")
        for index, recent in enumerate(in_full):
            yield from [Line()] * bool(index and layout.roomy)
            yield from _title(recent, night, with_task=layout.roomy)
            yield from details[index]
        yield from [Line()] if waiting and number > len(in_full) else []
        yield from _table(others, layout.rows, width)
        if any(each.stopped_by for each in others):
            yield Line("`breaker sessions ID` says what failed in each, and how to go on.", Tone.QUIET)
        for run in night.unfinished:
            when = ago(run.at, night.now)
            yield Line(f"The run in {quote(run.folder.name)} stopped {when}. {run.reason}", Tone.WARNING)
        yield from (_fault(project, found, night) for project, found in night.faults.items())
    elif any(each.summary.watched for each in sessions):
        yield from (Line(), Line("Nothing needs you.", Tone.GOOD))
    if rest := sorted((each for each in sessions if not each.needs_person), key=_rank):
        yield from heading("The rest") if number else [Line()]
        yield from _table(rest, min(layout.rows, max(layout.rows - 3 * number, _FEWEST_ROWS)), width)
    yield from (Line(), Line(_next(night), Tone.QUIET))


def _unfolded(sessions: list[Recent]) -> list[Recent]:
    return [each for last in sessions for each in last.series]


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
    if usd := sum(each.usd for each in _unfolded(night.sessions) if not each.summary.watched):
        lines.insert(1, Line(f"and {dollars(usd)} in unwatched ones, which no cap counts", Tone.QUIET))
    return lines


def _title(recent: Recent, night: Night, *, with_task: bool) -> Iterator[Block]:
    summary, logged = recent.summary, recent.logged_halt
    when = ago(logged.at if logged else summary.ended, night.now)
    what = "halted" if recent.stopped_by else "unreadable, active" if recent.trouble else "asked permission"
    about = " · ".join(filter(None, (places.label(recent.place), _cost(recent).strip("-"))))
    tone = Tone.BAD if recent.stopped_by else Tone.WARNING
    yield Row([_name(recent), Span(f"  {what} {when}", tone), Span(f" · {about}")])
    if with_task and (task := _task(recent)):
        yield Row([Span(_INDENT + task, Tone.QUIET)])


def _details(recent: Recent) -> Iterator[Line]:
    if recent.trouble:
        yield Line(recent.trouble, label=_INDENT)
    elif recent.stopped_by:
        yield from (
            replace(line, label=_INDENT) for line in _halt(recent, recent.stopped_by, recent.logged_halt)
        )
    else:
        yield Line(f"Answer it where {recent.summary.harness} is running.", label=_INDENT)


def _halt(recent: Recent, scope: Scope, logged: Logged | None) -> Iterator[Line]:
    holds = bool(recent.circuit and recent.circuit.state is State.HALTED)
    if scope in _CAPS:  # what was logged tells of a time that has passed
        yield Line(f"It was stopped by {_CAPS[scope]}.")
    elif logged:
        yield Line(f"{detector_name(logged.detector)}: {quote(logged.fact, 300)}")
        if line := failing_line(logged, recent.known.transcripts):
            yield Line(f"> {line}", Tone.WARNING)
    elif recent.circuit:
        yield Line(recent.circuit.line.text)
    if holds or scope in (Scope.LOOP, Scope.RESTARTS, Scope.RUN):
        yield Line(hints.way_on(scope, recent.name))
    else:
        yield Line("That limit no longer stops it, so a new prompt goes on.")
    if command := hints.resume(recent.summary, recent.place.folder):
        yield Line(command, Tone.ACCENT)


def _fault(project: Path, found: list[str], night: Night) -> Line:
    command = hints.for_project("`breaker status`", project, night.current)
    return Line(f"In {quote(project.name)}, {'; '.join(found)}: {command}", Tone.WARNING)


def _rank(recent: Recent) -> tuple[bool, bool, float]:
    """What is still spending, then what had trouble, then the dearest."""
    return recent.activity is not Activity.WORKING, not _incidents(recent), -_usd([recent])


def _table(sessions: list[Recent], most: int, width: int) -> Iterator[Block]:
    shown = sessions if len(sessions) <= most + 1 else sessions[:most]
    rows: list[Cells | Line | Row] = [
        [
            _name(each),
            _state(each),
            Span(_cost(each), Tone.STRONG),
            cut(places.label(each.place), width // 3),
            Span(_task(each), Tone.QUIET),
        ]
        for each in shown
    ]
    if rows:
        yield Table(rows, flexible=4, right=[2])
    if hidden := sessions[len(shown) :]:
        usd = dollars(_usd(hidden))
        yield Line(
            f"and {len(_unfolded(hidden)):,} more, {usd}: `breaker sessions --all --since 24h`", Tone.QUIET
        )


def _name(recent: Recent) -> Span:
    return Span(cut(recent.name, _ID_WIDTH), Tone.ACCENT)


def _cost(recent: Recent) -> str:
    summaries = [each.summary for each in recent.series]
    if all(summary.total.usd is None for summary in summaries):
        return "?" if any(summary.spend for summary in summaries) else "-"
    return dollars(_usd([recent])) + "+" * any(summary.unpriced for summary in summaries)


def _usd(sessions: list[Recent]) -> float:
    return sum(each.usd for each in _unfolded(sessions))


def _incidents(recent: Recent) -> int:
    return sum(number for each in recent.series for number in each.summary.incidents.values())


def _task(recent: Recent) -> str:
    series = f"last of {len(recent.series):,}" * bool(recent.earlier)
    return ": ".join(filter(None, (series, recent.summary.goal)))


def _state(recent: Recent) -> Span:
    summary = recent.summary
    if not summary.watched:
        return Span("unwatched", Tone.QUIET)
    if recent.stopped_by:
        return Span("halted", Tone.BAD)
    if recent.circuit and recent.circuit.state in _STATES and recent.circuit.scope not in SHARED_SCOPES:
        return _STATES[recent.circuit.state]
    if recent.activity in (Activity.WORKING, Activity.ASKING):
        text = "working" if recent.activity is Activity.WORKING else "asking"
        return Span(f"{text}, tripped", Tone.WARNING) if summary.incidents else Span(text, Tone.GOOD)
    if number := _incidents(recent):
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
