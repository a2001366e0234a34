import json

from breaker.harnesses.claude import usage

MESSAGE = {"id": "m1", "model": "claude-haiku-4-5", "usage": {"input_tokens": 3, "output_tokens": 8}}
PROGRESS = {
    "type": "progress",
    "data": {"agentId": "a1", "message": {"type": "assistant", "message": MESSAGE}},
}


def test_a_subagents_message_inline():
    inline = usage.spent({"type": "assistant", "isSidechain": True, "agentId": "a1", "message": MESSAGE})
    assert (inline.agent, inline.message, inline.tokens.input, inline.tokens.output) == ("a1", "m1", 3, 8)


def test_relayed_messages_are_left_to_the_subagents_own_file():
    assert usage.read(json.dumps(PROGRESS).encode(), {}) == []
    assert usage.spent(usage.unwrap(PROGRESS)) is None
