"""What `breaker status` says. A part that cannot be read says why, and the others still show."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from breaker.audit import glance, incidents
from breaker.audit.lookup import find_session, name_of, project_with, short_ids
from breaker.audit.places import Place, Places
from breaker.errors import BreakerError
from breaker.model.config import Config
from breaker.model.events import Opened
from breaker.model.incidents import Detector
from breaker.model.times import format_time, parse_time
from breaker.model.wording import quote
from breaker.store import allowed, files, handoffs, journal, limits, logs, pause
from breaker.store.roster import DAY
from breaker.views import goal, hints, mode, pauses, settings
from breaker.views.layout import Line, Tone, labelled
from breaker.views.times import ago, moment
from breaker.views.watching import caps, hooks, log, session

_EPISODES_COUNTED = 10
_SHOWN = 3
_ERROR_DAYS = 7
_GOAL_CHARS = 190


def status(current: Path, now: float, session_id: str = "") -> list[Line]:
    """With no `session_id`, or prefix of one, the session is the one that was active last."""
    project = project_with(session_id, current) if session_id else current
    in_force = limits.load(project)
    chosen = find_session(project, session_id) if session_id else None
    journals = cache(lambda: journal.paths(project))
    about_project = [
        Line(label="Project", text=str(project)),
        *mode_lines(in_force),
        *_part("Paused", lambda: pauses.describe(project, now)),
        *_part("Allowed", lambda: _allowed(project)),
        *_part("Hooks", lambda: hooks.describe(project, journals(), now)),
        *_part("Errors", lambda: _errors(project, now)),
        *_part("Goal", lambda: _goal(project, now, chosen.session if chosen else "")),
        *_part("Incidents", lambda: _incidents(project, now, chosen.session if chosen else "")),
        *_part("Handoff", lambda: _handoff(project, now)),
    ]
    return [
        *(hints.line_for_project(line, project, current) for line in about_project),
        *_part("Day", lambda: caps.describe(in_force.config, now, _harnesses(journals()), name_unread=True)),
        *_part("Session", lambda: _session(project, chosen, in_force.config, now)),
    ]


def as_json(current: Path, now: float, session_id: str = "") -> dict[str, object]:
    project = project_with(session_id, current) if session_id else current
    in_force, journals = limits.load(project), journal.paths(project)
    config = in_force.config
    chosen = find_session(project, session_id) if session_id else None
    seen = _glance(project, chosen, config)
    own = chosen.session if chosen else ""
    episodes, _ = incidents.latest_episodes([project], incidents.Filter(session=own, since=now - DAY), 0)
    return {
        "project": str(project),
        "mode": config.mode,
        "preset": config.preset,
        "config_notes": in_force.notes,
        "paused": [
            {"session": whom or None, "until": format_time(until) if until else None}
            for whom, until in pause.active(project, now).items()
        ],
        "allowed": [each.text for each in allowed.load(project)],
        "hooks": hooks.as_json(project, journals, now),
        "errors": [{"time": format_time(at), "error": error} for error, at in errors(project, now).items()],
        "goal": goal.describe(project, now, own)[0] or None,
        "incidents": len(episodes),
        **caps.as_json(config, now, _harnesses(journals)),
        "session": seen and session.as_json(seen, _place(seen), config, now),
    }


def mode_lines(in_force: limits.Limits) -> list[Line]:
    config = in_force.config
    off = [code for code in Detector if not config.enabled(code)]
    details = [
        f"{config.preset} preset",
        "strict" * config.strict,
        f"switched off: {', '.join(off)}" * bool(off),
        f"fatigue: {config.fatigue_mode}" * (config.fatigue_mode != Config.fatigue_mode),
    ]
    return [
        Line(label="Mode", text=f"{config.mode}: {mode.effect(config.mode)}"),
        Line(" · ".join(filter(None, details)), tone=Tone.WARNING if off else Tone.QUIET),
        *labelled("Config", settings.notes(in_force)),
    ]


def _part(label: str, gather: Callable[[], list[Line]]) -> list[Line]:
    try:
        lines = gather()
    except (BreakerError, OSError) as error:
        lines = [Line(str(error), tone=Tone.BAD)]
    return labelled(label, lines[:1]) + lines[1:]


def errors(project: Path, now: float) -> dict[str, float]:
    """Each kind of recent failure once, with when it last happened."""
    last_seen: dict[str, float] = {}
    for entry in logs.errors(project):
        if now - (at := parse_time(entry.get("time"))) < _ERROR_DAYS * DAY:
            last_seen.setdefault(str(entry.get("error")), at)
    return last_seen


def _errors(project: Path, now: float) -> list[Line]:
    last_seen = errors(project, now)
    lines = [
        Line(f"{ago(at, now)}, a hook failed open: {quote(error, 500)}", tone=Tone.WARNING)
        for error, at in list(last_seen.items())[:_SHOWN]
    ]
    if len(last_seen) > _SHOWN:
        lines.append(Line(f"and {len(last_seen) - _SHOWN:,} more in .histori/{logs.ERRORS}", tone=Tone.QUIET))
    return lines


def _allowed(project: Path) -> list[Line]:
    if not (entries := allowed.load(project)):
        return []
    more = f" and {len(entries) - _SHOWN:,} more" * (len(entries) > _SHOWN)
    return [
        Line(", ".join(quote(each.text) for each in entries[-_SHOWN:]) + more),
        Line("exempt from the loop rules: `breaker allow --list`", Tone.QUIET),
    ]


def _goal(project: Path, now: float, session_id: str) -> list[Line]:
    text, note = goal.describe(project, now, session_id)
    return [*([Line(quote(text, _GOAL_CHARS))] if text else []), replace(note, tone=Tone.QUIET)]


def _incidents(project: Path, now: float, session_id: str) -> list[Line]:
    episodes, more = incidents.latest_episodes(
        [project], incidents.Filter(session=session_id), _EPISODES_COUNTED
    )
    if not episodes:
        return [Line("none", tone=Tone.GOOD)]
    recent = sum(now - episode.incidents[0].at < DAY for episode in episodes)
    number = f"{'at least ' if more and recent == len(episodes) else ''}{recent}"
    lines = [Line(f"{number if recent else 'none'} in the last 24 hours; `breaker log` has the evidence")]
    names = short_ids((episode.last.session for episode in episodes), project)
    for episode in episodes[: min(recent or 1, _SHOWN)]:
        line = log.headline(episode)
        line.text += f" · {quote(names[episode.last.session])} · {moment(episode.last.at, now)}"
        lines.append(line)
    return lines


def _handoff(project: Path, now: float) -> list[Line]:
    names = handoffs.names(project)
    at = (files.locate(project, handoffs.FOLDER) / names[0]).stat().st_mtime if names else 0
    return [Line(f"written {ago(at, now)}; `breaker handoff latest` shows it")] if now - at < DAY else []


def _glance(project: Path, chosen: Opened | None, config: Config) -> glance.Glance | None:
    if not chosen:
        return glance.latest(project, config)
    return glance.glance(journal.path_of(project, chosen.harness, chosen.session), config)


def _session(project: Path, chosen: Opened | None, config: Config, now: float) -> list[Line]:
    if not (seen := _glance(project, chosen, config)):
        return [Line("none yet", tone=Tone.QUIET)]
    return session.describe(seen, name_of(seen.id, seen.project), _place(seen), config, now)


def _place(seen: glance.Glance) -> Place:
    return Places([seen.id]).of(seen.harness, seen.id, seen.project)


def _harnesses(journals: list[Path]) -> set[str]:
    return {path.name.partition(".")[0] for path in journals}
