"""OpenAI's Responses API, as Codex uses it."""

import json

from tests.real.server import new_id


def lane(path, body):
    about = json.loads(body.get("client_metadata", {}).get("x-codex-turn-metadata", "{}"))
    if about.get("request_kind") == "compaction":
        return "compact"
    return {"thread_title": "side", "subagent": "subagent"}.get(about.get("thread_source"), "main")


def aside(request):
    return "Some work was done."


def answer(request, reply):
    response = {"id": new_id("resp")}
    usage = {
        "input_tokens": reply.usage.context,
        "input_tokens_details": {"cached_tokens": reply.usage.cache_read},
        "output_tokens": reply.usage.output,
        "output_tokens_details": {"reasoning_tokens": reply.usage.thinking},
        "total_tokens": reply.usage.context + reply.usage.output,
    }
    return [
        {"type": "response.created", "response": response},
        *({"type": "response.output_item.done", "item": item} for item in _items(reply)),
        {"type": "response.completed", "response": response | {"usage": usage}},
    ]


def results(body):
    for item in body["input"]:
        if item.get("type", "").endswith("_call_output"):
            yield item["call_id"], item["output"]


def _items(reply):
    if reply.thinking:
        summary = [{"type": "summary_text", "text": reply.thinking}]
        yield {"type": "reasoning", "summary": summary, "encrypted_content": "opaque"}
    if reply.text:
        yield {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": reply.text}],
        }
    for call in reply.calls:
        item = {"call_id": new_id("call"), "name": call.name}
        if call.namespace:
            item["namespace"] = call.namespace
        if isinstance(call.arguments, str):
            yield item | {"type": "custom_tool_call", "input": call.arguments}
        else:
            yield item | {"type": "function_call", "arguments": json.dumps(call.arguments)}
