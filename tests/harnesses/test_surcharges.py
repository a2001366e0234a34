"""What is billed beside the tokens at list prices, from a transcript's lines to the budget's dollars."""

import pytest

from breaker.model.events import PlanUsed, PlanWindow, Spent
from breaker.spend.ledger import Ledger
from breaker.spend.summary import Tally
from tests.support.history import read_like_an_audit, read_like_the_hook

DOLLAR = {"input_tokens": 200_000}  # of Opus 4.6 to 5, and of GPT-5.5


def summary(harness, *lines):
    tally = Tally()
    for event in read_like_an_audit(harness, *lines):
        tally.add(event)
    return tally.summary({})


def dollars(harness, *lines):
    """A budget and an audit agree on them."""
    ledger = Ledger()
    for event in read_like_the_hook(harness, *lines):
        if isinstance(event, Spent):
            ledger.add(event, {})
    assert summary(harness, *lines).total.usd == pytest.approx(ledger.usd)
    return pytest.approx(ledger.usd)


def reply(model="claude-opus-5", **usage):
    return {"type": "assistant", "message": {"id": "m1", "model": model, "usage": DOLLAR | usage}}


def codex(kind, **fields):
    return {"type": "event_msg", "payload": {"type": kind, **fields}}


def response(model, number=1):
    return {"type": "token_usage_record", "payload": {"response_id": number, "model": model, "usage": DOLLAR}}


@pytest.mark.parametrize(
    ("line", "usd"),
    [
        (reply(speed="standard", inference_geo="global"), 1),
        (reply(speed="fast"), 2),
        (reply("claude-opus-4-7", speed="fast"), 6),
        (reply(inference_geo="us"), 1.1),
        (reply(server_tool_use={"web_search_requests": 100}), 2),
        (reply(speed="fast", inference_geo="us", server_tool_use={"web_search_requests": 10}), 2.3),
    ],
)
def test_a_claude_message_on_two_lines_is_billed_once(line, usd):
    assert dollars("claude", line, line) == usd


def test_the_web_search_tool_is_billed_with_the_next_message():
    result = {"type": "user", "message": {"content": [{"type": "tool_result"}]}}
    searched = result | {"toolUseResult": {"searchCount": 3}}
    assert dollars("claude", searched, reply(), reply()) == 1.03


def test_an_advisor_is_billed_at_its_own_prices_and_is_no_part_of_the_context():
    own = {"type": "message", "input_tokens": 100_000}
    advisor = {"type": "advisor_message", "model": "claude-fable-5", "input_tokens": 150_000}
    whole = reply(iterations=[own, advisor, own])
    lines = reply(input_tokens=100_000), whole, whole
    assert dollars("claude", *lines) == 2.5
    assert summary("claude", *lines).peak_context == 100_000
    found = read_like_the_hook("claude", *lines)
    assert {spent.tokens.prompt for spent in found if not spent.summed} == {100_000}


@pytest.mark.parametrize(("model", "usd"), [("gpt-5.5", 2.5 + 1), ("gpt-5.4", 1 + 0.5)])
def test_codexs_priority_tier_holds_until_it_is_switched_off(model, usd):
    on, off = (
        codex("thread_settings_applied", thread_settings={"service_tier": tier})
        for tier in ("priority", None)
    )
    assert dollars("codex", on, response(model), off, response(model, 2)) == usd


def test_a_codex_search_counts_once_and_an_opened_page_is_free():
    lines = [
        codex(kind, action={"type": action})
        for action in ("search", "open_page")
        for kind in ("web_search_end", "web_search_call")
    ]
    assert dollars("codex", *lines, response("gpt-5.5"), response("gpt-5.5", 2)) == 2.01


def test_the_plans_use_is_reported_when_it_changes():
    def used(percent):
        window = {"used_percent": percent, "window_minutes": 300, "resets_at": 1_800_000_000}
        return codex("token_count", info=None, rate_limits={"primary": window, "secondary": None})

    assert read_like_the_hook("codex", used(1.0), used(1.0), used("much"), used(2.5)) == [
        PlanUsed(windows=[PlanWindow(300, percent, 1_800_000_000)]) for percent in (1.0, 2.5)
    ]


def test_a_search_that_ends_between_two_lines_of_a_message_is_billed():
    searched = {"type": "user", "message": {"content": [{"type": "tool_result"}]}}
    searched["toolUseResult"] = {"searchCount": 3}
    assert dollars("claude", reply(), searched, reply()) == 1.03
