"""A session's course: a strip of all its calls, then its prompts, stretches and incidents in order."""

import time
from collections.abc import Iterator
from itertools import groupby

from breaker.audit.timeline import Stretch, Timeline
from breaker.model import episodes, events, wording
from breaker.views.incidents import call_numbers, detector_name, tone_of, what_was_done
from breaker.views.layout import Block, Cells, Line, Row, Span, Table, Tone, heading

_KINDS = {
    "read": ("read", "reads"),
    "search": ("search", "searches"),
    "edit": ("edit", "edits"),
    "run": ("command", "commands"),
    "wait": ("wait", "waits"),
}
_LANDMARKS = {events.Compacted: "context compacted", events.Reset: "breaker was reset"}
_MARKS = {"█": Span("work", Tone.GOOD), "░": Span("wasted", Tone.WARNING), "!": Span("incident", Tone.BAD)}


def course(timeline: Timeline, watched: bool, width: int) -> Iterator[Block]:
    if timeline.entries:
        yield from heading("Timeline")
        yield from _strip(timeline, width)
        yield Table(list(_entries(timeline, watched)), flexible=1, right=[2])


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
    worst = [max(group, key=list(_MARKS).index) for group in groups]
    legend = []
    for mark, (meaning, tone) in _MARKS.items():
        legend += [Span(mark, tone), Span(f" {meaning}  ", Tone.QUIET)]
    strip = [Span("".join(run), _MARKS[mark].tone) for mark, run in groupby(worst)]
    return [Row(strip), Row(legend), Row([])]


def _entries(timeline: Timeline, watched: bool) -> Iterator[Cells | Line]:
    day, turn = None, 0
    for entry in timeline.entries:
        local = time.localtime(entry.at)
        if entry.at and day not in (None, local[:3]):
            yield Line(time.strftime("%b %d", local), Tone.QUIET)
        day = local[:3] if entry.at else day
        clock = Span(time.strftime("%H:%M", local) if entry.at else " " * 5, Tone.QUIET)
        if isinstance(entry, Stretch):
            yield [clock, _stretch(entry), Span(wording.dollars(entry.usd) if entry.usd else "", Tone.QUIET)]
            yield from _episodes(entry.trips, watched)
        elif isinstance(entry, events.Incident):
            yield from _episodes([entry], watched)
        elif isinstance(entry, events.Prompted):
            turn += 1
            yield [clock, Span(f"> {entry.text or f'prompt {turn}'}", Tone.ACCENT), ""]
        else:
            yield [clock, Span(_LANDMARKS[type(entry)], Tone.QUIET), ""]


def _stretch(stretch: Stretch) -> Span:
    span = (
        f"calls {stretch.first}-{stretch.last}" if stretch.last > stretch.first else f"call {stretch.first}"
    )
    if stretch.wasted:
        return Span(f"░ {span} wasted: {stretch.commonest}", Tone.WARNING)
    kinds = [f"{n:,} {_KINDS[kind][n > 1]}" for kind, n in stretch.kinds.items() if kind in _KINDS]
    if other := sum(n for kind, n in stretch.kinds.items() if kind not in _KINDS):
        kinds.append(f"{other:,} other")
    return Span(f"  {span}: {', '.join(kinds)}")


def _episodes(incidents: list[events.Incident], watched: bool) -> Iterator[Line]:
    for episode in episodes.group(incidents):
        done = what_was_done(each.action for each in episode) if watched else "would have tripped"
        at = f" at {call_numbers(each.call for each in episode)}" * bool(episode[0].call)
        text = f"{detector_name(episode[0].detector)}: {done}{at}. {episode[0].fact}"
        yield Line(text, tone_of(episode[-1].action), "       ! ", Tone.BAD)
