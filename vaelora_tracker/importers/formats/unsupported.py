"""Refuses the files that are not read as what they seem to be, with what to do instead."""

import re
from collections.abc import Mapping

from vaelora_tracker.engine.text import listed
from vaelora_tracker.importers.records import table_of
from vaelora_tracker.importers.refusals import FileMalformed

_COPY = "Copy the stat block's text into a file, or paste it at the prompt."
_EXPORT = "Save the sheet as .xlsx, .ods or CSV."
_TYPE = "Put its numbers in a spreadsheet, or `add` it by hand."
_UNPACK = "Unpack it, and import the files in it."
_BY_START = (
    (rb"%PDF-", "a PDF", _COPY),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", "a picture", _TYPE),
    (rb"\xd0\xcf\x11\xe0", "an old or locked Excel or Word file", _EXPORT),
    (rb"\{\\rtf", "a rich text (RTF) document", _COPY),
    (rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ", "a compressed archive", _UNPACK),
    (rb"SQLite format 3", "an SQLite database", "Export its table as CSV."),
    (
        rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype )?html",
        "a web page (HTML)",
        _COPY,
    ),
)
_BY_PART = (
    ("word/document.xml", "a Word document", _COPY),
    ("ppt/presentation.xml", "a PowerPoint file", _COPY),
    ("xl/workbook.bin", "a binary Excel workbook", _EXPORT),
    ("Index/Document.iwa", "a Numbers or Pages document", _EXPORT),
    ("content.xml", "an OpenDocument text", _COPY),
    ("db.xml", "a Fantasy Grounds module", _COPY),
)
_BY_KEYS = (
    ({"basehitpoints", "stats"}, "a D&D Beyond character", _TYPE),
    ({"schemaversion", "character"}, "a Roll20 character", _TYPE),
    ({"success", "build"}, "a Pathbuilder character", _TYPE),
    ({"strpoints", "hitdice"}, "a Tetra-cube monster", "Have it show Markdown, and import that."),
    ({"system", "type", "img"}, "a Foundry item", "Export the actor that has it."),
)
_BY_ROOT = {"root": "Fantasy Grounds XML", "svg": "a picture", "Workbook": "Excel 2003 XML"}


def _refusal(what: str, advice: str) -> FileMalformed:
    return FileMalformed(f"It seems to be {what}, which is not read. {advice}")


def check_start(data: bytes) -> None:
    for start, what, advice in _BY_START:
        if re.match(start, data[:1000], re.DOTALL):
            raise _refusal(what, advice)


def check_json(data: object) -> None:
    table = table_of(data)
    for keys, what, advice in _BY_KEYS:
        if keys <= table.keys() or keys <= table_of(table.get("data")).keys():
            raise _refusal(what, advice)
    if isinstance(data, dict) and "_meta" in data and "monster" not in table:
        kinds = listed([f"`{key[:30]}`" for key in data if key != "_meta"]) or "nothing"
        raise FileMalformed(f"It seems to be a 5etools file of {kinds}. Only monsters are read.")


def archive(parts: Mapping[str, bytes]) -> FileMalformed:
    known = (_refusal(what, advice) for part, what, advice in _BY_PART if part in parts)
    return next(known, _refusal("a zip archive", _UNPACK))


def xml(root: str) -> FileMalformed:
    name = root.rpartition("}")[2][:40]
    return _refusal(
        _BY_ROOT.get(name, f"XML that begins with <{name}>"), "Of XML, only Fight Club's is."
    )


def text_seems(text: str) -> str:
    """Return why text that gave nothing did so."""
    lines = [line for line in text[:5000].split("\n") if line.strip()]
    if sum(bool(re.match(r" *(?:- )?[\w-]+:(?: |$)", line)) for line in lines) * 3 > len(lines) * 2:
        return "It seems to be YAML, which is read only inside a note's `statblock` block."
    if all(re.search("[,;\t]", line) and len(line) < 200 for line in lines[:5]) and not "".join(
        lines[:1]
    ).endswith("."):
        return "It seems to be a table. It needs a row of headings with `name`, and rows below it."
    return (
        "It seems to be prose. A stat block needs lines for its Armor Class and Hit Points, "
        "and a table needs a `name` column."
    )
