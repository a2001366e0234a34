"""Google's generateContent API, as Gemini CLI uses it."""

import json

from tests.real.server import new_id
from tests.real.steps import SUBAGENT_TASK


def lane(path, body):
    if not path.endswith(":streamGenerateContent"):
        return "compact" if "<state_snapshot>" in json.dumps(body.get("systemInstruction")) else "side"
    return "subagent" if SUBAGENT_TASK in json.dumps(body["contents"][:1]) else "main"


def aside(request):
    if request.lane == "compact":
        return "<state_snapshot>Some work was done.</state_snapshot>"
    if request.holds("unproductive_state_confidence"):  # the CLI's own loop judge
        return json.dumps({"unproductive_state_analysis": "ok", "unproductive_state_confidence": 0})
    return "{}"


def answer(request, reply):
    if request.path.endswith(":countTokens"):
        return {"totalTokens": 100}
    parts = [{"text": reply.text}] if reply.text else []
    for call in reply.calls:
        function = {"id": new_id("call"), "name": call.name, "args": call.arguments}
        parts.append({"functionCall": function, "thoughtSignature": "bW9jaw=="})
    last = _chunk(parts, finishReason="STOP")
    last["usageMetadata"] = {
        "promptTokenCount": reply.usage.context,
        "cachedContentTokenCount": reply.usage.cache_read,
        "candidatesTokenCount": reply.usage.output - reply.usage.thinking,
        "thoughtsTokenCount": reply.usage.thinking,
        "totalTokenCount": reply.usage.context + reply.usage.output,
    }
    if not request.path.endswith(":streamGenerateContent"):
        return last
    return [_chunk([{"text": reply.thinking, "thought": True}]), last] if reply.thinking else [last]


def results(body):
    for content in body["contents"]:
        for part in content["parts"]:
            if response := part.get("functionResponse"):
                yield response["id"], json.dumps(response["response"], ensure_ascii=False)


def _chunk(parts, **fields):
    return {"candidates": [{"content": {"role": "model", "parts": parts}, "index": 0, **fields}]}
