"""What `breaker log` says."""

from pathlib import Path

from breaker.audit import incidents
from breaker.audit.incidents import Episode, Filter
from breaker.audit.lookup import short_ids
from breaker.audit.places import Places
from breaker.model.wording import cut
from breaker.views import places
from breaker.views.incidents import call_numbers, detector_name, tone_of, what_was_done
from breaker.views.layout import Line, Tone, labelled
from breaker.views.times import moment

_LONGEST_TEXT = 600


def log(projects: list[Path], now: float, wanted: Filter, limit: int, *, everywhere: bool) -> list[Line]:
    """The latest episodes, each with its evidence, newest last."""
    episodes, more = incidents.latest_episodes(projects, wanted, limit)
    if not episodes:
        if list(incidents.latest(projects, Filter(), 1)):
            command = "breaker log --all" if everywhere else "breaker log"
            return [Line(f"No incident matches. `{command}` without filters shows the latest.")]
        if everywhere:
            return [Line("No incidents in any project. `breaker` shows the last day's sessions.")]
        return [
            Line("No incidents in this project. `breaker status` shows whether the hooks run."),
            Line("`breaker log --all` covers every project.", Tone.QUIET),
        ]
    earlier = Line(label="Earlier", text="more incidents; --limit 0 shows all", tone=Tone.QUIET)
    lines = describe(episodes[::-1], now)
    return [earlier, *lines] if more else lines[1:]


def describe(episodes: list[Episode], now: float) -> list[Line]:
    """Each after an empty line."""
    lasts = [episode.last for episode in episodes]
    names = short_ids((last.session for last in lasts), *{last.project for last in lasts})
    known, lines = Places(names), []
    for episode, last in zip(episodes, lasts, strict=True):
        place = places.label(known.of(last.harness, last.session, last.project))
        lines += [Line(), *_episode(episode, now, names[last.session], place)]
    return lines


def _episode(episode: Episode, now: float, name: str, place: str) -> list[Line]:
    last = episode.last
    calls = {incident.call for incident in episode.incidents} - {0}
    where = [
        f"{last.harness} {name}",
        place,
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
