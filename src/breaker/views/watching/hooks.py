"""Whether breaker's hooks are on, and when each harness last ran one."""

from pathlib import Path

from breaker.audit.glance import last_activity
from breaker.harnesses import NAMES, presence, protection
from breaker.install import plugins
from breaker.store.paths import find_checkout, main_checkout
from breaker.views.layout import Line, Tone
from breaker.views.times import ago


def describe(project: Path, journals: list[Path], now: float) -> list[Line]:
    """`journals` are the project's, the latest first."""
    lines = list(_by_harness(project, journals, now).values())
    return lines or [Line(text="not installed: run `breaker init`", tone="warning")]


def as_json(project: Path, journals: list[Path], now: float) -> dict[str, object]:
    """`working` is for hooks that are installed, are not switched off, and have run here."""
    return {
        harness: {"working": line.tone == Tone.GOOD, "text": line.text.removeprefix(f"{harness}: ")}
        for harness, line in _by_harness(project, journals, now).items()
    }


def _by_harness(project: Path, journals: list[Path], now: float) -> dict[str, Line]:
    here = find_checkout(Path.cwd())
    checkout = here if main_checkout(here) == project else project
    latest = {path.name.partition(".")[0]: path for path in reversed(journals)}
    lines = {}
    for harness in NAMES:
        ran = f"last ran {ago(last_activity(latest[harness]), now)}" if harness in latest else ""
        if line := _line(harness, checkout, ran):
            lines[harness] = line
    return lines


def _line(harness: str, checkout: Path, ran: str) -> Line | None:
    plugin = plugins.is_enabled(harness, main_checkout(checkout))
    if not plugin and not protection.is_expected(harness, checkout):
        return Line(text=f"{harness}: not in the settings, {ran}") if ran else None
    faults = protection.why_off(harness, checkout)
    if plugin and faults and not (faults := plugins.why_off(harness, checkout)):
        text = f"through the plugin, {ran or 'never ran here'}"
        return Line(text=f"{harness}: {text}", tone="good" if ran else "warning")
    if faults:
        return Line(
            text=f"{harness}: NOT PROTECTED. {faults[0]}{f' (A hook {ran}.)' if ran else ''}", tone="bad"
        )
    scopes = " and ".join(f"the {scope}" for scope in presence.scopes(harness, checkout))
    text = f"installed for {scopes}, {ran}"
    if not ran:
        text = "installed, never ran here. If it should have, run `breaker doctor`"
    if plugin:
        text += "; the plugin's hooks stand down"
    return Line(text=f"{harness}: {text}", tone="good" if ran else "warning")
