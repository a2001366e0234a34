from breaker.install.mcp_entries import require_extra
lazy from breaker.mcp_server import build

PANEL = "Integrate"


def command() -> None:
    """Serve take_break, resume, status and record_event over MCP, on stdin and stdout.

    A harness starts this, once `breaker init --mcp` has registered it.

    Example: codex mcp add breaker -- breaker mcp
    """
    require_extra("breaker mcp")
    build().run()
