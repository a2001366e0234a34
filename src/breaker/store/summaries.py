"""`summaries.jsonl`: one line for each session whose journal has been pruned."""

import os
from dataclasses import replace
from pathlib import Path

from breaker.model.config import Prices
from breaker.model.records import decode_all, encode
from breaker.spend.summary import Summary, Tally
from breaker.store import files, format1, journal

NAME = "summaries.jsonl"


def of_journal(path: Path, prices: Prices) -> Summary:
    """It holds no text. Its `session` is empty if the journal's first line is lost."""
    tally = Tally()
    for record in journal.read(path):
        tally.add(record)
    return replace(tally.summary(prices), watched=True)


def keep(project: Path, summary: Summary) -> None:
    with files.open_log(files.prepare(project) / NAME) as log:
        files.append(log, encode(summary))
        os.fsync(log.fileno())  # the journal is about to go


def kept(project: Path) -> list[Summary]:
    """Oldest first."""
    lines = files.lines_backwards(files.locate(project) / NAME)
    return list(decode_all(lines, Summary, upgrade=format1.summary))[::-1]
