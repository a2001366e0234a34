"""Giving a session of `breaker run --until` the notes that the run has made for its round."""

import json
import os
from pathlib import Path

from breaker.features.context import Context
from breaker.model.events import Prompted, Started
from breaker.store import files, handoffs
from breaker.store.paths import find_checkout

NOTES = "BREAKER_RUN_NOTES"
"""Names a JSON list of texts, each short enough for one reply."""


def on_event(context: Context) -> None:
    path, request = os.environ.get(NOTES), context.request
    if not path or request.agent or not context.saw(Started, Prompted):
        return
    # The file is gone once the run is over.
    if not (data := files.read(Path(path))) or not context.is_news(data.decode()):
        return
    first, *rest = json.loads(data)
    handoff = handoffs.new_path(find_checkout(request.folder), context.now, request.session)
    offer = (
        f"If you stop with work left, first write a handoff for the next round: a Markdown file at {handoff} "
        f"with the headings {', '.join(handoffs.REQUIRED)} and Gotchas."
    )
    context.verdict.context += [f"{first}\n\n{offer}", *rest]
