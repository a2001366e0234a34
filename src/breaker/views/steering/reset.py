"""What `breaker reset` does and says."""

from pathlib import Path

from breaker import session as live
from breaker.audit import glance
from breaker.audit.lookup import find_session, short_ids
from breaker.errors import BreakerError
from breaker.model.config import Config
from breaker.model.wording import quote
from breaker.store import config as config_store
from breaker.store import journal
from breaker.views.watching import session

_DAY = 86400


def reset(project: Path, now: float, prefix: str | None) -> str:
    if prefix is not None:
        opened = find_session(project, prefix)
        harness, session_id = opened.harness, opened.session
    elif meant := _meant(project, config_store.load(project), now):
        harness, session_id = meant.harness, meant.id
    else:
        return "This project has no session to reset."
    live.reset(project, harness, session_id, now)
    return (
        f"Reset {quote(f'{harness} session {session_id}')}.\n"
        "Its trips are cleared and its budgets start again. Send the agent a prompt to go on."
    )


def _meant(project: Path, config: Config, now: float) -> glance.Glance | None:
    """The tripped session, else the latest. A wrong guess would give a runaway a new budget."""
    tripped = [seen for seen in glance.lately(project, config, now, _DAY) if session.is_tripped(seen, config)]
    running = [seen for seen in tripped if seen.is_running(now)]
    if len(running) > 1:
        names = ", ".join(map(quote, short_ids(seen.id for seen in running).values()))
        raise BreakerError(
            f"{len(running)} running sessions have tripped: {names}. Name one: `breaker reset ID`."
        )
    return next(iter(running + tripped), None) or glance.latest(journal.paths(project), config)
