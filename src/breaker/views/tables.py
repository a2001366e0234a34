"""Cells in aligned columns, and bars to put in them."""

from collections.abc import Collection, Iterable, Sequence

from breaker.views.layout import GAP, Row, Span, fit, trimmed, width_of

Cell = str | Span

_NARROWEST = 8
_EIGHTHS = " ▏▎▍▌▋▊▉"


def grid(
    rows: Iterable[Sequence[Cell]], width: int, *, flexible: int, right: Collection[int] = ()
) -> list[Row]:
    """The `flexible` column is cut to the width that the others leave."""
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


def bar(value: float, largest: float, width: int) -> str:
    """Anything above 0 shows."""
    eighths = max(round(value / largest * width * 8), 1) if value > 0 else 0
    return ("█" * (eighths // 8) + _EIGHTHS[eighths % 8]).rstrip()
