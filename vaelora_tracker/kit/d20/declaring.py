"""From the words that follow `attack WHO` to the weapon that they mean."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import matches, pick, suggest
from vaelora_tracker.errors import Unknown
from vaelora_tracker.kit.d20 import damage_types, weapons
from vaelora_tracker.kit.d20.damage_types import bare, qualities_of
from vaelora_tracker.kit.d20.sheet import Fighter
from vaelora_tracker.kit.d20.weapons import Damage, Weapon
from vaelora_tracker.language.amounts import Portion


class Words(Struct, frozen=True, kw_only=True):
    """Everything that may follow `attack WHO`."""

    name: str = ""
    range: str = ""
    distance: str = ""
    adv: bool = False
    dis: bool = False
    modifier: int = 0
    cover: int = 0
    offhand: bool = False
    cost: str = ""
    """`opportunity`, `reaction`, `bonus`, `free` or a game's own; else it is the Attack action."""
    nonlethal: bool = False
    unafraid: bool = False
    hit: int | None = None
    damage: tuple[Damage, ...] = ()
    type: str = ""
    spell: bool = False
    remote: bool = False
    qualities: frozenset[str] = frozenset()
    tactics: frozenset[str] = frozenset()
    """A game's own words."""


def with_qualities(who: Fighter, words: Words) -> Words:
    """Take `magic` and its like out of the attack's name, unless they are part of that name."""
    if words.spell or words.remote:
        return _with_word_as_name(who, words)
    if not words.name:
        return words
    names, qualities = [attack.name for attack in who.all_attacks], frozenset[str]()
    if words.name in names or matches(words.name, names):
        return words
    kept: list[str] = []
    for word in words.name.split():
        found, _ = damage_types.split_qualities(word)
        is_name = matches(" ".join((*kept, word)), names)
        if found and not is_name:
            qualities |= found
        else:
            kept.append(word)
    if not matches(name := " ".join(kept), names):
        qualities, name = damage_types.split_qualities(words.name)
    return replace(words, name=name, qualities=qualities)


def _with_word_as_name(who: Fighter, words: Words) -> Words:
    """Read `spell` or `remote` as the start of an attack's name, where one is called so."""
    name = f"{'spell' if words.spell else 'remote'} {words.name}".strip()
    if words.hit is None and matches(name, [attack.name for attack in who.all_attacks]):
        return replace(words, name=name, spell=False, remote=False)
    plain = with_qualities(who, replace(words, spell=False, remote=False))
    return replace(plain, spell=words.spell, remote=words.remote)


def weapon_for(
    who: Fighter, words: Words, *, ranged: bool | None, known: Iterable[str] = ()
) -> Weapon:
    """The attack that the words pick or make up. `known` are words to offer after a slip."""
    attacks = who.all_attacks
    if words.name:
        named = [attack for attack in attacks if attack.name]
        names = [attack.name for attack in named]
        if words.name in names:
            weapon = named[names.index(words.name)]
        elif matches(words.name, names):
            weapon = pick(words.name, named, f"attack of {who.name}'s", lambda one: one.name)
        else:
            near = suggest(words.name, (*known, *names)) or " `help attack` lists the words."
            raise Unknown(f"`{words.name[:60]}` is no tactic, and no attack of {who.name}'s.{near}")
    else:
        weapon = weapons.choose(attacks, ranged=ranged)
        if words.offhand and who.second_weapon:
            weapon = weapons.off_hand(who.second_weapon, weapon, who.type)
    if words.hit is not None and words.damage and not words.name:
        weapon = Weapon(ranged=weapon.ranged, spell=weapon.spell)
    if words.range:
        weapon = replace(weapon, ranged=words.range == "ranged")
    if words.spell or words.remote:
        weapon = replace(weapon, spell=words.spell or weapon.spell, remote=words.remote)
    if words.hit is not None:
        weapon = replace(weapon, hit=words.hit)
    if words.damage:
        return replace(weapon, damage=weapons.with_type(words.damage, words.type))
    if words.type:
        return replace(weapon, damage=tuple(replace(d, type=words.type) for d in weapon.damage))
    return weapon


@lru_cache(maxsize=1024)
def roll_words(weapon: Weapon, words: Words, *, is_close: bool) -> frozenset[str]:
    """What `only=` and a trigger may ask of the attack, before its dice."""
    types = [part.type for part in weapon.damage]
    found = {"attack", weapon.name, words.cost, *words.qualities, *map(bare, types)}
    found |= {"ranged" if weapon.ranged else "melee", "close" if is_close else "far"}
    if weapon.spell:
        found |= {"spell", "magic"}
    else:
        # Of a weapon that is not the library's, nothing says that it lacks finesse.
        found |= {"weapon", *(weapon.words or ("finesse", "dex" if weapon.ranged else "str"))}
    found |= words.tactics
    if words.offhand:
        found.add("offhand")
    if weapon.thrown and weapon.ranged:
        found.add("thrown")
    return qualities_of(types) | found


@lru_cache(maxsize=1024)
def by_type(damage: tuple[Damage, ...]) -> tuple[Portion, ...]:
    """The dice of each type, summed."""
    dice: dict[str, Expr] = {}
    for part in damage:
        dice[part.type] = summed(dice.get(part.type, Expr()), weapons.dice_of(part.dice))
    return tuple(Portion(expr, type) for type, expr in dice.items())


def summed(first: Expr, second: Expr) -> Expr:
    return Expr(first.groups + second.groups, first.modifier + second.modifier)
