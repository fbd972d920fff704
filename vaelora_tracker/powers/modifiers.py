"""What someone's statuses and `always` powers do to their rolls. The systems ask here."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache, partial, reduce
from typing import Any, NamedTuple, cast

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine import filters, statuses
from vaelora_tracker.engine.fight import Beat, C, Combatant, Fight, Id, Status
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.engine.roll_keys import split_cases
from vaelora_tracker.engine.table import Table
from vaelora_tracker.powers.text import read_power

STATUS_KEYS = ("damage", "heal", "type", "at", "dice")
"""After `always`, those that are fields of a status and not among its effects."""


class Modifiers(NamedTuple):
    """Each is named for the status or the power that it comes from."""

    terms: tuple[Term, ...] = ()
    dice: tuple[tuple[str, Expr], ...] = ()
    """For `Roll.extra`."""
    up: tuple[str, ...] = ()
    """The reasons for advantage."""
    down: tuple[str, ...] = ()

    def joined(self, other: "Modifiers", prefix: str = "") -> "Modifiers":
        """`prefix` goes before the other's names, as in `target exposed`."""
        if other is NONE:
            return self
        return Modifiers(
            (*self.terms, *[Term(prefix + name, value) for name, value in other.terms]),
            (*self.dice, *[(prefix + name, dice) for name, dice in other.dice]),
            (*self.up, *[prefix + name for name in other.up]),
            (*self.down, *[prefix + name for name in other.down]),
        )


NONE = Modifiers()


def _as_status(name: str, text: str) -> Status:
    keys = read_power(text).always
    return Status(
        name=name,
        damage=keys.get("damage", ""),
        heal=keys.get("heal", ""),
        type=keys.get("type", ""),
        at=cast(Beat, keys.get("at", "end")),
        dice=int(keys.get("dice", 0)),
        effects={key: value for key, value in keys.items() if key not in STATUS_KEYS},
    )


def in_force(fight: Fight[Any], who: Combatant) -> Sequence[Status]:
    """Their statuses, and each `always` power as if it were one."""
    if not who.all_powers:
        return who.statuses
    return who.statuses + _lasting(who.power_texts)


@lru_cache(maxsize=4096)
def _lasting(texts: tuple[tuple[str, str], ...]) -> tuple[Status, ...]:
    return tuple(_as_status(name, text) for name, text in texts if read_power(text).always)


def _value(status: Status, key: str, words: Collection[str]) -> str:
    """Empty unless the status has that key, and it holds for this roll."""
    text = status.effects.get(key)
    return _holding(text, status.effects.get("only", ""), frozenset(words)) if text else ""


@lru_cache(maxsize=4096)
def _holding(text: str, only: str, words: frozenset[str]) -> str:
    if not filters.passes(only, words):
        return ""
    if " if " not in text:
        return text
    value, only, otherwise = split_cases(text)
    return value if filters.passes(only, words) else otherwise


def values(
    fight: Fight[Any], who: Combatant, key: str, words: Collection[str] = ()
) -> dict[str, str]:
    """Each value of a key, by the name of its status. One name counts once.

    `words` tell of the roll, such as `melee`, `dex` or `magic`, for a status with `only=`.
    """
    return {
        status.name: value
        for status in in_force(fight, who)
        if key in status.effects and (value := _value(status, key, words))
    }


def of(fight: Fight[Any], who: Combatant, key: str, words: Collection[str] = ()) -> Modifiers:
    found = values(fight, who, key, words)
    if not found:
        return NONE
    amounts = {name: _amount(text) for name, text in found.items() if text[0] in "+-"}
    return Modifiers(
        tuple(Term(name, expr.modifier) for name, expr in amounts.items() if not expr.groups),
        tuple((name, expr) for name, expr in amounts.items() if expr.groups),
        tuple(name for name, text in found.items() if text == "adv"),
        tuple(name for name, text in found.items() if text == "dis"),
    )


def of_all(
    fight: Fight[Any], who: Combatant, keys: Iterable[str], words: Collection[str] = ()
) -> Modifiers:
    return reduce(Modifiers.joined, (of(fight, who, key, words) for key in keys), NONE)


def of_attack(
    fight: Fight[Any], who: Combatant, target: Combatant, words: Collection[str] = ()
) -> Modifiers:
    """The attacker's `attack=`, and the target's `against=`."""
    return of(fight, who, "attack", words).joined(of(fight, target, "against", words), "target ")


def extra_harm(
    fight: Fight[Any], who: Combatant, words: Collection[str] = ()
) -> list[tuple[str, Expr, str]]:
    """For each `harm=`: its status, its amount, and its type, which may be empty."""
    found = values(fight, who, "harm", words)
    return [(name, _amount(text), text.partition(" ")[2]) for name, text in found.items()]


def dice_terms(fight: Fight[Any], who: Combatant) -> list[Term]:
    """What `dice=` adds to action and defence rolls, each name once."""
    return list({s.name: Term(s.name, s.dice) for s in in_force(fight, who) if s.dice}.values())


@lru_cache(maxsize=1024)
def _amount(text: str) -> Expr:
    return parse_expr(text.partition(" ")[0])


def use_up(
    fight: Fight[C], table: Table, who: Id, keys: Collection[str], words: Collection[str] = ()
) -> Fight[C]:
    """End what lasted `until=used`, after a roll that these keys modify. `dice` is one of them."""
    for status in fight[who].statuses:
        if "used" in status.ends:
            return statuses.end(fight, table, who, partial(_is_used, keys, words))
    return fight


def _is_used(keys: Collection[str], words: Collection[str], status: Status) -> bool:
    if "used" not in status.ends:
        return False
    return bool(status.dice and "dice" in keys) or any(_value(status, k, words) for k in keys)
