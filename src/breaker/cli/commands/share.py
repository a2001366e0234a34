from typing import Annotated

import typer

from breaker.cli.options import current_project
from breaker.cli.output import say, show_verbatim
from breaker.views.audits.share import offer

PANEL = "Look"


def command(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be shared.")] = False,
    repo: Annotated[
        str | None,
        typer.Option("--repo", metavar="OWNER/NAME", help="The GitHub repository. By default, share.repo."),
    ] = None,
) -> None:
    """Show your anonymous fatigue curves, and offer them as a GitHub issue under CC0.

    Example: breaker share --dry-run
    """
    offered = offer(current_project(), repo)
    if offered.curves:
        show_verbatim(offered.curves + "\n")
    for note in offered.notes:
        say(note)
    if dry_run or not offered.url:
        return
    if typer.confirm(f"Open it in your browser as an issue on {offered.repo}?"):
        from breaker.cli.browser import open_in_browser

        open_in_browser(offered.url)
    else:
        say("Nothing was shared.")
