"""`export` at the prompt, which writes a file and says where."""

import os
import re
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import printable, read_number
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Scope, Verb
from vaelora_tracker.session.state import SessionState
from vaelora_tracker.storage.disk.names import file_name
from vaelora_tracker.storage.disk.paths import typed_path
from vaelora_tracker.storage.settings import folders

_OPTION = re.compile(
    r"(?<!\S)(?:(?:--format[=\s]\s*|format=)?(?P<format>md|csv|story)"
    r"|(?:--fight[=\s]\s*|fight[=\s]\s*)?(?P<fights>all|[0-9]+)|(?P<overwrite>overwrite))",
    re.IGNORECASE,
)
_FIRST = re.compile(rf"^{_OPTION.pattern}(?:\s+|$)", re.IGNORECASE)
_LAST = re.compile(rf"{_OPTION.pattern}$", re.IGNORECASE)
_OUTPUT = re.compile(r"^(?:--output[=\s]|output=|>)\s*")


class Request(NamedTuple):
    format: str = ""
    fights: int | Literal["all"] | None = None
    overwrite: bool = False
    file: str = ""


def _read(scope: Scope, text: str) -> Request:
    """The file is what the options at either end leave. The shell's flags are taken too."""
    given: dict[str, str] = {}
    while found := _FIRST.search(text) or _LAST.search(text):
        key = str(found.lastgroup)
        if key in given:
            raise Malformed(f"`{given[key]}` and `{found[key]}` cannot go together.")
        given[key] = found[key].lower()
        text = (text[: found.start()] + text[found.end() :]).strip()
    file = typed_path(_OUTPUT.sub("", text))
    if file and not (Path(file).suffix or os.path.isdir(file)):  # noqa: PTH112  (that one can raise)
        raise Malformed(
            f"`{file[:60]}` is not md, csv or story, nor a folder or a file such as `ford.md`."
        )
    fights: int | Literal["all"] | None = None
    if wanted := given.get("fights"):
        fights = "all" if wanted == "all" else read_number(wanted, "A fight's number", 1)
    return Request(given.get("format", ""), fights, "overwrite" in given, file)


def export(session: SessionState, *, request: Request = Request()) -> None:  # noqa: B008
    from vaelora_tracker.session.export import writing

    format = request.format or writing.format_for(request.file)
    text = writing.text_of(session.save, format, request.fights)
    path = Path(request.file).absolute() if request.file else folders.data() / "exports"
    if not request.file:
        writing.make_folder(path)
    if os.path.isdir(path):  # noqa: PTH112
        stem = file_name(session.fight.title or "fight") + " story" * (format == "story")
        path = _free_path(path, stem, ".csv" if format == "csv" else ".md")
    elif os.path.lexists(path) and not (request.overwrite and os.path.isfile(path)):  # noqa: PTH113
        raise Illegal(f"{path} exists already. Add `overwrite`, or choose another name.")
    writing.write_file(session.save, path, text)
    session.reply.shown.append(printable(f"Exported to {path}"))


def _free_path(folder: Path, stem: str, suffix: str) -> Path:
    paths = (folder / f"{stem}{f' {n}' * (n > 1)}{suffix}" for n in count(1))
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
