"""Where breaker's hooks are installed, and when each harness last ran one."""

import os
from pathlib import Path

from breaker.audit.glance import last_activity
from breaker.harnesses import NAMES, presence
from breaker.install import plugins
from breaker.views.layout import Line
from breaker.views.times import ago


def describe(project: Path, journals: list[str], now: float) -> list[Line]:
    """`journals` are the project's, the latest first."""
    installed = presence.installed(project)
    latest = {os.path.basename(path).partition(".")[0]: path for path in reversed(journals)}
    lines = []
    for harness in NAMES:
        scopes = " and ".join(f"the {scope}" for scope in installed.get(harness, []))
        ran = f"last ran {ago(last_activity(latest[harness]), now)}" if harness in latest else ""
        plugin = plugins.is_enabled(harness, project)
        stands_down = plugin and plugins.stands_down(harness, project)
        if plugin and not stands_down:
            text, tone = f"through the plugin, {ran or 'never ran here'}", "good" if ran else "warning"
        elif scopes and not presence.has_runtime():
            text, tone = "in the settings, but not set up on this machine: run `breaker init`", "bad"
        elif scopes and ran:
            text, tone = f"installed for {scopes}, {ran}", "good"
        elif scopes:
            text, tone = "installed, never ran here. If it should have, run `breaker doctor`", "warning"
        elif ran:
            text, tone = f"not in the settings, {ran}", ""
        else:
            continue
        if stands_down:
            text += "; the plugin's hooks stand down"
        lines.append(Line(text=f"{harness}: {text}", tone=tone))
    return lines or [Line(text="not installed: run `breaker init`", tone="warning")]
