import pytest

from breaker.model.times import parse_time
from breaker.model.tokens import Tokens
from breaker.spend.prices import cost, public_name

M = 1_000_000


def price(model, *counts, overrides=None, day=None):
    counts += (0,) * (5 - len(counts))
    return cost(model, Tokens(*counts), overrides or {}, at=parse_time(day and f"{day}T12:00:00Z"))


def test_each_kind_of_token_has_its_own_price():
    # 3, 15, 0.30, 3.75 and 6 dollars per million; 4,000 of the 5,000 written are kept for an hour.
    assert price("claude-sonnet-4-5", 100, 2000, 30_000, 5000, 4000) == pytest.approx(
        (300 + 30_000 + 9000 + 3750 + 24_000) / M
    )


def test_a_long_prompt_raises_the_price_of_the_whole_message():
    assert price("claude-sonnet-4-5", 0, 1000, 200_000) == pytest.approx(0.015 + 0.06)
    assert price("claude-sonnet-4-5", 1, 1000, 200_000) == pytest.approx(0.0225 + 0.12 + 6 / M)


def test_a_message_has_the_prices_of_its_day():
    assert price("gpt-5.6-luna", 0, M, day="2026-07-29") == 6
    assert price("gpt-5.6-luna", 0, M, day="2026-07-30") == 1.2
    assert price("claude-opus-4-6", M, day="2026-03-01") == 10
    assert price("claude-opus-4-6", M, day="2026-04-01") == 5


@pytest.mark.parametrize(
    "model",
    [
        "claude-haiku-4-5-20251001",
        "claude-haiku-4-5[1m]",
        "claude-haiku-4-5@20251001",
        "anthropic/claude-haiku-4.5",
        "us.anthropic.claude-haiku-4-5-20251001-v1:0",
        "arn:aws:bedrock:eu-west-1:123456789012:inference-profile/eu.anthropic.claude-haiku-4-5-20251001-v1:0",
        "Claude-4.5-Haiku",
    ],
)
def test_spellings_of_one_model(model):
    assert public_name(model) == "claude-haiku-4-5"
    assert price(model, 0, M) == 5


@pytest.mark.parametrize("model", ["", "=", "sonnet", "claude-opus-4-99", "gpt-5.4-acme", "gpt-5 gpt-5", "5"])
def test_an_unknown_model_has_no_price(model):
    assert price(model, M, M) is None


def test_own_prices_come_first_under_any_spelling():
    own = {
        "claude-haiku-4.5": {"input": 2, "output": 4, "cacheRead": 1},
        "local:7b": {"input": 0, "output": 0},
    }
    assert price("claude-haiku-4-5-20251001", M, M, M, M, overrides=own) == 2 + 4 + 1 + 2
    assert price("local:7b", M, M, overrides=own) == 0
    assert price("claude-opus-4-8", 0, M, overrides=own) == 25
