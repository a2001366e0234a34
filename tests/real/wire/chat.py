"""OpenAI's chat completions API, as Copilot CLI, OpenCode and Pi use it."""

import json

from tests.real.server import new_id
from tests.real.steps import SUBAGENT_TASK


def lane(path, body):
    text = json.dumps(body["messages"])
    if "create a detailed summary" in text or "You are a context summarization" in text:
        return "compact"
    if not body.get("tools"):
        return "side"
    turns = [message for message in body["messages"] if message["role"] == "user"]
    return "subagent" if SUBAGENT_TASK in json.dumps(turns[:1]) else "main"


def aside(request):
    return "Some work was done."


def answer(request, reply):
    message = {"role": "assistant", "content": reply.text or None}
    if reply.thinking:
        message["reasoning_content"] = reply.thinking
    if reply.calls:
        message["tool_calls"] = [_call(index, call) for index, call in enumerate(reply.calls)]
    ending = {"index": 0, "finish_reason": "tool_calls" if reply.calls else "stop"}
    head = {"id": new_id("chatcmpl"), "created": 1, "model": request.body["model"]}
    usage = {
        "prompt_tokens": reply.usage.context,
        "prompt_tokens_details": {"cached_tokens": reply.usage.cache_read},
        "completion_tokens": reply.usage.output,
        "completion_tokens_details": {"reasoning_tokens": reply.usage.thinking},
        "total_tokens": reply.usage.context + reply.usage.output,
    }
    if not request.body.get("stream"):
        return head | {
            "object": "chat.completion",
            "choices": [ending | {"message": message}],
            "usage": usage,
        }
    head["object"] = "chat.completion.chunk"
    return [
        head | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        head | {"choices": [ending | {"delta": {}}], "usage": usage},
        "[DONE]",
    ]


def results(body):
    for message in body["messages"]:
        if message["role"] == "tool":
            yield message["tool_call_id"], message["content"]


def _call(index, call):
    function = {"name": call.name, "arguments": json.dumps(call.arguments)}
    return {"index": index, "id": new_id("call"), "type": "function", "function": function}
