"""Adding a table to a TOML file and taking it out again, keeping comments and layout.

Only writing imports tomlkit: the plugins read without it.
"""

import re
import tomllib
from typing import Any

lazy import tomlkit

from breaker.edit.drafts import Draft
from breaker.errors import BreakerError

_BOM = "\ufeff"


def read(draft: Draft) -> dict[str, Any]:
    try:
        return tomllib.loads((draft.after or "").removeprefix(_BOM))
    except (ValueError, RecursionError) as error:
        raise BreakerError(f"{draft.path} is not valid TOML: {error}. Correct it, then try again.") from None


def add_table(draft: Draft, parent: str, name: str, values: dict[str, Any]) -> None:
    """Append `[parent.name]`. Nested dicts become inline tables."""
    text, expected = draft.after or "", read(draft)
    expected[parent] = expected.get(parent, {}) | {name: values}
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = [
        f"[{parent}.{name}]",
        *(f"{key} = {_inline(value).as_string()}" for key, value in values.items()),
    ]
    draft.after = text + newline * bool(text) + newline.join(lines) + newline
    if not _means(draft.after, expected):  # the parent is an inline table, which is closed to additions
        document = _parse(text)
        document[parent][name] = _inline(values)
        draft.after = _BOM * text.startswith(_BOM) + document.as_string()


def remove_table(draft: Draft, parent: str, name: str) -> None:
    """Cut as text where that has the right meaning: tomlkit would take the comments below along."""
    text, expected = draft.after or "", read(draft)
    del expected[parent][name]
    without_parent = {key: value for key, value in expected.items() if key != parent or value}
    table = rf"^\[{parent}\.{name}(?:\.[^\]\n]*)?\].*\n?(?:[^\[#\s].*\n?)*"
    for lead in (r"(?:\r?\n)?", ""):
        draft.after = re.sub(lead + table, "", text, flags=re.MULTILINE)
        if _means(draft.after, expected, without_parent):
            return
    document = _parse(text)
    del document[parent][name]
    draft.after = _BOM * text.startswith(_BOM) + document.as_string()


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update({key: _inline(inner) for key, inner in value.items()})
    return table


def _parse(text: str) -> Any:
    return tomlkit.parse(text.removeprefix(_BOM))


def _means(text: str, *meanings: dict[str, Any]) -> bool:
    try:
        return tomllib.loads(text.removeprefix(_BOM)) in meanings
    except tomllib.TOMLDecodeError:
        return False
