"""One session: its figures, its timeline, and its spend by model and subagent."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from breaker.audit import causes, incidents
from breaker.audit.failures import failing_line
from breaker.audit.lookup import by_prefix, short_ids
from breaker.audit.places import Place
from breaker.audit.projects import Projects
from breaker.audit.sessions import Known, known_sessions
from breaker.audit.timeline import Stretch, Timeline, read_timeline
from breaker.audit.transcribed import Progress
from breaker.model import events, wording
from breaker.model.times import format_time
from breaker.spend.causes import Split
from breaker.spend.summary import add_up, grouped
from breaker.views import hints, places
from breaker.views.audits import causes as causes_view
from breaker.views.audits import sessions
from breaker.views.audits.spend import largest, price, price_note, spend_json, spend_table
from breaker.views.audits.timeline import course
from breaker.views.incidents import detector_name
from breaker.views.layout import Block, Fields, Line, Tone, heading
from breaker.views.times import moment


class Found(NamedTuple):
    known: Known
    name: str
    """Its short id."""
    place: Place
    timeline: Timeline
    usd_by_cause: Split


def find(project: Path, prefix: str, everywhere: bool, progress: Progress) -> Found:
    """In the project first, so that an id from any list will do."""
    known = [] if everywhere else known_sessions(project, everywhere=False, progress=progress)
    if not any(each.summary.session.startswith(prefix) for each in known):
        known = known_sessions(project, everywhere=True, progress=progress)
    by_id = {each.summary.session: each for each in known}
    found = by_id[by_prefix(prefix, by_id)]
    timeline = read_timeline(found, Projects(project).config(found.summary.folder))
    (place,), (split,) = sessions.places_of([found]), causes.of_sessions([found], project, progress)
    return Found(found, short_ids(by_id)[found.summary.session], place, timeline, split)


def _incidents_with_facts(known: Known, timeline: Timeline) -> list[events.Incident]:
    """The timeline's incidents. A journal holds no text, so theirs is filled in from the incident log."""
    recorded = [
        incident
        for entry in timeline.entries
        for incident in (entry.trips if isinstance(entry, Stretch) else [entry])
        if isinstance(incident, events.Incident)
    ]
    if known.project and known.journal and recorded:
        logged = incidents.newest(known.project, incidents.Filter(session=known.summary.session))
        facts = {(each.detector, each.call, each.action): each.fact for each in logged}
        for incident in recorded:
            incident.fact = facts.get((incident.detector, incident.call, incident.action), "")
    return recorded


def detail(found: Found, now: float, width: int) -> Iterator[Block]:
    known, summary = found.known, found.known.summary
    yield Fields(list(_figures(found, now)))
    if usd := summary.total.usd:
        yield from heading("Dollars by cause")
        yield causes_view.table(found.usd_by_cause, usd, width)
    yield from course(found.timeline, bool(known.journal), width)
    if summary.spend:
        yield from heading("Spend")
        yield spend_table("Model", largest(summary.spend, "model"))
        if any(spend.agent for spend in summary.spend):
            yield from (Line(), spend_table("Agent", largest(summary.spend, "agent")))
    notes = [price_note(summary.spend)] if summary.spend else []
    if summary.watched and not known.journal:
        source = "the timeline is a replay of its transcript" if known.transcripts else "it has no timeline"
        notes.append(f"Its journal has been pruned, so {source}.")
    if summary.incidents:
        notes.append(f"The evidence: `breaker log --session {hints.argument(found.name)}`")
    for note in notes:
        yield from (Line(), Line(note, Tone.QUIET))


def as_json(found: Found) -> dict[str, Any]:
    known, timeline, spend = found.known, found.timeline, found.known.summary.spend
    return sessions.as_json(known, found.place) | {
        "usd_by_cause": causes_view.as_json(found.usd_by_cause, known.summary.total.usd),
        "models": {name: spend_json(add_up(each)) for name, each in grouped(spend, "model").items()},
        "agents": {name: spend_json(add_up(each)) for name, each in grouped(spend, "agent").items()},
        "replayed": not known.journal,
        "wasted_calls": timeline.wasted_calls,
        "stretches": [
            {"time": format_time(e.at), "first": e.first, "last": e.last, "wasted": e.wasted}
            for e in timeline.stretches
        ],
        "trips": [
            {
                "call": incident.call,
                "detector": incident.detector,
                "action": incident.action,
                "fact": incident.fact,
            }
            for incident in _incidents_with_facts(known, timeline)
        ],
    }


def _figures(found: Found, now: float) -> Iterator[Line]:
    known, timeline = found.known, found.timeline
    s, recorded = known.summary, _incidents_with_facts(known, timeline)
    yield Line(f"{s.session} ({s.harness})", label="Session")
    if s.goal:
        yield Line(s.goal, label="Goal")
    if found.place.folder:
        yield Line(places.label(found.place), label="Where")
        yield Line(found.place.folder, label="Folder")
    if s.started:
        yield Line(f"{moment(s.started, now)}, for {wording.duration(s.ended - s.started)}", label="When")
    if s.model:
        context = f", context up to {wording.tokens(s.peak_context)} tokens" if s.peak_context else ""
        yield Line(s.model + context, label="Model")
    wasted_calls = f", {timeline.wasted_calls or 'none'} of them wasted" if timeline.calls else ""
    yield Line(f"{s.calls:,}{wasted_calls}", label="Calls")
    if s.spend:
        yield Line(f"{price(s.spend)} for {wording.tokens(s.total.tokens.total)} tokens", label="Cost")
    if s.incidents:
        text = ", ".join(
            detector_name(code) + f" ({number:,})" * (number > 1)
            for code, number in sorted(s.incidents.items())
        )
        yield Line(
            f"{text}{'; halted' if s.halted else ''}", Tone.BAD if s.halted else Tone.WARNING, "Incidents"
        )
    elif s.watched:
        yield Line("none", Tone.GOOD, "Incidents")
    else:
        tripped = wording.count(len(recorded), "incident") if recorded else "no incidents"
        yield Line(
            f"breaker was not watching; a replay finds {tripped}",
            Tone.WARNING if recorded else Tone.PLAIN,
            "Incidents",
        )
    if halt := timeline.final_halt:
        yield Line(f"Halted ({detector_name(halt.detector)}). {halt.fact}".rstrip(), label="Outcome")
        if known.project:
            logged = incidents.last_halt(known.project, s.session)
            if logged and (line := failing_line(logged, known.transcripts)):
                yield Line(f"> {line}")
            yield Line(remedy=hints.way_on(halt.scope, found.name))
        if command := hints.resume(s, found.place.folder):
            yield Line(remedy=f"Reopen it: {command}")
