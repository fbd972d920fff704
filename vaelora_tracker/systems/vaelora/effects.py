"""What statuses, `always` powers and the game's own traits of content add to a roll.

Such a trait is a line like `always soak=+1 only=blunt`. The lines are read from the shipped file
and not from the library, so that they hold for gear in any save, and when a GM's file replaces a
trait's help. They are not listed among anyone's powers.
"""

import tomllib
from collections.abc import Collection, Iterable, Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

from vaelora_tracker.engine import filters
from vaelora_tracker.engine.fight import Combatant, Fight
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.engine.text import read_list
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.text import read_power
from vaelora_tracker.shipped_files import shipped

_ANY_FIGHT = Fight[Any]()


class Bearer(Combatant, frozen=True, kw_only=True):
    """Anyone in a fight of Vaelora, as the bearer of statuses and `always` powers."""

    @cached_property
    def keys_in_force(self) -> frozenset[str]:
        """The keys of all that is in force on them, for whatever rolls."""
        return frozenset(
            [key for one in modifiers.in_force(_ANY_FIGHT, self) for key in one.effects]
        )


class TraitLine(NamedTuple):
    keys: Mapping[str, str]
    is_once_a_round: bool
    reminder: str


@cache
def trait_lines() -> dict[str, TraitLine]:
    """The game's own traits that are a line of content, by name."""
    text = (shipped("content") / "vaelora" / "gear-traits.toml").read_text("utf-8")
    return {
        name: TraitLine(power.always, power.per == "round", entry.get("reminder", ""))
        for entry in tomllib.loads(text)["trait"]
        for name, line in entry.get("power", {}).items()
        if (power := read_power(line))
    }


@cache
def _lines_with(key: str) -> dict[str, Mapping[str, str]]:
    return {name: line.keys for name, line in trait_lines().items() if key in line.keys}


def is_built_in(name: str, text: str) -> bool:
    return name in trait_lines() and trait_lines()[name].keys == read_power(text).always


def of_traits(traits: Iterable[str], key: str, words: Collection[str]) -> dict[str, str]:
    """The values that these traits give a key for a roll with these words, by trait."""
    lines, found = _lines_with(key), {}
    for name in traits:
        if name in lines and filters.passes(lines[name].get("only", ""), words):
            found[name] = lines[name][key]
    return found


def values(
    who: Bearer, key: str, words: Collection[str] = (), traits: Iterable[str] = ()
) -> dict[str, str]:
    """A key's values by their source: those of the traits, and then those of what is in force."""
    found = of_traits(traits, key, words) if traits else {}
    if key in who.keys_in_force:
        found |= modifiers.values(_ANY_FIGHT, who, key, words)
    return found


def terms(
    who: Bearer, keys: Iterable[str], words: Collection[str], traits: Iterable[str] = ()
) -> list[Term]:
    """The dice from these keys. One name counts once, however many of the keys it has."""
    found: dict[str, str] = {}
    for key in keys:
        found |= values(who, key, words, traits)
    return [Term(name, int(dice)) for name, dice in found.items()] if found else []


def against(
    attacker: Combatant, targets: Iterable[Combatant], words: Collection[str]
) -> list[Term]:
    """The `against=` of each target. One roll meets them all, so it takes each name once."""
    found: dict[str, str] = {}
    for who in targets:
        found |= modifiers.values(_ANY_FIGHT, who, "against", words, attacker.id)
    return [Term(f"target {name}", int(dice)) for name, dice in found.items()]


def dice(who: Combatant) -> list[Term]:
    return modifiers.dice_terms(_ANY_FIGHT, who)


def granted(who: Bearer, words: Collection[str] = ()) -> tuple[str, ...]:
    """The traits that `trait=` gives them."""
    if "trait" not in who.keys_in_force:
        return ()
    texts = values(who, "trait", words).values()
    return tuple(dict.fromkeys([name for text in texts for name in read_list(text)]))


def waits_for(who: Combatant, word: str, traits: Iterable[str]) -> bool:
    """Whether anything of theirs holds `only=` with this word, such as `charge`."""
    keys = [trait_lines()[name].keys for name in traits if name in trait_lines()]
    keys += [status.effects for status in modifiers.in_force(_ANY_FIGHT, who)]
    return any(word in filters.words_in(one.get("only", "")) for one in keys)
