"""One session: its figures, its timeline, and its spend by model and subagent."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from breaker.audit import incidents
from breaker.audit.lookup import by_prefix
from breaker.audit.projects import Projects
from breaker.audit.sessions import Known, known_sessions
from breaker.audit.timeline import Stretch, Timeline, read_timeline
from breaker.audit.transcribed import Progress
from breaker.engine.messages import for_person
from breaker.model import events, wording
from breaker.model.times import format_time
from breaker.spend.summary import add_up, grouped
from breaker.views.audits import sessions
from breaker.views.audits.spend import largest, price, price_note, spend_json, spend_table
from breaker.views.audits.timeline import timeline_rows
from breaker.views.layout import Line, Row, heading, lay_out, paragraph
from breaker.views.times import moment
from breaker.views.trips import detector_name


def find(
    project: Path, prefix: str, everywhere: bool = False, progress: Progress = lambda done, total: None
) -> tuple[Known, Timeline]:
    """In the project first, so that an id from any list will do."""
    known = [] if everywhere else known_sessions(project, progress=progress)
    if not any(each.summary.session.startswith(prefix) for each in known):
        known = known_sessions(project, everywhere=True, progress=progress)
    by_id = {each.summary.session: each for each in known}
    found = by_id[by_prefix(prefix, by_id)]
    return found, read_timeline(found, Projects(project).config(found.summary.folder))


def _trips_with_facts(known: Known, timeline: Timeline) -> list[events.Incident]:
    """The timeline's trips. A journal holds no text, so theirs is filled in from the incident log."""
    trips = [
        trip
        for entry in timeline.entries
        for trip in (entry.trips if isinstance(entry, Stretch) else [entry])
        if isinstance(trip, events.Incident)
    ]
    if known.project and known.journal and trips:
        logged = incidents.newest(known.project, incidents.Filter(session=known.summary.session))
        facts = {(each.detector, each.call, each.action): each.fact for each in logged}
        for trip in trips:
            trip.fact = facts.get((trip.detector, trip.call, trip.action), "")
    return trips


def detail(known: Known, timeline: Timeline, now: float, width: int) -> list[Row]:
    summary, trips = known.summary, _trips_with_facts(known, timeline)
    rows = lay_out(
        [
            Line(label=label, text=text, tone=tone)
            for label, text, tone in _figures(known, timeline, trips, now)
        ],
        width,
    )
    rows += timeline_rows(timeline, bool(known.journal), width)
    if summary.spend:
        rows += [
            *heading("Spend"),
            *spend_table("Model", largest(summary.spend, "model"), width),
        ]
        if any(spend.agent for spend in summary.spend):
            rows += [[], *spend_table("Agent", largest(summary.spend, "agent"), width)]
    notes = [price_note(summary.spend)] if summary.spend else []
    if summary.watched and not known.journal:
        source = "the timeline is a replay of its transcript" if known.transcripts else "it has no timeline"
        notes.append(f"Its journal has been pruned, so {source}.")
    if summary.incidents:
        notes.append(f"The evidence: `breaker log --session {summary.session}`")
    return rows + [row for note in notes for row in [[], *paragraph(note, width, "quiet")]]


def as_json(known: Known, timeline: Timeline) -> dict[str, Any]:
    spend = known.summary.spend
    return sessions.as_json(known) | {
        "models": {name: spend_json(add_up(each)) for name, each in grouped(spend, "model").items()},
        "agents": {name: spend_json(add_up(each)) for name, each in grouped(spend, "agent").items()},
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
    known: Known, timeline: Timeline, trips: list[events.Incident], now: float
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
        yield "Cost", f"{price(s.spend)} for {wording.tokens(s.total.tokens.total)} tokens{lost}", ""
    if s.incidents:
        text = ", ".join(
            detector_name(code) + f" ({number:,})" * (number > 1)
            for code, number in sorted(s.incidents.items())
        )
        yield "Incidents", f"{text}{'; halted' if s.halted else ''}", "bad" if s.halted else "warning"
    elif s.watched:
        yield "Incidents", "none", "good"
    else:
        found = wording.count(len(trips), "trip") if trips else "no trips"
        yield "Incidents", f"breaker was not watching; a replay finds {found}", "warning" if trips else ""
    if halt := timeline.final_halt:
        yield "Outcome", for_person(halt), ""
