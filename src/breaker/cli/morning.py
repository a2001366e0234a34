"""`breaker` with no command."""

from breaker.cli.drawing import draw
from breaker.cli.options import current_project
from breaker.cli.output import console, show
from breaker.cli.progress import reading
from breaker.views import morning, morning_data


def command(now: float) -> None:
    with reading() as progress:
        night = morning_data.gather(current_project(), now, progress)
    out = console()
    for screen in morning.screens(night, out.width):
        # The shell's next prompt takes a row.
        if not out.is_terminal or sum(1 for block in screen for _ in draw(block, out)) < out.height:
            break
    show(screen)
