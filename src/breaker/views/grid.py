"""Rows of toned text, and tables made of them. Laid out here because rich takes seconds over a long table."""

from collections.abc import Collection, Iterable, Sequence
from unicodedata import combining, east_asian_width

from breaker.core.wording import printable

Span = tuple[str, str]
"""Text and its tone: those of `lines.Line`, `strong` or `accent`. The text says as much without it."""
Row = list[Span]
Cell = str | Span

GAP = 2
_NARROWEST = 8
_EIGHTHS = " ▏▎▍▌▋▊▉"


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)


def fit(text: str, width: int) -> str:
    """On one line, harmless, and no wider than `width`."""
    if not text.isprintable():
        text = " ".join(printable(text).split())
    if width_of(text) <= width:
        return text
    text = text[: max(width - 1, 0)]
    while text and width_of(text) >= width:
        text = text[:-1]
    return text + "…"


def grid(
    rows: Iterable[Sequence[Cell]], width: int, *, flexible: int, right: Collection[int] = ()
) -> list[Row]:
    """Cells in aligned columns. The `flexible` column is cut to the width that the others leave."""
    cells = [[(cell, "") if isinstance(cell, str) else cell for cell in row] for row in rows]
    cells = [[(fit(text, width), tone) for text, tone in row] for row in cells]
    widths = [max(width_of(text) for text, _ in column) for column in zip(*cells, strict=True)]
    if not widths:
        return []
    spare = width - sum(widths) - GAP * (len(widths) - 1)
    widths[flexible] = min(widths[flexible], max(widths[flexible] + spare, _NARROWEST))
    laid_out = []
    for row in cells:
        spans: Row = []
        for index, (text, tone) in enumerate(row):
            text = fit(text, widths[index]) if index == flexible else text
            padding, gap = " " * (widths[index] - width_of(text)), " " * GAP * bool(index)
            spans.append((gap + (padding + text if index in right else text + padding), tone))
        laid_out.append(trimmed(spans))
    return laid_out


def header(*names: str) -> list[Cell]:
    return [(name, "quiet") for name in names]


def heading(text: str) -> list[Row]:
    return [[], [(text, "strong")]]


def paragraph(text: str, width: int, tone: str = "", label: Span = ("", "")) -> list[Row]:
    """Text that wraps between words, beside its label. A word too long for a row is left whole."""
    indent, lines = width_of(label[0]), [""]
    for word in printable(text).split():
        if lines[-1] and indent + width_of(lines[-1]) + width_of(word) > width:
            lines.append("")
        lines[-1] += word + " "
    return [
        [(" " * indent, "") if index else label, (line.rstrip(), tone)] for index, line in enumerate(lines)
    ]


def bar(value: float, largest: float, width: int) -> str:
    """Anything above 0 shows."""
    eighths = max(round(value / largest * width * 8), 1) if value > 0 else 0
    return ("█" * (eighths // 8) + _EIGHTHS[eighths % 8]).rstrip()


def text_of(rows: Iterable[Row]) -> str:
    return "\n".join("".join(text for text, _ in row) for row in rows)


def trimmed(spans: Row) -> Row:
    while spans and not spans[-1][0].strip():
        spans.pop()
    return [*spans[:-1], (spans[-1][0].rstrip(), spans[-1][1])] if spans else []
