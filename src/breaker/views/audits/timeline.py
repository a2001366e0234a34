"""A session's course: a strip of all its calls, then its prompts, stretches and trips in order."""

import time
from collections.abc import Iterator
from itertools import groupby

from breaker.audit.timeline import Stretch, Timeline
from breaker.model import events, wording
from breaker.views.layout import Row, fit, heading, paragraph, width_of
from breaker.views.trips import call_numbers, detector_name, tone_of, what_was_done

_KINDS = {
    "read": ("read", "reads"),
    "search": ("search", "searches"),
    "edit": ("edit", "edits"),
    "run": ("command", "commands"),
    "wait": ("wait", "waits"),
}
_LANDMARKS = {events.Compacted: "context compacted", events.Reset: "breaker was reset"}
_TIME = 7


def timeline_rows(timeline: Timeline, watched: bool, width: int) -> list[Row]:
    if not timeline.entries:
        return []
    return [*heading("Timeline"), *_strip(timeline, width), *_entries(timeline, watched, width)]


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
        elif isinstance(entry, events.Incident):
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


def _trips(trips: list[events.Incident], watched: bool, width: int) -> Iterator[Row]:
    for _, group in groupby(trips, key=lambda trip: (trip.detector, trip.trouble)):
        episode = list(group)
        actions = [trip.action for trip in episode]
        done = what_was_done(actions) if watched else "would have tripped"
        at = f" at {call_numbers(trip.call for trip in episode)}" * bool(episode[0].call)
        text = f"{detector_name(episode[0].detector)}: {done}{at}. {episode[0].fact}"
        yield from paragraph(text, width, tone_of(actions[-1]), (" " * _TIME + "! ", "bad"))
