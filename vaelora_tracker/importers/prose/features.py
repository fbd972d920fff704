"""Gives the entries of a stat block one shape, whichever tool wrote them."""

import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.importers.markup.markdown import plain
from vaelora_tracker.importers.prose import wording
from vaelora_tracker.importers.records import list_of, number_of, table_of, text_of

Extent = Literal["whole", "part", "text"]
"""How much of an entry the tracker runs."""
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
    """In numbers, `1d8+2 piercing`. These numbers are for when the text is not read."""
    save: str = ""
    """As in `dex dc13`."""
    halves: bool = False
    routine: tuple[tuple[str, int], ...] = ()
    """Of a Multiattack: each entry's name, and how many times it is used."""
    group: str = ""
    """The name of the entry whose limit it shares, as Fire Breath does that of Breath Weapons."""
    gaps: tuple[str, ...] = ()
    """What its format could not work out, in sentences for the GM. With any, it is not whole."""


def _usage(value: object) -> str:
    """Return a limit in printed words. The 5e-bits database and Open5e give it in parts."""
    usage = table_of(value)
    kind = text_of(usage.get("type")).lower().replace("_", " ")
    number = text_of(usage.get("minvalue") or usage.get("times") or usage.get("param"))
    if "rest" in kind:
        return "Recharges after a Short or Long Rest"
    if "recharge" in kind:
        return f"Recharge {number}"
    return f"{number}/Day" if "day" in kind else kind or text_of(value)


def _damage(entry: Mapping[str, Any]) -> str:
    parts = []
    for part in map(table_of, list_of(entry.get("damage")) or [entry]):
        extra = number_of(part.get("damagebonus"), "An attack's damage")
        if dice := text_of(part.get("damagedice")).replace(" ", ""):
            type = text_of(part.get("damagetype")).lower()
            parts.append(f"{dice}{f'{extra:+}' if extra else ''} {type}".strip())
    return wording.summed(parts)


def _save(dc: Mapping[str, Any]) -> str:
    save = f"{text_of(dc.get('dctype'))[:3].lower()} dc{text_of(dc.get('dcvalue'))}"
    return save if re.fullmatch("(?:str|dex|con|int|wis|cha) dc[0-9]{1,2}", save) else ""


def _routine(value: object) -> tuple[tuple[str, int], ...]:
    """Return a Multiattack's moves; none if a count is in words, as `Number of Heads` is."""
    moves = [table_of(one) for one in list_of(value)]
    pairs = [(text_of(one.get("actionname")), text_of(one.get("count"))) for one in moves]
    if not all(re.fullmatch("[1-9]", count) for _, count in pairs):
        return ()
    return tuple((name, int(count)) for name, count in pairs)


def features(value: object, section: Section = "action") -> list[Feature]:
    """Read a list of objects that have a `name`, and a `desc` or `content`."""
    found = []
    for place, one in enumerate(map(table_of, list_of(value)), 1):
        text = plain(text_of(one.get("desc") or one.get("content"))[: limits.LINE])
        name = plain(text_of(one.get("name"))[: limits.NAME]).strip(".,: ")
        if not name and (not text or "legendary actions, choosing" in text):
            continue
        dc = table_of(one.get("dc"))
        found.append(
            Feature(
                name or f"{section.title()} {place}",
                text,
                section,
                usage=_usage(one.get("usage") or one.get("usagelimits")),
                bonus=number_of(one.get("attackbonus"), "An attack's bonus"),
                damage=_damage(one),
                save=_save(dc),
                halves=text_of(dc.get("successtype")).lower() == "half",
                routine=_routine(one.get("actions")),
            )
        )
    return found


def all_features(data: Mapping[str, Any]) -> list[Feature]:
    """Read every list that a record, with its keys folded, has under one of `SECTIONS`."""
    return [one for key, section in SECTIONS.items() for one in features(data.get(key), section)]
