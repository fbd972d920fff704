"""Tells what the headings of a table mean in one game."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from vaelora_tracker.engine.fields import imported_keys
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold
from vaelora_tracker.importers import cells
from vaelora_tracker.importers.tables import modifiers

NAME, HELP = "name", "help"
OWN = (NAME, HELP, "side", "count", "hidden", "out")
"""The columns that are not keys of a sheet."""

_PARTY = {"pc", "player", "party", "hero", "heroe", "adventurer"}
_SOMEONE = _PARTY | {"character", "char", "creature", "monster", "enemy", "enemie", "foe", "npc"}
_SOMEONE |= {"member", "combatant", "unit", "who", "full", NAME, "nom", "nome", "nombre", "имя"}
_FILLERS = ("score", "scores", "total", "value", "base", "rating", "stat", "ability", "avg")
_OTHER_WORDS = {
    **dict.fromkeys(("description", "desc"), (HELP,)),
    **dict.fromkeys(("qty", "quantity", "number", "amount", "howmany"), ("count",)),
    **dict.fromkeys(("hp", "health", "hitpoints", "maxhp", "hpmax"), ("hp", "health")),
    **dict.fromkeys(("comment", "comments"), ("note",)),
    **dict.fromkeys(("armorclass", "armourclass"), ("ac",)),
    **dict.fromkeys(("difficulty", "difficultyrating"), ("dr",)),
    **dict.fromkeys(("initiativebonus", "initiativemodifier", "initmod"), ("init_bonus",)),
    **dict.fromkeys(("attack", "attackbonus", "attackmod", "tohit", "atk"), ("attack", "hit")),
    **dict.fromkeys(("hitbonus", "atkbonus", "attackmodifier"), ("hit",)),
    **dict.fromkeys(("currenthp", "hpcurrent", "curhp", "hpleft"), ("current",)),
    **dict.fromkeys(("temphp", "temporaryhp"), ("temp",)),
    **dict.fromkeys(("movement", "walkspeed", "walkingspeed", "movementspeed"), ("speed",)),
    **dict.fromkeys(("resistances", "damageresistances"), ("resist",)),
    **dict.fromkeys(("vulnerabilities", "damagevulnerabilities", "weaknesses"), ("weak",)),
    **dict.fromkeys(("immunities", "damageimmunities", "conditionimmunities"), ("immune",)),
    **dict.fromkeys(("lvl", "characterlevel"), ("level",)),
    **dict.fromkeys(("multiattack", "attacksperround", "attacksperturn"), ("attacks",)),
    "team": ("side",),
    "damagetype": ("type",),
}


class Column(NamedTuple):
    key: str
    """Empty if the heading means nothing here."""
    is_guess: bool = False


UNKNOWN = Column("")


def words_of(heading: str) -> list[str]:
    """Split a heading, so that `DexScore`, `dex_score` and `Dex. score` are alike."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", heading[:100])
    return re.findall(r"[^\W_]+", re.sub(r"['’]s\b", "", spaced.lower()))


def names_players(heading: str) -> bool:
    """Return whether a heading names the party, as `Players` and `Party Member Name` do."""
    words = {word.removesuffix("s") for word in words_of(heading)}
    return bool(words & _PARTY) and words <= _SOMEONE and not words & {"npc", "monster", "enemy"}


@lru_cache(maxsize=4096)
def column(ruleset: Ruleset[Any], heading: str) -> Column:
    word, words = cells.word(heading), words_of(heading.replace("#", " number "))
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
    if meant := imported_keys(ruleset.fields, [word]).get(word):
        return Column(meant, True)
    if modifiers.is_d20(ruleset) and (meant := modifiers.key_for(words)):
        return Column(meant, True)
    if meant := next((key for key in _OTHER_WORDS.get(word, ()) if key in keys.values()), None):
        return Column(meant, True)
    if words and {word.removesuffix("s") for word in words} <= _SOMEONE:
        return Column(NAME, True)
    if (simpler := _simpler(heading)) != heading:
        return column(ruleset, simpler)._replace(is_guess=True)
    passing = {field.key for field in ruleset.fields if field.fleeting}
    started = {key for spelling, key in keys.items() if spelling.startswith(word)} - passing
    return Column(started.pop(), True) if len(word) > 2 and len(started) == 1 else UNKNOWN


def _simpler(heading: str) -> str:
    """Return a heading without a remark in brackets, or else without idle words."""
    if (bare := re.sub(r"\s*[(\[].*[)\]]$", "", heading)) != heading:
        return f"current {bare}" if "current" in heading[len(bare) :].lower() else bare
    spaced = " ".join(words_of(heading))
    short = re.sub(r"\b(?:hit points?|hitpoints|health)\b", "hp", spaced).replace("maximum", "max")
    short = " ".join(word for word in short.split() if word not in _FILLERS)
    return short if short and short != spaced else heading


def read_heading(ruleset: Ruleset[Any], headings: Sequence[str]) -> list[Column]:
    """Return each column's key. A guess yields to an exact name, a player to a character."""
    found = [column(ruleset, heading) for heading in headings]
    exact = {one.key for one in found if not one.is_guess}
    found = [UNKNOWN if one.is_guess and one.key in exact else one for one in found]
    names = [at for at, one in enumerate(found) if one == Column(NAME, True)]
    for at in sorted(names, key=lambda at: is_player(headings[at]))[1:]:
        found[at] = UNKNOWN
    return found


def takes_any_key(ruleset: Ruleset[Any]) -> bool:
    return any(field.takes_any for field in ruleset.fields)


def is_player(heading: str) -> bool:
    """Return whether the column says who plays each character."""
    return cells.word(heading) in ("player", "players", "playername", "playedby", "pc")


def stats_among(ruleset: Ruleset[Any], headings: Iterable[str]) -> set[str]:
    return {column(ruleset, heading).key for heading in headings} - {"", "note", *OWN}


def likeness(ruleset: Ruleset[Any], row: Sequence[str]) -> int:
    """Return how much a row looks like the heading of a table of creatures; 0 if it is none."""
    if len(row) > 500 or any(cell.isdigit() for cell in row[1:3]):
        return 0
    keys = {column(ruleset, cell).key for cell in row} - {""}
    has_name = any(cells.word(cell) == NAME for cell in row) or (NAME in keys and len(keys) > 1)
    return len(keys) if has_name or len(stats_among(ruleset, row)) > 1 else 0
