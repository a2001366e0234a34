"""Starting OpenCode under `breaker run`. It has no option that adds a plugin, so ours must be installed."""

from collections.abc import Mapping

from breaker.harnesses.launcher import Launcher


class OpenCodeLauncher(Launcher):
    PROGRAM = "opencode"
    RESUME = "opencode --session {}"
    START_SECONDS = 120  # at its first start with a plugin, it installs packages
    NEEDS_TRANSCRIPT = False

    def starts_session(self, words: list[str]) -> bool:
        return "run" in words

    def skips_hooks(self, words: list[str], env: Mapping[str, str]) -> str:
        if "--pure" in words:
            return "With --pure, OpenCode skips every plugin. Leave that option out."
        if "--attach" in words:
            return "With --attach, the session runs out of breaker's reach. Leave that option out."
        if "--dir" in words:
            return "With --dir, OpenCode works in another project. Start `breaker run` there instead."
        return ""


LAUNCHER = OpenCodeLauncher()
