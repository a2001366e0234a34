"""What a halted loop kept failing with. breaker stores no output, so that comes from the transcript."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress

from breaker.audit.incidents import Logged
from breaker.errors import BreakerError
from breaker.harnesses.transcripts import Transcript
from breaker.model.calls import Result, Status
from breaker.model.events import Finished
from breaker.model.wording import quote

_CHARS = 200
_NOT_RUN = (Status.DENIED, Status.BLOCKED, Status.REFUSED, Status.CANCELLED)


def failing_line(halt: Logged, transcripts: Iterable[str]) -> str:
    """The telling line of the last failure in the halt's evidence. Empty if its fact says it all."""
    evidence: deque[Result] = deque(maxlen=len(halt.calls))
    for path in transcripts if halt.calls else ():
        with suppress(BreakerError, OSError):
            for event in Transcript(path).events():
                if not isinstance(event, Finished) or event.agent != halt.agent:
                    continue
                if event.at > halt.at:
                    break
                if event.result.status not in _NOT_RUN:
                    evidence.append(event.result)
    lines = [quote(result.excerpt, _CHARS) for result in evidence if result.symptom and result.excerpt]
    line = lines[-1] if lines else quote(halt.excerpt, _CHARS)
    return "" if line in halt.fact else line
