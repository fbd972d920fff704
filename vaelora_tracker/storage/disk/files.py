"""Reads whole files that users may have written, and writes whole files safely."""

import os
import re
import stat
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli

from vaelora_tracker import limits
from vaelora_tracker.engine.text import printable
from vaelora_tracker.errors import Malformed, OverLimit, Unavailable, Unknown

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
"""What a save or a script may be in. Neither has a report in which to own up to a guess."""
_QUOTED = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
_LONG_NUMBER = re.compile(r"[0-9][0-9a-fA-Fxo_]{999}")
"""Longer than any name, since a name of digits can be a bare key."""
_LONG_KEY = re.compile(rf"(?:\.[^.,=\n]*+){{{limits.NESTING}}}")
_TOO_DEEP = f"it is over the limit of {limits.NESTING} levels of nesting"
_RENAME_WAITS = (0.005, 0.02, 0.05, 0.1, 0.2)


def reason(error: Exception) -> str:
    """Return why the system would not read or write a file, as the end of a sentence."""
    text = printable(getattr(error, "strerror", None) or str(error)).rstrip(".")
    return text[:1].lower() + text[1:]


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        # Opening a pipe or a device could wait, or read, for ever.
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            what = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
            raise Unavailable(f"{path}: that is {what}, not a file.")
        if status.st_size > limit:
            raise OverLimit(f"{path}: it is over the limit of {limit // 1_000_000:,} MB.")
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise Unavailable(f"{path}: {reason(error)}.") from None


def encoding_of(data: bytes, among: Sequence[str] | None = None) -> str:
    """Return the encoding that chardet finds.

    It finds none for binary data, which `decode` refuses.
    """
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) or 1,
        include_encodings=among,
        # Both are spelt in plain letters, as `Spear:2+Reach+Quick` is.
        exclude_encodings=("utf-7", "hz"),
        no_match_encoding="utf-8",
        compat_names=False,
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes, where: object, encoding: str) -> str:
    """Return the text, with every line ending as `\n`."""
    try:
        text = data.decode(encoding)
    except LookupError:
        raise Unknown(f"No text encoding is called `{encoding[:60]}`.") from None
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].count(b"\n") + 1
        name = encoding.upper().removesuffix("-SIG")
        raise Malformed(f"{where}, line {line}: that is not {name}. Save it as UTF-8.") from None
    text = text.removeprefix("\N{BYTE ORDER MARK}").replace("\r\n", "\n").replace("\r", "\n")
    if (at := text.find("\0")) >= 0:
        raise Malformed(f"{where}, line {_line_at(text, at)}: that is binary data, not text.")
    return text


def read_text(path: Path, encoding: str = "") -> str:
    """Give the `encoding` of a file that the tracker wrote; any other's is detected."""
    data = read_bytes(path)
    return decode(data, path, encoding or encoding_of(data))


def parse_toml(text: str, where: object) -> dict[str, Any]:
    # The parser takes quadratic time over either of these, so they are looked for first.
    bare = _QUOTED.sub(lambda found: "\n" * found[0].count("\n"), text)
    for slow, fault in ((_LONG_NUMBER, "that number is far too long"), (_LONG_KEY, _TOO_DEEP)):
        if found := slow.search(bare):
            raise OverLimit(f"{where}, line {_line_at(bare, found.start())}: {fault}.")
    try:
        data = tomli.loads(text)
    except RecursionError:
        raise OverLimit(f"{where}: {_TOO_DEEP}.") from None
    except ValueError as error:
        raise Malformed(_syntax_fault(error, text, where)) from None
    check_nesting(data, where)
    return data


def check_nesting(data: object, where: object) -> None:
    level: list[Any] = [data]
    for _ in range(limits.NESTING + 1):
        nested = [item for item in level if isinstance(item, dict | list)]
        if not nested:
            return
        level = [x for item in nested for x in (item.values() if isinstance(item, dict) else item)]
    raise OverLimit(f"{where}: {_TOO_DEEP}.")


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _syntax_fault(error: ValueError, text: str, where: object) -> str:
    fault, _, place = reason(error).rpartition(" (at ")
    lines = text.rstrip("\n").split("\n")
    found = re.match(r"line ([0-9]+)", place)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    line = printable(lines[number - 1].strip().replace("\t", " ")[:60])
    if "\N{LEFT DOUBLE QUOTATION MARK}" in line and "value" in fault:
        fault = 'text needs straight quotes (")'
    elif "\N{NO-BREAK SPACE}" in lines[number - 1].partition('"')[0]:
        fault = "a non-breaking space stands where a plain one must"
    elif fault == "cannot overwrite a value":
        fault = "that key is given twice"
    return f"{where}, line {number}: {fault[:200] or 'that is not TOML'}, in `{line}`."


def write_atomically(path: Path, text: str) -> None:
    """Write the file so that it holds all of the old text or all of the new. Raises OSError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(Path(os.path.realpath(path)), text.encode("utf-8"), owner=str(os.getpid()))


def replace_file(
    path: Path,
    data: bytes,
    *,
    owner: str = "new",
    last_check: Callable[[], None] | None = None,
    syncs_folder: bool = True,
) -> None:
    """Write beside the file, sync, and rename. Writers that share no lock differ in `owner`."""
    temporary = path.with_name(f".{path.name}.{owner}.tmp")
    try:
        # One that a killed process left may be read-only, or a link.
        temporary.unlink(missing_ok=True)
        with temporary.open("xb") as file:
            with suppress(OSError):
                temporary.chmod(stat.S_IMODE(path.stat().st_mode))
            file.write(data)
            file.flush()
            sync(file.fileno())
        if last_check:
            last_check()
        _rename(temporary, path)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise
    if syncs_folder:
        _sync_folder(path.parent)


def _rename(source: Path, target: Path) -> None:
    """Rename a file, with a few tries: on Windows any reader blocks that briefly."""
    for wait in _RENAME_WAITS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(wait)
    source.replace(target)


def sync(handle: int) -> None:
    """Make sure that what was written outlasts a power cut."""
    if sys.platform == "darwin":
        import fcntl

        # There, fsync stops at the drive's own cache. Network and FAT drives refuse this one.
        with suppress(OSError):
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            return
    os.fsync(handle)


def _sync_folder(folder: Path) -> None:
    """Make a rename outlast a power cut. Windows and some network drives cannot."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            sync(handle)
        finally:
            os.close(handle)
