"""Items as they are typed: `axe`, `axe+piercing`, or `"Star Blade:3+brutal"` for one's own."""

import re
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct, field

from vaelora_tracker import limits
from vaelora_tracker.engine.fields import Value
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import (
    check_name,
    fold,
    matches,
    pick,
    read_list,
    read_number,
    suggest,
)
from vaelora_tracker.errors import Malformed, Unknown
from vaelora_tracker.powers.text import read_power
from vaelora_tracker.systems.vaelora.content import (
    FLAGS,
    Armor,
    EnemyTrait,
    GearTrait,
    Item,
    Shield,
    Weapon,
)
from vaelora_tracker.systems.vaelora.effects import is_built_in

Warn = Callable[[str], None]
_OWN = re.compile(r"(.+:\s*[0-9]+)\s*(\+[^:]*|)")
"""An item with its dice given. Its name may hold a plus, as in `Sword +1:3`."""
_OF_ITS_STRIKES = ("when attacks", "when hits", "when misses", "when downs")


class Gear(Struct, frozen=True, kw_only=True):
    """A character's own copy of an item, so that a save outlives changes to the library."""

    name: str
    dice: int = 0
    traits: tuple[str, ...] = ()
    skill: str = ""
    """The skill that it strikes with, if not Melee or Ranged."""
    soft: bool = False
    stationary: bool = False
    restrains: bool = False
    powers: Mapping[str, str] = field(default_factory=dict)
    """Its own and its traits', which whoever holds or wears it has."""

    def __hash__(self) -> int:
        return hash(self.name)


NOTHING = Gear(name="none")
"""No armour, said outright: the pool is then known, even for a player."""


def read_traits(
    words: Iterable[str],
    kind: type[GearTrait | EnemyTrait],
    library: Library,
    warn: Warn,
    *,
    is_typed: bool = False,
) -> tuple[str, ...]:
    """Return the traits' proper names. One that the library lacks is kept, as a reminder.

    A near miss that `is_typed` just now is refused as a slip.
    """
    traits: list[GearTrait | EnemyTrait] = library.all(kind)
    names = []
    for word in words:
        aliased = [trait for trait in traits if fold(word) in map(fold, trait.aliases)]
        if aliased or matches(word, traits, lambda trait: trait.name):
            names.append(aliased[0].name if aliased else library.find(kind, word).name)
        else:
            near = suggest(word, (trait.name for trait in traits), cutoff=0.8)
            if is_typed and near:
                raise Unknown(f"No trait is called `{word[:60]}`.{near} A `note` keeps a reminder.")
            warn(f"`{word}` is no trait that the tracker knows: it is only a reminder.{near}")
            names.append(check_name(word))
    return tuple(dict.fromkeys(names))


def read_granted(library: Library, text: str) -> str:
    """The value of a status's `trait=`: traits of gear, or of simple enemies."""
    traits: list[GearTrait | EnemyTrait] = [*library.all(GearTrait), *library.all(EnemyTrait)]
    names = []
    for word in read_list(text):
        aliased = [trait for trait in traits if fold(word) in map(fold, trait.aliases)]
        names.append(aliased[0].name if aliased else pick(word, {t.name for t in traits}, "trait"))
    if not names:
        raise Unknown("`trait=` needs a trait's name. `help traits` lists them.")
    return ",".join(dict.fromkeys(names))


def powers_of(
    names: Iterable[str], kind: type[GearTrait | EnemyTrait], library: Library
) -> dict[str, str]:
    """What these traits lend, beyond what the rules do for them anyway."""
    entries = [entry for name in names if (entry := library.get(kind, name))]
    lent = {name: text for entry in entries for name, text in entry.power.items()}
    return with_brought(library, {n: text for n, text in lent.items() if not is_built_in(n, text)})


def brought_by(library: Library, keys: Mapping[str, str]) -> dict[str, str]:
    """The powers of the traits that a status, or an `always`, gives with `trait=`."""
    traits = list(read_list(keys.get("trait", "")))
    powers: dict[str, str] = {}
    for trait in traits:
        for entry in filter(None, (library.get(GearTrait, trait), library.get(EnemyTrait, trait))):
            own = {n: text for n, text in entry.power.items() if not is_built_in(n, text)}
            powers |= own
            # A trait may give others in its turn, and even itself.
            given = [read_power(text).always.get("trait", "") for text in own.values()]
            traits += [one for one in read_list(",".join(given)) if one not in traits]
    return powers


def with_brought(library: Library, powers: Mapping[str, str]) -> dict[str, str]:
    """These powers, and those that their `always trait=` brings."""
    brought = [brought_by(library, read_power(text).always) for text in powers.values()]
    return {name: text for some in (*brought, powers) for name, text in some.items()}


def _narrowed(powers: Mapping[str, str], word: str) -> dict[str, str]:
    """Narrow the powers of a weapon or a shield to that item's own strikes (rule 21)."""
    narrowed = {}
    for name, text in powers.items():
        power = read_power(text)
        terms = [f"{term} with {word}" if term in _OF_ITS_STRIKES else term for term in power.terms]
        if power.always and set(power.always) <= {"attack", "harm"}:
            terms[-1] += f" only={word}"
        narrowed[name] = str(replace(power, terms=tuple(terms)))
    return narrowed


def read_gear(
    text: str, kind: type[Item], library: Library, warn: Warn, *, is_typed: bool = False
) -> Gear:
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
    words = [word for word in added if fold(word) not in (*FLAGS, "unarmed")]
    traits = read_traits((*gear.traits, *words), GearTrait, library, warn, is_typed=is_typed)
    entry, hand = library.get(kind, gear.name), {Weapon: "weapon", Shield: "shield"}.get(kind)
    powers = powers_of(traits, GearTrait, library)
    powers |= with_brought(library, entry.power) if entry else {}
    return replace(
        gear,
        traits=traits,
        powers=_narrowed(powers, hand) if hand else powers,
        skill="unarmed" if "unarmed" in marks else gear.skill,
        soft=gear.soft or "soft" in marks,
        stationary=gear.stationary or "stationary" in marks,
        restrains=gear.restrains or "restrains" in marks,
    )


def write_gear(gear: Gear) -> str:
    """The item in full, so that reading it back needs the library only for its powers."""
    if gear == NOTHING:
        return gear.name
    flags = [flag for flag in FLAGS if getattr(gear, flag)]
    skill = [gear.skill] if gear.skill else []
    name = gear.name.replace(",", "")  # A comma would part it into two weapons.
    return "+".join((f"{name}:{gear.dice}", *gear.traits, *flags, *skill))


def _read_item(value: Value, text: str, kind: type[Item]) -> Gear:
    return read_gear(text, kind, value.library, value.warn, is_typed=value.is_typed)


def read_weapons(value: Value) -> tuple[Gear, ...]:
    texts = [value.text] if value.library.get(Weapon, value.text) else read_list(value.text)
    return tuple(_read_item(value, text, Weapon) for text in texts)


def read_shield(value: Value) -> Gear | None:
    return _read_item(value, value.text, Shield) if read_list(value.text) else None


def read_armor(value: Value) -> Gear:
    return _read_item(value, value.text, Armor) if read_list(value.text) else NOTHING


def read_enemy_traits(value: Value) -> tuple[str, ...]:
    words = read_list(value.text)
    return read_traits(words, EnemyTrait, value.library, value.warn, is_typed=value.is_typed)
