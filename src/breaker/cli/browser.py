"""Handing an address to the user's browser."""

import webbrowser

from breaker.cli.output import say


def open_in_browser(url: str) -> None:
    if not webbrowser.open(url):
        say(f"No browser could be started. Open this yourself:\n{url}")
