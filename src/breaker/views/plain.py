"""Blocks as text with no colour and no wrapping, for a slash command or an MCP client."""

from collections.abc import Iterator

from breaker.model.wording import cut, printable
from breaker.views.layout import Block, Fields, Line, Link, Row, Table, Verbatim

_LONGEST_CELL = 60


def text_of(block: Block) -> str:
    match block:
        case Verbatim():
            text = block.text
        case Line():
            text = (block.label + block.sentences).rstrip()
        case Fields():
            text = "\n".join(map(text_of, block.aligned()))
        case Row():
            text = one_line("".join(span.text for span in block.spans)).rstrip()
        case Table():
            text = "\n".join(_table(block))
        case Link():
            text = f"To open it in your browser: {block.url}"
    return printable(text)


def one_line(text: str) -> str:
    return text if text.isprintable() else " ".join(printable(text).split())


def _table(table: Table) -> Iterator[str]:
    columns = []
    for index, column in enumerate(table.columns()):
        texts = [cut(one_line(cell.text), _LONGEST_CELL) for cell in column]
        width, pad = max(map(len, texts)), str.rjust if index in table.right else str.ljust
        columns.append([pad(text, width) for text in texts])
    cells = zip(*columns, strict=True)
    for row in table.rows:
        yield "  ".join(next(cells)).rstrip() if isinstance(row, list) else text_of(row)
