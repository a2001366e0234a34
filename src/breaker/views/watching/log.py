"""What `breaker log` says."""

from pathlib import Path

from breaker.audit import incidents
from breaker.audit.incidents import Episode, Filter
from breaker.audit.lookup import short_id, short_ids
from breaker.model.wording import cut
from breaker.views.incidents import call_numbers, detector_name, tone_of, what_was_done
from breaker.views.layout import (
    Line,
    Tone,
    labelled,
)
from breaker.views.times import moment

_LONGEST_TEXT = 600


def log(project: Path, now: float, wanted: Filter, limit: int) -> list[Line]:
    """The latest episodes, each with its evidence, newest last."""
    episodes, more = incidents.latest_episodes(project, wanted, limit)
    if not episodes:
        if next(incidents.newest(project, Filter()), None):
            return [Line("No incident matches. `breaker log` without filters shows the latest.")]
        return [Line("No incidents in this project. `breaker status` shows whether the hooks run.")]
    names = short_ids(episode.incidents[0].session for episode in episodes)
    lines = (
        [Line(label="Earlier", text="more incidents; --limit 0 shows all", tone=Tone.QUIET)] if more else []
    )
    for episode in reversed(episodes):
        lines += [Line()] if lines else []
        lines += describe(episode, now, names[episode.incidents[0].session])
    return lines


def describe(episode: Episode, now: float, session_name: str = "") -> list[Line]:
    last = episode.incidents[0]
    calls = {incident.call for incident in episode.incidents} - {0}
    where = [
        f"{last.harness} {session_name or short_id(last.session)}",
        f"subagent {last.agent}" if last.agent else "",
    ]
    where.append(f"at {call_numbers(calls)}" if calls else "")
    where.append(f"evidence: {call_numbers(last.calls)}" if last.calls else "")
    lines = [headline(episode), Line(_short(last.fact))]
    if last.excerpt not in last.fact:
        lines.append(Line(f"> {_short(last.excerpt)}"))
    lines.append(Line(_short(" · ".join(filter(None, where))), tone=Tone.QUIET))
    return labelled(moment(last.at, now), lines)


def headline(episode: Episode) -> Line:
    """Such as "D2 repeated failure: denied 2 times, halted"."""
    last = episode.incidents[0]
    done = what_was_done((each.action for each in reversed(episode.incidents)), partial=episode.partial)
    return Line(_short(f"{detector_name(last.detector)}: {done}"), tone=tone_of(last.action))


def _short(text: str) -> str:
    return cut(" ".join(text.split()), _LONGEST_TEXT)
