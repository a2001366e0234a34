"""One session: its figures, its timeline, and its spend by model and subagent."""

import time
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from breaker.audit.projects import Projects
from breaker.audit.sessions import Known, known_sessions
from breaker.audit.timeline import Stretch, Timeline, read_timeline
from breaker.audit.transcribed import Progress
from breaker.core import events, wording
from breaker.core.messages import for_person
from breaker.core.summary import add_up, grouped
from breaker.lean.clock import format_time
from breaker.views import incidents, sessions
from breaker.views.grid import Row, fit, heading, paragraph, width_of
from breaker.views.log import DONE, detector_name
from breaker.views.lookup import by_prefix
from breaker.views.times import moment

_KINDS = {
    "read": ("read", "reads"),
    "search": ("search", "searches"),
    "edit": ("edit", "edits"),
    "run": ("command", "commands"),
    "wait": ("wait", "waits"),
}
_LANDMARKS = {events.Compacted: "context compacted", events.Reset: "breaker was reset"}
_LABEL = 9
_TIME = 7


def find(project: str, prefix: str, everywhere: bool, progress: Progress) -> tuple[Known, Timeline]:
    """In the project first, so that an id from any list will do."""
    known = [] if everywhere else known_sessions(project, progress=progress)
    if not any(each.summary.session.startswith(prefix) for each in known):
        known = known_sessions(project, everywhere=True, progress=progress)
    by_id = {each.summary.session: each for each in known}
    found = by_id[by_prefix(prefix, by_id)]
    return found, read_timeline(found, Projects(project).config(found.summary.folder))


def _trips_with_facts(known: Known, timeline: Timeline) -> list[events.Trip]:
    """The timeline's trips. A journal holds no text, so theirs is filled in from the incident log."""
    trips = [
        trip
        for entry in timeline.entries
        for trip in (entry.trips if isinstance(entry, Stretch) else [entry])
        if isinstance(trip, events.Trip)
    ]
    if known.journal and trips:
        logged = incidents.newest(known.project, incidents.Filter(session=known.summary.session))
        facts = {(each.detector, each.call, each.action): each.fact for each in logged}
        for trip in trips:
            trip.fact = facts.get((trip.detector, trip.call, trip.action), "")
    return trips


def detail(known: Known, timeline: Timeline, now: float, width: int) -> list[Row]:
    summary, trips = known.summary, _trips_with_facts(known, timeline)
    rows = [
        row
        for label, text, tone in _figures(known, timeline, trips, now)
        for row in paragraph(text, width, tone, (label.ljust(_LABEL), "strong"))
    ]
    if timeline.entries:
        rows += [
            *heading("Timeline"),
            *_strip(timeline, width),
            *_entries(timeline, bool(known.journal), width),
        ]
    if summary.spend:
        rows += [
            *heading("Spend"),
            *sessions.spend_table("Model", sessions.largest(summary.spend, "model"), width),
        ]
        if any(spend.agent for spend in summary.spend):
            rows += [[], *sessions.spend_table("Agent", sessions.largest(summary.spend, "agent"), width)]
    notes = [sessions.price_note(summary.spend)] if summary.spend else []
    if summary.watched and not known.journal:
        source = "the timeline is a replay of its transcript" if known.transcripts else "it has no timeline"
        notes.append(f"Its journal has been pruned, so {source}.")
    if summary.incidents:
        notes.append(f"The evidence: breaker log --session {summary.session}")
    return rows + [row for note in notes for row in [[], *paragraph(note, width, "quiet")]]


def as_json(known: Known, timeline: Timeline) -> dict[str, Any]:
    spend = known.summary.spend
    return sessions.as_json(known) | {
        "models": {name: sessions.spend_json(add_up(each)) for name, each in grouped(spend, "model").items()},
        "agents": {name: sessions.spend_json(add_up(each)) for name, each in grouped(spend, "agent").items()},
        "replayed": not known.journal,
        "wasted_calls": timeline.wasted_calls,
        "stretches": [
            {"time": format_time(e.at), "first": e.first, "last": e.last, "wasted": e.wasted}
            for e in timeline.stretches
        ],
        "trips": [
            {"call": trip.call, "detector": trip.detector, "action": trip.action, "fact": trip.fact}
            for trip in _trips_with_facts(known, timeline)
        ],
    }


def _figures(
    known: Known, timeline: Timeline, trips: list[events.Trip], now: float
) -> Iterator[tuple[str, str, str]]:
    s = known.summary
    yield "Session", f"{s.session} ({s.harness})", ""
    if s.goal:
        yield "Goal", s.goal, ""
    if s.folder:
        yield "Folder", s.folder, ""
    if s.started:
        yield "When", f"{moment(s.started, now)}, for {wording.duration(s.ended - s.started)}", ""
    if s.model:
        context = f", context up to {wording.tokens(s.peak_context)} tokens" if s.peak_context else ""
        yield "Model", s.model + context, ""
    yield (
        "Calls",
        f"{s.calls:,}" + (f", {timeline.wasted_calls or 'none'} of them wasted" if timeline.calls else ""),
        "",
    )
    if s.spend:
        wasted = sum(stretch.usd for stretch in timeline.stretches if stretch.wasted)
        lost = f", {wording.dollars(wasted)} of it in wasted stretches" if wasted >= 0.005 else ""
        yield "Cost", f"{sessions.price(s.spend)} for {wording.tokens(s.total.tokens)} tokens{lost}", ""
    if s.incidents:
        text = ", ".join(f"{number} x {detector_name(code)}" for code, number in sorted(s.incidents.items()))
        yield "Breaker", f"{text}{'; halted' if s.halted else ''}", "bad" if s.halted else "warning"
    elif s.watched:
        yield "Breaker", "no incidents", "good"
    else:
        text = (
            f"was not watching; a replay finds {wording.count(len(trips), 'trip') if trips else 'no trips'}"
        )
        yield "Breaker", text, "warning" if trips else ""
    if halt := timeline.final_halt:
        yield "Outcome", for_person(halt), ""


def _strip(timeline: Timeline, width: int) -> list[Row]:
    """The whole session on one line. A cell shows the worst of its calls."""
    marks = ["█"] * timeline.calls
    for stretch in timeline.stretches:
        if stretch.wasted:
            marks[stretch.first - 1 : stretch.last] = "░" * (stretch.last - stretch.first + 1)
        for position in stretch.tripped:
            marks[position - 1] = "!"
    if not marks:
        return []
    cells = min(width, len(marks))
    groups = (marks[len(marks) * cell // cells : len(marks) * (cell + 1) // cells] for cell in range(cells))
    tones = {"█": "good", "░": "warning", "!": "bad"}
    worst = [max(group, key=list(tones).index) for group in groups]
    legend: Row = []
    for mark, meaning in zip(tones, ("work", "wasted", "trip"), strict=True):
        legend += [(mark, tones[mark]), (f" {meaning}  " if mark != "!" else f" {meaning}", "quiet")]
    return [[("".join(run), tones[mark]) for mark, run in groupby(worst)], legend, []]


def _entries(timeline: Timeline, watched: bool, width: int) -> Iterator[Row]:
    day, turn = None, 0
    for entry in timeline.entries:
        local = time.localtime(entry.at)
        if entry.at and day not in (None, local[:3]):
            yield [(time.strftime("%b %d", local), "quiet")]
        day = local[:3] if entry.at else day
        clock = (time.strftime("%H:%M", local) if entry.at else "").ljust(_TIME), "quiet"
        if isinstance(entry, Stretch):
            yield [clock, *_stretch(entry, width - _TIME)]
            yield from _trips(entry.trips, watched, width)
        elif isinstance(entry, events.Trip):
            yield from _trips([entry], watched, width)
        elif isinstance(entry, events.Prompted):
            turn += 1
            yield [clock, (fit(f"> {entry.text or f'prompt {turn}'}", width - _TIME), "accent")]
        else:
            yield [clock, (_LANDMARKS[type(entry)], "quiet")]


def _stretch(stretch: Stretch, width: int) -> Row:
    span = (
        f"calls {stretch.first}-{stretch.last}" if stretch.last > stretch.first else f"call {stretch.first}"
    )
    if stretch.wasted:
        text = f"░ {span} wasted: {stretch.commonest}"
    else:
        kinds = [f"{n:,} {_KINDS[kind][n > 1]}" for kind, n in stretch.kinds.items() if kind in _KINDS]
        if other := sum(n for kind, n in stretch.kinds.items() if kind not in _KINDS):
            kinds.append(f"{other:,} other")
        text = f"  {span}: {', '.join(kinds)}"
    usd = f"  {wording.dollars(stretch.usd)}" if stretch.usd else ""
    text = fit(text, width - len(usd))
    padding = " " * (width - len(usd) - width_of(text)) if usd else ""
    return [(text, "warning" if stretch.wasted else ""), (padding + usd, "quiet")]


def _trips(trips: list[events.Trip], watched: bool, width: int) -> Iterator[Row]:
    for _, group in groupby(trips, key=lambda trip: (trip.detector, trip.episode)):
        first, *rest = episode = list(group)
        worst = episode[-1].action
        done = ", ".join(DONE[action] for action in dict.fromkeys(trip.action for trip in episode))
        at = (
            f" at calls {first.call}-{rest[-1].call}" if rest else f" at call {first.call}" * bool(first.call)
        )
        text = (
            f"{detector_name(first.detector)}: {done if watched else 'would have tripped'}{at}. {first.fact}"
        )
        tone = "warning" if worst == "warn" else "bad"
        yield from paragraph(text, width, tone, (" " * _TIME + "! ", "bad"))
