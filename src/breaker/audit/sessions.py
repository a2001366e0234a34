"""Every known session, from transcripts, journals and the summaries of pruned journals."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from pathlib import Path

from breaker.audit import places, transcribed
from breaker.audit.cache import Cache, FileStamp, forget_goals
from breaker.audit.projects import Projects
from breaker.audit.skimming import GOAL_CHARS
from breaker.errors import BreakerError
from breaker.model.config import Prices
from breaker.model.wording import quote
from breaker.spend.summary import Summary, joined
from breaker.store import journal, summaries
lazy from breaker.store import goals

_EVERYWHERE, _LATELY = "", "lately"


@dataclass(kw_only=True)
class Known:
    """A session, and where its details are."""

    summary: Summary
    project: Path | None = None
    """None if breaker has no state for it."""
    journal: Path | None = None
    transcripts: dict[str, list[str]] = field(default_factory=dict)
    """By path, the ids of the messages in it that are copies."""
    priced_from_transcripts: bool = False


@dataclass(kw_only=True)
class _CachedJournal:
    stamp: FileStamp
    prices: Prices
    summary: Summary


def known_sessions(
    project: Path, *, everywhere: bool, progress: transcribed.Progress, since: float = 0
) -> list[Known]:
    """The project's sessions, or all of the user's; the one that was active longest ago first.

    With `since`, older files are not opened. A fork of one then keeps its copies, at their old times.
    """
    projects = Projects(project)
    if not projects.config(str(project)).anchor_enabled:
        forget_goals(_EVERYWHERE, _LATELY, str(project))
    cache = Cache(_LATELY if since else _EVERYWHERE if everywhere else str(project))
    found: dict[tuple[str, str], Known] = {}
    folders = [None] if everywhere else places.checkouts(project)
    read = (
        each for folder in folders for each in transcribed.read_all(folder, projects, cache, progress, since)
    )
    for transcript in read:
        part = transcript.skimmed.summary
        if known := found.get((part.harness, part.session)):
            known.summary = joined(known.summary, part)
        else:
            known = found[part.harness, part.session] = Known(summary=part)
        known.transcripts[transcript.job.path] = transcript.job.copied
        known.priced_from_transcripts = bool(known.summary.spend)
    others = set(filter(None, (projects.of(known.summary.folder) for known in found.values())))
    others.update(places.every_project(project) if everywhere else ())
    for each in [project, *sorted(others - {project})]:
        try:
            for watched in _watched(each, projects, cache, since):
                key = watched.summary.harness, watched.summary.session
                found[key] = _with_transcript(watched, found[key]) if key in found else watched
        except BreakerError, OSError:
            if each == project:
                raise
    cache.save()
    active = (
        known for known in found.values() if known.summary.ended >= since and _did_anything(known.summary)
    )
    return sorted(active, key=lambda known: known.summary.ended)


def _did_anything(summary: Summary) -> bool:
    return bool(summary.calls or summary.spend or summary.goal or summary.incidents)


def _watched(project: Path, projects: Projects, cache: Cache, since: float) -> Iterator[Known]:
    config = projects.config(str(project))
    parts: dict[tuple[str, str], list[Summary]] = {}
    journals = {}
    for kept in summaries.kept(project):
        parts.setdefault((kept.harness, kept.session), []).append(kept)
    for path in journal.paths(project):
        try:
            if since and path.stat().st_mtime < since:
                break
            summary = _of_journal(path, config.prices, cache)
        except FileNotFoundError:
            continue  # pruned meanwhile
        if summary.session:
            parts.setdefault((summary.harness, summary.session), []).append(summary)
            journals[summary.harness, summary.session] = path
    for key, each in parts.items():
        summary = reduce(_resumed, each)
        if key not in journals and summary.ended < since:
            continue
        goal = goals.captured(project, summary.session) if config.anchor_enabled else None
        summary = replace(summary, folder=str(project), goal=quote(goal.text, GOAL_CHARS) if goal else "")
        yield Known(summary=summary, project=project, journal=journals.get(key))


def _of_journal(path: Path, prices: Prices, cache: Cache) -> Summary:
    stamp, cached = FileStamp.of(Path(path)), cache.get(str(path), _CachedJournal)
    if not cached or (cached.stamp, cached.prices) != (stamp, prices):
        cached = _CachedJournal(stamp=stamp, prices=prices, summary=summaries.outline(path, prices))
        cache.put(str(path), cached)
    return cached.summary


def _resumed(pruned: Summary, later: Summary) -> Summary:
    """A session that went on after its journal was pruned."""
    if (later.started, later.ended) == (pruned.started, pruned.ended):
        return later  # a kill came between keeping the summary and deleting the journal
    if later.started <= pruned.ended:  # the new journal has read the transcript from its start
        pruned = replace(pruned, spend=[], usd_by_slot={}, usd_by_cause={})
    return joined(pruned, later)


def _with_transcript(watched: Known, transcribed: Known) -> Known:
    """The transcript knows what came before the hooks, and the journal what breaker did."""
    ours, theirs = watched.summary, transcribed.summary
    summary = replace(
        (theirs if theirs.spend else ours),
        goal=ours.goal or theirs.goal,
        ended=max(ours.ended, theirs.ended),
        calls=max(ours.calls, theirs.calls),
        watched=True,
        incidents=ours.incidents,
        halted=ours.halted,
    )
    return replace(transcribed, summary=summary, project=watched.project, journal=watched.journal)
