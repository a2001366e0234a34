"""Writing and removing a hooks file that is a script, and so is wholly ours."""

import json
import re

from breaker.edit import levels
from breaker.edit.drafts import Draft
from breaker.errors import BreakerError
from breaker.model.hashes import digest

_HEADER = re.compile(r'// \{"histori-breaker": \{"levels": (\d{1,2}), "digest": "(\w+)"\}\}')


def add(draft: Draft, script: str) -> None:
    if holds(draft, script):
        return
    if header := _HEADER.search(draft.after or ""):
        made = int(header[1])
    elif (draft.after or "").strip():
        raise BreakerError(f"{draft.path} is not as breaker wrote it. Rename or remove it, then try again.")
    else:
        made = 1 + draft.missing_folders
    tag = {"histori-breaker": {"levels": made, "digest": _digest(script)}}
    draft.after = f"// {json.dumps(tag)}\n{script}"


def remove(draft: Draft) -> None:
    if header := _HEADER.search(draft.after or ""):
        draft.after = ""
        levels.prune_file(draft, int(header[1]))


def is_intact(draft: Draft) -> bool:
    """Whether it is as some release wrote it."""
    text = draft.after or ""
    header = _HEADER.search(text)
    return bool(header and header[2] == _digest(_HEADER.sub("", text)))


def holds(draft: Draft, script: str) -> bool:
    return is_intact(draft) and _digest(script) == _digest(_HEADER.sub("", draft.after or ""))


def _digest(script: str) -> str:
    """Line endings, indentation and a byte-order mark change nothing."""
    return digest("".join(script.removeprefix("\ufeff").split()))
