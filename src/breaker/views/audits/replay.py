"""What breaker would have done to past sessions."""

import time
from collections.abc import Iterator
from itertools import groupby

from breaker.audit.lookup import short_ids
from breaker.audit.places import Places
from breaker.audit.replay import Replay, Replayed
from breaker.model import episodes
from breaker.model.config import Config, Mode
from breaker.model.incidents import Action
from breaker.model.wording import count, dollars, quote
from breaker.views import places
from breaker.views.incidents import call_numbers, detector_name, tone_of, what_was_done
from breaker.views.layout import Block, Line, Row, Span, Tone, Verbatim

_INDENT = "    "
_MAX_CALLS_LISTED = 6
_MAX_NUMBERS = 6


def as_json(replay: Replay) -> dict[str, object]:
    return {
        "path": replay.path,
        "harness": replay.harness,
        "session": replay.session,
        "calls": replay.calls,
        "usd": None if replay.usd is None else round(replay.usd, 6),
        "tokens": replay.ledger.tokens.as_json(),
        "unpriced": replay.ledger.unpriced,
        "broken_lines": replay.broken_lines,
        "trips": [
            {
                "call": each.trip.call,
                "detector": each.trip.detector,
                "action": each.trip.action,
                "reason": each.trip.reason,
                "agent": each.trip.agent,
                "evidence": each.trip.calls,
                "calls_after": each.calls_after,
                "usd_after": None if replay.usd is None else round(each.usd_after, 6),
            }
            for each in replay.trips
        ],
    }


def report(replays: list[Replay], config: Config) -> Iterator[Block]:
    """The sessions in which something would have happened, then the totals."""
    names = short_ids(replay.session for replay in replays)
    known = Places(names)
    for replay in sorted(replays, key=lambda replay: replay.started):
        if replay.trips:
            where = places.label(known.of(replay.harness, replay.session, replay.folder))
            yield from _session(replay, names[replay.session], where)
    yield from map(Line, _totals(replays, config))


def _session(replay: Replay, name: str, where: str) -> Iterator[Block]:
    cost = "unpriced" if replay.usd is None else dollars(replay.usd)
    yield Verbatim(replay.path, Tone.STRONG)
    day = time.strftime("%Y-%m-%d", time.localtime(replay.started)) if replay.started else ""
    parts = f"{replay.harness} {quote(name)}", where, day, count(replay.calls, "call"), cost
    yield Line(" · ".join(filter(None, parts)), Tone.QUIET)
    for episode in episodes.group(replay.trips, lambda each: each.trip):
        incidents = [each.trip for each in episode]
        first, done = incidents[0], what_was_done(each.action for each in incidents)
        where = call_numbers(each.call for each in incidents) + f" of subagent {first.agent}" * bool(
            first.agent
        )
        yield Line()
        yield Line(f"{detector_name(first.detector)}: {done} at {where}", tone_of(incidents[-1].action), "  ")
        yield Line(first.fact, label=_INDENT)
        yield from _evidence(episode[0])
        yield Line(_aftermath(episode[0]), label=_INDENT)
    yield Line()


def _aftermath(replayed: Replayed) -> str:
    if not replayed.calls_after:
        return "The turn made no further call."
    spent = f" and {dollars(replayed.usd_after)}" if replayed.usd_after >= 0.005 else ""
    return (
        f"After call {replayed.trip.call}, the turn went on for {count(replayed.calls_after, 'call')}{spent}."
    )


def _evidence(replayed: Replayed) -> list[Row]:
    by_label = sorted(replayed.evidence, key=replayed.evidence.__getitem__)
    groups = sorted(sorted(numbers) for _, numbers in groupby(by_label, key=replayed.evidence.__getitem__))
    lines = [
        f"{'… ' * (len(numbers) > _MAX_NUMBERS)}{', '.join(map(str, numbers[-_MAX_NUMBERS:]))}  "
        + replayed.evidence[numbers[0]]
        for numbers in groups[-_MAX_CALLS_LISTED:]
    ]
    if len(groups) > _MAX_CALLS_LISTED:
        lines.insert(0, f"… {count(len(groups) - _MAX_CALLS_LISTED, 'earlier command')}")
    return [Row([Span(f"{_INDENT}  "), Span(line, Tone.QUIET)]) for line in lines]


def _totals(replays: list[Replay], config: Config) -> list[str]:
    calls = count(sum(replay.calls for replay in replays), "call")
    how = f"{config.preset} preset, {config.mode} mode{', strict' * config.strict}"
    braked = sum(any(each.trip.action != Action.WARN for each in replay.trips) for replay in replays)
    warned = sum(bool(replay.trips) for replay in replays) - braked
    lines = [f"Replayed {count(len(replays), 'session')} with {calls} ({how})."]
    done = [
        f"{verb} in {count(number, 'session')}"
        for verb, number in (("braked", braked), ("warned", warned))
        if number
    ]
    lines.append(f"breaker would have {' and only '.join(done) or 'stayed silent'}.")
    if config.mode != Mode.BRAKE:
        lines.append("To see what the brake would do, add --preset unattended.")
    if broken := sum(replay.broken_lines for replay in replays):
        lines.append(f"Skipped {count(broken, 'broken line')}.")
    if unpriced := sorted(
        {model or "an unnamed model" for replay in replays for model in replay.ledger.unpriced}
    ):
        lines.append(f"Dollars leave out {', '.join(unpriced)}: no price is known.")
    return lines
