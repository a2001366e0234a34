import json

import pytest

from tests.support.history import read_like_the_hook

MESSAGE = {"id": "m1", "model": "claude-haiku-4-5", "usage": {"input_tokens": 3, "output_tokens": 8}}
PROGRESS = {
    "type": "progress",
    "data": {"agentId": "a1", "message": {"type": "assistant", "message": MESSAGE}},
}


def test_a_subagents_message_inline():
    line = {"type": "assistant", "isSidechain": True, "agentId": "a1", "message": MESSAGE}
    [inline] = read_like_the_hook("claude", line)
    assert (inline.agent, inline.message, inline.tokens.input, inline.tokens.output) == ("a1", "m1", 3, 8)


def test_relayed_messages_are_left_to_the_subagents_own_file():
    assert read_like_the_hook("claude", PROGRESS) == []


@pytest.mark.parametrize(("origin", "human"), [({}, True), ({"turnOrigin": "scheduled"}, False)])
def test_a_scheduled_prompt_is_not_a_persons(origin, human):
    [prompt] = read_like_the_hook("claude", {"type": "user", "message": {"content": "Check CI."}, **origin})
    assert prompt.human is human


def test_a_bom_or_a_stray_byte_does_not_cost_a_message():
    line = json.dumps({"type": "assistant", "message": MESSAGE | {"content": "cafe"}}).encode()
    found = read_like_the_hook("claude", b"\xef\xbb\xbf" + line, line.replace(b"cafe", b"caf\xe9"))
    assert [spent.tokens.output for spent in found] == [8, 8]
