"""CPython's C JSON scanner and encoder, without the `json` package, which imports `re`."""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Hook = Callable[[Any], Any] | None

_c: Any = _json
_scanners: dict[Hook, Any] = {}


class _ScannerOptions:
    strict = True
    object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int

    def __init__(self, object_hook: Hook) -> None:
        self.object_hook = object_hook


def loads(data: bytes | str, object_hook: Hook = None) -> Any:
    """Like `json.loads`. Bytes are UTF-8, with or without a BOM. Raises ValueError."""
    text = data if isinstance(data, str) else data.decode(errors="surrogateescape").removeprefix("\ufeff")
    if object_hook not in _scanners:
        _scanners[object_hook] = _c.make_scanner(_ScannerOptions(object_hook))
    try:
        value, end = _scanners[object_hook](text, 0)
        if not text[end:].strip(" \t\r\n"):
            return value
    except RecursionError:
        raise ValueError("nested too deeply") from None
    except (StopIteration, SystemError, ValueError):
        pass
    # Leading space, or an error: only `json` can word those.
    import json

    try:
        return json.loads(text, object_hook=object_hook)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def dumps(value: Any, *, sort_keys: bool = False, default: Hook = None) -> str:
    """Like `json.dumps`, compact and in ASCII."""
    encoder = _c.make_encoder(
        None, default, _c.encode_basestring_ascii, None, ":", ",", sort_keys, False, True
    )
    return "".join(encoder(value, 0))
