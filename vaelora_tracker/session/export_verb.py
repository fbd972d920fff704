"""`export` at the prompt writes a file, and says where."""

import os
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import printable, read_number
from vaelora_tracker.errors import Illegal, Malformed, Unavailable
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Scope, Verb
from vaelora_tracker.session.state import SessionState
from vaelora_tracker.storage.disk.files import reason
from vaelora_tracker.storage.disk.names import file_name
from vaelora_tracker.storage.disk.paths import typed_path
from vaelora_tracker.storage.settings import folders

_OPTION = re.compile(
    r"(?<!\S)(?:(?:--format[=\s]\s*|format=)?(?P<format>md|csv|story)"
    r"|(?:--fight[=\s]\s*|fight[=\s]\s*)?(?P<fights>all|[0-9]+)|(?:--)?(?P<overwrite>overwrite))",
    re.IGNORECASE,
)
_FIRST = re.compile(rf"^{_OPTION.pattern}(?:\s+|$)", re.IGNORECASE)
_LAST = re.compile(rf"{_OPTION.pattern}$", re.IGNORECASE)
_OUTPUT = re.compile(r"^(?:--output[=\s]|output=|>)\s*")


class ExportOptions(NamedTuple):
    format: str = ""
    fights: int | Literal["all"] | None = None
    overwrite: bool = False
    file: str = ""


def _read(scope: Scope, text: str) -> ExportOptions:
    """Read the options, the shell's flags included. The file is what those at either end leave."""
    given: dict[str, str] = {}
    while found := _FIRST.search(text) or _LAST.search(text):
        key = str(found.lastgroup)
        if key in given:
            raise Malformed(f"`{given[key]}` and `{found[key]}` cannot go together.")
        given[key] = found[key].lower()
        text = (text[: found.start()] + text[found.end() :]).strip()
    file = typed_path(_OUTPUT.sub("", text))
    if file and not (Path(file).suffix[1:].isalnum() or os.path.isdir(file)):  # noqa: PTH112
        raise Malformed(
            f"`{file[:60]}` is not md, csv or story, nor a folder or a file such as `ford.md`."
        )
    fights: int | Literal["all"] | None = None
    if wanted := given.get("fights"):
        fights = "all" if wanted == "all" else read_number(wanted, "A fight's number", 1)
    return ExportOptions(given.get("format", ""), fights, "overwrite" in given, file)


class _Cancelled(Exception):
    pass


def export(session: SessionState, *, request: ExportOptions = ExportOptions()) -> None:  # noqa: B008
    from vaelora_tracker.session.export import chronicle, writing

    format = request.format or writing.format_for(request.file)
    chronicle.numbers_of(session.save, request.fights)
    path = _path_for(request.file, session.fight.title, format)
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
        raise Illegal(f"{path} is a device or a pipe, not a file.")
    writing.check_target(session.save.path, path, overwrite=request.overwrite, option="overwrite")
    save = session.save.detached()

    def job(report: Callable[[str], None], is_cancelled: Callable[[], bool]) -> list[str]:
        def progress(done: float) -> None:
            if is_cancelled():
                raise _Cancelled
            report(f"Exporting: {done:.0%}")

        try:
            writing.write_file(path, writing.text_of(save, format, request.fights, progress))
        except _Cancelled:
            return []
        return [printable(f"Exported to {path}")]

    session.start_job(job)


def _path_for(file: str, title: str, format: str) -> Path:
    """Return the file that was named, or a new one in the folder that was, or else in our own."""
    path = Path(file).absolute() if file else folders.data() / "exports"
    if not file:
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Unavailable(f"{path} cannot be made: {reason(error)}.") from None
    if not os.path.isdir(path):  # noqa: PTH112  (Path.is_dir can raise)
        return path
    stem = file_name(title or "fight") + (" story" if format == "story" else "")
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    paths = (path / f"{name}.{'csv' if format == 'csv' else 'md'}" for name in names)
    return next(path for path in paths if not os.path.lexists(path))


_REQUEST = replace(
    args.text("request", "md|csv|story] [N|all] [FILE] [overwrite"),
    read=_read,
    options=lambda scope: ("story", "md", "csv"),
    optional=True,
)

VERBS = (
    Verb(
        "export",
        export,
        "Write the latest fight's log to a file, or with `story` a page for the campaign's wiki.",
        (_REQUEST,),
        example="export story",
        app=True,
    ),
)
