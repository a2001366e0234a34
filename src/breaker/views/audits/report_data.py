"""What a report holds, in the terminal and on the page alike."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from breaker.audit import curves, incidents
from breaker.audit.periods import spend_over_time
from breaker.audit.sessions import known_sessions
from breaker.audit.transcribed import Progress
from breaker.detect import knee
from breaker.errors import BreakerError
from breaker.model.incidents import NAMES
from breaker.model.wording import count, tokens
from breaker.spend.summary import Spend, Summary
from breaker.views.incidents import detector_name

NO_SPEND = "No priced tokens yet."
NO_CURVES = "No counts yet. They grow as the hooks watch your sessions, in any project."
ABOUT_CURVES = (
    "Signals are failed and repeated calls, re-reads, undone edits and failed checks, weighted, per 100 "
    "calls in all your projects. The knee is the context size from which they rise."
)
_LABELS = {"day": "%b %d", "week": "%b %d", "month": "%b %Y", "year": "%Y"}


@dataclass(kw_only=True)
class Report:
    project: Path
    everywhere: bool
    sessions: list[Summary]
    unit: str
    usd_by_period: dict[date, float]
    incidents: dict[str, int]
    """Episodes by the detector's full name."""
    charts: list[curves.Chart]

    @property
    def scope(self) -> str:
        return "all projects" if self.everywhere else str(self.project)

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
    def calls(self) -> int:
        return sum(summary.calls for summary in self.sessions)

    @property
    def periods(self) -> list[tuple[str, float]]:
        return [(day.strftime(_LABELS[self.unit]), usd) for day, usd in self.usd_by_period.items()]


def gather(
    project: Path,
    *,
    everywhere: bool = False,
    since: float = 0,
    progress: Progress = lambda done, total: None,
) -> Report:
    every = known_sessions(project, everywhere=everywhere, progress=progress)
    summaries = [known.summary for known in every if known.summary.ended >= since]
    detectors = Counter(_episodes(project, since))
    for other in {known.project for known in every if everywhere and known.project} - {project}:
        with suppress(BreakerError, OSError):
            detectors.update(_episodes(other, since))
    unit, periods = spend_over_time(summaries)
    return Report(
        project=project,
        everywhere=everywhere,
        sessions=summaries,
        unit=unit,
        usd_by_period=periods,
        incidents={detector_name(code): detectors[code] for code in {**NAMES, **detectors} if detectors},
        charts=curves.charts(),
    )


def _episodes(project: Path, since: float) -> list[str]:
    episodes, _ = incidents.latest_episodes(project, incidents.Filter(since=since), limit=0)
    return [episode.incidents[0].detector for episode in episodes]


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
