"""Reads a script's lines, one at a time, from a file or a pipe that may never end."""

import io
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.errors import Malformed, OverLimit, Unavailable
from vaelora_tracker.storage.disk.files import UNICODE, encoding_of, reason

_CHUNK = limits.LINE + 1


class ScriptLine(NamedTuple):
    number: int
    text: str
    fault: str = ""
    """Why it cannot be played."""


def lines_of(stream: BinaryIO, where: str) -> Iterator[ScriptLine]:
    number = 1
    try:
        buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
        encoding = encoding_of(buffered.peek(), UNICODE)
        # Bad bytes become lone surrogates, so that they cost their own line and no other.
        errors = "surrogateescape" if encoding.startswith("utf-8") else "surrogatepass"
        with io.TextIOWrapper(buffered, encoding=encoding, errors=errors) as reader:
            while chunk := reader.readline(_CHUNK):
                text = chunk.removesuffix("\n")
                yield ScriptLine(number, text.removeprefix("\N{BYTE ORDER MARK}"), _fault(text))
                if len(text) > limits.LINE:
                    _skip_rest(reader, f"{where}, line {number}")
                number += 1
    except UnicodeError:
        raise Malformed(f"{where}: its text is damaged. Save it as UTF-8.") from None
    except OSError as error:
        raise Unavailable(f"{where}, line {number}: {reason(error)}.") from None


def _fault(text: str) -> str:
    if len(text) > limits.LINE:
        return f"A line is over the limit of {limits.LINE:,} characters."
    try:
        text.encode("utf-8")
    except UnicodeEncodeError:
        return "That line is not UTF-8. Save the script as UTF-8."
    return ""


def _skip_rest(reader: io.TextIOBase, where: str) -> None:
    for _ in range(limits.FILE_BYTES // _CHUNK):
        if (rest := reader.readline(_CHUNK)).endswith("\n") or not rest:
            return
    raise OverLimit(f"{where}: the line has no end within {limits.FILE_BYTES // 1_000_000} MB.")
