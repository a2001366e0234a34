"""Starting Cursor's CLI under `breaker run`. It has no option that adds hooks, so they must be installed."""

from breaker.harnesses.launcher import Launcher


class CursorLauncher(Launcher):
    PROGRAM = "cursor-agent"

    def starts_session(self, words: list[str]) -> bool:
        return not {"-p", "--print"}.isdisjoint(words)


LAUNCHER = CursorLauncher()
