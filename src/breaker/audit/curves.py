"""The learned curves, as charts need them and as they may be shared."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from breaker import __version__
from breaker.detect.knee import Knee, find_knee
from breaker.errors import BreakerError
from breaker.spend.prices import public_name
from breaker.state.fatigue import BUCKET_TOKENS, Curve
from breaker.store import curves

LICENSE = "CC0-1.0"
MIN_CALLS = 10
"""A rate from fewer calls is noise, and would set the chart's scale."""
_MAX_COLUMNS = 34
_WINDOW = re.compile(r"[0-9]{1,4}(\.[0-9]{1,3})?[kM]")


@dataclass(kw_only=True)
class Column:
    tokens: int
    """The least context size in it."""
    calls: int
    rate: float | None
    """Signal weight per 100 calls; None if there are too few."""


@dataclass(kw_only=True)
class Chart:
    curve: Curve
    knee: Knee | None
    step: int
    columns: list[Column]

    @property
    def calls(self) -> int:
        return sum(column.calls for column in self.columns)

    def is_past_knee(self, column: Column) -> bool:
        return self.knee is not None and column.tokens + self.step > self.knee.tokens


def charts() -> list[Chart]:
    """The model with the most calls first."""
    return sorted(
        (_chart(curve) for curve in curves.load().values() if curve.buckets), key=lambda c: -c.calls
    )


def _chart(curve: Curve) -> Chart:
    buckets = max(map(int, curve.buckets)) + 1
    merged = -(-buckets // _MAX_COLUMNS)
    sums = [[0.0, 0.0] for _ in range(0, buckets, merged)]
    for bucket, (calls, weight) in curve.buckets.items():
        sums[int(bucket) // merged][0] += calls
        sums[int(bucket) // merged][1] += weight
    step = merged * BUCKET_TOKENS
    columns = [
        Column(
            tokens=index * step, calls=int(calls), rate=100 * weight / calls if calls >= MIN_CALLS else None
        )
        for index, (calls, weight) in enumerate(sums)
    ]
    return Chart(curve=curve, knee=find_knee(curve), step=step, columns=columns)


def shareable() -> tuple[dict[str, Any], int]:
    """All that `breaker share` offers, and the number of curves that it holds back."""
    known = charts()
    public = [
        _anonymous(c) for c in known if public_name(c.curve.model) and _WINDOW.fullmatch(c.curve.window)
    ]
    payload = {"version": __version__, "license": LICENSE, "curves": public}
    check(payload)
    return payload, len(known) - len(public)


def _anonymous(chart: Chart) -> dict[str, Any]:
    curve, knee = chart.curve, chart.knee
    buckets = sorted((int(bucket) * BUCKET_TOKENS, counts) for bucket, counts in curve.buckets.items())
    return {
        "model": _public_id(curve.model),
        "window": curve.window,
        "sessions": curve.sessions,
        "knee": knee and knee.tokens,
        "confidence": knee and knee.confidence,
        "buckets": {str(tokens): [int(calls), round(weight, 2)] for tokens, (calls, weight) in buckets},
    }


def _public_id(model: str) -> str:
    """The name in the price table, with its dots. No prefix, date or account goes with it."""
    name = public_name(model) or ""
    dotted = re.search(name.replace("-", "[-.]"), model.lower())
    return dotted[0] if dotted else name


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


_ALLOWED: dict[str, Callable[[Any], object]] = {
    "model": lambda model: bool(model) and model == _public_id(model),
    "window": _WINDOW.fullmatch,
    "sessions": _is_number,
    "knee": lambda knee: knee is None or _is_number(knee),
    "confidence": lambda confidence: confidence is None or _is_number(confidence),
    "buckets": lambda buckets: all(
        tokens.isdigit() and len(counts) == 2 and all(map(_is_number, counts))
        for tokens, counts in buckets.items()
    ),
}


def check(payload: dict[str, Any]) -> None:
    """The last gate: nothing passes but numbers and public names, under the known keys."""
    refused = sorted(payload.keys() - {"version", "license", "curves"})
    for curve in payload["curves"]:
        refused += [key for key, value in curve.items() if key not in _ALLOWED or not _ALLOWED[key](value)]
    if refused:
        raise BreakerError(
            f"Nothing was shared: '{refused[0]}' holds something that is not on the allowlist. "
            "Deleting curves.jsonl in ~/.histori starts the counts afresh."
        )
