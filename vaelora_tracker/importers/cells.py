"""Reads one cell of a table, as people and spreadsheets write it."""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from vaelora_tracker.engine.fight import Side
from vaelora_tracker.engine.text import CONTROL, fold
from vaelora_tracker.errors import Malformed

ABILITY_KEYS = {
    name: name[:3]
    for name in ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
}
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\xad]")
_PICTURES = re.compile(
    "[\U0001f000-\U0001faff\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\ufe0f\u20e3]\u200d?"
)
_MINUS = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))
_EMPTY = ("", "-", "--", "---", "?", "n/a", "na", "null", "nan")
_WHOLE = re.compile(r"([-+]?) ?([0-9]{1,9}(?:[.,][0-9]{1,2})?|[0-9](?:\.[0-9]{1,9})?e[-+]?0?[0-9])")
_NEARLY_WHOLE = re.compile(r"([-+]?)([0-9]{1,9})[.,](0{9,20}|9{9,20})[0-9]{0,3}")
"""A formula's result, off by the error of floating point: `55.00000000000001`."""
_REMARKED = re.compile(
    r"([-+]?[0-9]+) ?(\(.*\)|ft\.?(?:,.*)?|feet|'|hp|dice|die|d6|injur(?:y|ies))", re.IGNORECASE
)
_SPEEDS = re.compile(
    r"(?:(?:[a-z]++:? ?){0,2}+[0-9]{1,6}+ ?(?:ft\.?|feet|')?(?: ?\([^()]*+\))?(?:[,;/] | |/|$))++",
    re.IGNORECASE,
)
_SIDES: dict[Side, tuple[str, ...]] = {
    "pc": ("pc", "pcs", "player", "players", "playercharacter", "party", "hero", "heroes"),
    "ally": ("ally", "allies", "friend", "friendly", "companion"),
    "foe": ("foe", "foes", "enemy", "enemies", "monster", "monsters", "hostile"),
}


class CellRow(NamedTuple):
    line: int
    cells: Sequence[str]


def tidy(text: str) -> str:
    """Return text on one line, without what cannot be seen."""
    if not (text.isascii() and text.isprintable()):
        text = _INVISIBLE.sub("", CONTROL.sub(" ", COLOUR_CODE.sub("", text)))
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())


def without_pictures(text: str) -> str:
    return text if text.isascii() else tidy(_PICTURES.sub(" ", text))


def word(text: str) -> str:
    """Return a heading or a keyword, in the form in which those are compared."""
    return fold(without_pictures(tidy(text[:200]))).strip(".:*#'\"")


def value(text: str) -> str:
    """Return a stat as it would be typed; empty for the dash or `n/a` that stands for none."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", without_pictures(text)).translate(_MINUS)
    # A spreadsheet needs an apostrophe or a formula to keep `+5` as it is.
    text = re.sub(r"""^'(?=[-+0-9])|^="(.*)"$""", lambda found: found[1] or "", text)
    if text.lower() in _EMPTY:
        return ""
    if found := _NEARLY_WHOLE.fullmatch(text):
        text = f"{found[1]}{int(found[2]) + found[3].startswith('9')}"
    if found := _WHOLE.fullmatch(text.lower()):
        number = Decimal(found[2].replace(",", "."))
        if number == number.to_integral_value():
            return f"{found[1]}{int(number)}"
    return text


def remarked(text: str) -> tuple[str, str] | None:
    """Return the number and the remark in `15 (chain shirt)` or `30 ft.`."""
    found = _REMARKED.fullmatch(text)
    return (found[1], found[2].strip("()")) if found else None


def number_in(text: str, key: str) -> str:
    """Return the number that a wordy cell stands for, or empty.

    Of speeds: walking, else the fastest.
    """
    if key == "speed" and _SPEEDS.fullmatch(text[:200]):
        speeds = re.findall("([a-z]*):? ?([0-9]{1,6})", text.lower())
        walking = [int(feet) for way, feet in speeds if way in ("", "walk", "walking", "speed")]
        every = [int(feet) for _, feet in speeds]
        return str(max(walking, default=0) or max(every)) if every else ""
    return found[0] if (found := remarked(text)) else ""


def side_named(text: str) -> Side | None:
    return next((side for side, words in _SIDES.items() if word(text) in words), None)


def side(text: str) -> Side:
    if (found := side_named(text)) is None:
        raise Malformed(f"The side must be pc, ally or foe, not `{text[:40]}`.")
    return found


def names_a_party(title: str) -> bool:
    """Return whether a heading or a file's name says that players' characters follow."""
    sides = {side_named(part) for part in re.findall(r"[^\W\d_]+", title)} - {None}
    return sides == {"pc"} and not re.search("rival|bandit|raid|war|hunt|search", title.lower())
