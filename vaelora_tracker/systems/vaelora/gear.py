"""Items as they are typed: `axe`, `axe+piercing`, or `"Star Blade:3+brutal"` for one's own."""

import re
from collections.abc import Callable, Iterable

from vaelora_tracker import limits
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.library import Library
from vaelora_tracker.core.text import check_name, fold, matches, read_number, suggest
from vaelora_tracker.errors import Malformed
from vaelora_tracker.systems.vaelora.content import EnemyTrait, GearTrait, Item
from vaelora_tracker.systems.vaelora.sheet import Gear

Warn = Callable[[str], None]
_FLAGS = ("soft", "stationary", "restrains")
_OWN = re.compile(r"(.+:\s*[0-9]+)\s*(\+[^:]*|)")
"""An item with its dice given. Its name may hold a plus, as in `Sword +1:3`."""


def read_traits(
    words: Iterable[str], kind: type[GearTrait | EnemyTrait], library: Library, warn: Warn
) -> tuple[str, ...]:
    """The traits' proper names. One that the library lacks is kept, as a reminder."""
    traits: list[GearTrait | EnemyTrait] = library.all(kind)
    names = []
    for word in words:
        aliased = [trait for trait in traits if fold(word) in map(fold, trait.aliases)]
        if aliased or matches(word, traits, lambda trait: trait.name):
            names.append(aliased[0].name if aliased else library.find(kind, word).name)
        else:
            near = suggest(word, (trait.name for trait in traits))
            warn(f"`{word}` is no trait that the tracker knows: it is only a reminder.{near}")
            names.append(check_name(word))
    return tuple(dict.fromkeys(names))


def read_gear(text: str, kind: type[Item], library: Library, warn: Warn) -> Gear:
    if library.get(kind, text):
        head, added = text, []
    elif own := _OWN.fullmatch(text):
        head, added = own[1], [part.strip() for part in own[2].split("+")[1:]]
    else:
        head, *added = (part.strip() for part in text.split("+"))
    if not head:
        raise Malformed(f"`{text[:60]}` needs an item before the `+`, as in `axe+piercing`.")
    name, colon, dice = head.rpartition(":")
    if colon and not library.get(kind, head):
        gear = Gear(name=check_name(name), dice=read_number(dice, "An item's dice", 0, limits.DICE))
    else:
        item = library.find(kind, head)
        gear = Gear(
            name=item.name,
            dice=item.dice,
            traits=item.traits,
            skill=item.skill,
            soft=item.soft,
            stationary=item.stationary,
            restrains=item.restrains,
        )
    marks = [fold(word) for word in added]
    words = [word for word in added if fold(word) not in (*_FLAGS, "unarmed")]
    return replace(
        gear,
        traits=read_traits((*gear.traits, *words), GearTrait, library, warn),
        skill="unarmed" if "unarmed" in marks else gear.skill,
        soft=gear.soft or "soft" in marks,
        stationary=gear.stationary or "stationary" in marks,
        restrains=gear.restrains or "restrains" in marks,
    )


def write_gear(gear: Gear) -> str:
    """The item in full, so that reading it back needs no library."""
    flags = [flag for flag in _FLAGS if getattr(gear, flag)]
    skill = [gear.skill] if gear.skill else []
    name = gear.name.replace(",", "")  # A comma would part it into two weapons.
    return "+".join((f"{name}:{gear.dice}", *gear.traits, *flags, *skill))
