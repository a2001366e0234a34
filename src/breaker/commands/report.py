import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Caller, Option, Since
from breaker.errors import BreakerError
from breaker.store.paths import user_folder
from breaker.views.audits import page, report_data
from breaker.views.audits import report as view
from breaker.views.layout import Block, Line, Link, Verbatim
from breaker.views.times import parse_since

_HTML = Option("--html", "Write one self-contained page instead.", "PATH", value_optional=True)


def report(
    caller: Caller,
    html: Annotated[str | None, _HTML] = None,
    open_page: Annotated[bool, Option("--open", "Open the page in your browser.")] = False,
    everywhere: Annotated[bool, Option("--all", "Cover every project.", short="-a")] = False,
    since: Since = None,
    as_json: Annotated[bool, Option("--json", "Print one line of JSON.")] = False,
) -> Iterator[Block]:
    """Show what halted and where the dollars went, then chart spend, incidents and fatigue.

    Example: breaker report --all --since 30d --open
    """
    if as_json and (html is not None or open_page):
        raise BreakerError("--json prints the report, and writes no page. Leave out --html and --open.")
    start = parse_since(since, caller.now)
    with caller.reading() as progress:
        found = report_data.gather(caller.project, everywhere=everywhere, since=start, progress=progress)
    if as_json:
        yield Verbatim(json.dumps(report_data.as_json(found)))
        return
    if html is None and not open_page:
        yield from view.report(found, caller.now, caller.width)
        return
    path = Path(os.path.expanduser(html or user_folder() / "report.html")).absolute()
    page.write(path, found, caller.now)
    yield Line(f"Wrote {path}")
    if open_page:
        yield Link(path.as_uri())


COMMAND = Command(report, Panel.LOOK)
