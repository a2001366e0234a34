"""Anthropic's Messages API, as Claude Code uses it."""

import json

from tests.real.server import new_id
from tests.real.steps import SUBAGENT_TASK


def lane(path, body):
    if not path.endswith("/v1/messages"):
        return "side"
    turns = [message for message in body["messages"] if message["role"] == "user"]
    if "create a detailed summary" in json.dumps(turns[-1:]):
        return "compact"
    if not body.get("tools"):
        return "side"
    return "subagent" if SUBAGENT_TASK in json.dumps(turns[:1]) else "main"


def aside(request):
    return "<summary>Some work was done.</summary>" if request.lane == "compact" else "ok"


def answer(request, reply):
    if request.path.endswith("/count_tokens"):
        return {"input_tokens": 100}
    usage = {
        "input_tokens": reply.usage.input,
        "cache_creation_input_tokens": reply.usage.cache_write,
        "cache_read_input_tokens": reply.usage.cache_read,
        "output_tokens": reply.usage.output,
        "output_tokens_details": {"thinking_tokens": reply.usage.thinking},
    }
    message = {
        "id": new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": request.body.get("model"),
    }
    if not request.body.get("stream"):
        content = [{"type": "text", "text": reply.text}]
        return message | {"content": content, "stop_reason": "end_turn", "usage": usage}
    opening = message | {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    events = [{"type": "message_start", "message": opening}]
    for index, (block, *deltas) in enumerate(_blocks(reply)):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    ending = {"stop_reason": "tool_use" if reply.calls else "end_turn"}
    return [*events, {"type": "message_delta", "delta": ending, "usage": usage}, {"type": "message_stop"}]


def results(body):
    for message in body["messages"]:
        for block in message["content"] if isinstance(message["content"], list) else []:
            if block["type"] == "tool_result":
                yield block["tool_use_id"], block["content"]


def _blocks(reply):
    if reply.thinking:
        yield (
            {"type": "thinking", "thinking": "", "signature": ""},
            {"type": "thinking_delta", "thinking": reply.thinking},
            {"type": "signature_delta", "signature": "bW9jaw=="},
        )
    if reply.text:
        yield {"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}
    for call in reply.calls:
        yield (
            {"type": "tool_use", "id": new_id("toolu"), "name": call.name, "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)},
        )
