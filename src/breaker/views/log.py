"""What `breaker log` says."""

from itertools import groupby

from breaker.core.detectors import NAMES
from breaker.core.wording import count, cut
from breaker.views import incidents
from breaker.views.incidents import Episode, Filter
from breaker.views.lines import Line, labelled
from breaker.views.lookup import SHORT_ID, short_ids
from breaker.views.times import moment

DEFAULT_LIMIT = 20
DONE = {"warn": "warned", "deny": "denied", "halt": "halted"}
_RUNS_SHOWN = 6
_LONGEST_TEXT = 600


def log(project: str, now: float, wanted: Filter | None = None, limit: int = DEFAULT_LIMIT) -> list[Line]:
    """The latest episodes, each with its evidence, newest last."""
    episodes, more = incidents.latest_episodes(project, wanted or Filter(), limit)
    if not episodes:
        if wanted and next(incidents.newest(project, Filter()), None):
            return [Line(text="No incident matches. `breaker log` without filters shows the latest.")]
        return [Line(text="No incidents in this project. `breaker status` shows whether the hooks run.")]
    names = short_ids(episode.incidents[0].session for episode in episodes)
    lines = [Line(label="Earlier", text="more incidents; --limit 0 shows all", tone="quiet")] if more else []
    for episode in reversed(episodes):
        lines += [Line()] if lines else []
        lines += describe(episode, now, names[episode.incidents[0].session])
    return lines


def describe(episode: Episode, now: float, session_name: str = "") -> list[Line]:
    last = episode.incidents[0]
    tripped = sorted({incident.call for incident in episode.incidents} - {0})
    where = [
        f"{last.harness} {session_name or last.session[:SHORT_ID]}",
        f"subagent {last.agent}" if last.agent else "",
    ]
    where.append(f"at {_calls(tripped)}" if tripped else "")
    where.append(f"evidence: {_calls(last.calls)}" if last.calls else "")
    lines = [headline(episode), Line(text=_short(last.fact))]
    if last.excerpt not in last.fact:
        lines.append(Line(text=f"> {_short(last.excerpt)}"))
    lines.append(Line(text=_short(" · ".join(filter(None, where))), tone="quiet"))
    return labelled(moment(last.at, now), lines)


def headline(episode: Episode) -> Line:
    """Such as "D2 repeated failure: denied 2 times, halted"."""
    last = episode.incidents[0]
    actions = [incident.action for incident in reversed(episode.incidents)]
    steps = []
    for action in dict.fromkeys(actions):
        times = actions.count(action)
        steps.append(DONE.get(action, action) + (f" {count(times, 'time')}" if times > 1 else ""))
    steps[0] += " or more" if episode.partial and actions.count(actions[0]) > 1 else ""
    text = f"{detector_name(last.detector)}: {', '.join(steps)}"
    return Line(text=_short(text), tone="warning" if last.action == "warn" else "bad")


def detector_name(code: str) -> str:
    return f"{code} {NAMES.get(code, '')}".rstrip()


def _calls(numbers: list[int]) -> str:
    """Such as "calls 1-3, 7"."""
    runs = [
        [number for _, number in run]
        for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    ]
    parts = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    if len(parts) > _RUNS_SHOWN:
        parts[_RUNS_SHOWN - 2 : -1] = ["…"]
    return f"{'calls' if len(numbers) > 1 else 'call'} {', '.join(parts)}"


def _short(text: str) -> str:
    return cut(" ".join(text.split()), _LONGEST_TEXT)
