"""What statuses, `always` powers and traits of content add to a pool, and their using up."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.engine import filters
from vaelora_tracker.engine.fight import Combatant, Fight
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.engine.text import read_list
from vaelora_tracker.powers import modifiers
from vaelora_tracker.systems.vaelora.hearing import Names
from vaelora_tracker.systems.vaelora.trait_lines import lines_of

Words = tuple[str, ...]

_ANY_FIGHT = Fight[Any]()
"""No house rule of Vaelora's bears on what is in force, so a sheet alone can tell."""


class Harm(NamedTuple):
    """One `harm=`."""

    name: str
    amount: Expr
    type: str


def _has_any(who: Combatant) -> bool:
    return bool(who.statuses or who.all_powers)


def terms(who: Combatant, keys: Words, words: Words, traits: Names = ()) -> tuple[Term, ...]:
    """The dice from these keys. One name counts once, however many of the keys it has."""
    own = _of_lines(traits, keys, words) if traits else ()
    if not _has_any(who):
        return own
    found = dict(own)
    for key in keys:
        found |= {name: int(n) for name, n in modifiers.values(_ANY_FIGHT, who, key, words).items()}
    return tuple([Term(name, dice) for name, dice in found.items()])


@lru_cache(maxsize=4096)
def _of_lines(traits: Names, keys: Words, words: Words) -> tuple[Term, ...]:
    found = {
        name: Term(name, int(line.keys[key]))
        for name, line in lines_of(traits)
        for key in keys
        if key in line.keys and filters.passes(line.keys.get("only", ""), words)
    }
    return tuple(found.values())


def against(targets: Iterable[Combatant], words: Words) -> list[Term]:
    """One roll meets all its targets, so it takes the `against=` of each, a name once."""
    found = {name: n for who in targets for name, n in terms(who, ("against",), words)}
    return [Term(f"target {name}", dice) for name, dice in found.items()]


def dice(who: Combatant) -> list[Term]:
    return modifiers.dice_terms(_ANY_FIGHT, who) if _has_any(who) else []


def granted(who: Combatant, words: Collection[str] = ()) -> tuple[str, ...]:
    """The traits that `trait=` gives them."""
    if not _has_any(who):
        return ()
    texts = modifiers.values(_ANY_FIGHT, who, "trait", words).values()
    return tuple(dict.fromkeys(name for text in texts for name in read_list(text)))


def harm(who: Combatant, words: Collection[str]) -> tuple[Harm, ...]:
    if not _has_any(who):
        return ()
    return tuple(Harm(*one) for one in modifiers.extra_harm(_ANY_FIGHT, who, words))


def waits_for(who: Combatant, word: str, traits: Names) -> bool:
    """Whether anything of theirs holds `only=` with this word, such as `charge`."""
    keys = [line.keys for _, line in lines_of(traits)]
    keys += [status.effects for status in modifiers.in_force(_ANY_FIGHT, who)]
    return any(word in filters.words_in(one.get("only", "")) for one in keys)
