"""`breaker` with no command."""

from breaker.cli.options import current_project
from breaker.cli.output import console, show
from breaker.cli.progress import reading
from breaker.views import morning, morning_data


def command(now: float) -> None:
    with reading() as progress:
        night = morning_data.gather(current_project(), now, progress)
    show(morning.screen(night, console().width))
