import json

import pytest

from breaker.model.events import ModelSeen, Prompted, Spent
from tests.support.history import read_like_the_hook

PARENT, OLD_TURN, FORK, NEW_TURN = (f"01a2d6c4-{n}000-7000-8000-000000000000" for n in range(1, 5))


def line(kind, second=0, **payload):
    if kind not in ("session_meta", "turn_context", "token_usage_record"):
        kind, payload = "event_msg", {"type": kind, **payload}
    return {"timestamp": f"2026-09-01T10:00:{second:02}Z", "type": kind, "payload": payload}


def counts(input, cached=0, output=0, **more):
    return {"input_tokens": input, "cached_input_tokens": cached, "output_tokens": output, **more}


def count(total, last, second=0):
    return line(
        "token_count", second, info={"total_token_usage": counts(total), "last_token_usage": counts(last)}
    )


def read(*records, only=Spent):
    return [event for event in read_like_the_hook("codex", *records) if isinstance(event, only)]


def inputs(*records):
    return [event.tokens.input for event in read(*records)]


def test_a_repeated_total_is_no_new_spending():
    assert inputs(line("token_count", info=None), count(10, 10), count(10, 10), count(30, 20)) == [10, 20]


def test_a_total_that_skips_or_starts_again():
    assert inputs(count(10, 10), count(60, 20), count(25, 25), count(30, 5)) == [10, 50, 25, 5]


def test_a_response_with_both_kinds_of_record_counts_once():
    used = counts(1000, 700, 50, cache_write_input_tokens=200, reasoning_output_tokens=30)
    [spent] = read(line("token_usage_record", response_id="r1", model="m", usage=used), count(1000, 1000))
    assert (spent.tokens.input, spent.tokens.cache_read, spent.tokens.cache_write) == (100, 700, 200)
    assert (spent.message, spent.model, spent.tokens.output, spent.tokens.thinking) == ("r1", "m", 50, 30)


def test_a_fork_does_not_pay_for_its_parents_total():
    opening = line("session_meta", id=FORK, forked_from_id=PARENT), line("task_started", turn_id=NEW_TURN)
    assert inputs(*opening, count(9020, 20), count(9050, 30)) == [20, 30]


def test_a_copied_history_ends_at_the_forks_first_turn():
    records = [
        line("session_meta", id=FORK, forked_from_id=PARENT),
        line("session_meta", id=PARENT),
        line("task_started", turn_id=OLD_TURN),
        line("user_message", message="old"),
        count(9000, 9000),
        line("task_started", turn_id=NEW_TURN),
        line("user_message", message="new"),
        count(9000, 9000),
        count(9020, 20),
    ]
    assert inputs(*records) == [20]
    assert [event.text for event in read(*records, only=Prompted)] == ["new"]


def test_without_turn_ids_a_copied_history_ends_with_its_burst():
    copies = [count(100 * n, 100, second=n) for n in range(1, 6)]
    assert inputs(line("session_meta", id="b", forked_from_id="a"), *copies, count(520, 20, second=15)) == [
        20
    ]


def test_a_subagents_events_carry_its_id_and_its_task_is_not_human():
    item = {"type": "UserMessage", "content": [{"type": "text", "text": "look"}]}
    opening = line("session_meta", id=FORK, parent_thread_id=PARENT)
    task, spent = read(opening, line("item_completed", item=item), count(5, 5), only=(Prompted, Spent))
    assert (task.agent, task.human, task.text, spent.agent) == (FORK, False, "look", FORK)


def test_model_switches_and_the_window_are_followed():
    records = [
        line("task_started", model_context_window=258_400),
        line("turn_context", model="one"),
        count(10, 10),
        line("turn_context", model="two"),
        count(30, 20),
    ]
    assert [event.model for event in read(*records)] == ["one", "two"]
    assert [(e.model, e.window) for e in read(*records, only=ModelSeen)] == [
        ("one", 258_400),
        ("two", 258_400),
    ]


def test_reading_goes_on_from_what_an_earlier_version_remembered():
    memory = {"id": FORK, "agent": FORK, "window": 258_400, "model": "one", "total": [9000, 0, 0, 0, 0]}
    [spent] = read_like_the_hook("codex", count(9050, 20), memory=memory)
    assert (spent.agent, spent.model, spent.tokens.input) == (FORK, "one", 50)


@pytest.mark.parametrize("sort_keys", [False, True])
def test_a_long_prompt_is_found_in_either_order_of_keys(sort_keys):
    item = {"type": "UserMessage", "content": [{"type": "text", "text": "word " * 1000}]}
    raw = json.dumps(line("item_completed", turn_id=NEW_TURN, item=item), sort_keys=sort_keys).encode()
    assert [len(prompt.text) for prompt in read(raw, only=Prompted)] == [5000]
