"""What `breaker share` shows, and the address of the issue that it can open."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from breaker.audit.curves import shareable
from breaker.errors import BreakerError
from breaker.model.wording import count, quote
from breaker.store import limits

_REPO = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]{0,38}/(?!\.\.?$)[A-Za-z0-9._-]{1,100}")
_MAX_URL = 8000
_TITLE = "Fatigue curve"
_BUCKETS_A_LINE = 3
_CC0 = "Shared curves are dedicated to the public domain under CC0 1.0."


@dataclass(kw_only=True)
class Offer:
    curves: str = ""
    """The exact JSON; empty if there is nothing to share."""
    notes: list[str] = field(default_factory=list)
    repo: str = ""
    url: str = ""
    """A new issue, filled in; empty without a repo or a curve."""


def offer(project: Path, repo: str | None = None) -> Offer:
    repo = limits.load(project).config.share_repo if repo is None else repo
    if repo is not None and not _REPO.fullmatch(repo):
        raise BreakerError(f"'{quote(repo)}' is not a GitHub repository. Write it as OWNER/NAME.")
    payload, held_back = shareable()
    notes = [f"Left out: {count(held_back, 'curve')} whose model is not a known public one."] * bool(
        held_back
    )
    if not payload["curves"]:
        return Offer(
            notes=["There is no curve to share yet. Curves grow as the hooks watch your sessions.", *notes]
        )
    curves = _laid_out(payload)
    notes += [
        f"That is all of it. A bucket is 10k tokens of context, with its calls and signal weight. {_CC0}"
    ]
    if repo is None:
        notes.append("No repository is set, so this is only printed. Name one with --repo or `share.repo`.")
        return Offer(curves=curves, notes=notes)
    url = _issue(repo, f"```json\n{json.dumps(payload, separators=(',', ':'))}\n```\n\n{_CC0}")
    if len(url) > _MAX_URL:
        url = _issue(repo, _CC0)
        notes.append("It is too long for a link, so paste it into the issue.")
    notes.append("The issue would be under your GitHub name, and is filed only when you submit it there.")
    return Offer(curves=curves, notes=notes, repo=repo, url=url)


def _issue(repo: str, body: str) -> str:
    return f"https://github.com/{repo}/issues/new?{urlencode({'title': _TITLE, 'body': body})}"


def _laid_out(payload: dict[str, Any]) -> str:
    """JSON that fits a screen: `indent` would give every number a line."""

    def members(fields: dict[str, Any], *names: str) -> str:
        return json.dumps({name: fields[name] for name in names})[1:-1]

    curves = []
    for curve in payload["curves"]:
        sizes = list(curve["buckets"])
        lines = (sizes[start : start + _BUCKETS_A_LINE] for start in range(0, len(sizes), _BUCKETS_A_LINE))
        buckets = ",\n    ".join(members(curve["buckets"], *line) for line in lines)
        curves.append(
            f"  {{{members(curve, 'model', 'window', 'sessions')},\n"
            f'   {members(curve, "knee", "confidence")}, "buckets": {{\n    {buckets}}}}}'
        )
    return f'{{{members(payload, "version", "license")}, "curves": [\n' + ",\n".join(curves) + "]}"
