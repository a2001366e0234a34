"""`summaries.jsonl`: one line for each session whose journal has been pruned."""

import os
from dataclasses import replace
from pathlib import Path

from breaker.model.config import Config, Prices
from breaker.model.records import decode_all, encode
from breaker.spend.summary import Summary, Tally
from breaker.store import files, format1, journal
lazy from breaker.spend.causes import CauseTally, from_totals
lazy from breaker.state.session import Session
lazy from breaker.state.transitions import apply

NAME = "summaries.jsonl"


def of_journal(path: Path, prices: Prices) -> Summary:
    """It holds no text. Its `session` is empty if the journal's first line is lost."""
    tally, session, config = CauseTally(), Session(), Config(prices=prices)
    for record in journal.read(path):
        apply(session, record, config)  # this gives each result its outcome
        tally.add(record)
    return replace(tally.summary(prices), watched=True, usd_by_cause=tally.split(prices))


def outline(path: Path, prices: Prices) -> Summary:
    """The same without `usd_by_cause`, which is faster."""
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
    found = list(decode_all(lines, Summary, upgrade=format1.summary))[::-1]
    for summary in found:
        summary.usd_by_cause = summary.usd_by_cause or from_totals(summary)  # earlier versions kept none
    return found
