"""The ways in which several formats write the same parts of a d20 stat block."""

import re
from collections.abc import Mapping

from vaelora_tracker.importers import cells, modifiers
from vaelora_tracker.importers.records import text_of
from vaelora_tracker.importers.stat_blocks import bonus_key

SIZES = ("Tiny", "Small", "Medium", "Large", "Huge", "Gargantuan")
ABILITY_NAMES = {key: name.title() for name, key in modifiers.ABILITIES.items()}
_FRACTIONS = {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}


def size_named(text: str) -> str:
    """`Medium` for `M` or `med`."""
    return next((size for size in SIZES if text[:1].upper() == size[0]), text)


def challenge(value: object) -> str:
    text = re.sub(r"(\.[0-9]*?)0+$", r"\1", text_of(value)[:100]).removesuffix(".")
    return _FRACTIONS.get(text, text)


def bonuses(family: str, text: str) -> dict[str, object]:
    """The sheet's keys for `Dex +4, Con +3`. An item with no number is kept, to be reported."""
    found: dict[str, object] = {}
    for item in re.split(r"[,;]|(?<=[0-9]) (?=[A-Z])", cells.value(text[:1000])):
        if one := re.fullmatch(r"(\D+?)[.:]? ?([-+]?) ?([0-9]+.*)", item.strip(" .")):
            found[bonus_key(family, one[1].strip())] = one[2] + one[3]
        elif cells.value(item.strip(" .")).lower() not in ("", "none"):
            found[bonus_key(family, item.strip())] = item.strip()
    return found


def spell_level(level: int, slots: str, spells: str) -> str:
    """A line of a Spellcasting trait, as it is printed."""
    if not level:
        return f"Cantrips (at will): {spells}"
    ordinal = {1: "1st", 2: "2nd", 3: "3rd"}.get(level, f"{level}th")
    return f"{ordinal} level" + f" ({slots} slots)" * bool(slots) + f": {spells}"


def proficiency(rating: str) -> int:
    """The proficiency bonus of a challenge rating or a level."""
    return 2 + max(int(rating) - 1, 0) // 4 if re.fullmatch("[0-9]{1,2}", rating) else 2


def distances(ways: Mapping[str, object]) -> str:
    """`walk 30 ft., fly 60 ft.`, from those of the values that are distances."""
    feet = {way: cells.value(text_of(value)) for way, value in ways.items()}
    return ", ".join(f"{way} {n} ft." for way, n in feet.items() if n.isdigit() and n != "0")
