"""One named entry of a d20 stat block, in the same shape whichever tool wrote it."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.library.importers.markdown import plain
from vaelora_tracker.library.importers.records import list_of, number_of, table_of, text_of

Section = Literal["trait", "action", "bonus", "reaction", "legendary", "mythic", "lair"]

SECTIONS: Mapping[str, Section] = {
    "traits": "trait",
    "specialabilities": "trait",
    "actions": "action",
    "bonusactions": "bonus",
    "reactions": "reaction",
    "legendaryactions": "legendary",
    "mythicactions": "mythic",
    "lairactions": "lair",
}
"""By folded key or heading, in the order in which a stat block prints them."""


class Feature(NamedTuple):
    """A trait or an action of any kind."""

    name: str
    """As printed, with any brackets: `Fire Breath (Recharge 5-6)`."""
    text: str
    """Plain prose, without markup."""
    section: Section = "action"
    usage: str = ""
    """In printed words, where a format keeps it apart from the name: `3/Day`, `Costs 2 Actions`."""
    bonus: int | None = None
    damage: str = ""
    """The attack in numbers, `1d8+2 piercing + 1d6 fire`, for when its text does not give them."""


def _usage(value: object) -> str:
    """The 5e-bits database and Open5e give it in parts."""
    usage = table_of(value)
    kind = text_of(usage.get("type")).lower().replace("_", " ")
    number = text_of(usage.get("minvalue") or usage.get("times") or usage.get("param"))
    if "rest" in kind:
        return "Recharges after a Short or Long Rest"
    if "recharge" in kind:
        return f"Recharge {number}"
    return f"{number}/Day" if "day" in kind else kind or text_of(value)


def features(value: object, section: Section = "action") -> list[Feature]:
    """From a list of objects that have a `name`, and a `desc` or `content`."""
    found = []
    for one in map(table_of, list_of(value)):
        text = plain(text_of(one.get("desc") or one.get("content"))[: limits.LINE])
        bonus = number_of(one.get("attackbonus"), "An attack's bonus")
        parts = [table_of(part) for part in list_of(one.get("damage"))] or [one]
        extra = number_of(parts[0].get("damagebonus"), "An attack's damage")
        dice = text_of(parts[0].get("damagedice")) + (f"{extra:+}" if extra else "")
        damage = f"{dice.replace(' ', '')} {text_of(parts[0].get('damagetype')).lower()}"
        usage = _usage(one.get("usage") or one.get("usagelimits"))
        if name := plain(text_of(one.get("name"))[: limits.NAME]).strip(".,: "):
            found.append(Feature(name, text, section, usage, bonus, damage.strip() if dice else ""))
    return found


def all_features(data: Mapping[str, Any]) -> list[Feature]:
    """From every list that a record, with its keys folded, has under one of the `SECTIONS`."""
    return [one for key, section in SECTIONS.items() for one in features(data.get(key), section)]
