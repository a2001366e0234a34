"""Starting Gemini CLI under `breaker run`. It has no option that adds hooks, so they must be installed."""

from breaker.harnesses.launcher import Launcher


class GeminiLauncher(Launcher):
    PROGRAM = "gemini"
    RESUME = "gemini --resume {}"

    def starts_session(self, words: list[str]) -> bool:
        return {"extensions", "hooks", "mcp", "skills"}.isdisjoint(words[:1])


LAUNCHER = GeminiLauncher()
