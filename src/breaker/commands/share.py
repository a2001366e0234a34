from collections.abc import Iterator
from typing import Annotated

from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Caller, Option
from breaker.views.audits.share import offer
from breaker.views.layout import Block, Line, Link, Verbatim

_REPO = Option("--repo", "The GitHub repository. By default, share.repo.", "OWNER/NAME", name_optional=True)


def share(
    caller: Caller,
    dry_run: Annotated[bool, Option("--dry-run", "Only show what would be shared.")] = False,
    repo: Annotated[str | None, _REPO] = None,
) -> Iterator[Block]:
    """Show your anonymous fatigue curves, and offer them as a GitHub issue under CC0.

    Example: breaker share --dry-run
    """
    offered = offer(caller.project, repo)
    if offered.curves:
        yield Verbatim(offered.curves + "\n")
    yield from map(Line, offered.notes)
    if offered.url and not dry_run:
        yield Link(offered.url, f"Open it in your browser as an issue on {offered.repo}?")


COMMAND = Command(share, Panel.LOOK)
