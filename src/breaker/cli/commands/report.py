import time
from pathlib import Path
from typing import Annotated

import typer

from breaker.cli.options import Since, current_project
from breaker.cli.output import say, screen_width, show_rows
from breaker.cli.progress import reading
from breaker.store.paths import user_folder
from breaker.views.audits import page, report
from breaker.views.audits.report_data import gather
from breaker.views.times import parse_since

PANEL = "Look"


def command(
    html: Annotated[
        Path | None, typer.Option("--html", metavar="PATH", help="Write one self-contained page instead.")
    ] = None,
    open_page: Annotated[bool, typer.Option("--open", help="Open the page in your browser.")] = False,
    everywhere: Annotated[bool, typer.Option("--all", "-a", help="Cover every project.")] = False,
    since: Since = None,
) -> None:
    """Chart spend over time, incidents by detector, and each model's signal rate and knee.

    Example: breaker report --all --since 30d --open
    """
    now = time.time()
    with reading() as progress:
        found = gather(
            current_project(), everywhere=everywhere, since=parse_since(since, now), progress=progress
        )
    if not (html or open_page):
        show_rows(report.rows(found, screen_width()))
        return
    path = html or Path(user_folder(), "report.html")
    page.write(path, found, now)
    say(f"Wrote {path}")
    if open_page:
        from breaker.cli.browser import open_in_browser

        open_in_browser(path.absolute().as_uri())
