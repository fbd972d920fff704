"""Reads a path that was typed at the prompt, pasted, or dragged onto the terminal."""

import os
import re
from urllib.parse import unquote

# PowerShell puts `& ` before a dragged path, and doubles a quote; a POSIX shell writes `'\''`.
_SINGLE_QUOTED = re.compile(r"(?:& )?'((?:[^']|''|'\\'')*)'")
_DOUBLE_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_ADDRESS = re.compile(r"file://(?:localhost)?(?:/(?=[A-Za-z]:/)|(?=/))(.*)")
_ESCAPE = re.compile(r"\\(\W)")


def typed_path(text: str, separator: str = os.sep) -> str:
    """Return the path without the terminal's quotes or escapes, unless a file has that name."""
    text = text.strip()
    if not os.path.lexists(_at_home(text)):
        text = _unwrapped(text, separator)
    return _at_home(text)


def _at_home(text: str) -> str:
    return os.path.expanduser(text)  # noqa: PTH111  (Path.expanduser raises for `~nobody`)


def _unwrapped(text: str, separator: str) -> str:
    if found := _SINGLE_QUOTED.fullmatch(text):
        return re.sub(r"'\\''|''", "'", found[1])
    if found := _DOUBLE_QUOTED.fullmatch(text):
        return found[1].replace('""', '"')
    if found := _ADDRESS.fullmatch(text):
        return unquote(found[1])
    return text if separator == "\\" else _ESCAPE.sub(r"\1", text)
