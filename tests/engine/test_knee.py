import random

import pytest

from breaker.detect.knee import find_knee
from breaker.state.fatigue import Curve


def simulate(seed, rate_at, sessions=60):
    """Sessions of different lengths and difficulty, whose signals come in bursts."""
    rng = random.Random(seed)
    curve = Curve(model="m", window="200k", sessions=sessions)
    for _ in range(sessions):
        difficulty, burst = rng.uniform(0.6, 1.4), 0
        for context in range(15_000, rng.randint(60_000, 200_000), 700):
            burst += rng.choice([1, 2, 3]) * (rng.random() < difficulty * rate_at(context) / 2)
            counts = curve.buckets.setdefault(str(context // 10_000), [0, 0])
            counts[:] = counts[0] + 1, counts[1] + (burst > 0)
            burst = max(burst - 1, 0)
    return curve


@pytest.mark.parametrize("planted", [60_000, 95_000, 130_000])
@pytest.mark.parametrize("rise", [lambda past: 0.15, lambda past: past / 200_000], ids=["step", "ramp"])
def test_a_planted_knee_is_recovered(planted, rise):
    for seed in range(5):
        knee = find_knee(simulate(seed, lambda size: 0.06 + (rise(size - planted) if size >= planted else 0)))
        assert abs(knee.tokens - planted) <= 20_000
        assert 0.5 <= knee.confidence <= 1


@pytest.mark.parametrize("rate_at", [lambda size: 0.08, lambda size: 0.12 - size / 3e6, lambda size: 0])
def test_no_knee_is_found_where_there_is_none(rate_at):
    curves = (simulate(seed, rate_at, sessions) for seed in range(15) for sessions in (8, 60))
    assert not any(map(find_knee, curves))


def test_a_few_sessions_are_not_enough():
    assert not find_knee(simulate(0, lambda size: 0.5 if size > 50_000 else 0.02, sessions=4))
