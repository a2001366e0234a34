"""One request to a session, as the features beside the engine see it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from breaker.engine.fold import fold
from breaker.errors import BreakerError
from breaker.model.config import Config
from breaker.model.events import Event
from breaker.model.hashes import digest
from breaker.model.request import Request
from breaker.model.verdict import Verdict
from breaker.state.session import Session, remember
from breaker.state.transitions import apply
from breaker.store import logs
from breaker.store.checkpoints import Checkpoint


@dataclass(kw_only=True)
class Context:
    project: Path
    config: Config
    request: Request
    now: float
    checkpoint: Checkpoint
    records: list[Event] = field(default_factory=list)
    """What the engine admitted and decided, on its way to the journal."""
    verdict: Verdict = field(default_factory=Verdict)

    problems: list[str] = field(default_factory=list)
    """What is newly wrong with breaker's files. The notices have them too."""

    @property
    def session(self) -> Session:
        return self.checkpoint.session

    def saw(self, *kinds: type[Event]) -> bool:
        return any(isinstance(record, kinds) for record in self.records)

    def record(self, event: Event) -> None:
        event.at = self.now
        apply(self.session, event, self.config)
        self.records.append(event)

    def judge(self, event: Event) -> None:
        """Put a finding of a feature's through the engine, as any other event."""
        event.at = self.now
        self.records += fold(self.session, [event], self.config, self.verdict)[1]

    def is_news(self, text: str) -> bool:
        """True the first time that this session meets the text."""
        if is_new := digest(text) not in self.checkpoint.told:
            remember(self.checkpoint.told, digest(text))
        return is_new

    def tell_once(self, line: str) -> None:
        if self.is_news(line):
            self.verdict.notices.append(line)

    def tell_of_problem(self, line: str) -> None:
        if self.is_news(line):
            self.verdict.notices.append(line)
            self.problems.append(line)

    def report(self, errors: Iterable[Exception]) -> None:
        """Log failures that cost no verdict, and tell the person."""
        for error in errors:
            is_new = True
            with suppress(OSError, BreakerError):
                is_new = logs.add_error(
                    self.project, self.request.harness, self.request.session, error, self.now
                )
            if is_new:
                self.tell_of_problem(f"breaker still watches, but something failed: {logs.explain(error)}")

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.report([error])
