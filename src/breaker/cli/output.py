"""Printing. Strings are never taken as markup, and untrusted ones go through `plain` first."""

from rich.console import Console
from rich.text import Text

from breaker.core.wording import printable


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: str, style: str = "") -> Text:
    """Text from an agent, a prompt or a file, with its control characters made harmless."""
    return Text(printable(text), style)


def say(text: str = "", style: str = "") -> None:
    """Print a line. It is left to the terminal to wrap, so that paths and commands can be copied."""
    console().print(plain(text, style), soft_wrap=True)


def complain(text: str) -> None:
    console(stderr=True).print(Text("breaker: ", "bold red") + plain(text), soft_wrap=True)
