"""The page's style and charts. The charts are plain boxes, so they fit any width."""

import math
import re
from collections.abc import Callable, Mapping
from html import escape
from typing import NamedTuple

from breaker.model.wording import printable

_MAX_LABELS = 6

STYLE = """
:root { color-scheme: light dark; --page: #f5f5f2; --card: #fff; --ink: #1c2026; --soft: #5d6570;
  --line: #e2e3e0; --cool: #2f6fd0; --warm: #cf5f14 }
@media (prefers-color-scheme: dark) { :root { --page: #111418; --card: #1a1e24; --ink: #e8eaed;
  --soft: #9aa3ae; --line: #2c323a; --cool: #6aa3f5; --warm: #f0954d } }
* { box-sizing: border-box; margin: 0 }
body { background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
  font-variant-numeric: tabular-nums; overflow-wrap: anywhere }
main { max-width: 1080px; margin: auto; padding: 32px 16px; display: grid; gap: 16px;
  grid-template-columns: minmax(0, 1fr) }
h1 { font-size: 26px; letter-spacing: -.02em }
h2 { font-size: 16px; margin-bottom: 12px }
h3 { font-size: 14px; margin-top: 16px }
p, footer, dt, small, th { color: var(--soft); font-weight: 400 }
footer, figcaption, small, dt, table { font-size: 13px }
section, dl > div { background: var(--card); border: 1px solid var(--line); border-radius: 10px;
  padding: 16px 20px }
dl, .pair { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)) }
.pair { grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr)) }
dd { font-size: 26px; font-weight: 650; letter-spacing: -.02em }
i { display: block; background: var(--cool); border-radius: 3px; print-color-adjust: exact }
i.warm { background: var(--warm) }
.bars { display: grid; grid-template-columns: fit-content(50%) 1fr auto; gap: 6px 12px; align-items: center;
  font-size: 13px }
.bars i { height: 12px }
.bars b { text-align: right; font-weight: 600; white-space: nowrap }
.plot { position: relative; display: flex; height: 160px; margin: 24px 8px 32px 52px; font-size: 12px;
  color: var(--soft); white-space: nowrap }
.rule { position: absolute; left: 0; right: 0; border-top: 1px solid var(--line) }
.rule span { position: absolute; right: calc(100% + 8px); top: -10px }
.column { position: relative; flex: 1; display: flex; align-items: end; justify-content: center }
.column i { width: 78%; max-width: 64px; border-radius: 3px 3px 0 0 }
.column:hover i { opacity: .7 }
.column span { position: absolute; top: calc(100% + 4px) }
.knee { position: absolute; top: -18px; bottom: 0; border-left: 1px dashed var(--ink); padding-left: 5px;
  color: var(--ink); line-height: 1; pointer-events: none }
.bars small { display: block }
article { border-left: 3px solid var(--warm); padding-left: 14px; margin: 14px 0 }
article h3 { margin: 0 }
code, pre { font: 13px ui-monospace, monospace; white-space: pre-wrap }
pre { background: var(--page); border-radius: 6px; padding: 6px 10px; margin-top: 6px }
.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse }
th, td { padding: 7px 14px 7px 0; text-align: left; vertical-align: top; white-space: nowrap }
td { border-top: 1px solid var(--line) }
td:first-child { font-family: ui-monospace, monospace }
td:nth-child(5) { white-space: normal; width: 100%; min-width: 200px }
tr > :nth-child(n+6) { text-align: right; padding: 7px 0 7px 14px }
td:last-child { font-weight: 600 }
@media (max-width: 520px) { .plot { font-size: 10px; margin-left: 36px } }
"""


class Column(NamedTuple):
    label: str
    value: float
    hint: str
    tone: str = ""


def text(untrusted: str) -> str:
    return escape(printable(untrusted))


def prose(untrusted: str) -> str:
    """With what is between backticks as code."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", text(untrusted))


def bars(items: list[tuple[str, float, str]], tone: str = "", notes: Mapping[str, str] = {}) -> str:
    """A label, a value and the value in words for each bar."""
    largest = max((value for _, value, _ in items), default=0) or 1
    rows = (
        f"<span>{text(label)}<small>{text(notes.get(label, ''))}</small></span>"
        f'<i class="{tone}" style="width:{value / largest:.1%}"></i>'
        f"<b>{text(words)}</b>\n"
        for label, value, words in items
    )
    return f'<div class="bars">{"".join(rows)}</div>' if items else ""


def columns(items: list[Column], scale: Callable[[float], str], knee: float | None = None) -> str:
    """`scale` formats the axis. `knee` is a share of the width."""
    if not any(item.value for item in items):
        return ""
    top = _round_above(max(item.value for item in items))
    parts = [
        f'<div class="rule" style="bottom:{share:.0%}"><span>{scale(top * share)}</span></div>'
        for share in (0, 0.5, 1)
    ]
    every = math.ceil(len(items) / _MAX_LABELS)
    for index, item in enumerate(items):
        label = "" if index % every else f"<span>{text(item.label)}</span>"
        parts.append(
            f'<div class="column" role="img" title="{text(item.hint)}">'
            f'<i class="{item.tone}" style="height:{item.value / top:.1%}"></i>{label}</div>'
        )
    if knee:
        parts.append(f'<div class="knee" style="left:{knee:.1%}">knee</div>')
    return '<div class="plot">' + "\n".join(parts) + "</div>"


def _round_above(value: float) -> float:
    unit = 10.0 ** math.floor(math.log10(max(value, 0.02)))
    return next(step * unit for step in (1, 2, 3, 4, 6, 8, 10) if step * unit >= max(value, 0.02))
