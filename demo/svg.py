"""Terminal screens, with their colours, as one animated SVG."""

import html
from collections.abc import Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

CELL_WIDTH, CELL_HEIGHT, MARGIN = 8.4, 18, 16
FRAME_SECONDS, LAST_FRAME_SECONDS = 1.2, 8
_IN_EVERY_FONT = str.maketrans(" ⎿⏵", "\xa0└▸")


def animate(screens: list[str]) -> str:
    """A viewer that does not animate shows the last screen."""
    rows = max(len(screen.rstrip().splitlines()) for screen in screens)
    columns = max(line.cell_len for screen in screens for line in Text.from_ansi(screen).split())
    total = FRAME_SECONDS * (len(screens) - 1) + LAST_FRAME_SECONDS
    groups = []
    for number, screen in enumerate(screens, 1):
        is_last = number == len(screens)
        start, end = FRAME_SECONDS * (number - 1) / total, 1 if is_last else FRAME_SECONDS * number / total
        groups.append(
            f'<g opacity="{is_last:d}"><animate attributeName="opacity" calcMode="discrete" values="0;1;0" '
            f'keyTimes="0;{start:.3f};{end:.3f}" dur="{total:g}s" repeatCount="indefinite"/>\n'
            + "\n".join(_draw(screen))
            + "</g>\n"
        )
    size = f"0 0 {columns * CELL_WIDTH + 2 * MARGIN:g} {rows * CELL_HEIGHT + 2 * MARGIN}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{size}" font-size="14" '
        'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace">\n'
        f'<rect width="100%" height="100%" rx="8" fill="#16161a"/>\n{"".join(groups)}</svg>\n'
    )


def _draw(screen: str) -> Iterator[str]:
    for row, line in enumerate(Text.from_ansi(screen).split(), 1):
        column = 0
        for text, style, _ in line.render(Console()):
            if text.strip():
                colour = style.color.get_truecolor(MONOKAI).hex if style and style.color else "#e6e6e6"
                weight = ' font-weight="bold"' if style and style.bold else ""
                shown = html.escape(text.translate(_IN_EVERY_FONT))
                yield (
                    f'<text x="{MARGIN + column * CELL_WIDTH:g}" y="{MARGIN + row * CELL_HEIGHT - 4}" '
                    f'textLength="{cell_len(text) * CELL_WIDTH:g}" fill="{colour}"{weight}>{shown}</text>'
                )
            column += cell_len(text)
