"""Dataclasses as lines of JSON. Fields at their defaults are left out, and the annotations guide reading."""

import json
import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import MISSING, Field, fields, is_dataclass
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin

Json = dict[str, Any]

TAG = "@"
"""The key under which a line names its class."""
UNSAVED = {"saved": False}
"""The metadata of a field that holds raw text, or only serves the running process."""
WRONG_SHAPE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)
"""What reading a line raises if it is torn, or is of a shape that the reader does not know."""


def compact(value: object, *, sort_keys: bool = False) -> str:
    """Any value as JSON on one line. What JSON cannot hold is written as its `repr`."""
    return json.dumps(value, separators=(",", ":"), sort_keys=sort_keys, default=repr)


def encode(record: object) -> bytes:
    line = {TAG: type(record).__name__} | _saved(record)
    return json.dumps(line, separators=(",", ":"), default=_saved).encode() + b"\n"


def build[Record](kind: type[Record], data: Json) -> Record:
    """The record that `encode` wrote as `data`. Unknown keys are passed over."""
    readers = _field_readers(kind)  # type: ignore[arg-type]
    return kind(**{name: readers[name](value) for name, value in data.items() if name in readers})


def decode_all[Record](
    lines: Iterable[bytes], *kinds: type[Record], upgrade: Callable[[Json], Json] = dict
) -> Iterator[Record]:
    """The records of these kinds in a log. Other lines, and those torn by a kill, are skipped."""
    by_tag = {kind.__name__: kind for kind in kinds}
    for line in lines:
        with suppress(*WRONG_SHAPE):
            data = upgrade(json.loads(line))
            yield build(by_tag[data[TAG]], data)


def _saved(record: Any) -> Json:
    defaults = _defaults(type(record))  # type: ignore[arg-type]
    return {name: value for name, default in defaults.items() if (value := getattr(record, name)) != default}


@cache
def _defaults(kind: Any) -> Json:
    return {each.name: _default(each) for each in fields(kind) if each.metadata != UNSAVED}


def _default(field: Field[Any]) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()


@cache
def _field_readers(kind: Any) -> dict[str, Callable[[Any], Any]]:
    return {each.name: _reader(each.type) for each in fields(kind)}


def _reader(kind: Any) -> Callable[[Any], Any]:
    """The function that makes a value of this type from its JSON."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is list:
        item = _reader(arguments[0])
        return lambda items: list(map(item, items))
    if origin is dict:
        item = _reader(arguments[1])
        return lambda items: {key: item(value) for key, value in items.items()}
    if origin is UnionType:  # only ever `X | None`
        item = _reader(arguments[0])
        return lambda value: None if value is None else item(value)
    if isinstance(kind, type) and is_dataclass(kind):
        return lambda data: build(kind, data)
    if kind is float:
        return operator.pos  # it refuses text, and leaves a whole number whole
    if kind in (str, int, bool) or (isinstance(kind, type) and issubclass(kind, Enum)):
        return kind  # type: ignore[no-any-return]
    return lambda value: value
