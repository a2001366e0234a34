"""Keyword-only records that type checkers treat as dataclasses, and their JSON form."""

from __future__ import annotations

from breaker.lean import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

    Kind = TypeVar("Kind", bound="Record")
else:

    def dataclass_transform(**_):
        return lambda cls: cls


_TAG = "@"
_CLASSES: dict[str, type[Record]] = {}


@dataclass_transform(kw_only_default=True)
class Record:
    """Class attributes are the defaults; a list or dict default is copied for each instance.

    The class name is the record's tag in stored files, so it must be unique.
    """

    UNSAVED: ClassVar[tuple[str, ...]] = ()
    """Fields that hold raw text. They are never written to disk."""

    _containers: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        _CLASSES[cls.__name__] = cls
        setattr(cls, _TAG, cls.__name__)
        defaults = vars(cls).items()
        cls._containers += tuple(
            name for name, value in defaults if type(value) in (list, dict) and name[0] != "_"
        )

    def __init__(self, **fields: Any) -> None:
        for name in self._containers:
            if name not in fields:
                fields[name] = getattr(self, name).copy()
        self.__dict__ = fields

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return type(self)(**vars(self) | changes)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            getattr(self, name, None) == getattr(other, name, None) for name in vars(self) | vars(other)
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in vars(self).items())})"


def encode(record: Record) -> bytes:
    """One line of JSON, without the fields that are at their defaults."""
    return json.dumps(record, default=_saved_fields).encode() + b"\n"


def decode(line: bytes) -> Any:
    """The inverse of `encode`. A record of an unknown class stays a dict."""
    return json.loads(line, object_hook=_revive)


def decode_all(lines: Iterable[bytes], kind: type[Kind]) -> Iterator[Kind]:
    """The records of one kind in a log. Other lines, and those torn by a kill or a full disk, are skipped."""
    for line in lines:
        try:
            record = decode(line)
        except (ValueError, TypeError):
            continue
        if isinstance(record, kind):
            yield record


def _saved_fields(record: Record) -> dict[str, Any]:
    cls = type(record)
    if _TAG in record.__dict__ and not cls.UNSAVED:
        return record.__dict__  # it was decoded, as most of a checkpoint is, and so is short already
    fields = {_TAG: cls.__name__}
    for name, value in vars(record).items():
        if name not in cls.UNSAVED and value != getattr(cls, name, ...):
            fields[name] = value
    return fields


def _revive(fields: dict[str, Any]) -> Any:
    cls = _CLASSES.get(fields.get(_TAG, ""))
    return cls(**fields) if cls else fields
