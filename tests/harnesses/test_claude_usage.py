import json

from breaker.harnesses.claude import usage

MESSAGE = {"id": "m1", "model": "claude-haiku-4-5", "usage": {"input_tokens": 3, "output_tokens": 8}}
PROGRESS = {
    "type": "progress",
    "data": {"agentId": "a1", "message": {"type": "assistant", "message": MESSAGE}},
}


def test_a_subagents_message_is_the_same_inline_and_in_a_progress_record():
    inline = usage.spent({"type": "assistant", "isSidechain": True, "agentId": "a1", "message": MESSAGE})
    assert (inline.agent, inline.message, inline.input, inline.output) == ("a1", "m1", 3, 8)
    assert usage.spent(PROGRESS) == inline


def test_a_hook_leaves_relayed_messages_to_the_subagents_own_file():
    assert usage.read(json.dumps(PROGRESS).encode(), {}) == []


def test_other_progress_records_are_no_spending():
    assert usage.spent({"type": "progress", "data": {"type": "mcp_progress", "message": "half way"}}) is None
