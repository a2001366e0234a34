"""`summaries.jsonl`: one line for each session whose journal has been pruned."""

from __future__ import annotations

import os

from breaker.core.summary import Summary, Tally
from breaker.lean.record import decode_all, encode
from breaker.store import files, journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.summary import Prices

NAME = "summaries.jsonl"


def of_journal(path: str, prices: Prices) -> Summary:
    """It holds no text. Its `session` is empty if the journal's first line is lost."""
    tally = Tally()
    for record in journal.read(path):
        tally.add(record)
    return tally.summary(prices).but(watched=True)


def keep(project: str, summary: Summary) -> None:
    with files.open_log(os.path.join(files.prepare(project), NAME)) as log:
        files.append(log, encode(summary))
        os.fsync(log.fileno())  # the journal is about to go


def kept(project: str) -> list[Summary]:
    """Oldest first."""
    lines = files.lines_backwards(os.path.join(files.locate(project), NAME))
    return list(decode_all(lines, Summary))[::-1]
