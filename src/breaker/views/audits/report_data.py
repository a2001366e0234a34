"""What a report holds, in the terminal and on the page alike."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from breaker.audit import causes, curves, incidents
from breaker.audit.failures import failing_line
from breaker.audit.lookup import short_ids
from breaker.audit.periods import spend_over_time
from breaker.audit.places import Place, Places, every_project
from breaker.audit.sessions import Known, known_sessions
from breaker.audit.transcribed import Progress
from breaker.detect import knee
from breaker.model.incidents import NAMES, Action
from breaker.model.times import format_time
from breaker.model.wording import count, tokens
from breaker.spend.causes import Split, added
from breaker.spend.summary import Spend, Summary, add_up, grouped
from breaker.views import places
from breaker.views.audits import causes as causes_view
from breaker.views.audits import sessions as sessions_view
from breaker.views.audits.spend import spend_json
from breaker.views.incidents import detector_name

NO_SPEND = "No priced tokens yet."
NO_CURVES = "No counts yet. They grow as the hooks watch your sessions, in any project."
ABOUT_CURVES = (
    "Signals are failed and repeated calls, re-reads, undone edits and failed checks, weighted, per 100 "
    "calls in all your projects. The knee is the context size from which they rise."
)
LATEST_HALTS = 10
_COSTLIEST = 10
_LABELS = {"day": "%b %d", "week": "%b %d", "month": "%b %Y", "year": "%Y"}


class Halt(NamedTuple):
    incident: incidents.Logged
    place: Place
    failing_line: str
    """Only looked up for the latest halts."""
    times: int
    """How often that was said in this place. A shell loop is refused again and again."""

    @property
    def title(self) -> str:
        return detector_name(self.incident.detector) + f", {self.times:,} times" * (self.times > 1)


class Costly(NamedTuple):
    known: Known
    place: Place


@dataclass(kw_only=True)
class Report:
    project: Path
    everywhere: bool
    since: float
    sessions: list[Summary]
    names: dict[str, str]
    """The short ids."""
    halts: list[Halt]
    """Newest first."""
    usd_by_cause: Split
    costliest: list[Costly]
    unit: str
    usd_by_period: dict[date, float]
    incidents: dict[str, int]
    """Episodes by detector."""
    charts: list[curves.Chart]

    @property
    def scope(self) -> str:
        since = time.strftime(", since %Y-%m-%d %H:%M", time.localtime(self.since)) if self.since > 0 else ""
        return ("all projects" if self.everywhere else str(self.project)) + since

    @property
    def no_incidents(self) -> str:
        watched, every = sum(summary.watched for summary in self.sessions), len(self.sessions)
        return (
            "No incidents"
            + f"; breaker watched {watched:,} of {count(every, 'session')}" * (watched < every)
            + "."
        )

    @property
    def spend(self) -> list[Spend]:
        return [spend for summary in self.sessions for spend in summary.spend]

    @property
    def usd(self) -> float:
        return add_up(self.spend).usd or 0.0

    @property
    def incidents_by_name(self) -> dict[str, int]:
        return {detector_name(code): number for code, number in self.incidents.items()}

    @property
    def calls(self) -> int:
        return sum(summary.calls for summary in self.sessions)

    @property
    def periods(self) -> list[tuple[str, float]]:
        return [(day.strftime(_LABELS[self.unit]), usd) for day, usd in self.usd_by_period.items()]


def gather(project: Path, *, everywhere: bool, since: float, progress: Progress) -> Report:
    every = known_sessions(project, everywhere=everywhere, progress=progress)
    chosen = [known for known in every if known.summary.ended >= since]
    summaries = [known.summary for known in chosen]
    others = (
        [*every_project(project), *(known.project for known in every if known.project)] if everywhere else []
    )
    projects = list(dict.fromkeys([project, *others]))
    lasts = [
        episode.last for episode in incidents.latest_episodes(projects, incidents.Filter(since=since), 0)[0]
    ]
    detectors = Counter(last.detector for last in lasts)
    halts = [last for last in lasts if last.action == Action.HALT]
    costliest = sorted(chosen, key=lambda known: -(known.summary.total.usd or 0))[:_COSTLIEST]
    unit, periods = spend_over_time(summaries)
    return Report(
        project=project,
        everywhere=everywhere,
        since=since,
        sessions=summaries,
        names=short_ids([*(known.summary.session for known in every), *(halt.session for halt in halts)]),
        halts=list(_explained(halts, every)),
        usd_by_cause=added(
            causes.of_sessions(chosen, project, progress, scope=f"{everywhere or project} {bool(since)}")
        ),
        costliest=list(map(Costly, costliest, sessions_view.places_of(costliest), strict=True)),
        unit=unit,
        usd_by_period=periods,
        incidents={code: detectors[code] for code in {**NAMES, **detectors} if detectors},
        charts=curves.charts(),
    )


def _explained(halts: list[incidents.Logged], sessions: list[Known]) -> Iterator[Halt]:
    known = Places(halt.session for halt in halts)
    transcripts = {each.summary.session: list(each.transcripts) for each in sessions}
    alike: dict[tuple[Place, str], list[incidents.Logged]] = {}
    for halt in halts:
        place = known.of(halt.harness, halt.session, halt.project)._replace(run="")
        alike.setdefault((place, halt.fact), []).append(halt)
    for index, ((place, _), (halt, *earlier)) in enumerate(alike.items()):
        line = failing_line(halt, transcripts.get(halt.session, []) if index < LATEST_HALTS else [])
        yield Halt(halt, place, line, 1 + len(earlier))


def as_json(report: Report) -> dict[str, Any]:
    total = add_up(report.spend)
    return {
        "project": None if report.everywhere else str(report.project),
        "sessions": len(report.sessions),
        "calls": report.calls,
        **spend_json(total),
        "unpriced": sorted({model for summary in report.sessions for model in summary.unpriced}),
        "usd_by_cause": causes_view.as_json(report.usd_by_cause, total.usd),
        "halts": [
            {
                "time": format_time(halt.at),
                "session": halt.session,
                "harness": halt.harness,
                **places.as_json(place),
                "detector": halt.detector,
                "fact": halt.fact,
                "failing_line": line or None,
                "times": times,
            }
            for halt, place, line, times in report.halts
        ],
        "costliest": [sessions_view.as_json(*each) for each in report.costliest],
        "period": report.unit,
        "usd_by_period": {day.isoformat(): round(usd, 6) for day, usd in report.usd_by_period.items()},
        "models": {name: spend_json(add_up(each)) for name, each in grouped(report.spend, "model").items()},
        "incidents": {code: number for code, number in report.incidents.items() if number},
        "knees": [
            {
                "model": chart.curve.model,
                "window": chart.curve.window,
                "tokens": chart.knee and chart.knee.tokens,
            }
            for chart in report.charts
        ],
    }


def basis(chart: curves.Chart) -> str:
    return (
        f"{chart.curve.window} window, {count(chart.curve.sessions, 'session')}, {count(chart.calls, 'call')}"
    )


def finding(chart: curves.Chart) -> str:
    if chart.knee:
        return f"Knee at {tokens(chart.knee.tokens)} tokens (confidence {chart.knee.confidence:.2f})."
    if chart.curve.sessions < knee.MIN_SESSIONS or chart.calls < 2 * knee.MIN_CALLS_EACH_SIDE:
        return "No knee found yet: there are too few sessions or calls to tell."
    return "No knee found: signals do not clearly rise with context size."
