import pytest

from breaker.harnesses.gemini import hooks, tools
from breaker.model.events import Compacted, Prompted, Spent
from tests.support.history import read_like_the_hook
from tests.support.payloads import payloads

TOKENS = {"input": 1000, "output": 50, "cached": 400, "thoughts": 7, "tool": 0, "total": 1057}


def read(*records):
    return read_like_the_hook("gemini", *records)


def message(id, second, **fields):
    common = {"type": "gemini", "content": "", "tokens": TOKENS, "model": "gemini-2.5-pro"}
    return {"id": id, "timestamp": f"2027-01-02T13:00:{second:02}Z", **common, **fields}


def shell_result(content):
    call = tools.call("run_shell_command", {"command": "make"}, "/project")
    return tools.result(call, {"llmContent": f"<untrusted_context>\n{content}\n</untrusted_context>"})


def test_cached_tokens_are_inside_input_and_thoughts_outside_output():
    spent = read(message("a", 1))[-1]
    assert (spent.tokens.input, spent.tokens.cache_read, spent.tokens.output, spent.tokens.thinking) == (
        600,
        400,
        57,
        7,
    )


def test_a_message_that_is_written_three_times_has_its_characters_counted_once():
    first = message("a", 1, thoughts=[{"description": "think"}])
    again = first | {"toolCalls": [{"args": {"a": 1}}]}
    spent = [event for event in read(first, again, again) if isinstance(event, Spent)]
    assert {event.message for event in spent} == {"a"}
    assert [(event.thinking_chars, event.said_chars) for event in spent] == [(5, 0), (0, 7), (0, 0)]


def test_history_that_is_written_again_costs_nothing():
    events = read(message("a", 1), message("b", 2), message("a", 1))
    assert [event.message for event in events if isinstance(event, Spent)] == ["a", "b"]


def test_a_summary_is_one_compaction_and_a_question_about_summaries_is_a_prompt():
    summary = {"id": "s", "type": "user", "content": [{"text": "<state_snapshot>x</state_snapshot>"}]}
    question = {"id": "q", "type": "user", "content": [{"text": "What is a <state_snapshot>?"}]}
    assert [type(event) for event in read(summary, summary, question)] == [Compacted, Prompted]


def test_process_ids_do_not_make_a_result_new():
    first, second = (shell_result(f"Output: no\nExit Code: 1\nProcess Group PGID: {id}") for id in (41, 57))
    assert (first.status, first.digest) == ("failed", second.digest)


def test_an_exit_code_that_a_command_prints_on_the_way_is_no_failure():
    assert shell_result("Output: a\nExit Code: 1\nb\nProcess Group PGID: 41").status == "ok"


@pytest.mark.parametrize(
    ("tool", "arguments", "other"),
    [
        ("run_shell_command", {"command": "make"}, {"dir_path": "docs"}),
        ("read_file", {"file_path": "a", "start_line": 1, "end_line": 9}, {"end_line": 19}),
        ("replace", {"file_path": "a", "old_string": "x", "new_string": "y"}, {"allow_multiple": True}),
    ],
)
def test_wording_leaves_a_call_the_same_and_other_arguments_do_not(tool, arguments, other):
    plain, reworded, changed = (
        tools.call(tool, arguments | more, "/project").key
        for more in ({}, {"description": "Again", "instruction": "Again"}, other)
    )
    assert plain == reworded != changed


def test_another_hooks_context_is_no_part_of_the_prompt():
    payload = payloads("gemini")["BeforeAgent"] | {"prompt": "<hook_context>rules</hook_context>\n\nFix it."}
    assert hooks.parse(payload, {}, 1.0).events[-1].text == "Fix it."
