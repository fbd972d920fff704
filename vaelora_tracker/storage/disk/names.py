"""Makes file names of the names that users choose. They hold on Windows and macOS too."""

import re
import unicodedata
import zlib

from vaelora_tracker.engine.text import check_name

_UNSAFE = re.compile(r'[<>:"/\\|?*%]|^[.~]|\.$')
_RESERVED = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.I)
_ESCAPED = re.compile("%([2-7][0-9A-F])")
_MOST_BYTES = 120
"""Leaves room for suffixes, and for folders within the 260 characters of a Windows path."""


def _escape(character: str) -> str:
    return f"%{ord(character):02X}"


def file_name(name: str) -> str:
    """Return the name as a file's, without a suffix. What a file name cannot hold becomes `%XX`."""
    name = unicodedata.normalize("NFC", check_name(name))
    stem = _UNSAFE.sub(lambda found: _escape(found[0]), name)
    if _RESERVED.match(stem):
        stem = _escape(stem[0]) + stem[1:]
    if len(data := stem.encode("utf-8")) > _MOST_BYTES:
        start = data[: _MOST_BYTES - 9].decode("utf-8", "ignore")
        stem = f"{start}-{zlib.crc32(same_file_key(name).encode('utf-8')):08x}"
    return stem


def name_of(stem: str) -> str:
    """Return the name that a file stands for."""
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), unicodedata.normalize("NFC", stem))


def same_file_key(stem: str) -> str:
    """Return a key that is equal for two names that would be one file on Windows or macOS."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name_of(stem)).casefold())
