"""Editing JSON as text, so that every byte outside the edit stays. `remove` exactly undoes `add`."""

import json
import re
from typing import Any, NamedTuple

from breaker.errors import BreakerError

MAX_DEPTH = 100

Key = str | int
Where = tuple[Key, ...]

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"?'
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|//[^\r\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_STRING_OR_STRUCTURE = re.compile(rf"{_STRING}|[\[\]{{}}]|NaN|Infinity|,[ \t\r\n]*+[\]}}]", re.DOTALL)
_SEPARATORS = re.compile(r"[ \t\r\n,:]*")
_NEWLINE = re.compile(r"\r\n|\n|\r")
_REST_OF_LINE = re.compile(r"[ \t]*(?=[\r\n])")
_CLOSING_LINE = re.compile(r"(?:\r\n|\n|\r)[ \t]*(?=[\]}])")
_SPACE = " \t\r\n"
_LINE_COMMENT = "\r"  # what a line comment is blanked with: space to JSON, yet told apart from the rest
_decode = json.JSONDecoder().raw_decode


class _Item(NamedTuple):
    key: Key
    start: int
    """Where the key begins, or in a list the value."""
    value: int
    end: int


class Document:
    """The text of a JSON object, which may be blank or have comments. `name` is for messages."""

    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name
        self._bom = text.startswith("\ufeff")
        self._bare = _STRING_OR_COMMENT.sub(self._blank_comment, " " * self._bom + text[self._bom :])
        self._lengths: dict[int, int] = {}
        """Of the values measured so far, by offset: most of a large file is then skipped only once."""
        self._newline = found[0] if (found := _NEWLINE.search(text)) else "\n"
        if self._bare[self._bom :] != text[self._bom :] or not self.blank:
            self._validate()

    @property
    def blank(self) -> bool:
        return not self._bare.strip(_SPACE)

    def forbid_comments(self, reason: str) -> None:
        if self._bare[self._bom :] != self.text[self._bom :]:
            at = next(i for i in range(self._bom, len(self.text)) if self._bare[i] != self.text[i])
            raise self._fault(at, f"{reason}. Remove the comment")

    def get(self, *where: Key) -> Any:
        """The value there, or None."""
        item = self._find(where)
        return _decode(self._bare, item.value)[0] if item else None

    def has(self, *where: Key) -> bool:
        return self._find(where) is not None

    def is_empty(self, *where: Key) -> bool:
        """Whether the list or object there holds nothing, not even a comment."""
        item = self._find(where)
        return item is not None and not self.text[item.value + 1 : item.end - 1].strip(_SPACE)

    def expect(self, where: Where, kind: type) -> None:
        """Refuse a value that is not of this kind, `dict` or `list`. A missing one is fine."""
        opener, noun = ("{", "an object") if kind is dict else ("[", "a list")
        if (item := self._find(where)) and self._bare[item.value] != opener:
            what = ".".join(map(str, where)) or "the whole file"
            raise self._fault(item.value, f"{what} must be {noun}. Correct it")

    def set(self, where: Where, value: Any) -> None:
        """Replace the value there, or add it with the objects that lead to it."""
        if not (item := self._find(where)):
            self.add(where[:-1], where[-1], value)
        elif json.dumps(self.get(*where), sort_keys=True) != json.dumps(value, sort_keys=True):
            rendered = self._render(value, self._indent(item.start) if self._starts_line(item) else None)
            self._splice(item.value, item.end, rendered)

    def add(self, where: Where, key: Key | None, value: Any) -> None:
        """Append a member to the object there, or with no key an element to the list."""
        if self.blank:
            self._splice(len(self.text), len(self.text), "{}" + self._newline)
        if not (parent := self._find(where)):
            self.add(where[:-1], where[-1], [value] if key is None else {key: value})
            return
        close = parent.end - 1
        if items := self._items(parent):
            self._add_after(items[-1], close, key, value)
        elif where and not _NEWLINE.search(self.text.strip(_SPACE + "\ufeff")):
            self._splice(parent.value + 1, parent.value + 1, self._member(key, value, None))
        else:
            outer = self._indent(parent.start)
            self._splice(close, close, self._member(key, value, outer + self._unit()) + self._newline + outer)

    def remove(self, *where: Key) -> None:
        """Take out the value there. Comments around it stay."""
        item, parent = self._find(where), self._find(where[:-1])
        if not item or not parent:
            return
        if not where:
            self._splice(item.start, item.end + len(self._newline) * self._ends_line(item.end), "")
            return
        items = self._items(parent)
        position, end = items.index(item), item.end
        before = self.text[: item.start].rstrip(" \t")
        start = len(before.removesuffix("\n").removesuffix("\r"))
        if item != items[-1]:
            self._remove_comma(end)
            if start == item.start:
                end = len(self.text) - len(self.text[end:].lstrip(" \t"))
        elif not position and (closing := _CLOSING_LINE.match(self.text, end)):
            end = closing.end()
        if self._in_line_comment(start - 1) and not _REST_OF_LINE.match(self.text, end):
            start = len(before)  # or the comment would swallow what follows
        self._splice(start, end, "")
        if position and item == items[-1]:
            self._remove_comma(items[position - 1].end)

    def _add_after(self, last: _Item, close: int, key: Key | None, value: Any) -> None:
        at = len(self.text[:close].rstrip(_SPACE))  # after any comments
        if self._starts_line(last) or self._in_line_comment(at - 1):
            at = rest.end() if (rest := _REST_OF_LINE.match(self.text, at)) else at
            self._splice(at, at, self._member(key, value, self._indent(last.start)))
        else:
            self._splice(at, at, " " * self._spaced() + self._member(key, value, None))
        self._splice(last.end, last.end, ",")

    def _member(self, key: Key | None, value: Any, indent: str | None) -> str:
        """On a new line at this indent, or with None inline."""
        lead = "" if indent is None else self._newline + indent
        colon = ": " if indent is not None or self._spaced() else ":"
        return lead + ("" if key is None else json.dumps(key) + colon) + self._render(value, indent)

    def _render(self, value: Any, indent: str | None) -> str:
        if indent is None:
            return json.dumps(value, separators=None if self._spaced() else (",", ":"))
        return json.dumps(value, indent=self._unit()).replace("\n", self._newline + indent)

    def _spaced(self) -> bool:
        return '": ' in self._bare

    def _unit(self) -> str:
        """The file's own step of indentation."""
        root = self._find(())
        assert root
        members = (item for item in self._items(root) if self._starts_line(item))
        return next(
            (self._indent(item.start).removeprefix(self._indent(root.start)) for item in members), "  "
        )

    def _line_before(self, at: int) -> str:
        return self.text[max(self.text.rfind("\n", 0, at), self.text.rfind("\r", 0, at)) + 1 : at]

    def _indent(self, at: int) -> str:
        line = self._line_before(at)
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _starts_line(self, item: _Item) -> bool:
        at = item.start
        while self.text[at - 1] in " \t":
            at -= 1
        return self.text[at - 1] in "\r\n"

    def _ends_line(self, at: int) -> bool:
        return self.text.startswith(self._newline, at)

    def _in_line_comment(self, at: int) -> bool:
        return self._bare[at] == _LINE_COMMENT != self.text[at]

    def _remove_comma(self, after: int) -> None:
        comma = self._bare.index(",", after)
        self._splice(comma, comma + 1, "")

    def _splice(self, start: int, end: int, new: str) -> None:
        self.text = self.text[:start] + new + self.text[end:]
        self._bare = self._bare[:start] + new + self._bare[end:]
        shift = len(new) - (end - start)
        self._lengths = {
            at + shift * (at >= end): length
            for at, length in self._lengths.items()
            if at >= end or at + length <= start
        }

    def _find(self, where: Where) -> _Item | None:
        if self.blank:
            return None
        start = self._skip(0)
        item = _Item("", start, start, len(self._bare.rstrip(_SPACE)))
        for key in where:
            found = [child for child in self._items(item) if child.key == key]
            if len(found) > 1:
                raise self._fault(found[1].start, f'"{key}" is given twice. Join the two')
            if not found:
                return None
            item = found[0]
        return item

    def _items(self, parent: _Item) -> list[_Item]:
        items: list[_Item] = []
        opener = self._bare[parent.value]
        at = self._skip(parent.value + 1)
        while opener in "{[" and at < parent.end - 1:
            key, after_key = _decode(self._bare, at) if opener == "{" else (len(items), at)
            value = self._skip(after_key)
            if value not in self._lengths:
                self._lengths[value] = _decode(self._bare, value)[1] - value
            items.append(_Item(key, at, value, value + self._lengths[value]))
            at = self._skip(items[-1].end)
        return items

    def _skip(self, at: int) -> int:
        found = _SEPARATORS.match(self._bare, at)
        assert found
        return found.end()

    def _blank_comment(self, found: re.Match[str]) -> str:
        token = found[0]
        if token.startswith('"'):
            return token
        if token.startswith("/*") and not token[2:].endswith("*/"):
            raise self._fault(found.start(), "this comment is never closed. Correct it")
        return (_LINE_COMMENT if token.startswith("//") else " ") * len(token)

    def _validate(self) -> None:
        depth = 0
        for found in _STRING_OR_STRUCTURE.finditer(self._bare):
            first = found[0][0]
            depth += (first in "[{") - (first in "]}")
            if depth > MAX_DEPTH:
                raise self._fault(found.start(), f"nested over the limit of {MAX_DEPTH} levels. Correct it")
            if first in ",NI":
                what = "a trailing comma" if first == "," else found[0]
                raise self._fault(found.start(), f"{what} is not valid JSON. Remove it")
        try:
            json.loads(self._bare)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise self._fault(error.pos, f"not valid JSON ({cause}). Correct it") from None
        except ValueError:
            raise BreakerError(f"{self.name} holds a number too long to read. Shorten it.") from None
        self.expect((), dict)

    def _fault(self, at: int, problem: str) -> BreakerError:
        lines = _NEWLINE.split(self.text[self._bom : at])
        place = f"line {len(lines)}, column {len(lines[-1]) + 1}"
        return BreakerError(f"{self.name}, {place}: {problem}, then try again.")
