"""What a Claude message's `usage` was billed for."""

from breaker.harnesses.reader import Line
from breaker.model.events import Spent
from breaker.model.tokens import Tokens, token_count

_SIDE_REQUESTS = ("advisor_message", "compaction")


def spending(usage: Line, at: float, agent: str, id: str, model: str) -> list[Spent]:
    """One event for each request that the message took. The last is the agent's own."""
    tier = "fast" if usage.get("speed") == "fast" else ""
    regional = usage.get("inference_geo") == "us"
    if len(usage.get("iterations") or ()) < 2:
        tokens = _tokens(usage, usage)
        return [
            Spent(at=at, agent=agent, message=id, model=model, tokens=tokens, tier=tier, regional=regional)
        ]
    # The message's own counts are then sums, and leave out an advisor's.
    found = [
        Spent(
            at=at,
            agent=agent,
            message=f"{id}.{number}" if id and number else id,
            model=str(request.get("model") or model),
            tokens=_tokens(request, {} if number else usage),
            summed=request.get("type") in _SIDE_REQUESTS,
            tier="" if request.get("type") == "advisor_message" else tier,
            regional=regional,
        )
        for number, request in enumerate(usage["iterations"])
    ]
    return sorted(found, key=lambda spent: not spent.summed)


def _tokens(request: Line, whole: Line) -> Tokens:
    """Thinking and searches are given only for the whole message."""
    tokens = Tokens(
        token_count(request.get("input_tokens")),
        token_count(request.get("output_tokens")),
        token_count(request.get("cache_read_input_tokens")),
        token_count(request.get("cache_creation_input_tokens")),
    )
    if written := request.get("cache_creation"):
        tokens.cache_write_1h = token_count(written.get("ephemeral_1h_input_tokens"))
    if output := whole.get("output_tokens_details"):
        tokens.thinking = token_count(output.get("thinking_tokens"))
    if tools := whole.get("server_tool_use"):
        tokens.web_searches = token_count(tools.get("web_search_requests"))
    return tokens
