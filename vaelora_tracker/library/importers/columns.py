"""What the headings of a table mean, in one game."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.core.text import fold
from vaelora_tracker.library.importers import cells

NAME, HELP = "name", "help"
OWN = (NAME, HELP, "side", "count", "hidden", "out")
"""The columns that are not keys of a sheet."""

_NAMES = ("names", "character", "charactername", "creature", "creaturename", "monster", "enemy")
_OTHER_WORDS = {
    **dict.fromkeys((*_NAMES, "monstername", "npc", "pc", "combatant", "who"), (NAME,)),
    **dict.fromkeys(("description", "desc"), (HELP,)),
    **dict.fromkeys(("qty", "quantity", "number", "amount", "howmany"), ("count",)),
    **dict.fromkeys(("hp", "health", "hitpoints", "maxhp", "hpmax"), ("hp", "health")),
    **dict.fromkeys(("comment", "comments"), ("note",)),
    **dict.fromkeys(("armorclass", "armourclass"), ("ac",)),
    **dict.fromkeys(("difficulty", "difficultyrating"), ("dr",)),
    **dict.fromkeys(("initiativebonus", "initiativemodifier", "initmod"), ("init_bonus",)),
    **dict.fromkeys(("attack", "attackbonus", "tohit", "atk"), ("attack", "hit")),
    "team": ("side",),
    "currenthp": ("current",),
    "lvl": ("level",),
    "resistances": ("resist",),
    "vulnerabilities": ("weak",),
    "weaknesses": ("weak",),
    "immunities": ("immune",),
}


class Column(NamedTuple):
    key: str
    """Empty if the heading means nothing here."""
    is_guess: bool = False


UNKNOWN = Column("")


@lru_cache(maxsize=4096)
def column(ruleset: Ruleset[Any], heading: str) -> Column:
    word = cells.word(heading)
    if not word or len(heading) > 100:
        return Column("count", True) if heading.strip() == "#" else UNKNOWN
    keys = {key: key for key in OWN}
    for field in ruleset.fields:
        spellings = [fold(spelling) for spelling in (field.key, *field.aliases)]
        if not field.family:
            keys |= dict.fromkeys(spellings, field.key)
        elif (parts := re.split("[.:]", heading, maxsplit=1))[1:] and fold(parts[0]) in spellings:
            return Column(f"{field.key}.{parts[1].strip()}") if fold(parts[1]) else UNKNOWN
    if word in keys:
        return Column(keys[word])
    if meant := ruleset.imported_keys([word]).get(word):
        return Column(meant, True)
    if meant := next((key for key in _OTHER_WORDS.get(word, ()) if key in keys.values()), None):
        return Column(meant, True)
    if (bare := re.sub(r"\s*[(\[].*[)\]]$", "", heading)) != heading:
        return column(ruleset, bare)._replace(is_guess=True)
    passing = {field.key for field in ruleset.fields if field.fleeting}
    started = {key for spelling, key in keys.items() if spelling.startswith(word)} - passing
    return Column(started.pop(), True) if len(word) > 2 and len(started) == 1 else UNKNOWN


def read_heading(ruleset: Ruleset[Any], headings: Sequence[str]) -> list[Column]:
    """A guess gives way to a column that has the key's own name."""
    found = [column(ruleset, heading) for heading in headings]
    exact = {one.key for one in found if not one.is_guess}
    return [UNKNOWN if one.is_guess and one.key in exact else one for one in found]


def stats_among(ruleset: Ruleset[Any], headings: Iterable[str]) -> set[str]:
    return {column(ruleset, heading).key for heading in headings} - {"", "note", *OWN}


def likeness(ruleset: Ruleset[Any], row: Sequence[str]) -> int:
    """How much a row looks like the heading of a table of creatures; 0 if it is none."""
    if len(row) > 500 or any(cell.isdigit() for cell in row[1:3]):
        return 0
    keys = {column(ruleset, cell).key for cell in row} - {""}
    has_name = any(cells.word(cell) == NAME for cell in row) or (NAME in keys and len(keys) > 1)
    return len(keys) if has_name or len(stats_among(ruleset, row)) > 1 else 0
