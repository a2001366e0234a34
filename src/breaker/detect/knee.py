"""Finding the context size at which a model's signal rate starts to rise, if it does."""

from dataclasses import dataclass

from breaker.state.fatigue import BUCKET_TOKENS, Curve

MIN_SESSIONS = 5
MIN_CALLS_EACH_SIDE = 200
MIN_RISE = 1.5
"""The rate above the knee over the rate below it."""
MIN_EVIDENCE = 25.0
"""A chi-square, set high because the best of many places and two shapes is taken."""

Point = tuple[int, float, float]
"""A bucket, its calls and its signal rate."""


@dataclass(kw_only=True)
class Knee:
    tokens: int
    confidence: float
    """From 0.5, at the least evidence that is accepted, towards 1."""


def find_knee(curve: Curve) -> Knee | None:
    """Fit a step and a ramp at each bucket, and keep the best if it clearly beats a flat line."""
    points = sorted((int(bucket), calls, weight / calls) for bucket, (calls, weight) in curve.buckets.items())
    if curve.sessions < MIN_SESSIONS or len(points) < 4:
        return None
    fits = [
        (_explained(points, shape), start)
        for start, _, _ in points[1:]
        if _rises_at(points, start)
        for shape in (
            [float(bucket >= start) for bucket, _, _ in points],
            [max(bucket + 0.5 - start, 0) for bucket, _, _ in points],
        )
    ]
    if not fits:
        return None
    explained, start = max(fits)
    mean = _rate(points)
    scatter = sum(calls * (rate - mean) ** 2 for _, calls, rate in points) - explained
    # Signals come in bursts, so buckets scatter more than independent calls would.
    evidence = explained / max(scatter / (len(points) - 3), 2 * mean)
    if evidence < MIN_EVIDENCE:
        return None
    return Knee(tokens=start * BUCKET_TOKENS, confidence=round(evidence / (evidence + MIN_EVIDENCE), 2))


def _rises_at(points: list[Point], start: int) -> bool:
    below, above = [p for p in points if p[0] < start], [p for p in points if p[0] >= start]
    enough = min(sum(calls for _, calls, _ in side) for side in (below, above)) >= MIN_CALLS_EACH_SIDE
    return enough and _rate(above) > MIN_RISE * _rate(below)


def _rate(points: list[Point]) -> float:
    return sum(calls * rate for _, calls, rate in points) / sum(calls for _, calls, _ in points)


def _explained(points: list[Point], shape: list[float]) -> float:
    """The sum of squares that a rise of this shape accounts for, weighted by calls."""
    rows = [(calls, x, rate) for (_, calls, rate), x in zip(points, shape, strict=True)]
    centre = sum(calls * x for calls, x, _ in rows) / sum(calls for calls, _, _ in rows)
    covariance = sum(calls * (x - centre) * rate for calls, x, rate in rows)
    return max(covariance, 0) ** 2 / sum(calls * (x - centre) ** 2 for calls, x, _ in rows)
