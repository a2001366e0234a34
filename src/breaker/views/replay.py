"""What breaker would have done to past sessions."""

from itertools import groupby

from breaker.audit.replay import Replay, Replayed
from breaker.core.config import Config
from breaker.core.detectors import NAMES
from breaker.core.summary import TOKENS
from breaker.core.wording import count, dollars
from breaker.views.grid import Row, fit, paragraph

_DONE = {"warn": ("warned", "warning"), "deny": ("denied", "bad"), "halt": ("halted", "bad")}
_INDENT = ("    ", "")
_MAX_CALLS_LISTED = 6
_MAX_NUMBERS = 6


def as_json(replay: Replay) -> dict[str, object]:
    return {
        "path": replay.path,
        "harness": replay.harness,
        "session": replay.session,
        "calls": replay.calls,
        "usd": None if replay.usd is None else round(replay.usd, 6),
        "tokens": {name: getattr(replay.ledger, name) for name in TOKENS},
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


def report(replays: list[Replay], config: Config, width: int) -> list[Row]:
    """The sessions in which something would have happened, then the totals."""
    rows = [row for replay in replays if replay.trips for row in _session(replay, width)]
    return rows + [row for text in _totals(replays, config) for row in paragraph(text, width)]


def _session(replay: Replay, width: int) -> list[Row]:
    cost = "unpriced" if replay.usd is None else dollars(replay.usd)
    rows = paragraph(replay.path, width, "strong")
    rows += paragraph(f"{replay.harness}, {count(replay.calls, 'call')}, {cost}", width, "quiet")
    shown: dict[int, str] = {}
    for each in replay.trips:
        done, tone = _DONE[each.trip.action]
        whose = f" of subagent {each.trip.agent}" if each.trip.agent else ""
        name = f"{each.trip.detector}, {NAMES[each.trip.detector]}"
        rows += [[], *paragraph(f"Call {each.trip.call}{whose}: {done} ({name})", width, tone, ("  ", ""))]
        rows += paragraph(each.trip.fact, width, label=_INDENT)
        if not set(each.evidence.values()) <= set(shown.values()):
            rows += _evidence(each, width)
        shown = each.evidence
        spent = "" if replay.usd is None else f" and {dollars(each.usd_after)}"
        after = f"After it, the turn went on for {count(each.calls_after, 'call')}{spent}."
        rows += paragraph(after, width, label=_INDENT)
    return [*rows, []]


def _evidence(replayed: Replayed, width: int) -> list[Row]:
    by_label = sorted(replayed.evidence, key=replayed.evidence.__getitem__)
    groups = sorted(sorted(numbers) for _, numbers in groupby(by_label, key=replayed.evidence.__getitem__))
    lines = [
        f"{'… ' * (len(numbers) > _MAX_NUMBERS)}{', '.join(map(str, numbers[-_MAX_NUMBERS:]))}  "
        + replayed.evidence[numbers[0]]
        for numbers in groups[-_MAX_CALLS_LISTED:]
    ]
    if len(groups) > _MAX_CALLS_LISTED:
        lines.insert(0, f"… {count(len(groups) - _MAX_CALLS_LISTED, 'earlier command')}")
    return [[("      ", ""), (fit(line, width - 6), "quiet")] for line in lines]


def _totals(replays: list[Replay], config: Config) -> list[str]:
    calls = count(sum(replay.calls for replay in replays), "call")
    how = f"{config.preset} preset, {config.mode} mode{', strict' * config.strict}"
    braked = sum(any(each.trip.action != "warn" for each in replay.trips) for replay in replays)
    warned = sum(bool(replay.trips) for replay in replays) - braked
    lines = [f"Replayed {count(len(replays), 'session')} with {calls} ({how})."]
    if not (braked or warned):
        lines.append("Breaker would have stayed silent.")
    elif config.mode == "brake":
        lines.append(f"Breaker would have braked {braked:,} and only warned in {warned:,}.")
    else:
        lines.append(f"Breaker would have warned in {warned:,}.")
    if config.mode != "brake":
        lines.append("To see what the brake would do, add --preset unattended.")
    if broken := sum(replay.broken_lines for replay in replays):
        lines.append(f"Skipped {count(broken, 'broken line')}.")
    if unpriced := sorted(
        {model or "an unnamed model" for replay in replays for model in replay.ledger.unpriced}
    ):
        lines.append(f"Dollars leave out {', '.join(unpriced)}: no price is known.")
    return lines
