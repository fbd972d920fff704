"""Tells the systems what someone's statuses and `always` powers do to their rolls."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple, cast

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine import filters, statuses
from vaelora_tracker.engine.fight import Beat, C, Combatant, Fight, Id, Status
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.engine.roll_keys import split_cases
from vaelora_tracker.engine.table import Table
from vaelora_tracker.powers import limits
from vaelora_tracker.powers.text import read_power

SPENT = "spent"
"""The ending of a status that a roll has used up, while its powers have yet to hear of it."""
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
        """Returns both together. `prefix` goes before the other's names, as in `target exposed`."""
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
    """Returns their statuses, and each `always` power as if it were one."""
    if not who.all_powers:
        return who.statuses
    lasting = _lasting(who.power_texts)
    if lasting and who.expended:
        lasting = tuple(status for status in lasting if not _is_used_up(who, status.name))
    return who.statuses + lasting


def _is_used_up(who: Combatant, name: str) -> bool:
    return limits.left(who, name, read_power(who.all_powers[name])) == 0


@lru_cache(maxsize=4096)
def _lasting(texts: tuple[tuple[str, str], ...]) -> tuple[Status, ...]:
    return tuple(_as_status(name, text) for name, text in texts if read_power(text).always)


def _value(status: Status, key: str, words: Collection[str], other: Id | None = None) -> str:
    """Returns the status's value for that key, if it has one that holds for this roll."""
    if not (text := status.effects.get(key)):
        return ""
    only = status.effects.get("only", "")
    if only or " if " in text:
        is_giver = other is not None and other == status.source
        text = _holding(text, only, frozenset((*words, "giver") if is_giver else words))
    if status.count > 1 and "stacks" in status.effects and text[1:].isdigit():
        return f"{int(text) * status.count:+}"
    return text


@lru_cache(maxsize=4096)
def _holding(text: str, only: str, words: frozenset[str]) -> str:
    if not filters.passes(only, words):
        return ""
    if " if " not in text:
        return text
    value, only, otherwise = split_cases(text)
    return value if filters.passes(only, words) else otherwise


def values(
    fight: Fight[Any],
    who: Combatant,
    key: str,
    words: Collection[str] = (),
    other: Id | None = None,
) -> dict[str, str]:
    """Returns each value of a key, by the name of its status. One name counts once.

    `words` tell of the roll, such as `melee`, `dex` or `magic`, for a status with `only=`. `other`
    is the other party to it, for the word `giver`.
    """
    found = {}
    for status in in_force(fight, who) if who.all_powers else who.statuses:
        if key in status.effects and (value := _value(status, key, words, other)):
            found[status.name] = value
    return found


def of(
    fight: Fight[Any],
    who: Combatant,
    key: str,
    words: Collection[str] = (),
    other: Id | None = None,
) -> Modifiers:
    found = values(fight, who, key, words, other)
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
    """Returns the attacker's `attack=`, and the target's `against=`."""
    own = of(fight, who, "attack", words, target.id)
    return own.joined(of(fight, target, "against", words, who.id), "target ")


def extra_harm(
    fight: Fight[Any], who: Combatant, words: Collection[str] = ()
) -> list[tuple[str, Expr, str]]:
    """Returns each `harm=`: its status, its amount, and its type, which may be empty."""
    if not (found := values(fight, who, "harm", words)):
        return []
    return [(name, _amount(text), text.partition(" ")[2]) for name, text in found.items()]


def dice_terms(fight: Fight[Any], who: Combatant) -> list[Term]:
    """Returns what `dice=` adds to action and defence rolls, each name once."""
    found = {}
    for status in in_force(fight, who):
        if status.dice:
            found[status.name] = Term(status.name, status.dice)
    return list(found.values())


@lru_cache(maxsize=1024)
def _amount(text: str) -> Expr:
    return parse_expr(text.partition(" ")[0])


def use_up(
    fight: Fight[C],
    table: Table,
    who: Id,
    keys: Collection[str],
    words: Collection[str] = (),
    other: Id | None = None,
) -> Fight[C]:
    """Ends what lasted `until=used`, after a roll that these keys modify. `dice` is one of them."""
    if not (fight[who].statuses or fight[who].all_powers):
        return fight

    def is_used(status: Status) -> bool:
        is_rolled = bool(status.dice) and "dice" in keys
        return is_rolled or any(_value(status, key, words, other) for key in keys)

    return _spend(fight, table, who, is_used)


def spend(fight: Fight[C], table: Table, who: Id, names: Collection[str]) -> Fight[C]:
    """Uses up the statuses and limited `always` powers of these names."""
    return _spend(fight, table, who, lambda status: status.name in names) if names else fight


def _spend(fight: Fight[C], table: Table, who: Id, is_used: Callable[[Status], bool]) -> Fight[C]:
    bearer = fight[who]
    for status in _lasting(bearer.power_texts) if bearer.all_powers else ():
        power = read_power(bearer.all_powers[status.name])
        if power.limit and not power.steps and is_used(status):
            fight = limits.use_up(fight, who, status.name, power)
    used = [status for status in bearer.statuses if "used" in status.ends and is_used(status)]
    if not used:
        return fight
    spent = (_lingering(one) if one in used else one for one in bearer.statuses)
    fight = fight.put(replace(fight[who], statuses=tuple(spent)))
    return statuses.end(fight, table, who, used.__contains__)


def _lingering(status: Status) -> Status:
    """Returns what a used status keeps until its test is over: its powers and its `harm=`."""
    if not (status.powers or "harm" in status.effects):
        return status
    kept = {key: text for key, text in status.effects.items() if key in ("harm", "only")}
    return replace(status, dice=0, effects=kept, ends=(SPENT, "turn"))
