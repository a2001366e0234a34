"""Numbers in a tool's arguments, which a model can give in any form."""


def number(value: object) -> int:
    """0 for anything but a whole number of a size that a file or a session can have."""
    digits = str(value).removeprefix("-")
    return int(str(value)) if digits.isdecimal() and len(digits) < 14 else 0


def line_range(first: object, last: object) -> tuple[int, int]:
    """The start and count that `describe.calls.read_call` takes. A missing or negative end is the file's."""
    start = number(first)
    return start, max(number(last) - max(start, 1) + 1, 0)
